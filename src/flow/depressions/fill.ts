import { shareable } from "../../compute/memory.ts";
import { openPool } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import { runBands, threadsFor } from "../bands.ts";
import { FILL_WORK } from "./fill_tasks.ts";
import { ranked } from "./ranks.ts";
import { withRouter } from "../router.ts";
import type { FlowDomain } from "../domain.ts";

/** The lowest surface at or above the terrain from which every cell has a level way out. */
export function fillTerrain(terrain: FlowDomain, context: Context): Promise<Float32Array> {
  return withRouter(terrain, context, async (router) => {
    const { labels, levels } = await router.basins(context.part(0, 0.9));
    const { width, height, wraps } = terrain, { heights } = router;
    const filling = { width, height, wraps, heights, labels, levels: shareable(levels) };
    using pool = openPool(threadsFor(terrain, context), FILL_WORK, filling);
    await runBands(pool, "raise", terrain, context.part(0.9, 1));
    return new Float32Array(labels.buffer);
  });
}

/**
 * The fill of float64 heights. Rounding them would leave pits finer than float32 can tell, but a
 * fill depends only on their order, so their ranks are filled instead.
 */
export async function fillPrecisely(
  terrain: FlowDomain,
  heights: Float64Array,
  context: Context,
): Promise<Float64Array> {
  const { ranks, valueOf } = await ranked(heights, context.part(0, 0.7));
  const filled = await fillTerrain({ ...terrain, heights: ranks }, context.part(0.7, 1));
  return heights.map((height, cell) => filled[cell] > ranks[cell] ? valueOf(filled[cell]) : height);
}
