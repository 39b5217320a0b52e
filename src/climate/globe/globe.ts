// The coarse planet on which weather moves. It always turns eastward: one that turns the other
// way is put on it as its mirror image.
import { DAY, SPIN } from "../physics.ts";

export const ROWS = 60, FULL_WIDTH = 2 * ROWS, MONTHS = 12;
export const RADIANS = Math.PI / 180;
/** Degrees of latitude, and of longitude, in a cell. */
export const STEP = 180 / ROWS;
export const MONTH = 365.25 / MONTHS * DAY;

/** A value for each cell, row by row from the north. */
export type Cells = Float64Array;

export interface Globe {
  /** Columns, of which the last borders the first. Fewer than `FULL_WIDTH` make a sector. */
  readonly width: number;
  /** Metres. */
  readonly radius: number;
  /** The share of each cell that is land. */
  readonly land: Cells;
  /** Its mean height in metres, with the sea at 0. */
  readonly height: Cells;
  /** Metres that air must climb to cross it. */
  readonly barrier: Cells;
}

/** Radians, at the middle of a row. */
export const LATITUDES: Float64Array = Float64Array.from(
  { length: ROWS },
  (_, row) => (90 - (row + 0.5) * STEP) * RADIANS,
);
export const COSINES: Float64Array = LATITUDES.map(Math.cos);
export const CORIOLIS: Float64Array = LATITUDES.map((latitude) => 2 * SPIN * Math.sin(latitude));
/** The cosine of latitude on the northern edge of each row, and at the south pole. */
export const EDGES: Float64Array = Float64Array.from(
  { length: ROWS + 1 },
  (_, row) => row % ROWS && Math.sin(row * STEP * RADIANS),
);

export function cellsOf({ width }: Globe, value = 0): Cells {
  return new Float64Array(width * ROWS).fill(value);
}

export function monthsOf(globe: Globe, value = 0): Cells[] {
  return Array.from({ length: MONTHS }, () => cellsOf(globe, value));
}

/** Metres from one row to the next. */
export function rowSpacing({ radius }: Globe): number {
  return radius * STEP * RADIANS;
}

export function zonalMeans({ width }: Globe, values: Cells): Float64Array {
  const means = new Float64Array(ROWS);
  for (let row = 0, cell = 0; row < ROWS; row++) {
    for (let col = 0; col < width; col++) means[row] += values[cell++] / width;
  }
  return means;
}

/** What a row's mean loses for each metre to the north. */
export function northwardFall(globe: Globe, means: Float64Array, row: number): number {
  const above = Math.max(0, row - 1), below = Math.min(ROWS - 1, row + 1);
  return (means[below] - means[above]) / ((below - above) * rowSpacing(globe));
}

export function yearlyMean(months: readonly Cells[]): Cells {
  const mean = new Float64Array(months[0].length);
  for (const month of months) {
    for (let cell = 0; cell < mean.length; cell++) mean[cell] += month[cell] / months.length;
  }
  return mean;
}

/** A vector for each cell. */
export interface Vectors {
  readonly east: Cells;
  readonly north: Cells;
}

export function vectorsOf(globe: Globe): Vectors {
  return { east: cellsOf(globe), north: cellsOf(globe) };
}

/** For each metre. */
export function gradient(globe: Globe, values: Cells, into = vectorsOf(globe)): Vectors {
  const { width } = globe, dy = rowSpacing(globe), { east, north } = into;
  for (let row = 0, cell = 0; row < ROWS; row++) {
    const up = row > 0 ? width : 0, down = row < ROWS - 1 ? width : 0;
    const perX = 0.5 / (dy * COSINES[row]), perY = width / ((up + down) * dy);
    for (let col = 0; col < width; col++, cell++) {
      const left = col > 0 ? cell - 1 : cell + width - 1;
      const right = col < width - 1 ? cell + 1 : cell - col;
      east[cell] = (values[right] - values[left]) * perX;
      north[cell] = (values[cell - up] - values[cell + down]) * perY;
    }
  }
  return into;
}

/** For each metre. */
export function divergence(globe: Globe, { east, north }: Vectors, into = cellsOf(globe)): Cells {
  const { width } = globe, dy = rowSpacing(globe);
  for (let row = 0, cell = 0; row < ROWS; row++) {
    const up = row > 0 ? width : 0, down = row < ROWS - 1 ? width : 0;
    const scale = 0.5 / (dy * COSINES[row]), above = EDGES[row], below = EDGES[row + 1];
    for (let col = 0; col < width; col++, cell++) {
      const left = col > 0 ? cell - 1 : cell + width - 1;
      const right = col < width - 1 ? cell + 1 : cell - col;
      into[cell] = scale * (east[right] - east[left] + above * (north[cell - up] + north[cell]) -
        below * (north[cell + down] + north[cell]));
    }
  }
  return into;
}

/** Rises smoothly from 0, at −1 and below, to 1, at 1 and above. */
export function smoothStep(x: number): number {
  return x <= -1 ? 0 : x >= 1 ? 1 : 0.5 + x * (0.75 - 0.25 * x * x);
}
