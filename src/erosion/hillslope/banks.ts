// A stream cuts one cell wide. Its banks then slump, which turns the slot into a valley.
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { MinHeap } from "../../core/numeric/heap.ts";

// A bank loses at most this share of what the cell below it lost, so steep slopes outlast a stream.
const FADE = 0.93;

/** `cuts` holds how far each cell was just lowered, and gains the banks. No pit is made. */
export function slumpBanks(
  { heights, width, height, metrics, steps, seaHeight = -Infinity }: DemDomain,
  cuts: Float32Array,
  slope: number,
  mask?: Float32Array,
): void {
  const heap = new MinHeap();
  cuts.forEach((cut, cell) => cut > 0 && heap.push(cell, heights[cell]));
  while (heap.size > 0) {
    const queued = heap.lowest, cell = heap.pop(), row = Math.floor(cell / width);
    if (queued !== heights[cell]) continue;
    for (let direction = 0; direction < 8; direction++) {
      const y = row + ROW_STEP[direction], x = cell % width + COL_STEP[direction];
      if (y < 0 || y >= height || (!metrics.wraps && (x < 0 || x >= width))) continue;
      const bank = y * width + (x + width) % width, before = heights[bank] + cuts[bank];
      const stable = Math.max(queued, seaHeight) + slope * steps[8 * row + direction];
      const loss = Math.min(before - stable, FADE * cuts[cell]) * (mask ? mask[bank] : 1);
      if (!(Math.fround(before - loss) < heights[bank] && loss > cuts[bank])) continue;
      heights[bank] = before - loss;
      cuts[bank] = loss;
      heap.push(bank, heights[bank]);
    }
  }
}
