// From the crust to the landscape: what today's boundaries, rivers and sea make of it.
import type { Context } from "../../core/context.ts";
import { blurred } from "../../mesh/blur.ts";
import { smooth } from "../../mesh/values.ts";
import { bump, ramp } from "../crust/crust.ts";
import { drainLand, flood } from "./lowlands.ts";
import type { Snapshot } from "./snapshot.ts";
import type { World } from "../world.ts";

// All were chosen by eye, beside ETOPO5.
// The floor of a trench under the fastest and oldest plate, and how far a rift valley sinks.
const TRENCH_FLOOR = -10_800, RIFT_DEPTH = 1100;
// A range bends the plate down by this share of its height, over this many km.
const FORELAND = 0.15, FORELAND_WIDTH = 380;
// Sediment spreads over a quiet margin for this many km.
const APRON = 60;
// It fills the sea down to the first depth until it is no deeper than the second.
const SHELF_FOOT = -700, SHELF_EDGE = -140;

/** Heights above a sea that leaves the share of land asked for. */
export async function surfaceOf(
  world: World,
  snapshot: Snapshot,
  context: Context,
): Promise<Float32Array> {
  const heights = roughSurface(world, snapshot);
  await drainLand(world, snapshot, heights, context);
  for (let node = 0; node < heights.length; node++) heights[node] = withShelf(heights[node]);
  return heights;
}

/** The same without rivers or shelves. */
export function roughSurface(world: World, snapshot: Snapshot): Float32Array {
  const heights = snapshot.heights.slice();
  settle(world, snapshot, heights);
  flex(world, snapshot, heights);
  flood(world, heights);
  return heights;
}

/** Basins sink beside ranges, and sediment buries the steps of continents where none rises. */
function settle({ mesh }: World, { ranges, continent }: Snapshot, heights: Float32Array): void {
  const load = blurred(mesh, ranges, FORELAND_WIDTH), ground = heights.slice();
  for (let node = 0; node < mesh.size; node++) ground[node] -= ranges[node];
  const buried = blurred(mesh, ground, APRON);
  for (let node = 0; node < mesh.size; node++) {
    const quiet = ramp(ranges[node], 1500, 200) * ramp(continent[node], 0, 0.1);
    heights[node] += quiet * (buried[node] - ground[node]) - FORELAND * load[node];
  }
}

/** Trenches and rift valleys are held down by the motion of the moment, so plates do not keep them. */
function flex(world: World, snapshot: Snapshot, heights: Float32Array): void {
  const { sides, owners, continent } = snapshot;
  const { mesh, spread, pace } = world, width = Math.max(85, 1.3 * mesh.spacing);
  const sources = sides.map(({ node, point }) => ({ node, point, reach: 4 * width }));
  // Two plates meet in a slope, not in a cliff with the steps of the mesh.
  const soft = heights.slice(), nodes = spread.from(sources, owners);
  smooth(mesh, soft, Math.min(6, (width / mesh.spacing) ** 2 / 2));
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index], away = spread.distance[node];
    const { kind, closing, speed, onTop } = sides[spread.source[node]];
    heights[node] += bump(away, 0, 1.2 * width) * (soft[node] - heights[node]);
    if (kind === "rift") {
      heights[node] -= RIFT_DEPTH * ramp(-closing, 0, 6 * pace) * bump(away, 0, width);
    }
    if (kind !== "subduction") continue;
    const pull = 0.35 * ramp(closing, 0, 15 * pace) +
      0.65 * ramp((closing + speed) / 2, 5 * pace, 60 * pace);
    const outerRise = onTop ? 0 : 400 * bump(away, 2.4 * width, 1.6 * width);
    const trough = bump(away, 0, (onTop ? 1.3 : 1.7) * width) * (1 - 0.5 * continent[node]);
    heights[node] += pull * (trough * (TRENCH_FLOOR - heights[node]) + outerRise);
  }
}

function withShelf(height: number): number {
  if (height >= 0 || height <= 3 * SHELF_FOOT) return height;
  if (height > SHELF_FOOT) return SHELF_EDGE * height / SHELF_FOOT;
  return SHELF_EDGE + (3 * SHELF_FOOT - SHELF_EDGE) * (height / SHELF_FOOT - 1) / 2;
}
