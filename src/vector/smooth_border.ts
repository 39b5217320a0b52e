// Rounds a border that follows the sides of cells. Each side becomes one point, which may only
// slide between the two cell centres that the side parts. So borders cannot cross, however they bend.
import { simplify } from "@turf/simplify";
import type { Position } from "./layer.ts";

// In cells. Two borders stay further apart than thinning can move them.
const MAX_SLIDE = 0.42;
const THINNING = 0.02;
// Wide passes straighten long shallow stairs; narrow ones soften where a point met its limit.
const BLUR_RADII = [5, 3, 2, 1];

/**
 * Smooths a path of cell corners: a ring, given and returned unclosed, or a border whose ends stay.
 * The result is the same to the bit from either side, and wherever a ring starts.
 */
export function smoothBorder(corners: Position[], closed: boolean): Position[] {
  let path = corners;
  if (closed) {
    const first = path.reduce((least, at, index) => order(at, path[least]) < 0 ? index : least, 0);
    path = path.slice(first).concat(path.slice(0, first + 1));
  }
  const backwards = (order(path[0], path.at(-1)!) || order(path[1], path.at(-2)!)) > 0;
  const points = thinned(relaxed(backwards ? path.toReversed() : path, closed));
  if (closed) points.pop();
  return backwards ? points.reverse() : points;
}

function order(a: Position, b: Position): number {
  return a[1] - b[1] || a[0] - b[0];
}

/** A point for each side, between the path's ends or, in a ring, with the first repeated. */
function relaxed(path: Position[], closed: boolean): Position[] {
  const sides = path.length - 1, offset = closed ? 0 : 1, count = sides + 2 * offset;
  const middle = (side: number, axis: number): number =>
    (path[side][axis] + path[side + 1][axis]) / 2;
  const points = [0, 1].map((axis) => {
    const values: number[] = closed ? [] : [path[0][axis]];
    for (let side = 0; side < sides; side++) values.push(middle(side, axis));
    if (!closed) values.push(path[sides][axis]);
    return values;
  });

  for (const radius of BLUR_RADII) {
    // A blur that reached round a small patch would collapse it.
    if (radius * (order(path[0], path[sides]) ? 5 : 12) > sides) continue;
    const curve = points.map((values) => faired(values, radius, closed));
    for (let side = 0; side < sides; side++) {
      const at = side + offset, before = (at + count - 1) % count, after = (at + 1) % count;
      const axis = path[side][0] === path[side + 1][0] ? 0 : 1;
      const free = curve[axis], fixed = curve[1 - axis];
      // To where the curve's tangent meets the line between the two centres.
      const slope = (free[after] - free[before]) / (fixed[after] - fixed[before]) || 0;
      const target = free[at] + clamp(slope, 20) * (points[1 - axis][at] - fixed[at]);
      points[axis][at] = middle(side, axis) + clamp(target - middle(side, axis), MAX_SLIDE);
    }
  }
  const result = points[0].map((x, at): Position => [x, points[1][at]]);
  if (closed) result.push(result[0]);
  return result;
}

function clamp(value: number, limit: number): number {
  return Math.min(Math.max(value, -limit), limit);
}

/** Blurs, then puts back the blur of what was lost (Tukey's twicing), so that bends keep their size. */
function faired(values: number[], radius: number, closed: boolean): number[] {
  const blur = (of: number[]): number[] => boxed(boxed(of, radius, closed), radius, closed);
  const once = blur(values), twice = blur(once);
  return once.map((value, at) => 2 * value - twice[at]);
}

/** A running mean. An open path is mirrored through its ends, which keeps them in place. */
function boxed(values: number[], radius: number, closed: boolean): number[] {
  const count = values.length, last = count - 1;
  const valueAt = (at: number): number => {
    if (at >= 0 && at <= last) return values[at];
    if (closed) return values[(at + count) % count];
    return at < 0 ? 2 * values[0] - values[-at] : 2 * values[last] - values[2 * last - at];
  };
  const means = values.slice();
  let sum = 0;
  for (let at = -radius; at < radius; at++) sum += valueAt(at);
  for (let at = 0; at < count; at++) {
    sum += valueAt(at + radius);
    means[at] = sum / (2 * radius + 1);
    sum -= valueAt(at - radius);
  }
  return means;
}

/** Douglas and Peucker's simplification. */
function thinned(coordinates: Position[]): Position[] {
  const options = { tolerance: THINNING, highQuality: true, mutate: true };
  return simplify({ type: "LineString" as const, coordinates }, options).coordinates;
}
