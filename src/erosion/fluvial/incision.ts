// Rivers that carry off all that they cut: each node falls toward the new water surface at its
// receiver, in one implicit pass from the outlets up (Braun and Willett 2013).
import type { Context } from "../../core/context.ts";
import { runBands } from "../../flow/bands.ts";
import { bandCells } from "../../flow/lattice.ts";
import { upstream } from "../../flow/network.ts";
import type { BandedGraph } from "../../flow/network_tasks.ts";
import { type Ground, poolOn, type Process } from "../ground.ts";
import { shareKept, stiffness, type StreamPower } from "./stream_power.ts";

interface Shared {
  readonly ground: Ground;
  readonly graph: BandedGraph;
  readonly law: StreamPower;
}

/** What the law needs, on a grid or on any other graph. */
interface Nodes {
  readonly ground: Pick<Ground, "heights" | "sea" | "seaHeight">;
  readonly graph: Pick<BandedGraph, "order" | "receivers" | "lengths" | "areas">;
  readonly law: StreamPower;
}

type IncisionTasks = Record<"prepare" | "cut" | "sweep", (part: number, first: number) => void>;

/** It uses up the graph's areas. With `hasDebris`, that too is carried off. */
export function incision(shared: Shared, hasDebris: boolean, context: Context): Process {
  const pool = poolOn({ url: import.meta.url, createTasks }, shared, context);
  const finish = (context: Context): Promise<void> =>
    hasDebris ? runBands(pool, "sweep", shared.ground, context) : context.progress(1);
  return {
    async advance(_, context): Promise<void> {
      await runBands(pool, "prepare", shared.ground, context.part(0, 0.3));
      upstream(pool, "cut", shared.graph);
      await finish(context.part(0.9, 1));
    },
    finish,
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

/** One step on a whole graph, on this thread, with no count of the volume. It uses up `areas`. */
export function incise(graph: Nodes["graph"], heights: Float64Array, law: StreamPower): void {
  const nodes = { ground: { heights }, graph, law };
  prepare(nodes, 0, heights.length);
  cutFor(law)(nodes, 0, heights.length, 0, new Float64Array(1));
}

function cutFor({ slopeExponent }: StreamPower): typeof cutLinearly {
  return slopeExponent === 1 ? cutLinearly : cutByNewton;
}

export default function createTasks(shared: Shared): IncisionTasks {
  const { ground, graph: { spans }, law } = shared, { exported, width, metrics } = ground;
  const cut = cutFor(law);
  return {
    prepare: (part, first) => prepare(shared, ...bandCells(ground, first + part)),
    cut(part, first): void {
      const span = first + part;
      exported[span] += cut(shared, spans[2 * span], spans[2 * span + 1], 1 / width, metrics.area);
    },
    sweep(part, first): void {
      exported[first + part] += takeAll(ground.debris, ...bandCells(ground, first + part));
    },
  };
}

/**
 * In place of its area, an outlet gets its water surface, and any other node its stiffness. With
 * n = 1 that becomes the share of its drop that it loses, which is known beforehand.
 */
function prepare({ ground, graph, law }: Nodes, start: number, end: number): void {
  const { heights, sea, seaHeight = 0 } = ground, { areas, lengths } = graph;
  const { strength, areaExponent } = law, linear = law.slopeExponent === 1;
  const varied = typeof strength === "number" ? undefined : strength;
  const even = typeof strength === "number" ? strength : 0;
  for (let cell = start; cell < end; cell++) {
    const length = lengths[cell];
    if (length === 0) {
      areas[cell] = sea && sea[cell] ? seaHeight : heights[cell];
      continue;
    }
    const power = stiffness(varied ? varied[cell] : even, areas[cell], areaExponent, 1);
    areas[cell] = power / (linear ? length + power : length);
  }
}

function cutLinearly(
  { ground: { heights }, graph: { order, receivers, areas: surface } }: Nodes,
  start: number,
  end: number,
  rowsPerCell: number,
  cellAreas: Float64Array,
): number {
  let volume = 0;
  for (let rank = start; rank < end; rank++) {
    const node = order[rank], height = heights[node], base = surface[receivers[node]];
    // The drop if it is above 0, else 0, without a branch.
    const fall = height - base, drop = (fall + Math.abs(fall)) / 2, lost = drop * surface[node];
    heights[node] = height - lost;
    surface[node] = base + (drop - lost);
    volume += lost * cellAreas[(node + 0.5) * rowsPerCell | 0];
  }
  return volume;
}

function cutByNewton(
  { ground: { heights }, graph: { order, receivers, lengths, areas: surface }, law }: Nodes,
  start: number,
  end: number,
  rowsPerCell: number,
  cellAreas: Float64Array,
): number {
  const n = law.slopeExponent;
  let volume = 0;
  for (let rank = start; rank < end; rank++) {
    const node = order[rank], base = surface[receivers[node]], drop = heights[node] - base;
    if (drop <= 0) {
      surface[node] = base;
      continue;
    }
    const lost = drop * (1 - shareKept(surface[node] * (drop / lengths[node]) ** (n - 1), n));
    surface[node] = heights[node] -= lost;
    volume += lost * cellAreas[(node + 0.5) * rowsPerCell | 0];
  }
  return volume;
}

function takeAll(debris: Float64Array, start: number, end: number): number {
  let volume = 0;
  for (let cell = start; cell < end; cell++) volume += debris[cell];
  debris.fill(0, start, end);
  return volume;
}
