// Accumulation on all threads, for sums that do not depend on their order. Each band sums the cells
// whose whole catchment lies inside it, and one thread takes the rest, the trunk.
import type { Work } from "../compute/pool.ts";
import { bandPaths } from "./band_paths.ts";
import { bandCells, codeOffsets, type FlowDirections, NODATA } from "./lattice.ts";
import { stepDown } from "./walk.ts";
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
  const batch = new Int32Array(2 * width + 1), paths = bandPaths(flow);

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

  return {
    sumBand(part, first): void {
      const [start, end] = bandCells(flow, first + part);
      const band = { ...flow, codes: codes.subarray(start, end), totals: paths.runoff };
      for (let row = 0; row * width < end - start; row++) {
        startRow(band, perRow[start / width + row], 1, row);
      }
      paths.sum(flow.totals, waiting, start, end);
    },
    sumTrunk(_, band): void {
      let count = 0;
      for (const cell of listLeaving(...bandCells(flow, band))) {
        if (--waiting[cell] === 0) batch[count++] = cell;
      }
      while (count > 0) {
        passOn(flow, offsets, batch, count);
        count = stepDown(codes, offsets, waiting, codes.length, batch, count);
      }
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
