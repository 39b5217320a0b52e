import { hash } from "../core/numeric/random.ts";
import { COL_STEP } from "../raster/neighbours.ts";
import type { FlowDomain } from "./domain.ts";
import { bandCells, codeOffsets, stepCode, STOP } from "./lattice.ts";

/**
 * Lets each cell of a band drain to a lower neighbour beside its steepest, by chance and in
 * proportion to the square of the slope, so that paths follow the gradient and not the nearest of
 * eight directions. The idea is the Rho8 of Fairfield and Leymarie 1991.
 */
export function rho8(terrain: FlowDomain, codes: Uint8Array, key: number, band: number): void {
  const { width, steps } = terrain, offsets = codeOffsets(terrain);
  const weights = new Float64Array(8), [start, end] = bandCells(terrain, band);
  for (let row = start / width; row < end / width; row++) {
    for (let direction = 0; direction < 8; direction++) {
      weights[direction] = 1 / steps[8 * row + direction] ** 2;
    }
    turnRow(terrain, codes, offsets, weights, row, hash(key, row) | 0);
  }
}

function turnRow(
  terrain: FlowDomain,
  codes: Uint8Array,
  offsets: Int32Array,
  weights: Float64Array,
  row: number,
  key: number,
): void {
  const { width, height, wraps, heights } = terrain, outer = row === 0 || row === height - 1;
  for (let col = 0, cell = row * width; col < width; col++, cell++) {
    const code = codes[cell];
    if (code >= STOP) continue;
    let left = code + 7 & 7, right = code + 1 & 7;
    if (outer || col === 0 || col === width - 1) {
      left = stepCode(terrain, col, left), right = stepCode(terrain, col, right);
      const cols = [col + COL_STEP[left & 7], col + COL_STEP[right & 7]];
      if (!wraps && (cols.includes(-1) || cols.includes(width))) continue;
      if ([left, right].some((side) => heights[cell + offsets[side]] === undefined)) continue;
    }
    const here = heights[cell], ahead = here - heights[cell + offsets[code]];
    const leftDrop = here - heights[cell + offsets[left]];
    const rightDrop = here - heights[cell + offsets[right]];
    const toLeft = (leftDrop + Math.abs(leftDrop)) * leftDrop * weights[left & 7];
    const toRight = (rightDrop + Math.abs(rightDrop)) * rightDrop * weights[right & 7];
    const chance = (hash(key, col) >>> 8) / 2 ** 24;
    const roll = chance * (toLeft + toRight + 2 * ahead * ahead * weights[code]);
    const goesLeft = -Number(roll < toLeft), turns = -Number(roll < toLeft + toRight);
    codes[cell] = code ^ (code ^ right ^ (right ^ left) & goesLeft) & turns;
  }
}
