import type { Context } from "../../core/context.ts";
import { bandCells, bandCount } from "../lattice.ts";
import { ranked } from "./ranks.ts";
import { type BasinGraph, withRouter } from "../router.ts";
import type { FlowDomain } from "../domain.ts";

/** The lowest surface at or above the terrain from which every cell has a level way out. */
export async function fillTerrain(terrain: FlowDomain, context: Context): Promise<Float32Array> {
  const basins = await withRouter(
    terrain,
    context,
    (router) => router.basins(context.part(0, 0.9)),
  );
  // Each label is read once, just before its place is needed.
  const filled = new Float32Array(basins.labels.buffer);
  for (let band = 0, bands = bandCount(terrain); band < bands; band++) {
    raiseToLevels(terrain.heights, basins, filled, ...bandCells(terrain, band));
    await context.progress(0.9 + 0.1 * band / bands);
  }
  return filled;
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

/** Writes the surface of the water, or of the ground where it is dry, to `filled`. */
export function raiseToLevels(
  heights: Float32Array,
  { labels, levels }: Pick<BasinGraph, "labels" | "levels">,
  filled: Float32Array,
  start = 0,
  end: number = heights.length,
): void {
  for (let cell = start; cell < end; cell++) {
    const level = levels[labels[cell]], height = heights[cell];
    filled[cell] = level > height ? level : height;
  }
}
