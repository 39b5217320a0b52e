// What the land upwind does to each cell, found once for every heading and kept in a form that any
// month's wind can read.
import type { Context } from "../core/context.ts";
import type { Grid } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
import type { Constants } from "./constants.ts";
import { downwind, type Heading, HEADINGS, type RowWalk } from "./downwind.ts";
import { delayedSlopes } from "./orographic.ts";
import { EDDY_SIZE } from "./physics.ts";

/** A quantity's mean over the headings, and its first harmonic along the grid's two axes. */
export type Rose = Record<"mean" | "across" | "down", Float32Array>;

export interface Exposure {
  /** Rain, over that of level and open ground. */
  readonly rain: Rose;
  /** From 0 for air of the interior to 1 for air fresh from the sea. */
  readonly seaAir: Rose;
}

/** `heights` are metres and `sea` is a share of each cell; neither has nodata. */
export async function exposureOf(
  grid: Grid,
  heights: Float32Array,
  sea: Float32Array,
  { slopeRain, shadowHeight, airReach }: Constants,
  context: Context,
): Promise<Exposure> {
  const { width } = grid, metrics = cellMetrics(grid);
  const field = (): Float32Array => new Float32Array(heights.length);
  const [rain, seaAir] = [0, 0].map(() => ({ mean: field(), across: field(), down: field() }));
  const factors = new Float64Array(width);
  let rows = 0;
  for (const heading of HEADINGS) {
    const crests = new Float64Array(width), fresh = new Float64Array(width);
    const slopesByRow = delayedSlopes(heights, grid, metrics, heading);
    for (const walk of downwind(grid, metrics, heading)) {
      const [row, slopes] = slopesByRow.next().value!, first = row * width;
      const ground = heights.subarray(first, first + width);
      remember(crests, ground, walk, EDDY_SIZE);
      remember(fresh, sea.subarray(first, first + width), walk, airReach);
      for (let col = 0; col < width; col++) {
        const gain = slopeRain * slopes[col], depth = (crests[col] - ground[col]) / shadowHeight;
        // On steep ground air goes round and runs out of water.
        const lean = gain / (2 + 2 * Math.abs(gain));
        factors[col] = (1 + lean) / ((1 - lean) * (1 + depth * (1 + depth / 2)));
      }
      addToRose(rain, first, factors, heading);
      addToRose(seaAir, first, fresh, heading);
      if (rows++ % 64 === 0) await context.progress(rows / (HEADINGS.length * grid.height));
    }
  }
  return { rain, seaAir };
}

/** Turns the last row's `memory` into this one's: the greatest value upwind, fading with distance. */
function remember(
  memory: Float64Array,
  values: Float32Array,
  { isFirst, step, along, cols, start }: RowWalk,
  reach: number,
): void {
  if (isFirst) memory.set(values);
  const kept = Math.exp(-step / reach), side = 1 - along;
  let carried = Math.max(values[cols[0]], memory[cols[0]] * kept);
  for (let index = 0; index < cols.length; index++) {
    const col = cols[index], excess = along * carried + side * memory[col] - values[col];
    // What little is left would fade into subnormal numbers, which are slow.
    carried = excess > 1e-9 ? values[col] + kept * excess : values[col];
    if (index >= start) memory[col] = carried;
  }
}

function addToRose(rose: Rose, first: number, values: Float64Array, [x, y]: Heading): void {
  const { mean, across, down } = rose, share = 1 / HEADINGS.length;
  for (let col = 0, cell = first; col < values.length; col++, cell++) {
    const part = share * values[col];
    mean[cell] += part;
    across[cell] += 2 * x * part;
    down[cell] += 2 * y * part;
  }
}
