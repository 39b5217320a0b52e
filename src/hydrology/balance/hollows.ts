// The ways of water before any hollow has filled, recovered from those with every hollow full.
import { createFlowGraph, type FlowGraph, gridFlowGraph, sortNodes } from "../../flow/graph.ts";
import type { DemDomain } from "../../flow/domain.ts";
import type { FlowDirections } from "../../flow/lattice.ts";

/** The catchment of one pit. */
export interface Basin {
  readonly pit: number;
  /** Its pass: a step from one of its cells to one of the basin `next`. */
  readonly exit: number;
  readonly beyond: number;
  readonly next: number;
  readonly passHeight: number;
}

export interface Hollows {
  /** Downhill all the way, to a pit or an outlet. */
  readonly descent: FlowGraph;
  /** The basin of each cell. Basin 0 is everything that drains to an outlet, and has no pass. */
  readonly labels: Int32Array;
  readonly basins: readonly Basin[];
  /**
   * The basins that would lie under one lake, the one with its outlet first, and all their cells
   * from the top down. Each hollow comes before the one that it spills into; basin 0 is the last.
   */
  readonly hollows: readonly { readonly members: number[]; readonly cells: Int32Array }[];
}

export function hollowsOf({ heights, steps }: DemDomain, routed: FlowDirections): Hollows {
  const full = gridFlowGraph(routed, steps), descent = descentOf(full, heights);
  const { receivers, order } = descent, labels = new Int32Array(heights.length), pits = [-1];
  for (const cell of order) {
    if (receivers[cell] !== cell) labels[cell] = labels[receivers[cell]];
    else if (full.receivers[cell] !== cell) labels[cell] = pits.push(cell) - 1;
  }
  const basins: Basin[] = new Array(pits.length), groups = [[0]], levels = [-Infinity];
  const groupOf = new Int32Array(pits.length);
  for (const exit of full.order) {
    const beyond = full.receivers[exit], basin = labels[exit], next = labels[beyond];
    if (next === basin) continue;
    const passHeight = Math.max(heights[exit], heights[beyond]);
    basins[basin] = { pit: pits[basin], exit, beyond, next, passHeight };
    if (passHeight < levels[groupOf[next]]) groups[groupOf[basin] = groupOf[next]].push(basin);
    else groupOf[basin] = groups.push([basin]) - 1, levels.push(passHeight);
  }
  const starts = new Int32Array(groups.length + 1), sorted = new Int32Array(order.length);
  for (const label of labels) starts[groupOf[label] + 1]++;
  for (let group = 0; group < groups.length; group++) starts[group + 1] += starts[group];
  const hollows = groups.map((members, group) => ({
    members,
    cells: sorted.subarray(starts[group], starts[group + 1]),
  }));
  for (let rank = order.length - 1; rank >= 0; rank--) {
    sorted[starts[groupOf[labels[order[rank]]]]++] = order[rank];
  }
  return { descent, labels, basins, hollows: hollows.reverse() };
}

/** Turns back each step that climbs out of a hollow. */
function descentOf(full: FlowGraph, heights: Float32Array): FlowGraph {
  const descent = createFlowGraph(heights.length), { receivers, lengths } = descent;
  const climbs = (cell: number): boolean => heights[full.receivers[cell]] > heights[cell];
  full.receivers.forEach((next, cell) => {
    receivers[cell] = climbs(cell) ? cell : next;
    lengths[cell] = climbs(cell) ? 0 : full.lengths[cell];
  });
  full.receivers.forEach((next, cell) => {
    if (!climbs(cell) || !climbs(next) || heights[receivers[next]] <= heights[cell]) return;
    receivers[next] = cell;
    lengths[next] = full.lengths[cell];
  });
  sortNodes(descent);
  return descent;
}
