// Closes each void from the ground around it and nothing else, so tiles agree with the whole.
import type { Context } from "../../core/context.ts";
import { breachDams, waterLevels } from "../../flow/depressions/dams.ts";
import { rowWeights } from "../../flow/sea/connected.ts";
import { rimCells } from "../../flow/tiled/rims.ts";
import { cellsOfBodies, isWithin, nodataBodies, type NodataBody } from "../../flow/voids.ts";
import { wholeOf, type Window } from "../../raster/grid.ts";
import { type CellMetrics, cellMetrics } from "../../raster/metrics.ts";
import type { Surface } from "../../raster/raster.ts";
import type { Size } from "../../raster/rescale.ts";
import { cropped, Tiling } from "../../raster/tiling.ts";
import { type Sheet, spanGaps } from "./spline.ts";

/** Holes cut in two mountain DEMs are restored best by tensions from 0 to 0.15. */
const TENSION = 0.03;
/** Cells around a void in which to see where its valleys lead. */
const MARGIN = 20;
const BYTES_PER_CELL = 80;

/** The voids to close, and what is told of them. */
export interface VoidChoice {
  readonly chosen: readonly NodataBody[];
  /** Of those chosen, in m². */
  readonly area: number;
  readonly tooLarge: number;
}

/** Of the bodies of nodata in a grid, the voids of at most `maxArea` m². */
export function chooseVoids(
  bodies: readonly NodataBody[],
  grid: Size,
  metrics: CellMetrics,
  maxArea = Infinity,
): VoidChoice {
  const largest = metrics.area.reduce((a, b) => Math.max(a, b));
  const unit = largest / rowWeights(metrics).reduce((a, b) => Math.max(a, b));
  const voids = bodies.filter(({ box }) => isWithin(box, wholeOf(grid)));
  const chosen = voids.filter(({ weight }) => weight * unit <= maxArea);
  const area = unit * chosen.reduce((sum, { weight }) => sum + weight, 0);
  return { chosen, area, tooLarge: voids.length - chosen.length };
}

export type VoidReport = Record<"voids" | "area" | "voidsLeft", number>;

export function reportVoids({ chosen, area, tooLarge }: VoidChoice): VoidReport {
  return { voids: chosen.length, area, voidsLeft: tooLarge };
}

export function warnIfUnchanged({ voids, voidsLeft }: VoidReport, { warn }: Context): void {
  if (voids + voidsLeft === 0) {
    warn("The DEM has no void, so nothing changed. Nodata that reaches an edge is not one.");
  } else if (voids === 0) warn("Every void is larger than max-area, so nothing changed.");
}

/** The heights with their voids closed. */
export async function closeVoids(
  { grid, values }: Surface,
  maxArea: number | undefined,
  context: Context,
): Promise<VoidChoice & { values: Float32Array }> {
  const metrics = cellMetrics(grid), whole = wholeOf(grid), closed = values.slice();
  const bodies = nodataBodies(values, whole, rowWeights(metrics));
  await context.progress(0.1);
  const choice = chooseVoids(bodies, grid, metrics, maxArea);
  const read = (window: Window): Float32Array => cropped(values, whole, window);
  await closeVoidsIn(closed, whole, choice.chosen, { grid, metrics, read }, context.part(0.1, 1));
  await context.progress(1);
  return { ...choice, values: closed };
}

/** A DEM that is read a window at a time. */
export interface WindowedDem {
  readonly grid: Size;
  readonly metrics: CellMetrics;
  read(window: Window): Float32Array | Promise<Float32Array>;
}

/** Writes to `values`, the cells of `part`, as much of each void as lies there. */
export async function closeVoidsIn(
  values: Float32Array,
  part: Window,
  voids: readonly NodataBody[],
  { grid, metrics, read }: WindowedDem,
  context: Context,
): Promise<void> {
  const tiling = new Tiling(grid, grid, false);
  for (const [index, { box, seed }] of voids.entries()) {
    const window = tiling.widened(box, { cols: MARGIN, rows: MARGIN }), { width, height } = window;
    context.requireMemory(
      width * height * BYTES_PER_CELL,
      `Unless max-area leaves it out, the void of ${box.width} × ${box.height} cells at column ` +
        `${box.col}, row ${box.row}`,
    );
    const known = await read(window), own = cellsOfBodies(known, window, [seed]);
    const middle = box.row + (box.height >> 1), aspect = metrics.dy[middle] / metrics.dx[middle];
    const step = context.part(index / voids.length, (index + 1) / voids.length);
    const heights = await closed(known, { width, height, aspect, tension: TENSION }, step);
    for (let cell = 0; (cell = own.indexOf(1, cell)) >= 0; cell++) {
      const col = window.col + cell % width - part.col;
      const row = window.row + Math.floor(cell / width) - part.row;
      if (col < 0 || row < 0 || col >= part.width || row >= part.height) continue;
      values[row * part.width + col] = heights[cell];
    }
    await step.progress(1);
  }
}

/** Other voids in sight are closed too, since a valley may run through several. */
async function closed(
  known: Float32Array,
  sheet: Sheet,
  context: Context,
): Promise<Float32Array> {
  const trend = trendOf(known, sheet.width), bumps = known.map((it, cell) => it - trend(cell));
  await spanGaps(bumps, sheet, context);
  const smooth = known.map((it, cell) => Number.isNaN(it) ? bumps[cell] + trend(cell) : it);
  const loose = Uint8Array.from(known, (it) => Number(Number.isNaN(it)));
  for (const cell of rimCells(sheet)) loose[cell] = 0;
  const heights = smooth.slice(), cut = breachDams({ ...sheet, heights, loose });
  if (cut.length > 0) {
    // The ground beside a cut sags toward it, which makes a valley of the slot.
    const sag = Float32Array.from(loose, (isLoose) => isLoose ? NaN : 0);
    for (const cell of cut) sag[cell] = heights[cell] - smooth[cell];
    await spanGaps(sag, { ...sheet, tension: 1 }, context);
    sag.forEach((depth, cell) => heights[cell] = Math.min(heights[cell], smooth[cell] + depth));
  }
  return withoutNewHollows(heights, loose, sheet);
}

/** A hollow is kept only as deep as the real ground around it shows it to be. */
function withoutNewHollows(heights: Float32Array, loose: Uint8Array, size: Size): Float32Array {
  const levels = waterLevels(size, heights), depths = new Map<number, number>();
  levels.forEach((level, cell) => {
    if (loose[cell] || !(level > heights[cell])) return;
    depths.set(level, Math.max(depths.get(level) ?? 0, level - heights[cell]));
  });
  return heights.map((it, cell) => Math.max(it, levels[cell] - (depths.get(levels[cell]) ?? 0)));
}

/** The plane that fits the known cells best, by cell. */
function trendOf(known: Float32Array, width: number): (cell: number) => number {
  const meanOf = (term: (x: number, y: number, z: number) => number): number => {
    let sum = 0, count = 0;
    for (let cell = 0; cell < known.length; cell++) {
      if (Number.isNaN(known[cell])) continue;
      sum += term(cell % width, cell / width | 0, known[cell]), count++;
    }
    return sum / count;
  };
  const x0 = meanOf((x) => x), y0 = meanOf((_, y) => y), z0 = meanOf((_, __, z) => z);
  const xx = meanOf((x) => (x - x0) ** 2), yy = meanOf((_, y) => (y - y0) ** 2);
  const xy = meanOf((x, y) => (x - x0) * (y - y0)), determinant = xx * yy - xy * xy;
  const xz = meanOf((x, _, z) => (x - x0) * (z - z0));
  const yz = meanOf((_, y, z) => (y - y0) * (z - z0));
  const east = (xz * yy - yz * xy) / determinant, south = (yz * xx - xz * xy) / determinant;
  return (cell) => z0 + east * (cell % width - x0) + south * ((cell / width | 0) - y0);
}
