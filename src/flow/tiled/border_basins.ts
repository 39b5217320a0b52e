// The fill, tile by tile (Barnes 2016, Parallel Priority-Flood). Each tile is walled in and reduced
// to the passes between the basins on its rim. The small graph of all those gives their levels.
import type { Context } from "../../core/context.ts";
import type { Window } from "../../raster/grid.ts";
import { ranked } from "../depressions/ranks.ts";
import { withRouter } from "../router.ts";
import { spillTree } from "../depressions/spill_tree.ts";
import { forTouchingSlots, rimCells } from "./rims.ts";
import type { Tiling } from "../../raster/tiling.ts";

type Heights = Float32Array | Float64Array;

/** The basins of a walled tile as a tree. Basin 0, its root, is what drains within the tile. */
export interface BasinTree {
  readonly size: Window;
  /** Of the tile and its wall. */
  readonly heights: Heights;
  readonly labels: Int32Array;
  /** Each basin but the root, after its parent. */
  readonly order: Int32Array;
  readonly parents: Int32Array;
  /** The height of the pass from each basin to its parent. */
  readonly sills: Float64Array;
}

/** What the other tiles need to know of one. Its nodes are numbered from 1; 0 is the way out. */
export interface RimGraph {
  /** For each node, its parent and the height of the pass to it. */
  readonly links: Float64Array;
  /** For each slot of the rim, its node and its height. */
  readonly rim: Float64Array;
}

const WALL = 3.4028234663852886e38;

/**
 * `heights` hold a ring of one cell around the tile, which is NaN where water can leave, and are
 * changed. `outlets` cover the same cells.
 */
export async function basinTreeOf(
  size: Window,
  heights: Heights,
  outlets: Uint8Array | undefined,
  context: Context,
): Promise<BasinTree> {
  const width = size.width + 2, height = size.height + 2;
  for (const cell of rimCells({ width, height })) {
    if (!Number.isNaN(heights[cell])) heights[cell] = WALL;
  }
  const { ranks, valueOf } = await ranked(heights, context.part(0, 0));
  // A fill does not depend on which way down each cell takes, and so not on the lengths of steps.
  const steps = new Float64Array(8 * height).fill(1);
  const open = { firstRow: true, lastRow: true, firstCol: true, lastCol: true };
  const terrain = { width, height, wraps: false, heights: ranks, open, outlets, steps };
  const { labels, order, spills, passes } = await withRouter(
    terrain,
    context,
    (router) => router.basins(context),
  );
  const parents = new Int32Array(spills.length), sills = new Float64Array(spills.length);
  for (const basin of order) {
    const pass = spills[basin];
    parents[basin] = passes.from[pass] ^ passes.to[pass] ^ basin;
    sills[basin] = valueOf(passes.heights[pass]);
  }
  return { size, heights, labels, order, parents, sills };
}

export function rimGraphOf(tree: BasinTree): RimGraph {
  const { heights, labels, order, parents, sills } = tree, { cells, nodes, count } = rimNodes(tree);
  const links = new Float64Array(2 * count);
  // For each basin, the nearest node above it, and the highest pass on the way there.
  const anchors = new Int32Array(parents.length),
    highest = new Float64Array(parents.length).fill(-Infinity);
  for (const basin of order) {
    const parent = parents[basin],
      sill = Math.max(sills[basin], highest[parent]),
      node = nodes[basin];
    if (node) links.set([anchors[parent], sill], 2 * (node - 1));
    anchors[basin] = node || anchors[parent];
    highest[basin] = node ? -Infinity : sill;
  }
  const rim = new Float64Array(2 * cells.length);
  cells.forEach((
    cell,
    slot,
  ) => (rim[2 * slot] = nodes[labels[cell]], rim[2 * slot + 1] = heights[cell]));
  return { links, rim };
}

/** For each tile, the level to which the water rises at each of its nodes. */
export async function rimLevels(
  tiling: Tiling,
  tiles: readonly RimGraph[],
  context: Context,
): Promise<Float64Array[]> {
  let count = 0;
  const starts = tiles.map(({ links }) => (count += links.length / 2) - links.length / 2);
  const from: number[] = [], to: number[] = [], sills: number[] = [];
  const global = (tile: number, node: number): number => node && starts[tile] + node;
  const link = (a: number, b: number, sill: number): void => {
    if (a === b || Number.isNaN(sill)) return;
    if (a !== from.at(-1) || b !== to.at(-1)) from.push(a), to.push(b), sills.push(sill);
    else sills.push(Math.min(sills.pop()!, sill));
  };
  for (const [tile, { links, rim }] of tiles.entries()) {
    await context.progress(0.5 * tile / tiles.length);
    for (let at = 0; at < links.length; at += 2) {
      link(global(tile, at / 2 + 1), global(tile, links[at]), links[at + 1]);
    }
    forTouchingSlots(tiling, tile, (slot, other, otherSlot) => {
      const across = tiles[other].rim,
        sill = Math.max(rim[2 * slot + 1], across[2 * otherSlot + 1]);
      link(global(tile, rim[2 * slot]), global(other, across[2 * otherSlot]), sill);
    });
  }
  const { ranks, valueOf } = await ranked(Float64Array.from(sills), context.part(0.5, 0.8));
  const passes = { from: Int32Array.from(from), to: Int32Array.from(to), heights: ranks };
  const { levels } = await spillTree(count + 1, passes, context.part(0.8, 1));
  return tiles.map(({ links }, tile) =>
    Float64Array.from(
      levels.subarray(starts[tile] + 1, starts[tile] + 1 + links.length / 2),
      valueOf,
    )
  );
}

/** Writes the tile's filled heights to `filled`, given the `levels` of its nodes. */
export function fillTile(tree: BasinTree, levels: Float64Array, filled: Heights): void {
  const { size: { width, height }, heights, labels, order, parents, sills } = tree,
    { nodes } = rimNodes(tree);
  const best = Float64Array.from(nodes, (node) => node ? levels[node - 1] : Infinity);
  best[0] = -Infinity;
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const basin = order[rank], parent = parents[basin];
    best[parent] = Math.min(best[parent], Math.max(sills[basin], best[basin]));
  }
  for (const basin of order) {
    best[basin] = Math.min(best[basin], Math.max(sills[basin], best[parents[basin]]));
  }
  for (let row = 0; row < height; row++) {
    for (let col = 0, cell = (row + 1) * (width + 2) + 1; col < width; col++, cell++) {
      const level = best[labels[cell]];
      filled[row * width + col] = level > heights[cell] ? level : heights[cell];
    }
  }
}

/** The nodes are the basins on the rim, and those in which the ways from two of them meet. */
function rimNodes(
  { size, labels, order, parents }: BasinTree,
): { cells: Int32Array; nodes: Int32Array; count: number } {
  const cells = rimCells(size).map((cell) =>
    cell + size.width + 3 + 2 * Math.floor(cell / size.width)
  );
  const ways = new Int32Array(parents.length);
  for (const cell of cells) ways[labels[cell]] = 2;
  for (let rank = order.length - 1; rank >= 0; rank--) {
    if (ways[order[rank]]) ways[parents[order[rank]]]++;
  }
  let count = 0;
  const nodes = ways.map((meeting, basin) => basin > 0 && meeting > 1 ? ++count : 0);
  return { cells, nodes, count };
}
