// Rivers keep clear of lakes, which they would drain, and of the places where they would leak away.
import type { BasinGraph } from "../../flow/router.ts";
import { rimMask } from "../../flow/rim.ts";
import { distanceTo } from "../../raster/distance.ts";
import type { Site } from "../site.ts";
import { channelDepth } from "./plan.ts";

export interface Shores {
  /** The level of the lake on a cell, in the DEM's unit; NaN where there is none. */
  lakeAt(cell: number): number;
  /** From 0 to 1: how much of a cut each cell takes, and how freely a river moves onto it. */
  readonly erodible: Float32Array;
  readonly room: Float32Array;
}

// A lake is deeper than so many channels or so many metres, and its area is that of a square so many
// widths across. Rivers drain a lesser hollow.
const LAKE_DEPTHS = 2, LAKE_METRES = 8, LAKE_SIDE = 4;
// In widths: the shore that is spared, and the strip beyond it in which rivers come free.
const SPARED = 0.7, STRIP = 2;

/** `width` is the largest river's, in metres. */
export function shoresOf(site: Site, { labels, levels }: BasinGraph, width: number): Shores {
  const { heights, metrics, mask, outlets } = site, hollows = new Map<number, [number, number]>();
  for (let cell = 0; cell < heights.length; cell++) {
    const level = levels[labels[cell]];
    if (!(level > heights[cell])) continue;
    const hollow = hollows.get(level) ?? hollows.set(level, [0, 0]).get(level)!;
    hollow[0] = Math.max(hollow[0], (level - heights[cell]) * site.metresPerUnit);
    hollow[1] += metrics.area[cell / site.width | 0];
  }
  const least = Math.min(LAKE_METRES, LAKE_DEPTHS * channelDepth(width));
  const lakes = new Uint8Array(heights.length), ends = rimMask(site).slice();
  for (let cell = 0; cell < heights.length; cell++) {
    const level = levels[labels[cell]], hollow = level > heights[cell] && hollows.get(level);
    if (hollow && hollow[0] > least && hollow[1] > (LAKE_SIDE * width) ** 2) lakes[cell] = 1;
    if (outlets?.[cell]) ends[cell] = 1;
  }
  const beyond = (sources: Uint8Array): Float32Array => {
    const shares = distanceTo(sources, metrics, (SPARED + STRIP) * width);
    for (let cell = 0; cell < shares.length; cell++) {
      const share = Math.max(0, Math.min(1, (shares[cell] / width - SPARED) / STRIP));
      shares[cell] = mask ? share * mask[cell] : share;
    }
    return shares;
  };
  const erodible = beyond(lakes), room = beyond(ends);
  for (let cell = 0; cell < room.length; cell++) room[cell] = Math.min(room[cell], erodible[cell]);
  return { lakeAt: (cell) => lakes[cell] ? levels[labels[cell]] : NaN, erodible, room };
}
