// The new channels as one tree.
import { cellToWorld } from "../../raster/grid.ts";
import { feature, type Layer } from "../../vector/layer.ts";
import type { Site } from "../site.ts";
import { cellAt } from "./courses.ts";
import type { Floodplain } from "./floodplain.ts";
import { between, type Station } from "./valley.ts";

// In cells, the longest step of a channel, so that it misses none.
const STEP = 0.75;

export class Network {
  /** A tributary's last station is one of the river that it joins, which comes before it. */
  readonly rivers: Station[][] = [];
  readonly #stations: Station[] = [];
  /** On each cell of a channel, one more than the index of a station there. */
  readonly #owners: Int32Array;
  readonly #plain: Floodplain;

  constructor(plain: Floodplain) {
    this.#plain = plain, this.#owners = new Int32Array(plain.heights.length);
  }

  holds(cell: number): boolean {
    return this.#owners[cell] > 0;
  }

  /** Adds a river as far as the first channel that it meets. */
  add(course: Station[]): void {
    const { site } = this.#plain, { dx, dy } = site.metrics, river: Station[] = [];
    const cellOf = ({ col, row }: Station): number => cellAt(site, col, row);
    const visits = new Map<number, Station>();
    for (const station of inSteps(course, site)) {
      const cell = cellOf(station), owner = this.#owners[cell], before = visits.get(cell);
      // A cell has one height, so a channel cannot come back to it.
      while (before && river.at(-1) !== before) visits.delete(cellOf(river.pop()!));
      visits.set(cell, station);
      if (owner > 0 && river.length === 0) return;
      river.push(station);
      if (owner === 0) continue;
      const mouth = this.#stations[owner - 1], { col, row } = mouth;
      river.push(...inSteps([station, { ...station, col, row }], site).slice(1, -1), mouth);
      break;
    }
    if (river.length < 2) return;
    // The last is another river's, or an outlet, from which nothing flows on.
    for (const station of river.slice(0, -1)) {
      const owner = this.#stations.push(station),
        size = Math.max(dx[station.row | 0], dy[station.row | 0]);
      const radius = Math.max(0.9 * size, station.lowland * station.width / 2);
      this.#plain.forDisc(station, radius, (cell) => this.#owners[cell] = owner);
    }
    this.rivers.push(river);
  }

  dig(): void {
    for (const river of this.rivers) this.#plain.dig(river, 1.4);
    // Twice, since a river may deepen a cell that a tributary crosses on its way in.
    for (const river of [...this.rivers, ...this.rivers].reverse()) this.#plain.grade(river);
  }
}

/** The stations, on the map, with more between those that are far apart. */
export function inSteps(course: Station[], { width, height }: Site): Station[] {
  // Clear of a cell's border too, so that no rounding puts a vertex in a cell that was not cut.
  const inside = (value: number, side: number): number => {
    const cell = Math.max(0, Math.min(side - 1, Math.floor(value)));
    return Math.max(cell + 0.001, Math.min(cell + 0.999, value));
  };
  return course.flatMap((to, at) => {
    const from = course[at - 1] ?? to, cols = Math.abs(to.col - from.col);
    const steps = cols > width / 2
      ? 1
      : Math.ceil(Math.max(cols, Math.abs(to.row - from.row)) / STEP);
    return Array.from({ length: steps || Number(at === 0) }, (_, step) => {
      const station = step + 1 < steps ? between(from, to, (step + 1) / steps) : to;
      return { ...station, col: inside(station.col, width), row: inside(station.row, height) };
    });
  });
}

/** A line for each reach between a source, a confluence and a mouth. */
export function channelLayer({ rivers }: Network, site: Site): Layer {
  const mouths = new Set(rivers.map((river) => river.at(-1)!)), ids = new Map<Station, number>();
  const reaches = rivers.flatMap((river) => {
    const ends = [...river.keys()].filter((at) => at === 0 || mouths.has(river[at]));
    return ends.slice(1).map((end, at) => river.slice(ends[at], end + 1));
  });
  reaches.forEach((reach, index) => ids.set(reach[0], index + 1));
  const features = reaches.map((reach, index) => {
    const parts: Station[][] = [[reach[0]]];
    let length = 0;
    for (let at = 1; at < reach.length; at++) {
      if (Math.abs(reach[at].col - reach[at - 1].col) > site.width / 2) parts.push([]);
      else length += metresBetween(site, reach[at - 1], reach[at]);
      parts.at(-1)!.push(reach[at]);
    }
    const lines = parts.map((part) =>
      (part.length > 1 ? part : [part[0], part[0]]).map(({ col, row }) =>
        cellToWorld(site.grid, col, row)
      )
    );
    return feature(
      lines.length === 1
        ? { type: "LineString", coordinates: lines[0] }
        : { type: "MultiLineString", coordinates: lines },
      {
        id: index + 1,
        next_id: ids.get(reach.at(-1)!) ?? null,
        length,
        width: reach.at(-2)!.width,
        sinuosity: length / parts.reduce((sum, part) =>
              sum + metresBetween(site, part[0], part.at(-1)!), 0) || 1,
      },
    );
  });
  const fields = {
    id: "integer",
    next_id: "integer",
    length: "real",
    width: "real",
    sinuosity: "real",
  } as const;
  return {
    name: "channels",
    geometryKind: "line",
    crs: site.grid.crs,
    fields,
    features,
  };
}

function metresBetween({ metrics: { dx, dy } }: Site, a: Station, b: Station): number {
  const row = Math.floor((a.row + b.row) / 2);
  return Math.hypot((a.col - b.col) * dx[row], (a.row - b.row) * dy[row]);
}
