// From the crust to the landscape: what today's boundaries, rivers and sea make of it.
import type { Context } from "../../core/context.ts";
import type { Mesh } from "../../mesh/mesh.ts";
import { smooth, weightedQuantile } from "../../mesh/values.ts";
import { bump, ramp } from "../crust/crust.ts";
import type { Snapshot } from "./snapshot.ts";
import { carveValleys } from "./valleys.ts";
import type { World } from "../world.ts";

const TRENCH_DEPTH = 5800, RIFT_DEPTH = 1500;
const ABYSS = -3200;
// Sediment fills the sea down to the first depth until it is no deeper than the second.
const SHELF_FOOT = -700, SHELF_EDGE = -140;

/** Heights above a sea that leaves the share of land asked for. */
export async function surfaceOf(
  world: World,
  snapshot: Snapshot,
  context: Context,
): Promise<Float32Array> {
  const heights = roughSurface(world, snapshot);
  await carveValleys(world, heights, snapshot.weakness, context);
  flood(world.mesh, heights, world.settings.landPercent);
  return heights.map(withShelf);
}

/** The same without valleys or shelves. */
export function roughSurface(world: World, snapshot: Snapshot): Float32Array {
  const heights = snapshot.heights.slice();
  flex(world, snapshot, heights);
  flood(world.mesh, heights, world.settings.landPercent);
  return heights;
}

/** Trenches and rift valleys are held down by the motion of the moment, so plates do not keep them. */
function flex(world: World, { sides, owners }: Snapshot, heights: Float32Array): void {
  const { mesh, spread, pace } = world, width = Math.max(85, 1.3 * mesh.spacing);
  const sources = sides.map((side) => ({ ...side, reach: 4 * width }));
  const sag = new Float32Array(mesh.size), seam = new Float32Array(mesh.size);
  for (const node of spread.from(sources, owners)) {
    const { kind, closing, onTop } = sides[spread.source[node]], away = spread.distance[node];
    seam[node] = bump(away, 0, 1.2 * width);
    if (kind === "rift") {
      sag[node] = RIFT_DEPTH * ramp(-closing, 0, 6 * pace) * bump(away, 0, width);
    }
    if (kind !== "subduction") continue;
    const outerRise = onTop ? 0 : 0.07 * bump(away, 2.4 * width, 1.6 * width);
    const trough = Math.max(0, 1 - away / (onTop ? 1.3 * width : 1.7 * width)) ** 2;
    sag[node] = TRENCH_DEPTH * ramp(closing, -15 * pace, 65 * pace) * (trough - outerRise);
  }
  // Two plates meet in a slope, not in a cliff with the steps of the mesh.
  const soft = heights.slice();
  smooth(mesh, soft, Math.min(6, (width / mesh.spacing) ** 2 / 2));
  smooth(mesh, sag, Math.min(2, (30 / mesh.spacing) ** 2));
  for (let node = 0; node < mesh.size; node++) {
    heights[node] += seam[node] * (soft[node] - heights[node]) - sag[node];
  }
}

/** Puts the sea at 0. Continents rise or sink to suit it, while the deep floor keeps its depth. */
function flood({ areas }: Mesh, heights: Float32Array, landPercent: number): void {
  const sea = weightedQuantile(heights, (node) => areas[node], 1 - landPercent / 100);
  const foot = Math.min(ABYSS, sea - 1000), drop = Math.max(foot, ABYSS - 1000) - foot;
  for (let node = 0; node < heights.length; node++) {
    const height = heights[node];
    if (height > sea) heights[node] = height - sea;
    else if (height < foot) heights[node] = height + drop;
    else heights[node] = (foot + drop) * (sea - height) / (sea - foot);
  }
}

function withShelf(height: number): number {
  if (height >= 0 || height <= 3 * SHELF_FOOT) return height;
  if (height > SHELF_FOOT) return SHELF_EDGE * height / SHELF_FOOT;
  return SHELF_EDGE + (3 * SHELF_FOOT - SHELF_EDGE) * (height / SHELF_FOOT - 1) / 2;
}
