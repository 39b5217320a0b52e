// The cells that carry a river, as a graph of their own.
import type { Context } from "../../core/context.ts";
import { lowerBound } from "../../core/numeric/search.ts";
import type { AccumulatedFlow } from "../../flow/accumulation.ts";
import { createFlowGraph, type FlowGraph, sortNodes } from "../../flow/graph.ts";
import { codeOffsets, STOP } from "../../flow/lattice.ts";
import { requireRoomForShapes } from "../shape_budget.ts";

/** Each river ends at a node of its own on an outlet, even where several share that cell. */
export interface Channels extends FlowGraph {
  readonly cells: Int32Array;
  /** The accumulated runoff at each node. */
  readonly flows: Float64Array;
  /** How many nodes drain into each, and the one that brings most; itself at a source. */
  readonly donors: Uint8Array;
  readonly mainDonors: Int32Array;
}

/** The cells whose total is at least `threshold`. `lengths` is left at 0. */
export function findChannels(flow: AccumulatedFlow, threshold: number, context: Context): Channels {
  const { codes, totals } = flow, offsets = codeOffsets(flow);
  let count = 0, mouths = 0;
  for (let cell = 0; cell < codes.length; cell++) {
    if (!(totals[cell] >= threshold) || codes[cell] & STOP) continue;
    count++;
    if (codes[cell + offsets[codes[cell]]] & STOP) mouths++;
  }
  requireRoomForShapes("rivers", mouths, 2 * count, context);
  const cells = new Int32Array(count + mouths), inland = cells.subarray(0, count);
  for (let cell = 0, node = 0; node < count; cell++) {
    if (totals[cell] >= threshold && !(codes[cell] & STOP)) cells[node++] = cell;
  }
  const graph = createFlowGraph(cells.length), { receivers } = graph;
  for (let node = 0, mouth = count; node < count; node++) {
    const next = cells[node] + offsets[codes[cells[node]]];
    if (codes[next] & STOP) {
      cells[mouth] = next;
      receivers[node] = receivers[mouth] = mouth++;
    } else receivers[node] = lowerBound(inland, next);
  }
  sortNodes(graph);
  const flows = valuesAt(cells, totals);
  return { ...graph, cells, flows, ...findDonors(receivers, flows) };
}

export function valuesAt(cells: Int32Array, values: Float64Array): Float64Array {
  return new Float64Array(cells).map((cell) => values[cell]);
}

function findDonors(
  receivers: Int32Array,
  flows: Float64Array,
): Pick<Channels, "donors" | "mainDonors"> {
  const donors = new Uint8Array(receivers.length), mainDonors = receivers.map((_, node) => node);
  receivers.forEach((next, node) => {
    if (next === node) return;
    if (donors[next]++ === 0 || flows[node] > flows[mainDonors[next]]) mainDonors[next] = node;
  });
  return { donors, mainDonors };
}

/** The height of the water at each node: level in a lake, and never below `seaHeight`. */
export function waterSurface(
  { cells, receivers, order }: Channels,
  heights: Float32Array,
  seaHeight = -Infinity,
): Float64Array {
  const surface = new Float64Array(cells.length).fill(seaHeight);
  for (const node of order) {
    surface[node] = Math.max(heights[cells[node]], surface[receivers[node]]);
  }
  return surface;
}
