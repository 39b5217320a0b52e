import { type CellMetrics, coversPlanet } from "../../raster/metrics.ts";
import { metresPerHeightUnit, type Surface } from "../../raster/raster.ts";
import { openEdges } from "../edges.ts";

export const DRY = 0, SEA = 1, UNVISITED = 2;

/**
 * 1 for each cell at or below `level` (in the DEM's unit) that connects to an edge over eight
 * neighbours; on a whole planet, for the largest such body. Nodata passes the connection on, so
 * the sea of a clipped DEM reaches the edge through its collar, but is sea itself only on request.
 */
export function connectedSea(
  dem: Surface,
  metrics: CellMetrics,
  level: number,
  { withNodata = false } = {},
): Uint8Array {
  const { grid, values } = dem, { width, height } = grid;
  const states = lowCells(values, level),
    rows = { weights: rowWeights(metrics), wraps: metrics.wraps };
  const spread = (cell: number, from: number, to: number): number =>
    states[cell] === from ? recolour(states, width, rows, cell, to) : 0;

  if (coversPlanet(grid, metrics)) {
    // Only the lesser bodies are spread over twice.
    let largest = 0, seed = -1;
    for (let cell = 0; (cell = states.indexOf(UNVISITED, cell)) >= 0;) {
      const area = spread(cell, UNVISITED, SEA), lesser = area > largest ? seed : cell;
      if (area > largest) [largest, seed] = [area, cell];
      if (lesser >= 0) spread(lesser, SEA, DRY);
    }
  } else {
    const open = openEdges(grid, metrics);
    for (let col = 0; col < width; col++) {
      if (open.firstRow) spread(col, UNVISITED, SEA);
      if (open.lastRow) spread((height - 1) * width + col, UNVISITED, SEA);
    }
    for (let row = 0; !metrics.wraps && row < height; row++) {
      spread(row * width, UNVISITED, SEA);
      spread(row * width + width - 1, UNVISITED, SEA);
    }
  }
  for (let cell = 0; cell < values.length; cell++) {
    if (states[cell] !== SEA || (!withNodata && Number.isNaN(values[cell]))) states[cell] = DRY;
  }
  return states;
}

/** `UNVISITED` for each cell that is nodata, or at or below `level`. */
export function lowCells(values: Float32Array, level: number): Uint8Array {
  const limit = Math.fround(level), states = new Uint8Array(values.length);
  for (let cell = 0; cell < values.length; cell++) {
    states[cell] = values[cell] > limit ? DRY : UNVISITED;
  }
  return states;
}

/** The area of a cell in each row as a whole number, so that sums are exact in any order. */
export function rowWeights({ area }: CellMetrics): Float64Array {
  const largest = area.reduce((a, b) => Math.max(a, b));
  return area.map((cell) => Math.ceil(2 ** 14 * cell / largest));
}

/** A `sea-level` in metres as a height in the DEM's unit. Unset, only a whole planet has one: 0. */
export function seaHeight(
  dem: Surface,
  metrics: CellMetrics,
  seaLevel: number | undefined,
): number | undefined {
  if (seaLevel !== undefined) return seaLevel / metresPerHeightUnit(dem);
  return coversPlanet(dem.grid, metrics) ? 0 : undefined;
}

/** Gives the body of equal states around `seed` a new state, run by run, and returns its weight. */
export function recolour(
  states: Uint8Array,
  width: number,
  { weights, wraps }: { readonly weights: Float64Array; readonly wraps: boolean },
  seed: number,
  to: number,
  onRun?: (row: number, first: number, last: number) => void,
): number {
  const from = states[seed], pending = [seed];
  let total = 0;
  for (let cell; (cell = pending.pop()) !== undefined;) {
    if (states[cell] !== from) continue;
    const row = Math.floor(cell / width), start = row * width;
    let first = cell - start, last = first;
    while (first > 0 && states[start + first - 1] === from) first--;
    while (last < width - 1 && states[start + last + 1] === from) last++;
    states.fill(to, start + first, start + last + 1);
    total += (last - first + 1) * weights[row];
    onRun?.(row, first, last);

    for (
      let other = Math.max(row - 1, 0);
      other <= Math.min(row + 1, weights.length - 1);
      other++
    ) {
      const offset = other * width;
      if (wraps && first === 0) pending.push(offset + width - 1);
      if (wraps && last === width - 1) pending.push(offset);
      if (other === row) continue;
      const end = offset + Math.min(last + 1, width - 1);
      for (let next = offset + Math.max(first - 1, 0), inRun = false; next <= end; next++) {
        const matches = states[next] === from;
        if (matches && !inRun) pending.push(next);
        inRun = matches;
      }
    }
  }
  return total;
}
