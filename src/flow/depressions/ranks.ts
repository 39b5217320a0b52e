import { sharedArray } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { lowerBound } from "../../core/numeric/search.ts";

/** Float32 numbers in the order of some heights, and the way back. */
export interface Ranked {
  readonly ranks: Float32Array;
  valueOf(rank: number): number;
}

/** The bits of a float32 that has room above it for a rank of any cell, in normal numbers. */
const LOWEST_RANK = 0x10000000;

/** Float32 heights are their own ranks. NaN stays NaN, and the infinities stand for themselves. */
export async function ranked(
  heights: Float32Array | Float64Array,
  context: Context,
): Promise<Ranked> {
  if (heights instanceof Float32Array) return { ranks: heights, valueOf: (rank) => rank };
  const sorted = heights.slice().sort(), ranks = sharedArray(Float32Array, heights.length);
  const bits = new Int32Array(ranks.buffer);
  for (let cell = 0; cell < heights.length; cell++) {
    if (cell % 65536 === 0) await context.progress(cell / heights.length);
    if (Number.isNaN(heights[cell])) ranks[cell] = NaN;
    else bits[cell] = LOWEST_RANK + lowerBound(sorted, heights[cell]);
  }
  const one = new Float32Array(1), itsBits = new Int32Array(one.buffer);
  return {
    ranks,
    valueOf: (rank) => Number.isFinite(one[0] = rank) ? sorted[itsBits[0] - LOWEST_RANK] : rank,
  };
}
