// Single-direction flow between nodes of any kind: cells of a raster or a mesh, or river reaches.
import { codeOffsets, type FlowDirections, STOP } from "./lattice.ts";

export interface FlowGraph {
  /** The node that each drains to. An outlet, or nodata, is its own receiver. */
  readonly receivers: Int32Array;
  /** The outlets, then each node after its receiver. Walk it backwards to go with the water. */
  readonly order: Int32Array;
  /** Metres from each node to its receiver; 0 at an outlet. */
  readonly lengths: Float32Array;
  /** Scratch space of `sortNodes`. */
  readonly waiting: Uint8Array | Int32Array;
}

/** Room for a graph. `maxDonors` bounds how many nodes drain straight into one. */
export function createFlowGraph(nodes: number, maxDonors = 8): FlowGraph {
  return {
    receivers: new Int32Array(nodes),
    order: new Int32Array(nodes),
    lengths: new Float32Array(nodes),
    waiting: maxDonors < 255 ? new Uint8Array(nodes) : new Int32Array(nodes),
  };
}

/** The graph of a grid's directions, in `graph` if given. `steps` is from `stepLengths`. */
export function gridFlowGraph(
  flow: FlowDirections,
  steps: Float64Array,
  graph: FlowGraph = createFlowGraph(flow.codes.length),
): FlowGraph {
  const { width, height, codes } = flow, { receivers, lengths } = graph;
  const offsets = codeOffsets(flow), rowLengths = new Float32Array(2 * STOP);
  for (let row = 0, cell = 0; row < height; row++) {
    for (let direction = 0; direction < 8; direction++) {
      rowLengths[direction] = steps[row * 8 + direction];
    }
    for (const end = cell + width; cell < end; cell++) {
      receivers[cell] = cell + offsets[codes[cell]];
      lengths[cell] = rowLengths[codes[cell] & 15];
    }
  }
  sortNodes(graph);
  return graph;
}

/** The graph of only the nodes that give or take water, such as a planet's land and its shore. */
export interface PartGraph extends FlowGraph {
  /** What each node is in the whole, in rising order. */
  readonly members: Int32Array;
}

/** From the receivers of the whole. It leaves `lengths` to the caller. */
export function partGraph(whole: Int32Array, maxDonors: number): PartGraph {
  const places = new Int32Array(whole.length);
  for (let node = 0; node < whole.length; node++) {
    if (whole[node] !== node) places[node] = places[whole[node]] = 1;
  }
  const graph = graphOfMarked(places, maxDonors), { members, receivers } = graph;
  for (let node = 0; node < members.length; node++) receivers[node] = places[whole[members[node]]];
  sortNodes(graph);
  return graph;
}

/** As `gridFlowGraph`. `places` is scratch, with a number for each cell. */
export function gridPartGraph(
  flow: FlowDirections,
  steps: Float64Array,
  places: Int32Array,
): PartGraph {
  const { width, codes } = flow, offsets = codeOffsets(flow);
  places.fill(0);
  for (let cell = 0; cell < codes.length; cell++) {
    if (!(codes[cell] & STOP)) places[cell] = places[cell + offsets[codes[cell]]] = 1;
  }
  const graph = graphOfMarked(places, 8), { members, receivers, lengths } = graph;
  for (let node = 0; node < members.length; node++) {
    const cell = members[node], code = codes[cell];
    receivers[node] = places[cell + offsets[code]];
    if (!(code & STOP)) lengths[node] = steps[8 * (cell / width | 0) + (code & 7)];
  }
  sortNodes(graph);
  return graph;
}

/** Room for the nodes that are marked 1. Each mark becomes the number of its node. */
function graphOfMarked(marks: Int32Array, maxDonors: number): PartGraph {
  let count = 0;
  for (let at = 0; at < marks.length; at++) count += marks[at];
  const members = new Int32Array(count);
  for (let at = 0, node = 0; node < count; at++) if (marks[at]) members[marks[at] = node++] = at;
  return { ...createFlowGraph(count, maxDonors), members };
}

/** Fills `order` from `receivers`, which must hold no cycle (Kahn's method, without branches). */
export function sortNodes({ receivers, order, waiting }: FlowGraph): void {
  const nodes = receivers.length;
  waiting.fill(0);
  // An outlet waits for itself, and so is never queued.
  for (let node = 0; node < nodes; node++) waiting[receivers[node]]++;
  let head = nodes - 1, tail = nodes - 1;
  // Sources are taken a few thousand at a time, so that the nodes in the queue stay in the cache.
  for (let start = 0; start < nodes; start += 4096) {
    const end = Math.min(nodes, start + 4096);
    for (let node = start; node < end; node++) {
      order[tail] = node;
      tail -= Number(waiting[node] === 0);
    }
    for (; head > tail; head--) {
      const next = receivers[order[head]];
      order[tail] = next;
      tail -= Number(--waiting[next] === 0) & Number(next < end);
    }
  }
  for (let node = nodes - 1; node >= 0; node--) if (receivers[node] === node) order[tail--] = node;
  if (tail >= 0) throw new Error("The flow graph has a cycle.");
}

/** Adds to each node's value, in place, the values of all the nodes upstream. */
export function accumulate({ receivers, order }: FlowGraph, values: Float64Array): Float64Array {
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const node = order[rank], next = receivers[node];
    if (next !== node) values[next] += values[node];
  }
  return values;
}

/** Strahler's order: 1 at a source, and one more below the meeting of two equals. */
export function strahlerOrders({ receivers, order }: FlowGraph): Uint8Array {
  const orders = new Uint8Array(order.length), greatestDonor = new Uint8Array(order.length);
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const node = order[rank], next = receivers[node], own = orders[node] ||= 1;
    if (next === node) continue;
    orders[next] = Math.max(orders[next], own === greatestDonor[next] ? own + 1 : own);
    greatestDonor[next] = Math.max(greatestDonor[next], own);
  }
  return orders;
}
