// Makes a DEM fall at every step of its flow paths, by cutting down what is in the way (complete
// breaching), by raising what lies behind it, or by both.
import type { Context } from "../../core/context.ts";
import { codeOffsets } from "../lattice.ts";
import { drain } from "../router.ts";
import type { FlowDomain } from "../domain.ts";
import { walkDownstream } from "../walk.ts";

// Near 0, float32's own steps are so small that a slope made from one would round to nothing.
const LEAST_STEP = 2 ** -20, JUST_OVER_HALF_A_STEP = 1.001 * 2 ** -24;
const CELLS_BETWEEN_CHECKS = 2 ** 20;

/** What to add to or take from a float32 height for it to round to its neighbour. */
export function leastStep(height: number): number {
  return Math.max(LEAST_STEP, Math.abs(height) * JUST_OVER_HALF_A_STEP);
}

/**
 * Heights in which every cell but an outlet lies above its receiver. No cell is lowered by more
 * than `maxCut`, in the heights' unit; what that leaves dammed is filled.
 */
export async function breachTerrain(
  terrain: FlowDomain,
  maxCut: number,
  context: Context,
): Promise<Float32Array> {
  const flow = await drain(terrain, context.part(0, 0.6));
  const { codes, basins: { labels } } = flow, offsets = codeOffsets(flow);
  const { heights } = terrain, graded = heights.slice();
  // The labels are no longer needed, so their memory holds the order.
  const order = labels;
  let ordered = 0;
  await walkDownstream(flow, context.part(0.6, 0.9), (cells, count) => {
    for (let index = 0; index < count; index++) {
      const cell = order[ordered++] = cells[index], next = cell + offsets[codes[cell]];
      if (graded[next] < graded[cell]) continue;
      graded[next] = Math.max(graded[cell] - leastStep(graded[cell]), heights[next] - maxCut);
      if (heights[next] - graded[next] > maxCut) graded[next] += leastStep(graded[next]);
    }
  });
  for (let end = maxCut < Infinity ? ordered : 0; end > 0; end -= CELLS_BETWEEN_CHECKS) {
    raiseAboveReceivers(order.subarray(Math.max(0, end - CELLS_BETWEEN_CHECKS), end));
    await context.progress(1 - 0.1 * end / ordered);
  }
  return graded;

  function raiseAboveReceivers(cells: Int32Array): void {
    for (let index = cells.length - 1; index >= 0; index--) {
      const cell = cells[index], below = graded[cell + offsets[codes[cell]]];
      if (graded[cell] <= below) graded[cell] = below + leastStep(below);
    }
  }
}
