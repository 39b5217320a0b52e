import { hash } from "./random.ts";

const DIRECTIONS = 32;
const angle = (index: number): number => (index + 0.5) * 2 * Math.PI / DIRECTIONS;
const GRADIENT_X = Float64Array.from({ length: DIRECTIONS }, (_, i) => Math.cos(angle(i)));
const GRADIENT_Y = Float64Array.from({ length: DIRECTIONS }, (_, i) => Math.sin(angle(i)));
const SKEW = (Math.sqrt(3) - 1) / 2;
const UNSKEW = (3 - Math.sqrt(3)) / 6;
const TO_UNIT_RANGE = 99.2;

function corner(key: number, i: number, j: number, x: number, y: number): number {
  const falloff = 0.5 - x * x - y * y;
  if (falloff <= 0) return 0;
  const direction = hash(key, i, j) & (DIRECTIONS - 1);
  const squared = falloff * falloff;
  return squared * squared * (GRADIENT_X[direction] * x + GRADIENT_Y[direction] * y);
}

/** Gradient noise on a triangular lattice, from −1 to 1, with features about one unit across. */
export function noise(key: number, x: number, y: number): number {
  const skew = (x + y) * SKEW;
  const i = Math.floor(x + skew), j = Math.floor(y + skew);
  const unskew = (i + j) * UNSKEW;
  const u = x - i + unskew, v = y - j + unskew;
  const lower = u > v ? 1 : 0;
  return TO_UNIT_RANGE * (
    corner(key, i, j, u, v) +
    corner(key, i + lower, j + 1 - lower, u - lower + UNSKEW, v - 1 + lower + UNSKEW) +
    corner(key, i + 1, j + 1, u - 1 + 2 * UNSKEW, v - 1 + 2 * UNSKEW)
  );
}
