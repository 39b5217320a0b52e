// The sea's level, and the work of great rivers: basins fill into plains, and ranges are cut through.
import type { Context } from "../../core/context.ts";
import { hash, streamKey } from "../../core/numeric/random.ts";
import type { PartGraph } from "../../flow/graph.ts";
import { routeMesh } from "../../flow/mesh_router.ts";
import { blurred } from "../../mesh/blur.ts";
import type { Mesh } from "../../mesh/mesh.ts";
import { piecesOf } from "../../mesh/regions.ts";
import { smooth, weightedQuantile } from "../../mesh/values.ts";
import { ramp } from "../crust/crust.ts";
import type { World } from "../world.ts";
import { keepSeas, type Land, runRivers, SILTED, writeBack } from "./rivers.ts";
import type { Snapshot } from "./snapshot.ts";

/** Water that covers this share of a world is an ocean of its own, and never silts up. */
const OCEAN_SHARE = 0.03;

// Chosen by eye, beside ETOPO5.
const ABYSS = -3200, SILT = 10;
// This share of the land lies no higher than this.
const PLAINS = 0.4, PLAINS_HEIGHT = 330;
const PASSES = 3, ERODIBILITY = 0.065;
// The crust rises by this share of what is taken off it, spread over this many km.
const REBOUND = 1, REBOUND_WIDTH = 90;

/**
 * Puts the sea at 0. Continents rise or sink to suit it, while the deep floor keeps its depth. A
 * basin whose sill, in `levels`, stays dry is counted as land, and so silts up to just above 0.
 */
export function flood(
  { mesh, settings }: World,
  heights: Float32Array,
  levels: Float32Array = heights,
): void {
  const sea = weightedQuantile(levels, mesh.areas, 1 - settings.landPercent / 100);
  const foot = Math.min(ABYSS, sea - 1000), drop = Math.max(foot, ABYSS - 1000) - foot;
  for (let node = 0; node < heights.length; node++) {
    const height = heights[node];
    if (height > sea) heights[node] = height - sea;
    else if (levels[node] > sea) heights[node] = SILT * Math.exp((height - sea) / SILTED);
    else if (height < foot) heights[node] = height + drop;
    else heights[node] = (foot + drop) * (sea - height) / (sea - foot);
  }
}

/** Takes heights with the sea at 0, and leaves them so, with every river running down to it. */
export async function drainLand(
  world: World,
  { weakness, ranges }: Snapshot,
  heights: Float32Array,
  context: Context,
): Promise<void> {
  const { mesh } = world, key = streamKey(world.settings.seed, "rivers");
  const route = async (pass: number, ocean: Uint8Array): Promise<Land> => {
    const part = context.part(pass / (PASSES + 2), (pass + 1) / (PASSES + 2));
    return landOf(mesh, heights, await routeMesh(mesh, heights, ocean, hash(key, pass), part));
  };
  flood(world, heights, siltedLevels(world, await route(0, oceanOf(world, heights)), heights));
  wearDown(world, heights);

  const before = heights.slice(), ocean = oceanOf(world, heights);
  for (let pass = 1; pass <= PASSES; pass++) {
    const land = await route(pass, ocean), { members } = land.graph;
    const straits = keepSeas(land, OCEAN_SHARE * mesh.space.area, SILTED);
    const strength = new Float32Array(members.length);
    for (let at = 0; at < members.length; at++) {
      strength[at] = ERODIBILITY * (0.5 + weakness[members[at]]);
    }
    runRivers(land, { strength, largest: Infinity, drown: false });
    writeBack(land, straits, heights);
    for (const at of straits) widen(mesh, heights, members[at]);
    levelPlains(mesh, heights, ranges);
  }
  rebound(mesh, before, heights, ranges);
  flood(world, heights);

  // If the sea fell just now, it left some straits dry.
  const land = await route(PASSES + 1, oceanOf(world, heights)), { members } = land.graph;
  for (const at of keepSeas(land, Infinity, SILTED)) {
    heights[members[at]] = land.heights[at];
    widen(mesh, heights, members[at]);
  }
}

/** However far the sea has fallen, the plains have had time to follow it down. */
function wearDown({ mesh, settings }: World, heights: Float32Array): void {
  const plains = weightedQuantile(
    heights,
    mesh.areas,
    1 - (1 - PLAINS) * settings.landPercent / 100,
  );
  const excess = 1 - PLAINS_HEIGHT / plains;
  for (let node = 0; node < mesh.size && plains > PLAINS_HEIGHT; node++) {
    heights[node] -= excess * Math.max(0, Math.min(plains, heights[node]));
  }
}

function landOf({ areas: all }: Mesh, surface: Float32Array, graph: PartGraph): Land {
  const { members } = graph;
  const heights = new Float64Array(members.length), areas = new Float64Array(members.length);
  for (let at = 0; at < members.length; at++) {
    heights[at] = surface[members[at]], areas[at] = all[members[at]];
  }
  return { graph, heights, areas };
}

/** 1 on the largest body of water. */
function oceanOf({ mesh, scratch }: World, heights: Float32Array): Uint8Array {
  const wet = new Uint8Array(mesh.size), starts: number[] = [];
  for (let node = 0; node < mesh.size; node++) {
    if (heights[node] <= 0) wet[node] = 1, starts.push(node);
  }
  const bodies = piecesOf(mesh, wet, starts, scratch).sort((a, b) => b.length - a.length);
  for (const body of bodies.slice(1)) for (const node of body) wet[node] = 0;
  return wet;
}

/** The heights with each basin full to its sill, so that what will silt up counts as land. */
function siltedLevels({ mesh }: World, land: Land, heights: Float32Array): Float32Array {
  keepSeas(land, OCEAN_SHARE * mesh.space.area, SILTED);
  const { order, receivers, members } = land.graph, levels = heights.slice();
  for (let rank = 0; rank < order.length; rank++) {
    const node = order[rank];
    levels[members[node]] = Math.max(land.heights[node], levels[members[receivers[node]]]);
  }
  return levels;
}

/** A strait one cell wide would close again on the raster. */
function widen(mesh: Mesh, heights: Float32Array, node: number): void {
  for (const next of mesh.neighbours(node)) if (heights[next] > 0) heights[next] *= 0.3;
}

/** Away from ranges, rivers wander and leave no valley as narrow as a cell. The shore stays put. */
function levelPlains(mesh: Mesh, heights: Float32Array, ranges: Float32Array): void {
  const soft = new Float32Array(mesh.size);
  for (let node = 0; node < mesh.size; node++) soft[node] = Math.max(0, heights[node]);
  smooth(mesh, soft, Math.min(2, (60 / mesh.spacing) ** 2));
  for (let node = 0; node < mesh.size; node++) {
    if (heights[node] <= 0) continue;
    heights[node] += 0.45 * ramp(Math.abs(ranges[node]), 700, 50) * (soft[node] - heights[node]);
  }
}

/** Ranges float up as their valleys are emptied, which lifts the peaks. */
function rebound(
  mesh: Mesh,
  before: Float32Array,
  heights: Float32Array,
  ranges: Float32Array,
): void {
  for (let node = 0; node < mesh.size; node++) {
    before[node] = Math.max(0, before[node] - heights[node]);
  }
  const unloading = blurred(mesh, before, REBOUND_WIDTH);
  for (let node = 0; node < mesh.size; node++) {
    heights[node] += REBOUND * ramp(ranges[node], 100, 900) *
      Math.min(unloading[node], Math.max(0, 0.6 * heights[node]));
  }
}
