import { sharedArray } from "../compute/memory.ts";
import type { Context } from "../core/context.ts";
import { DataError } from "../core/errors.ts";
import type { Field } from "../raster/raster.ts";
import { codeOffsets, describeCell, type FlowDirections, NODATA } from "./lattice.ts";
import { withRouter } from "./router.ts";
import type { FlowDomain } from "./domain.ts";
import { walkDownstream } from "./walk.ts";

/** What a cell adds to the flow: its row's share, such as its area, times its weight. */
export interface Runoff {
  readonly perRow: Float64Array;
  readonly weight: Field;
  /** From `exactRunoff`: the low bits of each row's share, which are summed apart. */
  readonly rest?: Runoff;
}

/**
 * Unless the weight varies, splits each share in two parts whose sums are exact. A total is then
 * the same in whatever order tiles add it up. A share such as 900 m² needs no second part.
 */
export function exactRunoff(runoff: Runoff, width: number): Runoff {
  const { weight } = runoff;
  if (typeof weight !== "number") return runoff;
  const shares = runoff.perRow.map((share) => share * weight), perRow = summable(shares, width);
  const rest = summable(shares.map((share, row) => share - perRow[row]), width);
  return { perRow, weight: 1, rest: rest.some(Boolean) ? { perRow: rest, weight: 1 } : undefined };
}

/** Rounded to the last bit of twice the grid's total. */
function summable(perRow: Float64Array, width: number): Float64Array {
  const total = width * perRow.reduce((sum, share) => sum + Math.abs(share), 0);
  const bit = 2 ** (Math.ceil(Math.log2(total)) - 52);
  return bit > 0 && bit < Infinity ? perRow.map((share) => Math.round(share / bit) * bit) : perRow;
}

/** Adds up the parts of a runoff. `sum` may return the same array each time. */
export async function sumInParts(
  runoff: Runoff,
  context: Context,
  sum: (part: Runoff, context: Context) => Promise<Float64Array>,
): Promise<Float64Array> {
  if (!runoff.rest) return await sum(runoff, context);
  const rests = new Float32Array(await sum(runoff.rest, context.part(0, 0.5)));
  const totals = await sum(runoff, context.part(0.5, 1));
  for (let cell = 0; cell < totals.length; cell++) totals[cell] += rests[cell];
  return totals;
}

/** Directions, and the runoff that passes through each cell, its own included. */
export interface AccumulatedFlow extends FlowDirections {
  readonly totals: Float64Array;
}

/** Routes a terrain and sums its runoff. */
export async function accumulateTerrain(
  terrain: FlowDomain,
  runoff: Runoff,
  context: Context,
): Promise<AccumulatedFlow> {
  const cells = terrain.heights.length, totals = sharedArray(Float64Array, cells);
  // The labels are done with before the totals begin, so they borrow their memory.
  const { width, height, wraps, codes } = await withRouter(
    terrain,
    context,
    (router) => router.route(context.part(0, 0.6)),
    new Int32Array(totals.buffer, 0, cells),
  );
  const flow = { width, height, wraps, codes, totals };
  await accumulateFlow(flow, runoff, context.part(0.6, 1));
  return flow;
}

/** Overwrites `flow.totals`. Nodata gets NaN. */
export async function accumulateFlow(
  flow: AccumulatedFlow,
  runoff: Runoff,
  context: Context,
): Promise<void> {
  await sumInParts(runoff, context, async (part, context) => {
    await startTotals(flow, part, context.part(0, 0.2));
    await passDownstream(flow, context.part(0.2, 1));
    return flow.totals;
  });
}

/** Adds to each cell's total those of all the cells upstream. */
export async function passDownstream(flow: AccumulatedFlow, context: Context): Promise<void> {
  const { codes, totals } = flow, offsets = codeOffsets(flow);
  const onCycle = await walkDownstream(flow, context, (cells, count) => {
    for (let index = 0; index < count; index++) {
      const cell = cells[index];
      totals[cell + offsets[codes[cell]]] += totals[cell];
    }
  });
  if (onCycle < 0) return;
  throw new DataError(
    `The directions form a cycle: water from ${describeCell(flow, onCycle)} comes back to it.`,
  );
}

/** Gives each cell its own runoff, and nodata NaN. */
export async function startTotals(
  flow: AccumulatedFlow,
  runoff: Runoff,
  context: Context,
): Promise<void> {
  for (let row = 0; row < flow.height; row++) {
    startRow(flow, runoff, row);
    if (row % 64 === 0) await context.progress(row / flow.height);
  }
}

function startRow(
  { width, codes, totals }: AccumulatedFlow,
  { perRow, weight }: Runoff,
  row: number,
): void {
  const share = perRow[row];
  const start = row * width, end = start + width, rowCodes = codes.subarray(start, end);
  if (typeof weight === "number") totals.fill(share * weight, start, end);
  else for (let cell = start; cell < end; cell++) totals[cell] = share * weight[cell];
  for (let col = 0; (col = rowCodes.indexOf(NODATA, col)) >= 0; col++) totals[start + col] = NaN;
}
