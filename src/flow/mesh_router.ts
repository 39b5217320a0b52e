// What `Router` does for a grid, on a mesh: descent, then the spill tree of the basins.
import type { Context } from "../core/context.ts";
import { hash } from "../core/numeric/random.ts";
import type { Mesh } from "../mesh/mesh.ts";
import { spillTree } from "./depressions/spill_tree.ts";
import { type PartGraph, partGraph } from "./graph.ts";

/**
 * A way to one of the `outlets` for every other node, over the lowest pass where it must climb.
 * Each node chooses among its ways down by `key`, or rivers would run straight along the lattice.
 */
export async function routeMesh(
  mesh: Mesh,
  heights: Float32Array,
  outlets: Uint8Array,
  key: number,
  context: Context,
): Promise<PartGraph> {
  const receivers = descents(mesh, heights, outlets, key);
  const { labels, count } = basinsOf(receivers, outlets);
  const ends = crossings(mesh, labels), passCount = ends.length / 2;
  const from = new Int32Array(passCount), to = new Int32Array(passCount);
  const passes = { from, to, heights: new Float32Array(passCount) };
  for (let pass = 0; pass < passCount; pass++) {
    const a = ends[2 * pass], b = ends[2 * pass + 1];
    from[pass] = labels[a], to[pass] = labels[b];
    passes.heights[pass] = Math.max(heights[a], heights[b]);
  }
  const { spills, order } = await spillTree(count, passes, context);
  for (const basin of order) {
    const pass = spills[basin], side = Number(to[pass] === basin);
    reversePath(receivers, ends[2 * pass + side], ends[2 * pass + 1 - side]);
  }
  const graph = partGraph(receivers, 255), { points } = mesh, { members, lengths } = graph;
  for (let node = 0; node < members.length; node++) {
    const at = 3 * receivers[members[node]];
    lengths[node] = Math.sqrt(
      mesh.squaredDistance(members[node], points[at], points[at + 1], points[at + 2]),
    );
  }
  return graph;
}

function descents(
  { size, first, links }: Mesh,
  heights: Float32Array,
  outlets: Uint8Array,
  key: number,
): Int32Array {
  const receivers = new Int32Array(size);
  for (let node = 0; node < size; node++) {
    receivers[node] = node;
    if (outlets[node]) continue;
    let best = 0;
    for (let link = first[node], end = first[node + 1]; link < end; link++) {
      const drop = heights[node] - heights[links[link]];
      if (drop <= 0) continue;
      const pull = drop * (64 + (hash(key, link) & 255));
      if (pull > best) best = pull, receivers[node] = links[link];
    }
  }
  return receivers;
}

/** The pit that each node drains to, from 1; 0 for an outlet. */
function basinsOf(
  receivers: Int32Array,
  outlets: Uint8Array,
): { labels: Int32Array; count: number } {
  const labels = new Int32Array(receivers.length).fill(-1);
  let count = 1;
  for (let start = 0; start < labels.length; start++) {
    let end = start;
    while (labels[end] < 0 && receivers[end] !== end) end = receivers[end];
    if (labels[end] < 0) labels[end] = outlets[end] ? 0 : count++;
    for (let node = start; node !== end; node = receivers[node]) labels[node] = labels[end];
  }
  return { labels, count };
}

/** Both ends of each link between two basins. */
function crossings({ size, first, links }: Mesh, labels: Int32Array): number[] {
  const ends: number[] = [];
  for (let node = 0; node < size; node++) {
    if (labels[node] === 0) continue;
    for (let link = first[node], end = first[node + 1]; link < end; link++) {
      if (labels[links[link]] < labels[node]) ends.push(node, links[link]);
    }
  }
  return ends;
}

/** Turns the path from `node` down to its pit around, and leads it on to `next`. */
function reversePath(receivers: Int32Array, node: number, next: number): void {
  while (node !== next) {
    const below = receivers[node];
    receivers[node] = next;
    next = node, node = below;
  }
}
