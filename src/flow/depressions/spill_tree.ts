import type { Context } from "../../core/context.ts";

/** The edges of a graph of basins. Basin 0 is everything that already drains. */
export interface Passes {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly heights: Float32Array;
  /** Of passes at one height, the one that takes fewer steps to cross is used. */
  readonly steps?: Uint16Array;
}

/** How each basin overflows. */
export interface SpillTree {
  /** The pass that it spills over; -1 for basin 0, and for one basin of each walled-in group. */
  readonly spills: Int32Array;
  /** The height that its water rises to: -∞ for basin 0, and ∞ where there is no way out. */
  readonly levels: Float32Array;
  /** The basins that spill, each after the one that it spills into. */
  readonly order: Int32Array;
}

/**
 * The minimum spanning tree of the basins, rooted at basin 0 (Cordonnier, Bovy and Braun 2019).
 * Borůvka's method needs no sorting, and reads its arrays in order.
 */
export async function spillTree(
  basins: number,
  passes: Passes,
  context: Context,
): Promise<SpillTree> {
  const chosen = new Uint8Array(passes.from.length);
  const graph: Contracted = {
    nodes: basins,
    edges: chosen.length,
    from: passes.from.slice(),
    to: passes.to.slice(),
    ids: new Int32Array(chosen.length),
  };
  for (let pass = 0; pass < chosen.length; pass++) graph.ids[pass] = pass;
  const lowest = new Int32Array(basins), heights = new Float32Array(basins);
  const groups = new Int32Array(basins);
  while (graph.edges > 0) {
    findLowest(graph, passes, lowest, heights);
    await context.progress(0.8 * (1 - graph.nodes / basins));
    joinAlongLowest(graph, lowest, groups, chosen);
    contract(graph, groups, lowest);
    await context.progress(0.8 * (1 - graph.nodes / basins));
  }
  return rootTree(passes, chosen, lowest, groups, heights);
}

/** The graph whose nodes are groups of basins. `ids` names the pass behind each edge. */
interface Contracted {
  nodes: number;
  edges: number;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly ids: Int32Array;
}

function findLowest(
  { nodes, edges, from, to, ids }: Contracted,
  { heights, steps }: Passes,
  lowest: Int32Array,
  lowestHeights: Float32Array,
): void {
  lowest.fill(-1, 0, nodes);
  lowestHeights.fill(Infinity, 0, nodes);
  for (let edge = 0; edge < edges; edge++) {
    const height = heights[ids[edge]];
    for (let side = 0, node = from[edge]; side < 2; side++, node = to[edge]) {
      const best = lowestHeights[node];
      if (
        height < best || (height === best && steps && steps[ids[edge]] < steps[ids[lowest[node]]])
      ) {
        lowestHeights[node] = height;
        lowest[node] = edge;
      }
    }
  }
}

/** Points each node at the other end of its lowest edge. Node 0 stays a root. */
function joinAlongLowest(
  { nodes, from, to, ids }: Contracted,
  lowest: Int32Array,
  parents: Int32Array,
  chosen: Uint8Array,
): void {
  parents[0] = 0;
  for (let node = 1; node < nodes; node++) {
    const edge = lowest[node];
    if (edge < 0) {
      parents[node] = node;
      continue;
    }
    const other = from[edge] ^ to[edge] ^ node;
    parents[node] = other > node && lowest[other] === edge ? node : other;
    chosen[ids[edge]] = 1;
  }
}

function contract(graph: Contracted, parents: Int32Array, names: Int32Array): void {
  const { nodes, edges, from, to, ids } = graph;
  let roots = 0, kept = 0;
  for (let node = 0; node < nodes; node++) if (parents[node] === node) names[node] = roots++;
  for (let node = 0; node < nodes; node++) {
    let root = parents[node];
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    names[node] = names[root];
  }
  for (let edge = 0; edge < edges; edge++) {
    const a = names[from[edge]], b = names[to[edge]];
    from[kept] = a;
    to[kept] = b;
    ids[kept] = ids[edge];
    kept += Number(a !== b);
  }
  graph.nodes = roots;
  graph.edges = kept;
}

/** Peels leaves off the tree. Of a leaf's passes XORed together, only its spill is left. */
function rootTree(
  { from, to, heights }: Passes,
  chosen: Uint8Array,
  spills: Int32Array,
  degrees: Int32Array,
  levels: Float32Array,
): SpillTree {
  const basins = spills.length, peeled = new Int32Array(basins);
  spills.fill(0);
  degrees.fill(0);
  for (let pass = 0; pass < chosen.length; pass++) {
    const used = chosen[pass];
    spills[from[pass]] ^= pass & -used;
    spills[to[pass]] ^= pass & -used;
    degrees[from[pass]] += used;
    degrees[to[pass]] += used;
  }
  let first = basins;
  for (let start = 1; start < basins; start++) {
    for (let basin = start; basin !== 0 && degrees[basin] === 1;) {
      const pass = spills[basin];
      peeled[--first] = basin;
      degrees[basin] = -1;
      basin ^= from[pass] ^ to[pass];
      spills[basin] ^= pass;
      degrees[basin]--;
    }
  }
  for (let basin = 0; basin < basins; basin++) if (degrees[basin] >= 0) spills[basin] = -1;
  levels.fill(Infinity);
  levels[0] = -Infinity;
  for (let rank = first; rank < basins; rank++) {
    const basin = peeled[rank], pass = spills[basin];
    levels[basin] = Math.max(heights[pass], levels[from[pass] ^ to[pass] ^ basin]);
  }
  return { spills, levels, order: peeled.subarray(first) };
}
