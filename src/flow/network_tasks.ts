// Builds a grid's flow graph in bands of rows. Most cells have their whole catchment inside their
// band, so each band can order and sum those alone. The rest are the trunk, which one thread takes.
import { rowBand, type Work } from "../compute/pool.ts";
import type { Field } from "../raster/raster.ts";
import type { FlowGraph } from "./graph.ts";
import { codeOffsets, type FlowDirections, STOP } from "./lattice.ts";

/**
 * `order` holds no outlets, and is in spans: one for each band, and last the trunk's. In a span
 * each node follows its receiver, unless that is an outlet or lies on the trunk.
 */
export interface BandedGraph extends FlowGraph {
  readonly bands: number;
  /** For each span, where it starts and ends in `order`. */
  readonly spans: Int32Array;
  /** The catchment of each cell in m², weighted by its runoff. */
  readonly areas: Float64Array;
}

export interface NetworkArrays {
  readonly flow: FlowDirections;
  readonly graph: BandedGraph;
  readonly steps: Float64Array;
  readonly cellAreas: Float64Array;
  readonly runoff: Field;
  /** How many cells of each band lie on the trunk. They are listed where its part of `order` starts. */
  readonly trunkCounts: Int32Array;
}

export type NetworkTasks = {
  sortBand(band: number, weighted: number): void;
  sortTrunk(): void;
};

// Sources are taken a few thousand at a time, so that the nodes in the queue stay in the cache.
const SOURCES = 4096;

export default function createTasks(shared: NetworkArrays): NetworkTasks {
  const { flow: { width, height, codes }, graph, steps, cellAreas, runoff, trunkCounts } = shared;
  const { bands, spans, receivers, order, lengths, waiting, areas } = graph;
  const offsets = codeOffsets(shared.flow), rowLengths = new Float32Array(2 * STOP);

  function linkRow(row: number, weighted: boolean): void {
    const start = row * width, end = start + width;
    rowLengths.set(steps.subarray(8 * row, 8 * row + 8));
    link(codes, offsets, rowLengths, receivers, lengths, start, end);
    const even = weighted && typeof runoff === "number" ? runoff : 1;
    areas.fill(cellAreas[row] * even, start, end);
    if (!weighted || typeof runoff === "number") return;
    for (let cell = start; cell < end; cell++) areas[cell] *= runoff[cell];
  }

  /** Counts the donors in a row at the band's border, and holds back cells that leave the band. */
  function countAcross(row: number, start: number, end: number): void {
    for (let cell = row * width, last = cell + width; cell < last; cell++) {
      const next = cell + offsets[codes[cell]];
      if (next >= start && next < end) waiting[next]++;
      else if (cell >= start && cell < end) waiting[cell] += LEAVES;
    }
  }

  return {
    sortBand(band, weighted): void {
      const [first, last] = rowBand(height, band, bands), start = first * width, end = last * width;
      waiting.fill(0, start, end);
      for (let row = Math.max(0, first - 1); row <= Math.min(height - 1, last); row++) {
        if (row >= first && row < last) linkRow(row, weighted === 1);
        if (row <= first || row >= last - 1) countAcross(row, start, end);
        else countDonors(receivers, waiting, row * width, (row + 1) * width);
      }
      let tail = end - 1;
      for (let from = start; from < end; from += SOURCES) {
        const to = Math.min(end, from + SOURCES);
        tail = release(graph, to, tail, addSources(waiting, order, from, to, tail, start), start);
      }
      spans[2 * band] = tail + 1;
      spans[2 * band + 1] = end;
      trunkCounts[band] = listTrunk(graph, start, end, tail + 1);
    },

    sortTrunk(): void {
      const cells = codes.length, end = cells + trunkCounts.reduce((sum, count) => sum + count);
      let tail = end - 1;
      trunkCounts.forEach((count, band) => {
        const start = rowBand(height, band, bands)[0] * width;
        for (let index = start; index < start + count; index++) {
          if (waiting[order[index]] === 0) order[tail--] = order[index];
        }
      });
      if (release(graph, cells, end - 1, tail, cells) >= cells) {
        throw new Error("The flow graph has a cycle.");
      }
      spans.set([cells, end], 2 * bands);
    },
  };
}

export const NETWORK_WORK: Work<NetworkArrays, NetworkTasks> = {
  url: import.meta.url,
  createTasks,
};

/** Added to the donors of a cell whose receiver is in another band. */
const LEAVES = 16;

function link(
  codes: Uint8Array,
  offsets: Int32Array,
  rowLengths: Float32Array,
  receivers: Int32Array,
  lengths: Float32Array,
  start: number,
  end: number,
): void {
  for (let cell = start; cell < end; cell++) {
    const code = codes[cell];
    receivers[cell] = cell + offsets[code];
    lengths[cell] = rowLengths[code & 15];
  }
}

type Counts = FlowGraph["waiting"];

/** An outlet waits for itself, and so is never queued. */
function countDonors(receivers: Int32Array, waiting: Counts, start: number, end: number): void {
  for (let cell = start; cell < end; cell++) waiting[receivers[cell]]++;
}

/** The queue grows toward `floor`. Its next place is written before it is known to be needed. */
function addSources(
  waiting: Counts,
  order: Int32Array,
  from: number,
  to: number,
  tail: number,
  floor: number,
): number {
  for (let cell = from; cell < to && tail >= floor; cell++) {
    order[tail] = cell;
    tail -= waiting[cell] - 1 >>> 31;
  }
  return tail;
}

/** Kahn's method without branches. Cells from `scanned` on are left for `addSources` to find. */
function release(
  { receivers, order, waiting, areas }: BandedGraph,
  scanned: number,
  head: number,
  tail: number,
  floor: number,
): number {
  for (; head > tail; head--) {
    const cell = order[head], next = receivers[cell];
    areas[next] += areas[cell];
    if (tail >= floor) order[tail] = next;
    tail -= (--waiting[next] - 1 & next - scanned) >>> 31;
  }
  return tail;
}

/** Lists the cells that still wait, in the room that `order` has left from `start` to `limit`. */
function listTrunk(
  { receivers, order, waiting }: BandedGraph,
  start: number,
  end: number,
  limit: number,
): number {
  let place = start;
  for (let cell = start; cell < end && place < limit; cell++) {
    order[place] = cell;
    place += -waiting[cell] >>> 31 & Number(receivers[cell] !== cell);
  }
  for (let index = start; index < place; index++) waiting[order[index]] &= LEAVES - 1;
  return place - start;
}
