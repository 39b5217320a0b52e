// Reads the globe on a coarse grid over a DEM, from which splines lead to any finer one.
import { cellCentre, type Grid } from "../raster/grid.ts";
import type { CellMetrics } from "../raster/metrics.ts";
import { fillGaps } from "../raster/rescale.ts";
import { cellSizeOf, coarsened, type Country, type Geography, sizesOn } from "./geography.ts";
import { type Cells, rowSpacing, type Vectors } from "./globe/globe.ts";

const FEWEST_CELLS = 400, CELLS_ACROSS_GLOBE_CELL = 3;

export class Chart {
  readonly grid: Grid;
  readonly wraps: boolean;
  readonly #cells: Int32Array;
  readonly #weights: Float64Array;
  /** A unit vector toward the north for each cell, along the grid's rows and down its columns. */
  readonly #norths: Float32Array;
  readonly #eastward: number;

  constructor({ grid: fine, placeAt }: Country, { globe, around, eastward }: Geography) {
    // A planet's mean cell is √(2/π) of one on its equator.
    const wanted = 0.8 * rowSpacing(globe) / CELLS_ACROSS_GLOBE_CELL / cellSizeOf(fine);
    const grid = this.grid = coarsened(
      fine,
      Math.min(wanted, Math.sqrt(fine.width * fine.height / FEWEST_CELLS)),
    );
    const metrics = sizesOn(grid, fine), count = grid.width * grid.height;
    this.wraps = metrics.wraps;
    this.#eastward = eastward;
    this.#cells = new Int32Array(4 * count);
    this.#weights = new Float64Array(4 * count).fill(NaN);
    const latitudes = new Float32Array(count), cells = new Int32Array(4);
    const weights = new Float64Array(4);
    for (let cell = 0; cell < count; cell++) {
      const [longitude, latitude] = placeAt(...cellCentre(grid, cell));
      latitudes[cell] = latitude;
      if (Number.isNaN(longitude + latitude)) continue;
      around(longitude, latitude, cells, weights);
      this.#cells.set(cells, 4 * cell);
      this.#weights.set(weights, 4 * cell);
    }
    this.#norths = northsOf(fillGaps(latitudes, grid), grid, metrics);
  }

  read(values: Cells): Float32Array {
    const cells = this.#cells, weights = this.#weights, read = new Float32Array(cells.length / 4);
    for (let cell = 0, at = 0; cell < read.length; cell++, at += 4) {
      read[cell] = weights[at] * values[cells[at]] + weights[at + 1] * values[cells[at + 1]] +
        weights[at + 2] * values[cells[at + 2]] + weights[at + 3] * values[cells[at + 3]];
    }
    return fillGaps(read, this.grid);
  }

  /** Toward the planet's east and north, and along the grid's rows and down its columns. */
  readVectors(vectors: Vectors): Record<"east" | "north" | "across" | "down", Float32Array> {
    const east = this.read(vectors.east), north = this.read(vectors.north), norths = this.#norths;
    const across = new Float32Array(east.length), down = new Float32Array(east.length);
    const hand = handOf(this.grid), eastward = this.#eastward;
    for (let cell = 0; cell < east.length; cell++) {
      east[cell] *= eastward;
      across[cell] = north[cell] * norths[2 * cell] - hand * east[cell] * norths[2 * cell + 1];
      down[cell] = north[cell] * norths[2 * cell + 1] + hand * east[cell] * norths[2 * cell];
    }
    return { east, north, across, down };
  }
}

function handOf({ transform: t }: Grid): number {
  return t[1] * t[5] - t[2] * t[4] < 0 ? 1 : -1;
}

/** North is where latitude rises, which holds for any projection and any turn of the grid. */
function northsOf(
  latitudes: Float32Array,
  grid: Grid,
  { dx, dy }: Pick<CellMetrics, "dx" | "dy">,
): Float32Array {
  const { width, height, transform: t } = grid, norths = new Float32Array(2 * latitudes.length);
  // On a map so small that float32 cannot tell its latitudes apart, north is where y rises.
  const blurs = Math.min(dx[height >> 1], dy[height >> 1]) < 100;
  for (let row = 0, cell = 0; row < height; row++) {
    const up = row > 0 ? 1 : 0, below = row < height - 1 ? 1 : 0;
    for (let col = 0; col < width; col++, cell++) {
      const left = col > 0 ? 1 : 0, right = col < width - 1 ? 1 : 0;
      let across = (latitudes[cell + right] - latitudes[cell - left]) / ((left + right) * dx[row]);
      let down = (latitudes[cell + below * width] - latitudes[cell - up * width]) /
        ((up + below) * dy[row]);
      if (blurs || (across === 0 && down === 0)) [across, down] = [t[4] / dx[row], t[5] / dy[row]];
      const length = Math.hypot(across, down);
      norths[2 * cell] = across / length;
      norths[2 * cell + 1] = down / length;
    }
  }
  return norths;
}
