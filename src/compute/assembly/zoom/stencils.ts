// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// Filters of a short, fixed reach. Beyond an edge they repeat it. Sizes are those of `from`.
import { add, Floats, floats, mark, positive, release, sub, times } from "./planes";

/** Passes of the 1-2-1 filter, each of which reaches one cell. `to` may be `from`. */
export function blur(to: Floats, from: Floats, width: i32, height: i32, passes: i32): Floats {
  const start = mark(), line = floats(width + 2), above = floats(width);
  for (let pass = 0; pass < passes; pass++, from = to) {
    for (let col = 0; col < width; col += 4) above.setFour(col, from.four(col));
    for (let row = 0; row < height; row++) {
      const first = row * width, below = row + 1 < height ? first + width : first;
      for (let col = 0; col < width; col += 4) {
        const own = from.four(first + col);
        line.setFour(col + 1, add(add(above.four(col), from.four(below + col)), add(own, own)));
        above.setFour(col, own);
      }
      line[0] = line[1], line[width + 1] = line[width];
      for (let col = 0; col < width; col += 4) {
        const own = line.four(col + 1), sides = add(line.four(col), line.four(col + 2));
        to.setFour(first + col, times(0.0625, add(sides, add(own, own))));
      }
    }
  }
  release(start);
  return to;
}

/** A quadratic B-spline, which never leaves the range of the values. It reaches one cell. */
export const SOFT = 0;
/** The two halves keep the cell's mean (average interpolation of degree four). It reaches two. */
export const SHARP = 1;
/** The same, but without overshoot near 0, which would put a bar and a lagoon under each cliff. */
export const SHORES = 2;

/** Half the difference between the halves of the middle one of five cells. */
function tiltOf(kind: i32, a: v128, b: v128, own: v128, d: v128, e: v128): v128 {
  if (kind == SOFT) return times(0.125, sub(d, b));
  const tilt = sub(times(0.171875, sub(d, b)), times(0.0234375, sub(e, a)));
  if (kind == SHARP) return tilt;
  const before = sub(own, b), after = sub(d, own), size = f32x4.abs(own);
  const most = times(0.5, add(size, positive(f32x4.pmin(before, after))));
  const least = times(-0.5, add(size, positive(f32x4.neg(f32x4.pmax(before, after)))));
  return f32x4.pmax(least, f32x4.pmin(most, tilt));
}

function middleOf(kind: i32, b: v128, own: v128, d: v128): v128 {
  return kind == SOFT ? add(times(0.6875, own), times(0.15625, add(b, d))) : own;
}

/** Twice as many cells each way. */
export function double(to: Floats, from: Floats, width: i32, height: i32, kind: i32): Floats {
  const start = mark(), line = floats(width + 8), last = height - 1;
  for (let half = 0; half < 2 * height; half++) {
    const row = half >> 1, side: f32 = half & 1 ? 1 : -1;
    const p = max(0, row - 2) * width, q = max(0, row - 1) * width, r = row * width;
    const s = min(last, row + 1) * width, t = min(last, row + 2) * width;
    for (let col = 0; col < width; col += 4) {
      const b = from.four(q + col), own = from.four(r + col), d = from.four(s + col);
      const tilt = inline.always(tiltOf(kind, from.four(p + col), b, own, d, from.four(t + col)));
      line.setFour(col + 2, add(inline.always(middleOf(kind, b, own, d)), times(side, tilt)));
    }
    line[0] = line[2], line[1] = line[2];
    line[width + 2] = line[width + 1], line[width + 3] = line[width + 1];
    for (let col = 0, cell = 2 * half * width; col < width; col += 4, cell += 8) {
      const b = line.four(col + 1), own = line.four(col + 2), d = line.four(col + 3);
      const tilt = inline.always(tiltOf(kind, line.four(col), b, own, d, line.four(col + 4)));
      const middle = inline.always(middleOf(kind, b, own, d));
      const left = sub(middle, tilt), right = add(middle, tilt);
      to.setFour(cell, v128.shuffle<f32>(left, right, 0, 4, 1, 5));
      to.setFour(cell + 4, v128.shuffle<f32>(left, right, 2, 6, 3, 7));
    }
  }
  release(start);
  return to;
}

export function doubled(from: Floats, width: i32, height: i32, kind: i32): Floats {
  return double(floats(4 * width * height), from, width, height, kind);
}

/** The mean of each block of two by two, with no value below `floor`. */
export function halved(from: Floats, width: i32, height: i32, floor: f32): Floats {
  const to = floats(width * height / 4), least = f32x4.splat(floor);
  for (let row = 0; row < height; row += 2) {
    for (let col = 0, cell = row * width / 4; col < width; col += 8, cell += 4) {
      const at = row * width + col, below = at + width;
      const a = add(f32x4.pmax(least, from.four(at)), f32x4.pmax(least, from.four(below)));
      const b = add(f32x4.pmax(least, from.four(at + 4)), f32x4.pmax(least, from.four(below + 4)));
      const sums = add(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
      to.setFour(cell, times(0.25, sums));
    }
  }
  return to;
}
