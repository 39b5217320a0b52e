// Holds a grid to the source. Where few of its cells lie in one of the source's, a river's bed or
// the way that they fall across its edges can move their mean a good deal.
import type { Window } from "../../raster/grid.ts";
import { grainAt, heightIn } from "./grain.ts";
import type { Places } from "./resampling.ts";
import type { Source } from "./source.ts";

/** A mean may stray by a `share` of the relief within `reach` cells of the source. */
interface Tolerance {
  readonly share: number;
  readonly reach: number;
  /** No draining follows, and nothing excuses a miss. */
  readonly isFinal: boolean;
}

export const AIM: Tolerance = { share: 0.009, reach: 2, isFinal: false };
export const LIMIT: Tolerance = { share: 0.019, reach: 16, isFinal: true };
// Of a few cells, none is lifted by more than about this many times the slack. A gorge that would
// need more is cut less deep, and leaves a hollow where the source has one.
const MOST_LIFT = 2.5, PEAK_WEIGHT = 0.08, FEW_CELLS = 6, BED_WEIGHT = 0.002;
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
  tolerance: Tolerance,
): boolean {
  const reach = footprintReach(level), scale = 2 ** -level, { flatSea } = source.rules;
  if (reach === 0) return false;
  const left = Math.floor(under.col * scale), top = Math.floor(under.row * scale);
  const across = Math.ceil(under.width * scale) + 1 | 0;
  const count = across * (Math.ceil(under.height * scale) + 1);
  const [sums, counts, room, cuts, us, vs] = Array.from(
    { length: 6 },
    () => new Float64Array(count),
  );
  // The first column and row of each footprint, and the last.
  const boxes = new Int32Array(4 * count), owners = new Int32Array(heights.length).fill(-1);
  const weights = new Float32Array(heights.length);
  function surveyRow(row: number): void {
    for (let col = 0, cell = row * around.width; col < around.width; col++, cell++) {
      const height = heights[cell], x = cols[cell] * scale - left, y = rows[cell] * scale - top;
      if (height !== height) continue;
      const u = x - (x | 0), v = y - (y | 0), isHidden = flatSea && height <= 0;
      const owner = owners[cell] = (y | 0) * across + (x | 0), box = 4 * owner;
      if (counts[owner]++ === 0) boxes[box] = col, boxes[box + 1] = row;
      boxes[box] = Math.min(boxes[box], col);
      boxes[box + 2] = Math.max(boxes[box + 2], col), boxes[box + 3] = row;
      us[owner] += u - 0.5, vs[owner] += v - 0.5;
      if (!isHidden) sums[owner] += height;
      if (!isHidden && levels[cell] === Infinity && height === ground[cell]) {
        weights[cell] = 0.02 + u * (1 - u) * v * (1 - v);
      } else if (!isHidden && tolerance.isFinal) {
        // A bed moves only where little else can.
        weights[cell] = BED_WEIGHT;
      }
      room[owner] += weights[cell];
      if (levels[cell] < ground[cell]) cuts[owner] += ground[cell] - height;
    }
  }
  for (let row = 0; row < around.height; row++) surveyRow(row);
  const lifts = new Float64Array(count), uncut = new Float64Array(count);
  const flattened = new Float64Array(count);
  for (let owner = 0; owner < count; owner++) {
    const box = 4 * owner;
    const side = Math.max(boxes[box + 2] - boxes[box], boxes[box + 3] - boxes[box + 1]);
    if (counts[owner] === 0 || side >= reach) continue;
    const col = left + owner % across, row = top + Math.floor(owner / across);
    const mean = sums[owner] / counts[owner];
    const middle = [us[owner] / counts[owner], vs[owner] / counts[owner]] as const;
    const { lack, slack } = lackOf(source, [col, row], middle, mean, tolerance);
    if (Math.abs(lack) <= slack) continue;
    // In a cell that is mostly flat sea, the little land is lowered as a whole, with its rivers.
    if (flatSea && lack < -mean / 2) {
      flattened[owner] = Math.min(0.99, -(lack + slack) / mean);
      continue;
    }
    const volume = (lack - Math.sign(lack) * slack) * counts[owner];
    const spare = volume - room[owner] * MOST_LIFT * slack / PEAK_WEIGHT;
    const refilled = counts[owner] > FEW_CELLS ? 0 : Math.max(0, Math.min(cuts[owner], spare));
    uncut[owner] = refilled && refilled / cuts[owner];
    lifts[owner] = room[owner] && (volume - refilled) / room[owner];
  }
  let moved = false;
  for (let cell = 0; cell < heights.length; cell++) {
    const height = heights[cell], owner = owners[cell];
    if (owner < 0 || (lifts[owner] === 0 && uncut[owner] === 0 && flattened[owner] === 0)) continue;
    const lifted = height + lifts[owner] * weights[cell];
    // The coast stays where it is.
    if (flattened[owner]) ground[cell] *= 1 - flattened[owner];
    else if (weights[cell]) ground[cell] = lifted / height > 0.01 ? lifted : 0.01 * height;
    else if (levels[cell] < ground[cell]) levels[cell] += uncut[owner] * (ground[cell] - height);
    moved = true;
  }
  return moved;
}

/** What a mean lacks of a cell of the source, and a slack that is exact if it is the smaller. */
function lackOf(
  source: Source,
  [col, row]: readonly [number, number],
  [u, v]: readonly [number, number],
  mean: number,
  { share, reach, isFinal }: Tolerance,
): { lack: number; slack: number } {
  const floor = source.rules.flatSea ? 0 : -Infinity;
  const heightAt = (col: number, row: number): number => heightIn(source, col, row, floor);
  const own = heightAt(col, row), lack = own - mean;
  // Cells that lie off the middle, by `u` and `v`, rightly differ by the slope, and all by the grain.
  const excused = own === floor || isFinal ? 0 : Math.max(
    Math.abs(grainAt(source, col, row)),
    Math.abs(
      u * (heightAt(col + 1, row) - heightAt(col - 1, row)) +
        v * (heightAt(col, row + 1) - heightAt(col, row - 1)),
    ) / 2,
  );
  let lowest = own, highest = own;
  for (let y = row - reach; y <= row + reach; y++) {
    for (let x = col - reach; x <= col + reach; x++) {
      lowest = Math.min(lowest, heightAt(x, y)), highest = Math.max(highest, heightAt(x, y));
    }
    if (Math.abs(lack) <= Math.max(excused, share * (highest - lowest))) break;
  }
  return { lack, slack: Math.max(excused, share * (highest - lowest)) };
}
