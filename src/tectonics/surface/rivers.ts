// What rivers do to a planet, on any flow graph: that of the mesh, and then that of the raster.
// Lengths are km, and heights metres above the sea.
import { incise } from "../../erosion/fluvial/incision.ts";
import { accumulate, type FlowGraph, type PartGraph } from "../../flow/graph.ts";
import type { Field } from "../../raster/raster.ts";

/** The nodes that water runs over, and the outlets that it reaches. */
export interface Land {
  readonly graph: PartGraph;
  readonly heights: Float64Array;
  /** Of each node's own cell. */
  readonly areas: Float64Array;
}

// All were chosen by eye, beside ETOPO5.
// Water cut off from the ocean stays a sea if it covers this many km², about the Adriatic, and a
// strait no longer than this share of its width joins them.
const SMALLEST_SEA = 120_000, LONGEST_STRAIT = 0.4;
const STRAIT_DEPTH = 90;
/** A shallower basin fills with sediment, however wide it is. */
export const SILTED = 1500;
// The slope in m/km at which a river drops its load: the least, and what a small catchment adds.
const LEAST_GRADE = 0.025, FAN_GRADE = 28;
// Rivers cut down to the sea of an ice age. Its return drowns the mouths of those too small, in
// km², to fill them again.
const LOW_SEA = -220, LARGEST_RIA = 30_000;

/**
 * Makes outlets of the hollows below the sea that are to stay water: those that a short strait can
 * join to the ocean, and any of `ocean` km² or more. Only water of `depth` counts.
 * Returns the nodes of the straits that it cut.
 */
export function keepSeas({ graph, heights, areas }: Land, ocean: number, depth: number): number[] {
  const { order, receivers, lengths } = graph, straits: number[] = [];
  const sunken = new Float32Array(order.length), overland = new Float32Array(order.length);
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const node = order[rank], next = receivers[node];
    if (heights[node] > 0 || next === node) continue;
    if (heights[node] <= -depth) sunken[node] += areas[node];
    if (heights[next] <= 0) sunken[next] += sunken[node];
  }
  const isOutlet = (node: number): boolean => receivers[node] === node;
  for (let rank = 0; rank < order.length; rank++) {
    const node = order[rank], next = receivers[node];
    if (next === node) continue;
    overland[node] = overland[next] + (heights[node] > 0 ? lengths[node] : 0);
    if (heights[node] > 0) continue;
    const joins = sunken[node] > SMALLEST_SEA &&
      overland[node] < LONGEST_STRAIT * Math.sqrt(sunken[node]);
    if (!joins && sunken[node] < ocean && !(isOutlet(next) && heights[next] <= 0)) continue;
    for (let on = node; !isOutlet(on) && (joins || on === node);) {
      if (heights[on] > 0) heights[on] = -STRAIT_DEPTH, straits.push(on);
      const below = receivers[on];
      receivers[on] = on, lengths[on] = overland[on] = 0;
      on = below;
    }
  }
  return straits;
}

/** How the rivers of one pass behave. */
export interface Rivers {
  readonly strength: Field;
  /** A river with a larger catchment, in km², cuts no faster. */
  readonly largest: number;
  /** They cut down to the sea of an ice age. */
  readonly drown: boolean;
}

/**
 * One step of the stream-power law, and then of the sediment that fills what lies too low. It uses
 * up the land's areas, and leaves the heights of outlets meaningless.
 */
export function runRivers({ graph, heights, areas }: Land, rivers: Rivers): void {
  const { strength, largest, drown } = rivers;
  const catchments = new Float32Array(accumulate(graph, areas));
  for (let node = 0; node < heights.length; node++) {
    areas[node] = Math.min(largest, areas[node]);
    if (graph.lengths[node] === 0) heights[node] = Math.max(heights[node], drown ? LOW_SEA : 0);
  }
  incise({ ...graph, areas }, heights, { strength, areaExponent: 0.5, slopeExponent: 1 });
  aggrade(graph, heights, catchments, drown ? LARGEST_RIA : 0);
}

function aggrade(
  { order, receivers, lengths }: FlowGraph,
  heights: Float64Array,
  catchments: Float32Array,
  largestRia: number,
): void {
  for (let rank = 0; rank < order.length; rank++) {
    const node = order[rank], next = receivers[node], below = heights[next];
    if (next === node || (below <= 0 && catchments[node] < largestRia)) continue;
    const grade = LEAST_GRADE + FAN_GRADE / Math.sqrt(catchments[node] + 10_000);
    heights[node] = Math.max(heights[node], Math.max(0, below) + grade * lengths[node]);
  }
}

/** Copies the heights back to the whole. An outlet keeps its own, unless it became a strait. */
export function writeBack(
  { graph, heights }: Land,
  straits: readonly number[],
  whole: Float32Array,
): void {
  const { members, receivers } = graph;
  for (let node = 0; node < members.length; node++) {
    if (receivers[node] !== node) whole[members[node]] = heights[node];
  }
  for (const node of straits) whole[members[node]] = -STRAIT_DEPTH;
}
