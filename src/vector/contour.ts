// Marching squares between cell centres, joined into lines.
import { cellToWorld } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
import type { Raster } from "../raster/raster.ts";
import type { Position } from "./layer.ts";

const LOW = 0, HIGH = 1, MISSING = 2;

/**
 * The lines, in map coordinates, that part values above `level` from the rest, with the higher
 * ground on their left. A line is closed, or ends at nodata or at the edge of the grid.
 */
export function contourLines(raster: Pick<Raster, "grid" | "values">, level: number): Position[][] {
  const { grid } = raster, { width, height, transform: t } = grid;
  // Samples are the cell centres and a rim on the grid's edge. A square goes by its first sample.
  const stride = width + 2, valueAt = sampler(raster);
  const corners = [0, 1, stride + 1, stride, 0], across = [-stride, 1, stride, -1];
  const states = new Uint8Array(stride * (height + 3) + 1).fill(MISSING);
  for (let row = 0, sample = 0; row < height + 2; row++) {
    for (let col = 0; col < stride; col++) {
      const value = valueAt(col, row);
      states[sample++] = value > level ? HIGH : value <= level ? LOW : MISSING;
    }
  }
  const entered = new Uint8Array(states.length);
  const valueOf = (sample: number): number => valueAt(sample % stride, Math.floor(sample / stride));
  const isWhole = (square: number): boolean =>
    square >= 0 && square % stride <= width &&
    (states[square] | states[square + 1] | states[square + stride] | states[square + stride + 1]) <
      MISSING;
  const fall = (square: number, side: number): number =>
    states[square + corners[side]] - states[square + corners[side + 1]];

  function crossing(square: number, side: number): Position {
    const from = square + Math.min(corners[side], corners[side + 1]);
    const to = square + Math.max(corners[side], corners[side + 1]);
    const part = (level - valueOf(from)) / (valueOf(to) - valueOf(from));
    const between = (a: number, b: number, size: number): number => {
      const start = Math.max(Math.min(a - 0.5, size), 0);
      return start + part * (Math.max(Math.min(b - 0.5, size), 0) - start);
    };
    const row = between(Math.floor(from / stride), Math.floor(to / stride), height);
    return cellToWorld(grid, between(from % stride, to % stride, width), row);
  }

  function exitOf(square: number, entry: number): number {
    const next = (entry + 1) % 4, previous = (entry + 3) % 4;
    if (fall(square, next) >= 0) return fall(square, previous) < 0 ? previous : (entry + 2) % 4;
    if (fall(square, previous) >= 0) return next;
    // A saddle: its mean says which corners are joined.
    const sum = corners.slice(1).reduce((sum, corner) => sum + valueOf(square + corner), 0);
    return sum / 4 > level ? next : previous;
  }

  function follow(square: number, side: number): Position[] {
    const line = [crossing(square, side)];
    while (isWhole(square) && !(entered[square] & 1 << side)) {
      entered[square] |= 1 << side;
      const exit = exitOf(square, side), next = crossing(square, exit), last = line.at(-1)!;
      if (next[0] !== last[0] || next[1] !== last[1]) line.push(next);
      square += across[exit];
      side = (exit + 2) % 4;
    }
    return t[1] * t[5] < t[2] * t[4] ? line.reverse() : line;
  }

  const lines: Position[][] = [], inner: number[] = [];
  for (let square = 0, end = stride * (height + 1); square < end; square++) {
    const sum = states[square] + states[square + 1] + states[square + stride] +
      states[square + stride + 1];
    if (sum === 0 || sum >= 4 || !isWhole(square)) continue;
    for (let side = 0; side < 4; side++) {
      if (fall(square, side) <= 0) continue;
      if (isWhole(square + across[side])) inner.push(square, side);
      else lines.push(follow(square, side));
    }
  }
  // What the open lines have not passed through belongs to rings.
  for (let at = 0; at < inner.length; at += 2) {
    if (!(entered[inner[at]] & 1 << inner[at + 1])) lines.push(follow(inner[at], inner[at + 1]));
  }
  return lines.filter((line) => line.length > 1);
}

/** The rim repeats the cells beside it; round a planet it lies between the first and the last. */
function sampler(
  { grid, values }: Pick<Raster, "grid" | "values">,
): (col: number, row: number) => number {
  const { width, height } = grid, { wraps } = cellMetrics(grid);
  return (col, row) => {
    const start = (row === 0 ? 0 : row > height ? height - 1 : row - 1) * width;
    if (col > 0 && col <= width) return values[start + col - 1];
    const first = values[start], last = values[start + width - 1];
    return wraps ? (first + last) / 2 : col === 0 ? first : last;
  };
}
