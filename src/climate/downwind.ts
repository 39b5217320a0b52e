// Walks a grid with the wind, so that each cell comes after the two from which its air arrives.
import type { CellMetrics } from "../raster/metrics.ts";
import type { Size } from "../raster/rescale.ts";

/** A unit vector along the grid's rows and down its columns. */
export type Heading = readonly [across: number, down: number];

/** The points of the wind rose. None runs along the grid, where it would leave streaks. */
export const HEADINGS: readonly Heading[] = Array.from({ length: 12 }, (_, index) => {
  const angle = (index + 0.5) * Math.PI / 6;
  return [Math.cos(angle), Math.sin(angle)];
});

export interface RowWalk {
  readonly row: number;
  readonly isFirst: boolean;
  /** Metres that the air travels to reach a cell. */
  readonly step: number;
  /** The share of a cell's air that comes from its neighbour in the row, and not the last row. */
  readonly along: number;
  /** The columns in the order of the wind. The row proper starts at `start`. */
  readonly cols: Int32Array;
  /** On a grid that wraps, the columns before it only bring the air round; they are not kept. */
  readonly start: number;
}

// Air is brought round from so far that e⁻¹⁰ of the first guess is left.
const FORGETTING = 10;

export function* downwind(
  { width, height }: Size,
  { dx, dy, wraps }: CellMetrics,
  [across, down]: Heading,
): Generator<RowWalk> {
  const twice = Int32Array.from(
    { length: 2 * width },
    (_, index) => across >= 0 ? index % width : width - 1 - index % width,
  );
  for (let count = 0; count < height; count++) {
    const row = down >= 0 ? count : height - 1 - count;
    const perCol = Math.abs(across) / dx[row], step = 1 / (perCol + Math.abs(down) / dy[row]);
    const along = perCol * step;
    const start = wraps ? Math.min(width, Math.ceil(FORGETTING / Math.abs(1 - along))) : 0;
    yield { row, isFirst: count === 0, step, along, cols: twice.subarray(width - start), start };
  }
}
