// Brings a DEM to the lattice of a game engine, whose samples are vertices: the first and the last
// lie on the centres of the outermost cells.
import type { Context } from "../../core/context.ts";
import { cellToWorld, type Grid } from "../../raster/grid.ts";
import { cellMetrics } from "../../raster/metrics.ts";
import type { Surface } from "../../raster/raster.ts";

/** Samples along one axis of the DEM, in cells from the centre of its first. */
interface Axis {
  readonly count: number;
  readonly first: number;
  readonly step: number;
}

export interface VertexGrid {
  readonly across: Axis;
  readonly down: Axis;
  /** Metres between samples, across and down, at the middle of the DEM. */
  readonly spacing: readonly [number, number];
}

/** How a DEM is brought to `size` pixels a side. */
export type Fit = "stretch" | "crop" | "whole";

/** The size that changes the DEM's longer side (with `crop`, its shorter) by the least factor. */
export function nearestSize(sizes: readonly number[], grid: Grid, fit: Fit, tiles: number): number {
  const side = (fit === "crop" ? Math.min : Math.max)(grid.width, grid.height) / tiles;
  const misfit = (size: number): number => Math.abs(Math.log(size / side));
  return sizes.reduce((best, size) => misfit(size) < misfit(best) ? size : best);
}

/** `size` is that of each of `tiles` × `tiles`. Without one, samples are about the DEM's cells. */
export function vertexGrid(grid: Grid, size: number | undefined, fit: Fit, tiles = 1): VertexGrid {
  const { width, height, transform: t } = grid, metrics = cellMetrics(grid);
  const dx = metrics.dx[height >> 1], dy = metrics.dy[height >> 1];
  const side = (fit === "crop" ? Math.min : Math.max)((width - 1) * dx, (height - 1) * dy);
  const axis = (cells: number, metres: number): Axis => {
    let gaps = tiles * (size === undefined ? Math.ceil((cells - 1) / tiles) : size - 1);
    const span = size === undefined || fit === "stretch" ? cells - 1 : side / metres;
    const step = span / gaps || 1;
    if (fit === "whole") gaps = tiles * Math.max(1, Math.floor((cells - 1) / step / tiles + 1e-9));
    return { count: gaps + 1, first: (cells - 1 - gaps * step) / 2, step };
  };
  const across = axis(width, dx), down = axis(height, dy);
  // A south-up grid would come out as its mirror image.
  const mirrored = t[1] * t[5] > t[2] * t[4];
  return {
    across: mirrored && t[1] < 0 ? reversed(across) : across,
    down: mirrored && t[1] >= 0 ? reversed(down) : down,
    spacing: [across.step * dx, down.step * dy],
  };
}

function reversed({ count, first, step }: Axis): Axis {
  return { count, first: first + (count - 1) * step, step: -step };
}

export async function sampleVertices(
  dem: Surface,
  { across, down }: VertexGrid,
  context: Context,
  tapsOf: typeof tapsAt = tapsAt,
): Promise<Surface> {
  const { width, height, transform: t, crs } = dem.grid;
  if (across.step === 1 && down.step === 1 && across.count === width && down.count === height) {
    return dem;
  }
  const turned = await filterRows(dem.values, width, across, tapsOf, context.part(0, 0.5));
  const values = await filterRows(turned, height, down, tapsOf, context.part(0.5, 1));
  const corner = ({ first, step }: Axis): number => first + 0.5 - step / 2;
  const [x, y] = cellToWorld(dem.grid, corner(across), corner(down));
  const [a, b] = [across.step, down.step];
  const transform = [x, t[1] * a, t[2] * b, y, t[4] * a, t[5] * b] as const;
  const grid = { width: across.count, height: down.count, transform, crs };
  return { grid, values, zUnit: dem.zUnit };
}

interface Taps {
  readonly nearest: number;
  readonly cells: Int32Array;
  readonly weights: Float64Array;
}

/** Resamples each row, and returns the result transposed, so that twice does both axes. */
async function filterRows(
  values: Float32Array,
  width: number,
  axis: Axis,
  tapsOf: typeof tapsAt,
  context: Context,
): Promise<Float32Array> {
  const rows = values.length / width, result = new Float32Array(rows * axis.count);
  const taps = Array.from({ length: axis.count }, (_, index) => tapsOf(axis, index, width));
  // A few rows at a time fill whole cache lines of the result.
  for (let first = 0; first < rows; first += 16) {
    const end = Math.min(rows, first + 16);
    for (let index = 0; index < axis.count; index++) {
      for (let row = first; row < end; row++) {
        result[index * rows + row] = filtered(values, row * width, taps[index]);
      }
    }
    await context.progress(end / rows);
  }
  return result;
}

/** For classes, which must not be blended. */
export function nearestTap({ first, step }: Axis, index: number, width: number): Taps {
  const nearest = Math.max(0, Math.min(width - 1, Math.round(first + index * step)));
  return { nearest, cells: Int32Array.of(nearest), weights: Float64Array.of(1) };
}

/** The Catmull-Rom kernel, widened when shrinking so that every cell counts. */
function tapsAt({ first, step }: Axis, index: number, width: number): Taps {
  const centre = Math.max(0, Math.min(width - 1, first + index * step));
  // It narrows towards the edges, where a lopsided one would flatten slopes.
  const room = Math.min(centre, width - 1 - centre) / 2;
  const stretch = Math.max(1, Math.min(Math.abs(step), room));
  const taps = new Map<number, number>();
  const add = (cell: number, weight: number): void => {
    if (weight !== 0) taps.set(cell, (taps.get(cell) ?? 0) + weight);
  };
  let lean = 0;
  for (let cell = Math.ceil(centre - 2 * stretch); cell < centre + 2 * stretch; cell++) {
    const x = Math.abs(cell - centre) / stretch;
    const weight = x < 1 ? 1 + x * x * (1.5 * x - 2.5) : 2 + x * (x * (2.5 - x / 2) - 4);
    const inside = Math.max(0, Math.min(width - 1, cell));
    add(inside, weight);
    lean += weight * (inside - centre);
  }
  // Weights that balance about the centre keep a plane a plane, also where an edge cuts them off.
  const left = Math.min(width - 2, Math.floor(centre));
  if (Math.abs(lean) > 1e-12) add(left, lean), add(left + 1, -lean);
  const cells = Int32Array.from(taps.keys()), weights = Float64Array.from(taps.values());
  return { nearest: Math.round(centre), cells, weights };
}

/** Stays within the heights under the kernel's central lobe, so that flats do not ripple. */
function filtered(values: Float32Array, start: number, { nearest, cells, weights }: Taps): number {
  if (Number.isNaN(values[start + nearest])) return NaN;
  let sum = 0, total = 0, least = Infinity, most = -Infinity;
  for (let tap = 0; tap < cells.length; tap++) {
    const value = values[start + cells[tap]], weight = weights[tap];
    if (value !== value) continue;
    sum += weight * value;
    total += weight;
    if (weight < 0) continue;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return total > 0 ? Math.max(least, Math.min(most, sum / total)) : values[start + nearest];
}
