// Land from its rivers. From the outlets up, each cell stands above its receiver by a share of the
// way to a ceiling, the smaller the larger its river: one implicit step of stream power from that
// ceiling. A short reach leaves a plateau with gorges, and a long one the concave valleys and sharp
// ridges of a steady state (compare Tzathas et al. 2024).
import type { Context } from "../../core/context.ts";
import { type BareGround, poolOn, type Process } from "../../erosion/ground.ts";
import { runBands } from "../../flow/bands.ts";
import { bandCells } from "../../flow/lattice.ts";
import { upstream } from "../../flow/network.ts";
import type { BandedGraph } from "../../flow/network_tasks.ts";

/** A design on the grid of one level. Threads share its arrays. */
export interface Relief {
  readonly ceiling: Float32Array;
  /** The metres in which a stream of the usual catchment climbs most of the way to the ceiling. */
  readonly reach: Float32Array;
  /** One over that catchment. */
  readonly perArea: Float32Array;
  /** Land rises this far above its river even where that already stands above the ceiling. */
  readonly least: number;
  /** The slopes of the gentlest drawn river, and of the steepest hillside. */
  readonly gentlest: number;
  readonly steepest: number;
}

interface Shared {
  readonly ground: BareGround;
  readonly graph: BandedGraph;
  readonly relief: Relief;
  /** 1 for the cells whose height is settled: the sea, and drawn waters with their banks. */
  readonly held: Uint8Array;
}

type ProfileTasks = Record<
  "prepare" | "climb" | "blend" | "drain",
  (part: number, first: number) => void
>;

export interface Profiles extends Process {
  /** Raises whatever lies in a hollow until it drains, in float32 too. */
  drain(): void;
}

// How far a pass moves toward the new surface. All the way, divides would swing to and fro.
const BLEND = 0.6;

export function profiles(shared: Shared, context: Context): Profiles {
  const { ground, graph } = shared,
    pool = poolOn({ url: import.meta.url, createTasks }, shared, context);
  return {
    async advance(_, context): Promise<void> {
      await runBands(pool, "prepare", ground, context.part(0, 0.3));
      upstream(pool, "climb", graph);
      await runBands(pool, "blend", ground, context.part(0.8, 1));
    },
    drain: () => upstream(pool, "drain", graph),
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

/** Slopes fall as the catchment to the ⅛ on hillsides, and to the ½ in rivers. */
export function reachAt({ reach, perArea }: Relief, cell: number, area: number): number {
  const size = area * perArea[cell], more = 1 + size;
  return reach[cell] * Math.sqrt(Math.sqrt(Math.sqrt(size * more * more * more)));
}

/** The rise over a step of `length` from a receiver at `base`. */
export function riseOver(
  { least, steepest }: Relief,
  ceiling: number,
  base: number,
  reach: number,
  length: number,
): number {
  const slope = Math.max(ceiling - base, Math.min(least, 0.3 * ceiling)) / (reach + length);
  const share = slope / steepest;
  return length * slope / Math.sqrt(1 + share * share);
}

export default function createTasks(shared: Shared): ProfileTasks {
  const { ground, graph: { spans } } = shared;
  const on = (pass: typeof climb, bands: boolean) => (part: number, first: number): void => {
    const at = first + part, [start, end] = bands ? bandCells(ground, at) : spans.subarray(2 * at);
    pass(shared, start, end);
  };
  return {
    prepare: on(prepare, true),
    climb: on(climb, false),
    blend: on(blend, true),
    drain: on(drain, false),
  };
}

/** The ground's scratch gets the new surface, for now of outlets alone, and each cell's reach. */
function prepare({ ground, graph, relief }: Shared, start: number, end: number): void {
  const { heights, scratch: [surface, reaches] } = ground, { lengths, areas } = graph;
  for (let cell = start; cell < end; cell++) {
    if (lengths[cell] > 0) reaches[cell] = reachAt(relief, cell, areas[cell]);
    else surface[cell] = heights[cell];
  }
}

function climb({ ground, graph, relief }: Shared, start: number, end: number): void {
  const { scratch: [surface, reaches] } = ground, { order, receivers, lengths } = graph;
  for (let rank = start; rank < end; rank++) {
    const cell = order[rank], base = surface[receivers[cell]];
    surface[cell] = base +
      riseOver(relief, relief.ceiling[cell], base, reaches[cell], lengths[cell]);
  }
}

function blend(
  { ground: { heights, scratch: [surface] }, held }: Shared,
  start: number,
  end: number,
): void {
  for (let cell = start; cell < end; cell++) {
    if (!held[cell]) heights[cell] += BLEND * (surface[cell] - heights[cell]);
  }
}

function drain(
  { ground: { heights }, graph: { order, receivers } }: Shared,
  start: number,
  end: number,
): void {
  for (let rank = start; rank < end; rank++) {
    const cell = order[rank];
    heights[cell] = Math.max(heights[cell], justAbove(Math.max(0, heights[receivers[cell]])));
  }
}

/** Higher by a few steps of float32. */
export function justAbove(height: number): number {
  return height * (1 + 3e-7) + 1e-3;
}
