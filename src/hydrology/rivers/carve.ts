// Cuts rivers into a DEM so that they run downhill, without draining its lakes.
import { leastStep } from "../../flow/depressions/breach.ts";
import { type Channels, waterSurface } from "./channels.ts";

/** A pit is a flaw of the DEM if so short a cut drains it. Chosen by eye on SRTM gorges. */
const LONGEST_CUT_CELLS = 16;

/**
 * The heights with each channel cut `depth` deep, and deeper where it would not fall. Water stays
 * in the cells that `isLake`, and in any other hollow that only a long trench would drain.
 */
export function carveChannels(
  channels: Channels,
  heights: Float32Array,
  depth: number,
  isLake: (cell: number) => boolean,
): Float32Array {
  const { cells, receivers, order } = channels, carved = heights.slice();
  const surface = waterSurface(channels, heights);
  const drainsSoon = (start: number): boolean => {
    for (let node = start, step = 0; step < LONGEST_CUT_CELLS; step++) {
      node = receivers[node];
      if (surface[node] <= heights[cells[start]] || receivers[node] === node) return true;
    }
    return false;
  };
  const standing = Uint8Array.from(
    cells,
    (cell, node) => Number(heights[cell] < surface[node] && (isLake(cell) || !drainsSoon(node))),
  );
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const node = order[rank], cell = cells[node], next = cells[receivers[node]];
    if (next === cell) continue;
    carved[cell] = Math.min(carved[cell], heights[cell] - depth);
    if (standing[node]) continue;
    if (carved[next] >= carved[cell]) carved[next] = carved[cell] - leastStep(carved[cell]);
  }
  return carved;
}
