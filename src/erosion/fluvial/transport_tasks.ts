// Stream power with sediment: the bed changes by G Q / A − K Aᵐ Sⁿ, where Q is the load (Davy and
// Lague 2009). For n = 1 a node's change and its load are both linear in its receiver's change, so
// one sweep down the rivers and one back up solve a step exactly (Hergarten 2020).
import type { Work } from "../../compute/pool.ts";
import { bandCells } from "../../flow/lattice.ts";
import type { BandedGraph } from "../../flow/network_tasks.ts";
import { coverAt } from "../bedrock.ts";
import type { Ground } from "../ground.ts";
import { stiffness, type StreamPower } from "./stream_power.ts";

export interface TransportSettings {
  readonly ground: Ground;
  readonly graph: BandedGraph;
  readonly law: StreamPower;
  readonly deposition: number;
  /** Under deeper water than this, a river neither cuts nor drops its load. */
  readonly shallow: number;
  /**
   * Sediment fills a lake to this slope, which is √2 times less for a catchment of `area`, and
   * less on a thinner `cover`: the puddles of a plain must not heap it up.
   */
  readonly fan: Readonly<Record<"slope" | "area" | "cover", number>>;
}

/**
 * The ground's debris is first each node's load, then its change. Its scratch holds the depth of
 * water, and the response: going down, how much more arrives if the node falls; going up, how it
 * follows its receiver.
 */
interface Shared extends TransportSettings {
  /** Going down, the room in a lake above each node; going up, the share of it that fills. */
  readonly rooms: Float32Array;
  readonly guesses?: { readonly slopes: Float32Array; readonly debris: Float64Array };
}

type Task = (part: number, first: number, argument: number) => void;
type TransportTasks = Record<"flood" | "prepare" | "carry" | "follow" | "improve" | "apply", Task>;
type Pass = (shared: Shared, start: number, end: number, argument: number) => void;

const LEAST_SLOPE = 1e-9;
// A river that is dropping its load wanders over a floor this many cells wide, and so sheds it
// this much sooner. The slope at which it stops doing so is the same.
const FLOOR_WIDTH = 10;
// Of a fan's slope, that of the last fill. Nothing smooths it afterwards, so more would show seams.
const LAST_GRADE = 0.12;

export default function createTasks(shared: Shared): TransportTasks {
  const { ground, graph: { spans } } = shared;
  const onSpan = (pass: Pass): Task => (part, first, argument) =>
    pass(shared, spans[2 * (first + part)], spans[2 * (first + part) + 1], argument);
  const onBand = (pass: Pass): Task => (part, first, argument) =>
    pass(shared, ...bandCells(ground, first + part), argument);
  return {
    flood: onSpan(flood),
    prepare: onBand(prepare),
    carry: onSpan(carry),
    follow: onSpan(follow),
    improve: onBand(improve),
    apply(part, first): void {
      ground.exported[first + part] += apply(shared, ...bandCells(ground, first + part));
    },
  };
}

export const TRANSPORT_WORK: Work<Shared, TransportTasks> = { url: import.meta.url, createTasks };

/** A lake's room ends at its outlet's height, plus the rise of a fan along the way to it. */
function flood({ ground, graph, fan }: Shared, start: number, end: number, active: number): void {
  const perArea = 1 / fan.area;
  const { order, receivers, areas, lengths } = graph;
  const { heights, sea, seaHeight = 0, scratch: [depths] } = ground;
  for (let rank = start; rank < end; rank++) {
    const node = order[rank], next = receivers[node];
    let level = heights[next];
    if (receivers[next] === next) level = sea && sea[next] ? seaHeight : level;
    else if (depths[next] > 0) {
      level += depths[next];
      const grade = fan.slope * Math.min(1, coverAt(ground, next) / fan.cover);
      level += lengths[node] * grade *
        (active ? 1 / Math.sqrt(1 + areas[node] * perArea) : LAST_GRADE);
    }
    const depth = level - heights[node];
    depths[node] = (depth + Math.abs(depth)) / 2;
  }
}

function prepare(shared: Shared, start: number, end: number, pass: number): void {
  const { ground, graph: { lengths }, rooms, guesses } = shared;
  const { heights, sea, seaHeight = 0, debris, scratch: [depths, responses] } = ground;
  responses.fill(0, start, end);
  rooms.fill(0, start, end);
  if (pass > 0) return debris.set(guesses!.debris.subarray(start, end), start);
  for (let cell = start; cell < end; cell++) {
    if (lengths[cell] === 0) depths[cell] = sea && sea[cell] ? seaHeight - heights[cell] : 0;
  }
  guesses?.slopes.fill(NaN, start, end);
}

/** With `active` 0 no time passes: the load only fills lakes on its way out. */
function carry(shared: Shared, start: number, end: number, active: number): void {
  const { ground, graph: { order, receivers, lengths, areas }, law, rooms, shallow, deposition } =
    shared;
  const { heights, mask, debris: loads, scratch: [depths, responses] } = ground;
  const { strength, areaExponent } = law, slopes = shared.guesses?.slopes;
  const varied = typeof strength === "number" ? undefined : strength;
  const even = typeof strength === "number" ? strength : 0;
  const cellAreas = ground.metrics.area, rowsPerCell = 1 / ground.width;
  for (let rank = end - 1; rank >= start; rank--) {
    const node = order[rank], next = receivers[node], depth = depths[node];
    const cellArea = cellAreas[(node + 0.5) * rowsPerCell | 0], weight = mask ? mask[node] : 1;
    let load = loads[node];
    if (depth > shallow || !active) loads[node] = responses[node] = 0;
    else {
      const area = areas[node], length = lengths[node];
      const fall = heights[node] + depth - heights[next] - depths[next];
      const drop = (fall + Math.abs(fall)) / 2;
      let cut = stiffness(varied ? varied[node] : even, area, areaExponent, length);
      if (slopes) {
        const slope = slopes[node] ||= Math.max(LEAST_SLOPE, drop / length);
        if (cut > 0) cut = Math.min(cut * slope ** (law.slopeExponent - 1), 1e30);
      }
      let settling = area > 0 ? deposition * weight / area : 0;
      const width = 1 + (FLOOR_WIDTH - 1) * Number(settling * load > cut * drop);
      cut *= width, settling *= width;
      const footprint = cellArea + responses[node], scale = 1 / (1 + cut + settling * footprint);
      const change = loads[node] = (settling * load - cut * drop) * scale;
      responses[node] = cut * scale;
      responses[next] += footprint * responses[node];
      load -= footprint * change;
    }
    if (depth > 0) {
      const room = rooms[node] + depth * cellArea * weight;
      if (overflowsAt(depths, receivers, next)) {
        rooms[node] = load > 0 && room > 0 ? Math.min(1, load / room) : 0;
        load -= rooms[node] * room;
      } else rooms[next] += room;
    }
    loads[next] += load;
  }
}

function overflowsAt(depths: Float32Array, receivers: Int32Array, node: number): boolean {
  return depths[node] === 0 || receivers[node] === node;
}

function follow({ ground, graph, rooms }: Shared, start: number, end: number): void {
  const { debris: changes, scratch: [depths, responses] } = ground, { order, receivers } = graph;
  for (let rank = start; rank < end; rank++) {
    const node = order[rank], next = receivers[node];
    if (receivers[next] === next) continue;
    changes[node] += responses[node] * changes[next];
    if (depths[next] > 0) rooms[node] = rooms[next];
  }
}

/** Where the load is fixed, the slope found goes as the guess to the power 1 − n. */
function improve({ ground, graph, law, guesses }: Shared, start: number, end: number): void {
  const { heights, debris: changes, scratch: [depths] } = ground, { receivers, lengths } = graph;
  const { slopes } = guesses!, trust = Math.min(1, 1 / law.slopeExponent);
  for (let node = start; node < end; node++) {
    const next = receivers[node];
    if (next === node) continue;
    const drop = Math.max(0, heights[node] + depths[node] - heights[next] - depths[next]);
    const below = receivers[next] === next ? 0 : changes[next];
    const found = (drop + changes[node] - below) / lengths[node];
    slopes[node] *= (Math.max(LEAST_SLOPE, found) / slopes[node]) ** trust;
  }
}

/** A lake's floor rises by one share of its depth, so that a full lake becomes a sloping plain. */
function apply({ ground, graph: { lengths }, rooms }: Shared, start: number, end: number): number {
  const { heights, sea, mask, debris: changes, scratch: [depths] } = ground;
  let exported = 0;
  for (let cell = start; cell < end; cell++) {
    if (lengths[cell] > 0) {
      heights[cell] += changes[cell] + depths[cell] * rooms[cell] * (mask ? mask[cell] : 1);
    } else if (sea && sea[cell]) continue;
    else exported += changes[cell];
    changes[cell] = 0;
  }
  return exported;
}
