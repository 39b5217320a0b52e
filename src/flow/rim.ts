// The rim of a DEM: the outlets along its open edges and around its nodata.
import { sharedArray } from "../compute/memory.ts";
import type { FlowDomain } from "./domain.ts";
import { codeOffsets, OUTLET, stepCode, STOP } from "./lattice.ts";

/** The outlets that are not sea: cells on an open edge or beside nodata. */
export function rimOf(codes: Uint8Array, sea?: Uint8Array): number[] {
  const rim = [];
  for (let cell = 0; (cell = codes.indexOf(OUTLET, cell)) >= 0; cell++) {
    if (!sea?.[cell]) rim.push(cell);
    while (sea?.[cell + 1]) cell++;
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

/** 1 for each cell on an open edge, beside nodata, or nodata itself. Threads can share it. */
export function rimMask({ width, height, wraps, open, heights }: FlowDomain): Uint8Array {
  const rim = sharedArray(Uint8Array, heights.length);
  if (open.firstRow) rim.fill(1, 0, width);
  if (open.lastRow) rim.fill(1, -width);
  for (let row = 0, cell = 0; row < height; row++) {
    if (open.firstCol) rim[cell] = 1;
    if (open.lastCol) rim[cell + width - 1] = 1;
    for (let col = 0; col < width; col++, cell++) {
      if (!Number.isNaN(heights[cell])) continue;
      for (let y = Math.max(0, row - 1); y <= Math.min(height - 1, row + 1); y++) {
        for (let x = col - 1; x <= col + 1; x++) {
          if (wraps || (x >= 0 && x < width)) rim[y * width + (x + width) % width] = 1;
        }
      }
    }
  }
  return rim;
}
