// The rim of a DEM: the outlets along its open edges and around its nodata.
import type { FlowDomain } from "./domain.ts";
import { codeOffsets, OUTLET, stepCode, STOP } from "./lattice.ts";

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
