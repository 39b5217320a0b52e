// What the droplet kernel needs to know of a grid: how far a step goes, and the shape of the brush.
import { type CellMetrics, meanCellSize } from "../../raster/metrics.ts";

/** Steps that a droplet takes at most. */
export const LIFE = 52;
/** Cells that it may roll on while it lets down its load. */
export const MAX_ROLLS = 24;
/** In cells, along either axis. */
export const MAX_BRUSH_REACH = 16;
/** Of the radius: for a rill, a gully and a valley. Chosen by eye on noise and 30 m mountains. */
export const BRUSH_SIZES: readonly number[] = [4 / 9, 2 / 3, 1];
// In cells. A narrower brush cuts single cells, and is used only if the radius asks for it.
const NARROWEST = 4 / 3;
// Where cells are very narrow, near a pole, a step is cut to this many of them.
const MAX_CELLS_PER_STEP = 1.5;

export interface DropletRules {
  readonly inertia: number;
  readonly capacity: number;
  readonly depositionRate: number;
  readonly evaporation: number;
  /** Metres. */
  readonly radius: number;
  /** The fall over one cell on a usual slope, in the DEM's unit: the measure of speed. */
  readonly typicalDrop: number;
  /** In the DEM's unit. */
  readonly seaLevel: number;
}

/** For each row: the columns, rows and mean cell sizes in one step, and the area of a cell. */
export function rowSteps(metrics: CellMetrics): Float32Array {
  const { dx, dy, area } = metrics, size = meanCellSize(metrics);
  const steps = new Float32Array(4 * area.length);
  for (let row = 0; row < area.length; row++) {
    const metres = Math.min(size, MAX_CELLS_PER_STEP * Math.min(dx[row], dy[row]));
    steps.set([metres / dx[row], metres / dy[row], metres / size, area[row]], 4 * row);
  }
  return steps;
}

export interface Brush {
  /** Cells to each side of the middle. */
  readonly cols: number;
  readonly rows: number;
  /** They sum to 1. Each row is padded to a multiple of four. */
  readonly weights: Float32Array;
}

/** One of each size. */
export function brushesOf(radius: number, dx: number, dy: number): Brush[] {
  const least = Math.min(radius, NARROWEST * Math.sqrt(dx * dy));
  return BRUSH_SIZES.map((size) => brushOf(Math.max(least, size * radius), dx, dy));
}

/** A cone that is round on the ground. */
function brushOf(radius: number, dx: number, dy: number): Brush {
  const across = Math.min(radius / dx, MAX_BRUSH_REACH),
    down = Math.min(radius / dy, MAX_BRUSH_REACH);
  const cols = Math.max(0, Math.ceil(across - 1.001)), rows = Math.max(0, Math.ceil(down - 1.001));
  const stride = (2 * cols + 4) & ~3;
  const weights = new Float32Array(stride * (2 * rows + 1));
  for (let row = -rows; row <= rows; row++) {
    for (let col = -cols; col <= cols; col++) {
      weights[(row + rows) * stride + col + cols] = Math.max(
        0,
        1 - Math.hypot(col / across, row / down),
      );
    }
  }
  const total = weights.reduce((sum, weight) => sum + weight);
  return { cols, rows, weights: weights.map((weight) => weight / total) };
}
