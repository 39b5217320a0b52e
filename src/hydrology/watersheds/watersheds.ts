import type { Context } from "../../core/context.ts";
import type { AccumulatedFlow } from "../../flow/accumulation.ts";
import { codeOffsets, type FlowDirections, NODATA, STOP } from "../../flow/lattice.ts";

const UNSEEN = -2, CELLS_BETWEEN_CHECKS = 2 ** 20;

/** The last cell on land of every path that drains at least `minArea`, the largest first. */
export function findMouths(
  flow: AccumulatedFlow,
  sea: Uint8Array | undefined,
  minArea: number,
): number[] {
  const { codes, totals } = flow, offsets = codeOffsets(flow), mouths: number[] = [];
  for (let cell = 0; cell < codes.length; cell++) {
    const code = codes[cell];
    if (code === NODATA || (sea && sea[cell])) continue;
    const last = code & STOP || (sea && sea[cell + offsets[code]]);
    if (last && totals[cell] >= minArea) mouths.push(cell);
  }
  return mouths.sort((a, b) => totals[b] - totals[a] || a - b);
}

/** For each cell, the index of the first of `outlets` that its water reaches, or -1. */
export async function labelUpstream(
  flow: FlowDirections,
  outlets: readonly number[],
  context: Context,
): Promise<Int32Array> {
  const { codes } = flow, offsets = codeOffsets(flow);
  const labels = new Int32Array(codes.length).fill(UNSEEN);
  outlets.forEach((cell, index) => labels[cell] = index);
  for (let start = 0; start < codes.length; start += CELLS_BETWEEN_CHECKS) {
    labelPaths(codes, offsets, labels, start, Math.min(codes.length, start + CELLS_BETWEEN_CHECKS));
    await context.progress(start / codes.length);
  }
  return labels;
}

function labelPaths(
  codes: Uint8Array,
  offsets: Int32Array,
  labels: Int32Array,
  start: number,
  end: number,
): void {
  for (let first = start; first < end; first++) {
    let last = first;
    while (labels[last] === UNSEEN && !(codes[last] & STOP)) last += offsets[codes[last]];
    const label = labels[last] = Math.max(-1, labels[last]);
    for (let cell = first; cell !== last; cell += offsets[codes[cell]]) labels[cell] = label;
  }
}

/** For each outlet, the index of the next one downstream (or -1), and the area that is its own. */
export function nestWatersheds(
  flow: AccumulatedFlow,
  outlets: readonly number[],
  labels: Int32Array,
): { next: Int32Array; areas: Float64Array } {
  const { codes, totals } = flow, offsets = codeOffsets(flow);
  const areas = Float64Array.from(outlets, (cell) => totals[cell]);
  const next = Int32Array.from(outlets, (cell) => {
    const below = codes[cell] & STOP ? -1 : labels[cell + offsets[codes[cell]]];
    if (below >= 0) areas[below] -= totals[cell];
    return below;
  });
  return { next, areas };
}
