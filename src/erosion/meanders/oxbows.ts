// The lakes that cut-off loops leave.
import { cellToWorld } from "../../raster/grid.ts";
import { type Feature, feature, type Layer, type Position } from "../../vector/layer.ts";
import type { Site } from "../site.ts";
import type { Floodplain } from "./floodplain.ts";
import { inSteps, type Network } from "./network.ts";
import type { Station } from "./valley.ts";
import type { Oxbow } from "./wandering.ts";

// Against the channel: the depth of a new oxbow, and in widths the plug at each end.
const OXBOW_DEPTH = 0.75, PLUG = 1.3;
// The years in which an oxbow silts up by half, and the fewest stations that are left of one.
const SILTING = 4000, SHORTEST = 10;

/** Digs what later channels have left of each loop, and returns the outlines. */
export function digOxbows(oxbows: Oxbow[], plain: Floodplain, network: Network): Layer {
  const { site } = plain, features: Feature[] = [];
  for (const { stations, time, age } of oxbows) {
    let best: Station[] = [], run: Station[] = [];
    for (const station of stations) {
      let isLost = plain.isSweptSince(station, time);
      if (!isLost) {
        plain.forDisc(station, PLUG * station.width, (cell) => isLost ||= network.holds(cell));
      }
      if (isLost) run = [];
      else if (run.push(station) > best.length) best = run;
    }
    if (best.length < SHORTEST) continue;
    const lake = best.map((station, at) => {
      const middle = 2 * (at + 0.5) / best.length - 1;
      return { ...station, lowland: station.lowland * (1 - middle ** 4) * 2 ** (-age / SILTING) };
    });
    plain.dig(inSteps(lake, site), OXBOW_DEPTH);
    const coordinates = [outline(lake, site)];
    features.push(feature({ type: "Polygon", coordinates }, { id: features.length + 1, age }));
  }
  const fields = { id: "integer", age: "real" } as const;
  return {
    name: "oxbows",
    geometryKind: "polygon",
    crs: site.grid.crs,
    fields,
    features,
  };
}

function outline(stations: Station[], { grid, metrics: { dx, dy } }: Site): Position[] {
  const bank = (side: number): Position[] =>
    stations.map(({ col, row, width, lowland }, at) => {
      const from = stations[at - 1] ?? stations[at], to = stations[at + 1] ?? stations[at];
      const across = dx[row | 0], down = dy[row | 0];
      const x = (to.col - from.col) * across, y = (to.row - from.row) * down;
      const by = side * Math.sqrt(lowland) * width / 2 / Math.hypot(x, y);
      return cellToWorld(grid, col + by * y / across, row - by * x / down);
    });
  const ring = [...bank(1), ...bank(-1).reverse()];
  return [...ring, ring[0]];
}
