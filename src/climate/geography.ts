// The coarse picture of a DEM on which weather moves.
import { cellToWorld, type Grid } from "../raster/grid.ts";
import { type CellMetrics, cellMetrics, meanCellSize } from "../raster/metrics.ts";
import { averaged, fillGaps, rescaledGrid } from "../raster/rescale.ts";

/** Degrees north at a point of the DEM's CRS; NaN off the planet. */
export type LatitudeAt = (x: number, y: number) => number;

export interface Geography {
  readonly grid: Grid;
  readonly metrics: CellMetrics;
  readonly latitude: Float32Array;
  /** The share of each cell that is land. */
  readonly land: Float32Array;
  /** The share of land within about a thousand kilometres. */
  readonly continent: Float32Array;
  /** The mean height of that surrounding country, in metres. */
  readonly plateau: Float32Array;
  /** From −1 on the west coast of a continent to 1 on its east coast. */
  readonly eastCoast: Float32Array;
  /** Metres that air must climb to cross each cell. */
  readonly barrier: Float32Array;
  /** A vector given by its eastward and northward parts, along the grid's rows and columns. */
  toGrid(cell: number, east: number, north: number): [number, number];
}

const FINEST_CELL = 2000, MOST_CELLS = 160_000;
const CONTINENT_REACH = 650_000;

/** The same ground in cells of at least `cellSize` metres, but at least two each way. */
export function coarsened(grid: Grid, cellSize: number, mostCells = Infinity): Grid {
  const factor = Math.max(
    1,
    cellSize / meanCellSize(cellMetrics(grid)),
    Math.sqrt(grid.width * grid.height / mostCells),
  );
  const [width, height] = [grid.width, grid.height].map((n) => Math.max(2, Math.round(n / factor)));
  return rescaledGrid(grid, { width, height });
}

/** `heights` are metres above the sea, 0 at sea; `land` is 1 or 0. Both are NaN on nodata. */
export function geographyOf(
  fine: Grid,
  heights: Float32Array,
  land: Float32Array,
  latitudeAt: LatitudeAt,
): Geography {
  const grid = coarsened(fine, FINEST_CELL, MOST_CELLS), metrics = cellMetrics(grid);
  const coarse = (values: Float32Array): Float32Array =>
    fillGaps(averaged(values, fine, grid), grid);
  const mean = coarse(heights), square = coarse(heights.map((height) => height * height));
  const latitude = fillGaps(
    mean.map((_, cell) =>
      latitudeAt(...cellToWorld(grid, cell % grid.width + 0.5, Math.floor(cell / grid.width) + 0.5))
    ),
    grid,
  );
  const toGrid = compass(grid, metrics, latitude);
  const around = (values: Float32Array): Float32Array =>
    blurred(blurred(values, grid, metrics), grid, metrics);
  const landShare = coarse(land), continent = around(landShare);
  const eastCoast = continent.map((_, cell) => {
    const [across, down] = gradient(continent, grid, metrics, cell);
    const [eastAcross, eastDown] = toGrid(cell, 1, 0);
    return Math.tanh(-7 * CONTINENT_REACH * (across * eastAcross + down * eastDown));
  });
  return {
    grid,
    metrics,
    latitude,
    land: landShare,
    continent,
    plateau: around(mean),
    eastCoast,
    barrier: mean.map((height, cell) =>
      height + Math.sqrt(Math.max(0, square[cell] - height ** 2))
    ),
    toGrid,
  };
}

/** North is where latitude rises, which holds for any projection and any turn of the grid. */
function compass(grid: Grid, metrics: CellMetrics, latitude: Float32Array): Geography["toGrid"] {
  const t = grid.transform, hand = t[1] * t[5] - t[2] * t[4] < 0 ? 1 : -1;
  const norths = new Float32Array(2 * latitude.length);
  for (let cell = 0; cell < latitude.length; cell++) {
    const [across, down] = gradient(latitude, grid, metrics, cell);
    const length = Math.hypot(across, down);
    norths.set(length > 0 ? [across / length, down / length] : [0, -hand], 2 * cell);
  }
  return (cell, east, north) => {
    const across = norths[2 * cell], down = norths[2 * cell + 1];
    return [north * across - hand * east * down, north * down + hand * east * across];
  };
}

function gradient(
  values: Float32Array,
  { width, height }: Grid,
  { dx, dy, wraps }: CellMetrics,
  cell: number,
): [number, number] {
  const row = Math.floor(cell / width), col = cell % width;
  const left = wraps || col > 0 ? 1 : 0, right = wraps || col < width - 1 ? 1 : 0;
  const up = row > 0 ? 1 : 0, down = row < height - 1 ? 1 : 0;
  const inRow = (offset: number): number => values[row * width + (col + offset + width) % width];
  return [
    (inRow(right) - inRow(-left)) / ((left + right) * dx[row]),
    (values[cell + down * width] - values[cell - up * width]) / ((up + down) * dy[row]),
  ];
}

/** An exponential blur. Beyond an edge, the country is taken to go on as it is there. */
function blurred(
  values: Float32Array,
  { width, height }: Grid,
  metrics: CellMetrics,
): Float32Array {
  const result = values.slice();
  const blurLine = (first: number, stride: number, count: number, cell: number, wraps: boolean) => {
    const kept = Math.exp(-cell / CONTINENT_REACH);
    const line = Float64Array.from({ length: count }, (_, at) => result[first + at * stride]);
    const sums = new Float64Array(count);
    for (const backward of [false, true]) {
      let carried = line[backward ? count - 1 : 0];
      for (let lap = wraps ? 0 : 1; lap < 2; lap++) {
        for (let index = 0; index < count; index++) {
          const at = backward ? count - 1 - index : index;
          carried = line[at] + kept * (carried - line[at]);
          sums[at] += lap * carried;
        }
      }
    }
    sums.forEach((sum, at) => result[first + at * stride] = sum / 2);
  };
  for (let row = 0; row < height; row++) {
    blurLine(row * width, 1, width, metrics.dx[row], metrics.wraps);
  }
  for (let col = 0; col < width; col++) {
    blurLine(col, width, height, metrics.dy[height >> 1], false);
  }
  return result;
}
