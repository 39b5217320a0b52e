// Filters of a short, fixed reach. Beyond an edge they repeat it.
import type { Size } from "../../raster/rescale.ts";

/** Passes of the 1-2-1 filter, each of which reaches one cell. */
export function blurred(values: Float32Array, { width, height }: Size, passes = 1): Float32Array {
  const result = new Float32Array(values.length), line = new Float32Array(width + 2);
  for (let row = 0; row < height; row++) {
    const start = row * width, up = row > 0 ? width : 0, down = row + 1 < height ? width : 0;
    for (let col = 0, cell = start; col < width; col++, cell++) {
      line[col + 1] = values[cell - up] + 2 * values[cell] + values[cell + down];
    }
    line[0] = line[1], line[width + 1] = line[width];
    for (let col = 0; col < width; col++) {
      result[start + col] = (line[col] + 2 * line[col + 1] + line[col + 2]) / 16;
    }
  }
  return passes > 1 ? blurred(result, { width, height }, passes - 1) : result;
}

/** The weights of five cells in the first half of the middle one. */
type Taps = readonly [number, number, number, number, number];

/** The two halves keep the cell's mean (average interpolation of degree four). It reaches two cells. */
export const SHARP: Taps = [-3 / 128, 22 / 128, 1, -22 / 128, 3 / 128];
/** A quadratic B-spline, which never leaves the range of the values. It reaches one cell. */
export const SOFT: Taps = [0, 9 / 32, 22 / 32, 1 / 32, 0];

/** Twice as many cells each way. */
export function doubled(values: Float32Array, { width, height }: Size, taps: Taps): Float32Array {
  const result = new Float32Array(4 * values.length), line = new Float32Array(width + 4);
  const [a, b, c, d, e] = taps;
  for (let row = 0; row < 2 * height; row++) {
    const startOf = (tap: number): number =>
      width * Math.max(0, Math.min(height - 1, (row >> 1) + (row & 1 ? -tap : tap)));
    const p = startOf(-2), q = startOf(-1), r = startOf(0), s = startOf(1), t = startOf(2);
    for (let col = 0; col < width; col++) {
      line[col + 2] = a * values[p + col] + b * values[q + col] + c * values[r + col] +
        d * values[s + col] + e * values[t + col];
    }
    line[0] = line[1] = line[2], line[width + 3] = line[width + 2] = line[width + 1];
    for (let col = 0, cell = 2 * row * width; col < width; col++, cell += 2) {
      const v = line[col], w = line[col + 1], x = c * line[col + 2];
      const y = line[col + 3], z = line[col + 4];
      result[cell] = a * v + b * w + x + d * y + e * z;
      result[cell + 1] = a * z + b * y + x + d * w + e * v;
    }
  }
  return result;
}

/**
 * As `doubled` with `SHARP`, but near 0 it does not overshoot. Between a cliff and a flat shore
 * that would raise a bar, and dig a lagoon behind it.
 */
export function doubledShores(values: Float32Array, { width, height }: Size): Float32Array {
  const tall = new Float32Array(2 * values.length), result = new Float32Array(4 * values.length);
  for (let row = 0; row < height; row++) {
    const startOf = (tap: number): number => width * Math.max(0, Math.min(height - 1, row + tap));
    const p = startOf(-2), q = startOf(-1), r = startOf(0), s = startOf(1), t = startOf(2);
    for (let col = 0; col < width; col++) {
      const own = values[r + col];
      const tilt = tiltOf(values[p + col], values[q + col], own, values[s + col], values[t + col]);
      tall[2 * r + col] = own - tilt, tall[2 * r + width + col] = own + tilt;
    }
  }
  for (let cell = 2; cell < tall.length - 2; cell++) {
    const own = tall[cell];
    const tilt = tiltOf(tall[cell - 2], tall[cell - 1], own, tall[cell + 1], tall[cell + 2]);
    result[2 * cell] = own - tilt, result[2 * cell + 1] = own + tilt;
  }
  return result;
}

function tiltOf(a: number, b: number, own: number, d: number, e: number): number {
  const tilt = SHARP[1] * (d - b) + SHARP[0] * (e - a);
  if (2 * Math.abs(tilt) <= Math.abs(own)) return tilt;
  const side = Math.sign(tilt), least = Math.min(side * (own - b), side * (d - own));
  return side * Math.min(side * tilt, (Math.abs(own) + Math.max(0, least)) / 2);
}

/** The mean of each block of two by two, with none below `floor`. `size` is that of the result. */
export function halved(values: Float32Array, size: Size, floor = -Infinity): Float32Array {
  const { width, height } = size, result = new Float32Array(width * height), below = 2 * width;
  for (let row = 0, cell = 0; row < height; row++) {
    for (let at = 2 * row * below, end = at + below; at < end; at += 2) {
      result[cell++] = (Math.max(floor, values[at]) + Math.max(floor, values[at + 1]) +
        Math.max(floor, values[at + below]) + Math.max(floor, values[at + below + 1])) / 4;
    }
  }
  return result;
}
