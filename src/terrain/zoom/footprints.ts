// Holds a grid to the source. Where few of its cells lie in one of the source's, a river's bed or
// the way that they fall across its edges can move their mean a good deal.
import type { Window } from "../../raster/grid.ts";
import type { Places } from "./resampling.ts";
import type { Source } from "./source.ts";

// A mean may stray by this share of the relief within these cells of the source.
const SLACK = 0.012, RELIEF_REACH = 2;
const FINEST_LEVEL = 4;

/** In cells: the widest footprint that is held, and so how far the holding reaches. */
export function footprintReach(level: number): number {
  return level > FINEST_LEVEL ? 0 : Math.min(28, 2 ** (level + 1));
}

interface Draft {
  readonly around: Window;
  /** As it was resampled, and once it drains. */
  readonly ground: Float32Array;
  readonly heights: Float32Array;
  /** Finite where there is a river. */
  readonly levels: Float32Array;
}

/** Lifts or lowers the `ground` in the middle of each footprint that strays. False if none does. */
export function holdFootprints(
  source: Source,
  level: number,
  { cols, rows, under }: Required<Places>,
  { ground, heights, levels, around }: Draft,
): boolean {
  const reach = footprintReach(level), scale = 2 ** -level, { flatSea } = source.rules;
  if (reach === 0) return false;
  const left = Math.floor(under.col * scale), top = Math.floor(under.row * scale);
  const across = Math.ceil(under.width * scale) + 1;
  const count = across * (Math.ceil(under.height * scale) + 1);
  const [sums, counts, room] = [0, 0, 0].map(() => new Float64Array(count));
  // The first column and row of each footprint, and the last.
  const boxes = new Int32Array(4 * count), owners = new Int32Array(heights.length).fill(-1);
  const weights = new Float32Array(heights.length);
  for (let row = 0, cell = 0; row < around.height; row++) {
    for (let col = 0; col < around.width; col++, cell++) {
      const height = heights[cell], x = cols[cell] * scale - left, y = rows[cell] * scale - top;
      if (height !== height) continue;
      const u = x - Math.floor(x), v = y - Math.floor(y), isHidden = flatSea && height <= 0;
      const owner = owners[cell] = Math.floor(y) * across + Math.floor(x), box = 4 * owner;
      if (counts[owner]++ === 0) boxes[box] = col, boxes[box + 1] = row;
      boxes[box] = Math.min(boxes[box], col);
      boxes[box + 2] = Math.max(boxes[box + 2], col), boxes[box + 3] = row;
      if (!isHidden) sums[owner] += height;
      if (!isHidden && levels[cell] === Infinity && height === ground[cell]) {
        weights[cell] = 0.02 + u * (1 - u) * v * (1 - v);
      }
      room[owner] += weights[cell];
    }
  }
  const lifts = sums.map((sum, owner) => {
    const box = 4 * owner,
      side = Math.max(boxes[box + 2] - boxes[box], boxes[box + 3] - boxes[box + 1]);
    if (room[owner] === 0 || side >= reach) return 0;
    const col = left + owner % across, row = top + Math.floor(owner / across);
    return excessOf(source, col, row, sum / counts[owner]) * counts[owner] / room[owner];
  });
  for (let cell = 0; cell < heights.length; cell++) {
    const height = heights[cell], lifted = height + lifts[owners[cell]] * weights[cell];
    // The coast stays where it is.
    if (weights[cell]) ground[cell] = lifted / height > 0.01 ? lifted : 0.01 * height;
  }
  return lifts.some((lift) => lift !== 0);
}

/** What a mean lacks of a cell of the source, beyond the slack. */
function excessOf(
  { grid, heights, rules }: Source,
  col: number,
  row: number,
  mean: number,
): number {
  const { width, height } = grid, floor = rules.flatSea ? 0 : -Infinity;
  const heightAt = (col: number, row: number): number => {
    const x = rules.metrics.wraps ? (col % width + width) % width : col;
    const start = Math.max(0, Math.min(height - 1, row)) * width;
    return Math.max(floor, heights[start + Math.max(0, Math.min(width - 1, x))]);
  };
  const own = heightAt(col, row), lack = own - mean;
  let lowest = own, highest = own;
  for (let y = row - RELIEF_REACH; y <= row + RELIEF_REACH; y++) {
    for (let x = col - RELIEF_REACH; x <= col + RELIEF_REACH; x++) {
      lowest = Math.min(lowest, heightAt(x, y)), highest = Math.max(highest, heightAt(x, y));
    }
    if (Math.abs(lack) <= SLACK * (highest - lowest)) return 0;
  }
  return lack - Math.sign(lack) * SLACK * (highest - lowest);
}
