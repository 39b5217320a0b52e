// Channels as lines: one for each reach between a source, a confluence and a mouth.
import type { Context } from "../../core/context.ts";
import { type Feature, feature, type Geometry, type Position } from "../../vector/layer.ts";
import { cellToWorld, type Grid } from "../../raster/grid.ts";
import { type Channels, waterSurface } from "./channels.ts";
import { channelWidth } from "./discharge.ts";
import { strahlerOrders } from "../../flow/graph.ts";
import type { RiverNetwork } from "./river_network.ts";
import { requireRoomForShapes } from "../shape_budget.ts";
import type { DemDomain } from "../../flow/domain.ts";

export const REACH_FIELDS = {
  id: "integer",
  next_id: "integer",
  strahler: "integer",
  area: "real",
  length: "real",
  width: "real",
  discharge: "real",
  top_height: "real",
  bottom_height: "real",
  gradient: "real",
  mouth_distance: "real",
  main_stem: "integer",
} as const;

const SMOOTHING_PASSES = 6;
/** A vertex stays inside its own cell, so a line still samples the DEM along its channel. */
const MAX_SHIFT = 0.49;

/** The reaches, each numbered after the one that it flows into. */
export async function traceReaches(
  channels: RiverNetwork,
  terrain: DemDomain,
  { grid, smooth, metresPerUnit }: { grid: Grid; smooth: boolean; metresPerUnit: number },
  context: Context,
): Promise<Feature[]> {
  const { receivers, donors, order, areas, discharges } = channels;
  const starts = order.filter((node) => donors[node] !== 1);
  requireRoomForShapes("reaches", starts.length, order.length + starts.length, context);
  const ids = new Int32Array(order.length), strahler = strahlerOrders(channels);
  starts.forEach((node, index) => ids[node] = index + 1);
  const vertexOf = vertices(channels, grid.width, smooth ? SMOOTHING_PASSES : 0);
  const features: Feature[] = [], surface = waterSurface(channels, terrain.heights);
  const heightOf = (node: number): number => {
    // Only a river that ends in the sea is drowned by it.
    const isSea = terrain.outlets?.[channels.cells[mouths[node]]];
    return metresPerUnit * Math.max(surface[node], isSea ? terrain.seaHeight! : -Infinity);
  };
  const mouths = receivers.slice();
  for (const node of order) mouths[node] = mouths[receivers[node]];
  for (const start of starts) {
    const path = [vertexOf(start)];
    let last = start, end = start;
    do {
      last = end;
      end = receivers[last];
      path.push(vertexOf(end));
    } while (ids[end] === 0 && receivers[end] !== end);
    const parts = terrain.wraps ? cutAtSeam(path, grid.width) : [path];
    const discharge = discharges[last], below = features[ids[end] - 1]?.properties;
    const length = parts.reduce((sum, part) => sum + lengthOf(part, terrain), 0);
    features.push(feature(lineOf(parts, grid), {
      id: ids[start],
      next_id: ids[end] || null,
      strahler: strahler[start],
      area: areas[last],
      length,
      width: channelWidth(discharge),
      discharge,
      top_height: heightOf(start),
      bottom_height: heightOf(end),
      gradient: (heightOf(start) - heightOf(end)) / length,
      mouth_distance: below ? Number(below.mouth_distance) + Number(below.length) : 0,
      main_stem: below && channels.mainDonors[end] === last ? below.main_stem : ids[start],
    }));
    if (features.length % 1024 === 0) await context.progress(features.length / starts.length);
  }
  return features;
}

/**
 * The place of each node, in cells. Each pass draws it toward its neighbours along the main
 * stream, so a river runs smoothly past the tributaries that end on it.
 */
export function vertices(
  channels: Channels,
  width: number,
  passes: number,
): (node: number) => Position {
  const { cells, receivers, mainDonors } = channels;
  const cols = cells.map((cell) => cell % width), rows = cells.map((cell) => cell / width);
  const [across, down] = [cols, rows].map((places) => {
    let shifts = new Float64Array(cells.length);
    const toward = (other: number, node: number): number => {
      const step = places[other] - places[node];
      return (Math.abs(step) > 1 ? -Math.sign(step) : step) + shifts[other];
    };
    for (let pass = 0; pass < passes; pass++) {
      shifts = shifts.map((shift, node) => {
        const above = mainDonors[node], below = receivers[node];
        if (above === node || below === node) return 0;
        const mean = (toward(above, node) + 2 * shift + toward(below, node)) / 4;
        return Math.max(-MAX_SHIFT, Math.min(MAX_SHIFT, mean));
      });
    }
    return shifts;
  });
  return (node) => [cols[node] + 0.5 + across[node], rows[node] + 0.5 + down[node]];
}

/** A line that leaves by one side of a planet's map goes on from the same place on the other. */
function cutAtSeam(path: Position[], width: number): Position[][] {
  const parts = [[path[0]]];
  for (let index = 1; index < path.length; index++) {
    const [fromCol, fromRow] = path[index - 1], [col, row] = path[index];
    if (Math.abs(Math.floor(col) - Math.floor(fromCol)) > 1) {
      const exit = col < fromCol ? width : 0, entry = width - exit;
      const seamRow = fromRow + (row - fromRow) * (exit - fromCol) / (exit - fromCol + col - entry);
      parts.at(-1)!.push([exit, seamRow]);
      parts.push([[entry, seamRow]]);
    }
    parts.at(-1)!.push(path[index]);
  }
  return parts;
}

function lineOf(parts: Position[][], grid: Grid): Geometry {
  const lines = parts.map((part) => part.map(([col, row]) => cellToWorld(grid, col, row)));
  return lines.length === 1
    ? { type: "LineString", coordinates: lines[0] }
    : { type: "MultiLineString", coordinates: lines };
}

function lengthOf(path: Position[], { metrics: { dx, dy } }: DemDomain): number {
  let length = 0;
  for (let index = 1; index < path.length; index++) {
    const [fromCol, fromRow] = path[index - 1], [col, row] = path[index];
    const a = Math.floor(fromRow), b = Math.floor(row);
    length += Math.hypot((col - fromCol) * (dx[a] + dx[b]), (row - fromRow) * (dy[a] + dy[b])) / 2;
  }
  return length;
}
