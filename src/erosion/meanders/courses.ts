// The rivers before they wander: traced on the DEM, or read from lines.
import KDBush from "kdbush";
import type { Context } from "../../core/context.ts";
import { accumulate, createFlowGraph, sortNodes } from "../../flow/graph.ts";
import type { Drainage } from "../../flow/router.ts";
import { accumulateFlow } from "../../flow/accumulation.ts";
import { findChannels } from "../../hydrology/rivers/channels.ts";
import { vertices } from "../../hydrology/rivers/reaches.ts";
import { locate } from "../../raster/grid.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { valueRange } from "../../raster/raster.ts";
import type { Layer, Position } from "../../vector/layer.ts";
import { pathsOf } from "../../vector/shapes.ts";
import type { Site } from "../site.ts";

/** A tree of places, in columns and rows, about a cell apart. A mouth is its own receiver. */
export interface Courses {
  readonly places: readonly Position[];
  readonly receivers: Int32Array;
  readonly order: Int32Array;
  /** The width at each place, against the greatest. */
  readonly shares: Float64Array;
  /** The largest catchment in m², and the greatest width in metres, if either is known. */
  readonly area?: number;
  readonly width?: number;
}

// Width grows as this power of the catchment. Streams with less than a share of the largest are left.
const WIDENING = 0.45, LEAST_SHARE = 0.008;
// In cells: the least catchment, the gap across which a line joins another, and a line's steps.
const LEAST_CELLS = 12, SNAP = 2, STEP = 0.7;

export async function tracedCourses(
  site: Site,
  drainage: Drainage,
  context: Context,
): Promise<Courses> {
  const flow = { ...drainage, totals: new Float64Array(site.heights.length) };
  await accumulateFlow(flow, { perRow: site.metrics.area, weight: 1 }, context);
  const area = valueRange(flow.totals).max, cell = meanCellSize(site.metrics) ** 2;
  const channels = findChannels(flow, Math.max(LEAST_SHARE * area, LEAST_CELLS * cell), context);
  const placeOf = vertices(channels, site.width, 6), { receivers, mainDonors, flows } = channels;
  // A mouth may share its cell, and so its total, with other rivers.
  const shares = flows.map((_, node) =>
    (flows[receivers[node] === node ? mainDonors[node] : node] / area) ** WIDENING
  );
  return { ...channels, places: Array.from(flows, (_, node) => placeOf(node)), shares, area };
}

/** Lines run from their higher end, unless they have the `next_id` of a traced network. */
export function drawnCourses(site: Site, layer: Layer, { warn }: Context): Courses {
  const heightAt = ([col, row]: Position): number => site.heights[cellAt(site, col, row)];
  const widthField = Object.keys(layer.fields).find((name) => name.toLowerCase() === "width");
  const places: Position[] = [], widths: number[] = [], lines: [first: number, last: number][] = [];
  for (const { geometry, properties } of layer.features) {
    const typed = widthField && properties[widthField], width = Number(typed);
    if (typed && !(width > 0 && width < Infinity)) {
      warn(
        `A width in rivers is "${typed}", not a number of metres. One that suits the map is used.`,
      );
    }
    for (const line of pathsOf(geometry).flatMap((path) => onLand(site, path))) {
      if (!("next_id" in layer.fields) && heightAt(line[0]) < heightAt(line.at(-1)!)) {
        line.reverse();
      }
      lines.push([places.length, places.length + line.length - 1]);
      for (const place of line) {
        places.push(place), widths.push(width > 0 && width < Infinity ? width : 0);
      }
    }
  }
  const graph = createFlowGraph(places.length, Infinity);
  join(site, places, lines, graph.receivers);
  sortNodes(graph);
  const { receivers, order } = graph, width = widths.reduce((a, b) => Math.max(a, b), 0);
  // A drawn river has a catchment at its head already.
  const lengths = accumulate(graph, new Float64Array(places.length).fill(1));
  const longest = valueRange(lengths).max;
  const shares = lengths.map((length, node) =>
    widths[node] / width || 0.55 + 0.45 * Math.sqrt(length / longest)
  );
  return { places, receivers, order, shares, width: width || undefined };
}

/** The cell under a place; −1 off the map. */
export function cellAt({ width, height }: Site, col: number, row: number): number {
  return col >= 0 && col < width && row >= 0 && row < height ? (row | 0) * width + (col | 0) : -1;
}

/** The parts of a path that lie on land, in short steps, each with the sea's cell at its end. */
function onLand(site: Site, path: Position[]): Position[][] {
  const parts: Position[][] = [[]], places = path.map(([x, y]) => locate(site.grid, x, y));
  const isSea = ([col, row]: Position): boolean => !!site.outlets?.[cellAt(site, col, row)];
  for (let at = 1; at < places.length; at++) {
    const from = places[at - 1], to = places[at], sides = [site.width, site.height];
    // Only the stretch over the map is walked.
    let enter = 0, leave = 1;
    for (const axis of [0, 1]) {
      const ends = [1e-6, sides[axis] - 1e-6].map((edge) =>
        (edge - from[axis]) / (to[axis] - from[axis])
      );
      enter = Math.max(enter, Math.min(...ends)), leave = Math.min(leave, Math.max(...ends));
    }
    const steps = Math.ceil((leave - enter) * Math.hypot(to[0] - from[0], to[1] - from[1]) / STEP);
    if (enter > 0) parts.push([]);
    for (let step = Math.min(1, parts.at(-1)!.length); steps > 0 && step <= steps; step++) {
      const share = enter + (leave - enter) * step / steps, part = parts.at(-1)!;
      const place = from.map((it, axis) => it + share * (to[axis] - it)) as Position;
      if (!Number.isFinite(site.heights[cellAt(site, ...place)])) parts.push([]);
      else if (!isSea(place)) part.push(place);
      else part.push(place), parts.push([place]);
    }
  }
  return parts.filter((part) => part.length > 1 && !part.every(isSea));
}

/** Each line flows on into the nearest other one that passes its end, or begins there. */
function join(site: Site, places: Position[], lines: number[][], receivers: Int32Array): void {
  const index = new KDBush(places.length), lineOf = new Int32Array(places.length);
  for (const place of places) index.add(...place);
  index.finish();
  lines.forEach(([first, last], line) => {
    lineOf.fill(line, first, last + 1);
    for (let node = first; node <= last; node++) receivers[node] = Math.min(node + 1, last);
  });
  const next = lines.map((_, line) => line);
  const lastOf = (line: number): number => {
    while (next[line] !== line) line = next[line] = next[next[line]];
    return line;
  };
  lines.forEach(([, last], line) => {
    const [col, row] = places[last];
    if (site.outlets?.[cellAt(site, col, row)]) return;
    const away = (node: number): number => Math.hypot(places[node][0] - col, places[node][1] - row);
    const [nearest] = index.within(col, row, SNAP)
      .filter((node) => node !== lines[lineOf[node]][1] && lastOf(lineOf[node]) !== line)
      .sort((a, b) => away(a) - away(b) || a - b);
    if (nearest !== undefined) receivers[last] = nearest, next[line] = lineOf[nearest];
  });
}

/** Each river's source, and its width where it meets a larger one. The largest come first. */
export function stemsOf(
  { receivers, order, shares }: Courses,
): { source: number; share: number }[] {
  const sources = receivers.map((_, node) => node), widest = new Float64Array(shares.length);
  const stems = new Map<number, number>(), greatest = shares.slice();
  for (const node of order.toReversed()) {
    const next = receivers[node];
    stems.set(sources[node], greatest[node]);
    if (next === node || greatest[node] <= widest[next]) continue;
    widest[next] = greatest[node], sources[next] = sources[node];
    greatest[next] = Math.max(shares[next], greatest[node]);
  }
  return Array.from(stems, ([source, share]) => ({ source, share }))
    .sort((a, b) => b.share - a.share || a.source - b.source);
}
