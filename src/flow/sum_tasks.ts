// Accumulation on all threads, for sums that do not depend on their order. Each band sums the cells
// whose whole catchment lies inside it, and one thread takes the rest, the trunk.
import type { Work } from "../compute/pool.ts";
import { bandCells, codeOffsets, type FlowDirections, NODATA } from "./lattice.ts";
import { addReady, BATCH, countDonors, stepDown } from "./walk.ts";
import type { Field } from "../raster/raster.ts";

/** Directions, and the runoff that passes through each cell, its own included. */
export interface AccumulatedFlow extends FlowDirections {
  readonly totals: Float64Array;
}

interface Summing extends AccumulatedFlow {
  readonly perRow: Float64Array;
  /** How many neighbours have yet to send their water. */
  readonly waiting: Uint8Array;
}

type SumTasks = Record<"sumBand" | "sumTrunk", (part: number, firstBand: number) => void>;

export default function createTasks(flow: Summing): SumTasks {
  const { width, codes, waiting, perRow } = flow, offsets = codeOffsets(flow);
  const batch = new Int32Array(2 * BATCH + 2 * width);

  /** The cells of a band's first and last row whose water leaves it. */
  function listLeaving(start: number, end: number): Int32Array {
    let count = 0;
    for (let cell = start; cell < end; cell++) {
      if (cell === start + width) cell = Math.max(cell, end - width);
      const next = cell + offsets[codes[cell]];
      batch[count] = cell;
      count += (next - start | end - 1 - next) >>> 31;
    }
    return batch.subarray(0, count);
  }

  function countInflows(from: number, start: number, end: number): void {
    for (let cell = from; cell < from + width; cell++) {
      const next = cell + offsets[codes[cell]];
      if (next >= start && next < end) waiting[next]++;
    }
  }

  function advance(scanned: number, count: number): number {
    passOn(flow, offsets, batch, count);
    return stepDown(codes, offsets, waiting, scanned, batch, count);
  }

  return {
    sumBand(part, first): void {
      const [start, end] = bandCells(flow, first + part);
      for (let row = start / width; row < end / width; row++) startRow(flow, perRow[row], 1, row);
      waiting.fill(0, start, end);
      if (end - start > 2 * width) countDonors(codes, offsets, waiting, start + width, end - width);
      for (const from of new Set([start - width, start, end - width, end])) {
        if (from >= 0 && from < codes.length) countInflows(from, start, end);
      }
      // These wait for `sumTrunk` as well.
      for (const cell of listLeaving(start, end)) waiting[cell]++;
      for (let scanned = start, count = 0; scanned < end || count > 0;) {
        const next = count < BATCH ? Math.min(end, scanned + BATCH) : scanned;
        count = advance(next, addReady(waiting, scanned, next, batch, count));
        scanned = next;
      }
    },
    sumTrunk(_, band): void {
      let count = 0;
      for (const cell of listLeaving(...bandCells(flow, band))) {
        if (--waiting[cell] === 0) batch[count++] = cell;
      }
      while (count > 0) count = advance(codes.length, count);
    },
  };
}

export const SUM_WORK: Work<Summing, SumTasks> = { url: import.meta.url, createTasks };

/** Adds the total of each of the first `count` cells to its receiver's. */
export function passOn(
  { codes, totals }: AccumulatedFlow,
  offsets: Int32Array,
  cells: Int32Array,
  count: number,
): void {
  for (let index = 0; index < count; index++) {
    const cell = cells[index];
    totals[cell + offsets[codes[cell]]] += totals[cell];
  }
}

/** Gives each cell of a row its own runoff, and nodata NaN. */
export function startRow(
  { width, codes, totals }: AccumulatedFlow,
  share: number,
  weight: Field,
  row: number,
): void {
  const start = row * width, end = start + width, rowCodes = codes.subarray(start, end);
  if (typeof weight === "number") totals.fill(share * weight, start, end);
  else for (let cell = start; cell < end; cell++) totals[cell] = share * weight[cell];
  for (let col = 0; (col = rowCodes.indexOf(NODATA, col)) >= 0; col++) totals[start + col] = NaN;
}
