// Rasters read over hexes and meshes. `toRaster` takes points of the map into the raster's CRS.
import type { Context } from "../core/context.ts";
import type { Position } from "../vector/layer.ts";
import type { PointTransform } from "../raster/crs.ts";
import { cellToWorld, type Grid, locate } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
import type { Surface } from "../raster/raster.ts";
import { createSampler } from "../raster/resample.ts";
import { type CellMesh, nextCorner, POINT, X, Y } from "./cell_mesh.ts";
import type { HexGrid } from "./hex_grid.ts";

// With fewer cells than this, their centres say too little about a hex.
const ENOUGH_CELLS = 8;
const PROGRESS_STEP = 4096;

/** Of the cells whose centres lie in each hex; NaN where the raster has no data. */
export async function hexStatistics(
  { slots, corners, points }: HexGrid,
  raster: Surface,
  toRaster: PointTransform,
  context: Context,
): Promise<Record<"means" | "lows" | "highs", Float64Array>> {
  const { grid, values } = raster, { width, height } = grid, { wraps, area } = cellMetrics(grid);
  const sample = createSampler(raster), means = new Float64Array(slots.length);
  const lows = means.slice(), highs = means.slice();
  const inCells = new Float64Array(points.length / 2);
  for (let point = 0; point < points.length / POINT; point++) {
    if (point % PROGRESS_STEP === 0) await context.progress(0);
    const place = toRaster(points[POINT * point + X], points[POINT * point + Y]);
    inCells.set(locate(grid, place[0], place[1]), 2 * point);
  }
  for (let hex = 0; hex < slots.length; hex++) {
    if (hex % 64 === 0) await context.progress(hex / slots.length);
    const ring: Position[] = [];
    for (const corner of corners.subarray(6 * hex, 6 * hex + 6)) {
      const col = inCells[2 * corner], first = ring[0]?.[0] ?? col;
      ring.push([
        wraps ? col - width * Math.round((col - first) / width) : col,
        inCells[2 * corner + 1],
      ]);
    }
    let sum = 0, weight = 0, count = 0, low = Infinity, high = -Infinity;
    forEachRun(ring, height, (row, from, to) => {
      const end = wraps ? to : Math.min(width, to);
      for (let col = wraps ? from : Math.max(0, from); col < end; col++) {
        const value = values[row * width + (wraps ? (col + width) % width : col)];
        if (Number.isNaN(value)) continue;
        sum += value * area[row], weight += area[row], count++;
        if (value < low) low = value;
        if (value > high) high = value;
      }
    });
    const between = count < ENOUGH_CELLS ? meanBetweenCells(ring, grid, wraps, sample) : NaN;
    means[hex] = Number.isNaN(between) ? sum / weight : between;
    const corner = count < ENOUGH_CELLS
      ? ring.map((at) => sample(...cellToWorld(grid, ...at)))
      : [];
    const known = [means[hex], ...corner.filter((value) => !Number.isNaN(value))];
    lows[hex] = Math.min(low, ...known), highs[hex] = Math.max(high, ...known);
  }
  return { means, lows, highs };
}

/** The value at each point of a mesh; NaN where there is none. */
export async function pointValues(
  { points }: CellMesh,
  rasters: readonly Surface[],
  toRaster: PointTransform,
  context: Context,
): Promise<Float32Array[]> {
  const count = points.length / POINT, samplers = rasters.map((raster) => createSampler(raster));
  const values = rasters.map(() => new Float32Array(count));
  for (let point = 0; point < count; point++) {
    if (point % PROGRESS_STEP === 0) await context.progress(point / count);
    const place = toRaster(points[POINT * point + X], points[POINT * point + Y]);
    for (let at = 0; at < values.length; at++) values[at][point] = samplers[at](place[0], place[1]);
  }
  return values;
}

/** Fills gaps from the nearest values, and then averages neighbours `passes` times, in place. */
export function generalize(
  { triangles }: CellMesh,
  values: Float32Array,
  passes: number,
  fallback: number,
): Float32Array {
  if (values.includes(NaN)) fillGaps(triangles, values, fallback);
  const sums = new Float64Array(values.length), counts = new Int32Array(values.length);
  for (let corner = 0; corner < triangles.length; corner++) counts[triangles[corner]] += 3;
  for (let pass = 0; pass < passes; pass++) {
    sums.fill(0);
    for (let at = 0; at < triangles.length; at += 3) {
      const a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
      const sum = values[a] + values[b] + values[c];
      sums[a] += sum, sums[b] += sum, sums[c] += sum;
    }
    for (let point = 0; point < values.length; point++) values[point] = sums[point] / counts[point];
  }
  return values;
}

function fillGaps(triangles: Int32Array, values: Float32Array, fallback: number): void {
  const latest = new Int32Array(values.length).fill(-1), earlier = new Int32Array(triangles.length);
  const queue = new Int32Array(values.length);
  let end = 0;
  triangles.forEach((point, corner) => (earlier[corner] = latest[point], latest[point] = corner));
  values.forEach((value, point) => Number.isNaN(value) || (queue[end++] = point));
  for (let at = 0; at < end; at++) {
    for (let corner = latest[queue[at]]; corner >= 0; corner = earlier[corner]) {
      const other = triangles[nextCorner(corner)];
      if (Number.isNaN(values[other])) values[queue[end++] = other] = values[queue[at]];
    }
  }
  values.forEach((value, point) => Number.isNaN(value) && (values[point] = fallback));
}

/** The columns of each row whose centres lie within a convex ring, `to` excluded. */
function forEachRun(
  ring: readonly Position[],
  height: number,
  visit: (row: number, from: number, to: number) => void,
): void {
  const rows = ring.map((corner) => corner[1]);
  const end = Math.min(height, Math.ceil(Math.max(...rows) - 0.5));
  for (let row = Math.max(0, Math.ceil(Math.min(...rows) - 0.5)); row < end; row++) {
    let left = Infinity, right = -Infinity;
    for (let at = 0; at < ring.length; at++) {
      const a = ring[at], b = ring[(at + 1) % ring.length];
      if (a[1] <= row + 0.5 === b[1] <= row + 0.5) continue;
      const col = a[0] + (b[0] - a[0]) * (row + 0.5 - a[1]) / (b[1] - a[1]);
      left = Math.min(left, col), right = Math.max(right, col);
    }
    visit(row, Math.ceil(left - 0.5), Math.ceil(right - 0.5));
  }
}

/** From the middles of a hex's six triangles; for one that barely reaches data, from its corners. */
function meanBetweenCells(
  ring: readonly Position[],
  grid: Grid,
  wraps: boolean,
  sample: (x: number, y: number) => number,
): number {
  const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;
  const meanAt = (places: readonly Position[]): number =>
    mean(places.map((at) => sample(...cellToWorld(grid, ...at))).filter((it) => !Number.isNaN(it)));
  const [cols, rows] = [0, 1].map((axis) => ring.map((corner) => corner[axis]));
  const col = mean(cols), row = mean(rows);
  const inner = meanAt(ring.map(([x, y], at) => [
    (col + x + cols[(at + 1) % 6]) / 3,
    (row + y + rows[(at + 1) % 6]) / 3,
  ]));
  if (!Number.isNaN(inner)) return inner;
  const misses = (values: number[], size: number): boolean =>
    Math.max(...values) < 0 || Math.min(...values) > size;
  if (misses(rows, grid.height) || (!wraps && misses(cols, grid.width))) return NaN;
  const onto = (value: number, size: number): number => Math.max(0.5, Math.min(size - 0.5, value));
  return meanAt(ring.map(([x, y]) => [wraps ? x : onto(x, grid.width), onto(y, grid.height)]));
}
