// Two changes to steepest descent that rivers need in order to carve a natural surface.
import { codeOffsets, OUTLET, stepCode, STOP } from "./lattice.ts";
import type { FlowDomain } from "./domain.ts";
import { randomAt } from "../core/numeric/random.ts";

/**
 * Lets each cell drain to a lower neighbour beside its steepest, by chance and in proportion to
 * the square of the slope, so that paths follow the gradient and not the nearest of eight
 * directions. The idea is the Rho8 of Fairfield and Leymarie 1991.
 */
export function scatter(terrain: FlowDomain, codes: Uint8Array, key: number): void {
  const { width, height, wraps, heights, steps } = terrain, offsets = codeOffsets(terrain);
  const weights = new Float64Array(8);
  for (let row = 0; row < height; row++) {
    for (let direction = 0; direction < 8; direction++) {
      weights[direction] = 1 / steps[8 * row + direction] ** 2;
    }
    for (let col = 0, cell = row * width; col < width; col++, cell++) {
      const code = codes[cell];
      if (code >= STOP) continue;
      let left = code + 7 & 7, right = code + 1 & 7;
      if (wraps) [left, right] = [stepCode(terrain, col, left), stepCode(terrain, col, right)];
      const here = heights[cell], ahead = here - heights[cell + offsets[code]];
      // Beyond a pole the drop is NaN, and every comparison below fails.
      const leftDrop = here - heights[cell + offsets[left]];
      const rightDrop = here - heights[cell + offsets[right]];
      const toLeft = (leftDrop + Math.abs(leftDrop)) * leftDrop * weights[left & 7];
      const toRight = (rightDrop + Math.abs(rightDrop)) * rightDrop * weights[right & 7];
      const roll = randomAt(key, cell) * (toLeft + toRight + 2 * ahead * ahead * weights[code]);
      const goesLeft = -Number(roll < toLeft), turns = -Number(roll < toLeft + toRight);
      codes[cell] = code ^ (code ^ right ^ (right ^ left) & goesLeft) & turns;
    }
  }
}

/** The outlets that are not sea: cells on an open edge or beside nodata. */
export function rimOf(codes: Uint8Array, sea?: Uint8Array): number[] {
  const rim = [];
  for (let cell = 0; (cell = codes.indexOf(OUTLET, cell)) >= 0; cell++) {
    if (!sea?.[cell]) rim.push(cell);
  }
  return rim;
}

/**
 * Turns each cell of the rim that no water leaves by into the head of a stream that runs inland.
 * It then wears down with its neighbours, and is not left standing as a wall around the map.
 */
export function drainRimInland(terrain: FlowDomain, codes: Uint8Array, rim: number[]): void {
  const { width, wraps, heights, steps } = terrain, offsets = codeOffsets(terrain);
  const inland = rim.map((cell) => {
    const row = Math.floor(cell / width), col = cell - row * width;
    let best = OUTLET, steepest = 0;
    for (let direction = 0; direction < 8; direction++) {
      const code = stepCode(terrain, col, direction), other = cell + offsets[code];
      const beyond = !wraps && Math.abs(other % width - col) > 1;
      if (beyond || other < 0 || other >= codes.length || codes[other] & STOP) continue;
      if (other + offsets[codes[other]] === cell) return OUTLET;
      const slope = (heights[cell] - heights[other]) / steps[8 * row + direction];
      if (slope > steepest) [best, steepest] = [code, slope];
    }
    return best;
  });
  rim.forEach((cell, index) => codes[cell] = inland[index]);
}
