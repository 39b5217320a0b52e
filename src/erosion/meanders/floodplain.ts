// What wandering rivers do to the DEM. They only cut, and all that they cut is carried off.
import { noise } from "../../core/numeric/noise.ts";
import { leastStep } from "../../flow/depressions/breach.ts";
import type { Site } from "../site.ts";
import { cellAt } from "./courses.ts";
import type { Shores } from "./shores.ts";
import { lowered, type Station } from "./valley.ts";

// The slope of a bluff, and the most that it rises over a cell in channel depths, or it would be jagged.
const BLUFF = 0.3, BLUFF_CELL = 1.2;

export class Floodplain {
  readonly site: Site;
  readonly shores: Shores;
  readonly heights: Float32Array;
  /** Counts the sweeps. */
  time = 0;
  /** The volume that was cut, in m² times the DEM's unit. */
  exported = 0;
  /** The last time that a channel lay on each cell. */
  readonly #swept: Int32Array;
  readonly #softness: Float32Array;
  /** Just above the sea, so that the coast stays. */
  readonly #lowest: number;

  constructor(site: Site, shores: Shores) {
    this.site = site, this.shores = shores, this.heights = site.heights.slice();
    const { seaHeight } = site;
    this.#lowest = seaHeight === undefined ? -Infinity : seaHeight + leastStep(seaHeight);
    this.#swept = new Int32Array(site.heights.length);
    this.#softness = new Float32Array(site.heights.length);
  }

  /** Up to 1. It varies over about `size` metres, which makes bends unlike. */
  softnessAt(cell: number, size: number, key: number): number {
    const { width, metrics: { dx, dy } } = this.site;
    if (this.#softness[cell] === 0) {
      const row = cell / width | 0, x = (cell % width + 0.5) * dx[row], y = (row + 0.5) * dy[row];
      this.#softness[cell] = 0.72 + 0.28 * noise(key, x / size, y / size);
    }
    return this.#softness[cell] * this.shores.room[cell];
  }

  /** The height of the bank that a river would have to cut at a cell. */
  bankAt(cell: number): number {
    return (this.#swept[cell] > 0 ? this.heights : this.site.heights)[cell];
  }

  /** Whether a channel has lain on a station since a time. */
  isSweptSince({ col, row }: Station, time: number): boolean {
    const cell = cellAt(this.site, col, row);
    return cell < 0 || this.#swept[cell] > time;
  }

  /** Planes the ground under a channel, to `above` channel depths over its floodplain. */
  sweep(stations: readonly Station[], above: number): void {
    const { site, heights } = this, { width, height, metrics: { dx, dy } } = site;
    const swept = this.#swept, time = ++this.time, start = site.heights;
    for (let at = 1; at < stations.length; at++) {
      const { col, row, depth, lowland, level, width: channel } = stations[at],
        to = stations[at - 1];
      const own = cellAt(site, col, row);
      if (own < 0) continue;
      const across = dx[row | 0], down = dy[row | 0], size = Math.max(across, down);
      const radius = 0.6 * lowland * channel, lift = above * depth * lowland;
      const slope = Math.min(BLUFF / site.metresPerUnit, BLUFF_CELL * depth / size);
      const bluff = 1.5 * size + Math.min(2 * radius, Math.max(0, start[own] - level) / slope || 0);
      const runX = (to.col - col) * across, runY = (to.row - row) * down;
      const perRun = 1 / (runX * runX + runY * runY + 1e-12);
      const cols = (radius + bluff) / across, rows = (radius + bluff) / down;
      const left = Math.max(0, Math.ceil(Math.min(col, to.col) - 0.5 - cols));
      const right = Math.min(width - 1, Math.max(col, to.col) - 0.5 + cols);
      const bottom = Math.min(height - 1, Math.max(row, to.row) - 0.5 + rows);
      for (let y = Math.max(0, Math.ceil(Math.min(row, to.row) - 0.5 - rows)); y <= bottom; y++) {
        for (let x = left, cell = y * width + x; x <= right; x++, cell++) {
          let east = (x + 0.5 - col) * across, south = (y + 0.5 - row) * down;
          const share = Math.max(0, Math.min(1, (east * runX + south * runY) * perRun));
          east -= share * runX, south -= share * runY;
          const out = Math.sqrt(east * east + south * south) - radius;
          const floor = level + lift + share * (to.level - level);
          if (out <= 0) swept[cell] = time;
          const target = out > 0 ? floor + slope * out : floor;
          if (!(target < heights[cell]) || out >= bluff) continue;
          // Under a higher hill the cut thins out, and leaves no step.
          const fade = out > 0 ? (out / bluff) ** 2 : 0;
          this.#cut(cell, y, target + fade * (start[cell] - target));
        }
      }
    }
  }

  /** Digs a rounded bed, `deep` against a channel's. It shrinks with each station's `lowland`. */
  dig(stations: readonly Station[], deep: number): void {
    const { dx, dy } = this.site.metrics;
    for (const station of stations) {
      const { level, row, lowland: share } = station;
      if (share === 0) continue;
      const depth = level - lowered(level, deep * share * station.depth, station.base);
      const radius = Math.sqrt(share) * station.width / 2 + Math.max(dx[row | 0], dy[row | 0]) / 2;
      this.forDisc(station, radius, (cell, y, away) => {
        const fade = away * away * away * away, bank = Math.max(level, this.heights[cell]);
        this.#cut(cell, y, level - depth * (1 - away * away) + (bank - level) * fade * fade);
      });
    }
  }

  /** Cuts the cells under a river until each lies below the last. Lakes keep their beds. */
  grade(stations: readonly Station[]): void {
    const { heights, site } = this;
    let last = -1, bed = Infinity;
    for (const { col, row, isLake, level } of stations) {
      const cell = cellAt(site, col, row);
      if (cell === last || !Number.isFinite(heights[cell])) continue;
      if (last >= 0 && !isLake) {
        this.#cut(
          cell,
          row | 0,
          bed - leastStep(bed),
          Number(site.mask?.[cell] !== 0),
        );
      }
      last = cell, bed = isLake ? Math.min(bed, level) : heights[cell];
    }
  }

  /** `away` is from 0 in the middle to 1 at the rim. */
  forDisc(
    { col, row }: Station,
    radius: number,
    visit: (cell: number, row: number, away: number) => void,
  ): void {
    const { width, height, metrics: { dx, dy } } = this.site;
    const cols = radius / dx[row | 0], rows = radius / dy[row | 0];
    for (let y = Math.max(0, Math.floor(row - rows)); y < Math.min(height, row + rows); y++) {
      for (let x = Math.max(0, Math.floor(col - cols)); x < Math.min(width, col + cols); x++) {
        const away = Math.sqrt(((x + 0.5 - col) / cols) ** 2 + ((y + 0.5 - row) / rows) ** 2);
        if (away < 1) visit(y * width + x, y, away);
      }
    }
  }

  #cut(cell: number, row: number, target: number, share = this.shores.erodible[cell]): void {
    const { heights, site: { heights: start, outlets, metrics } } = this, before = heights[cell];
    target = Math.max(this.#lowest, target + (1 - share) * (start[cell] - target));
    if (!(target < before) || share === 0 || outlets?.[cell]) return;
    heights[cell] = target;
    this.exported += (before - heights[cell]) * metrics.area[row];
  }
}
