import type { Context } from "../core/context.ts";
import { codeOffsets, type FlowDirections } from "./lattice.ts";

// Few enough cells to stay in the cache, and enough for their memory reads to overlap.
const BATCH = 1024;
const CELLS_BETWEEN_CHECKS = 2 ** 20;

/** Takes the first `count` of `cells`, of which none drains to another. */
export type BatchVisitor = (cells: Int32Array, count: number) => void;

/**
 * Visits every cell after all the cells that drain to it, in a byte a cell (Kahn's method). Cells
 * with no direction are left out. Returns a cell that lies on a cycle, or -1 if there is none.
 */
export async function walkDownstream(
  flow: FlowDirections,
  context: Context,
  visit: BatchVisitor,
): Promise<number> {
  const { codes } = flow, offsets = codeOffsets(flow), cells = codes.length;
  const waiting = new Uint8Array(cells), batch = new Int32Array(2 * BATCH);
  for (let start = 0; start < cells; start += CELLS_BETWEEN_CHECKS) {
    countDonors(codes, offsets, waiting, start, Math.min(cells, start + CELLS_BETWEEN_CHECKS));
    await context.progress(0.1 * start / cells);
  }
  let scanned = 0, count = 0;
  const advance = (): void => {
    for (let done = 0; done < CELLS_BETWEEN_CHECKS && (scanned < cells || count > 0);) {
      while (count < BATCH && scanned < cells) {
        const end = Math.min(cells, scanned + BATCH);
        count = addReady(waiting, scanned, end, batch, count);
        scanned = end;
      }
      visit(batch, count);
      done += count;
      count = stepDown(codes, offsets, waiting, scanned, batch, count);
    }
  };
  while (scanned < cells || count > 0) {
    advance();
    await context.progress(0.1 + 0.9 * scanned / cells);
  }
  return firstOnCycle(codes, offsets, waiting);
}

/** A cell with no direction waits for itself, and so is never ready. */
function countDonors(
  codes: Uint8Array,
  offsets: Int32Array,
  waiting: Uint8Array,
  start: number,
  end: number,
): void {
  for (let cell = start; cell < end; cell++) waiting[cell + offsets[codes[cell]]]++;
}

function addReady(
  waiting: Uint8Array,
  start: number,
  end: number,
  batch: Int32Array,
  count: number,
): number {
  for (let cell = start; cell < end; cell++) {
    batch[count] = cell;
    count += waiting[cell] - 1 >>> 31;
  }
  return count;
}

/** Replaces a batch by its receivers that are now ready, but for those that the scan will find. */
export function stepDown(
  codes: Uint8Array,
  offsets: Int32Array,
  waiting: Uint8Array,
  scanned: number,
  batch: Int32Array,
  count: number,
): number {
  let ready = 0;
  for (let index = 0; index < count; index++) {
    const cell = batch[index], next = cell + offsets[codes[cell]];
    batch[ready] = next;
    ready += (--waiting[next] - 1 & next - scanned) >>> 31;
  }
  return ready;
}

function firstOnCycle(codes: Uint8Array, offsets: Int32Array, waiting: Uint8Array): number {
  for (let cell = 0; cell < codes.length; cell++) {
    if (waiting[cell] !== 0 && offsets[codes[cell]] !== 0) return cell;
  }
  return -1;
}
