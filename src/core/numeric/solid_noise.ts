import { hash } from "./random.ts";

const DIRECTIONS = 64;
const TO_UNIT_RANGE = 107;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

// Unit vectors spread evenly over a sphere.
const GRADIENTS = Float64Array.from({ length: DIRECTIONS * 3 }, (_, slot) => {
  const index = Math.floor(slot / 3), z = 1 - (2 * index + 1) / DIRECTIONS;
  const ring = Math.sqrt(1 - z * z), angle = index * GOLDEN_ANGLE;
  return [ring * Math.cos(angle), ring * Math.sin(angle), z][slot % 3];
});

/** Gradient noise on a tetrahedral lattice, from −1 to 1, with features about one unit across. */
export function solidNoise(key: number, x: number, y: number, z: number): number {
  const skew = (x + y + z) / 3;
  const i = Math.floor(x + skew), j = Math.floor(y + skew), k = Math.floor(z + skew);
  const unskew = (i + j + k) / 6;
  const u = x - i + unskew, v = y - j + unskew, w = z - k + unskew;
  // The corners are reached by stepping along the axes in the order of u, v and w.
  const rankU = +(u >= v) + +(u >= w), rankV = +(v > u) + +(v >= w), rankW = 3 - rankU - rankV;
  let sum = 0;
  for (let corner = 0; corner < 4; corner++) {
    const di = +(rankU + corner > 2), dj = +(rankV + corner > 2), dk = +(rankW + corner > 2);
    const a = u - di + corner / 6, b = v - dj + corner / 6, c = w - dk + corner / 6;
    const falloff = 0.5 - a * a - b * b - c * c;
    if (falloff <= 0) continue;
    const at = 3 * (hash(key ^ Math.imul(k + dk, 0x632be5ab), i + di, j + dj) & (DIRECTIONS - 1));
    const squared = falloff * falloff;
    sum += squared * squared * (GRADIENTS[at] * a + GRADIENTS[at + 1] * b + GRADIENTS[at + 2] * c);
  }
  return TO_UNIT_RANGE * sum;
}
