import { sharedArray } from "../compute/memory.ts";
import { openPool } from "../compute/pool.ts";
import type { Context } from "../core/context.ts";
import { DataError } from "../core/errors.ts";
import type { Field } from "../raster/raster.ts";
import { runBands, threadsFor } from "./bands.ts";
import { bandCount, codeOffsets, describeCell } from "./lattice.ts";
import { withRouter } from "./router.ts";
import type { FlowDomain } from "./domain.ts";
import { type AccumulatedFlow, passOn, startRow, SUM_WORK } from "./sum_tasks.ts";
import { walkDownstream } from "./walk.ts";

export type { AccumulatedFlow };

/** What a cell adds to the flow: its row's share, such as its area, times its weight. */
export interface Runoff {
  readonly perRow: Float64Array;
  readonly weight: Field;
  /** From `exactRunoff`: the weight is 1, and no sum of shares is rounded. */
  readonly exact?: boolean;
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
  const part = { weight: 1, exact: true };
  return { ...part, perRow, rest: rest.some(Boolean) ? { ...part, perRow: rest } : undefined };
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

/** Routes a terrain and sums its runoff. */
export function accumulateTerrain(
  terrain: FlowDomain,
  runoff: Runoff,
  context: Context,
): Promise<AccumulatedFlow> {
  const cells = terrain.heights.length, totals = sharedArray(Float64Array, cells);
  // The labels are done with before the totals begin, so they borrow their memory.
  return withRouter(terrain, context, async (router) => {
    const { width, height, wraps, codes } = await router.route(context.part(0, 0.6));
    const flow = { width, height, wraps, codes, totals }, rest = context.part(0.6, 1);
    if (!runoff.exact) await accumulateFlow(flow, runoff, rest);
    else await sumInParts(runoff, rest, (part, own) => sumInBands(flow, part, router.spare, own));
    return flow;
  }, new Int32Array(totals.buffer, 0, cells));
}

async function sumInBands(
  flow: AccumulatedFlow,
  { perRow }: Runoff,
  waiting: Uint8Array,
  context: Context,
): Promise<Float64Array> {
  using pool = openPool(threadsFor(flow, context), SUM_WORK, { ...flow, perRow, waiting });
  await runBands(pool, "sumBand", flow, context.part(0, 0.7));
  for (let band = 0, bands = bandCount(flow); band < bands; band++) {
    pool.run("sumTrunk", 1, band);
    await context.progress(0.7 + 0.3 * band / bands);
  }
  return flow.totals;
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
  const offsets = codeOffsets(flow);
  const onCycle = await walkDownstream(
    flow,
    context,
    (...batch) => passOn(flow, offsets, ...batch),
  );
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
    startRow(flow, runoff.perRow[row], runoff.weight, row);
    if (row % 64 === 0) await context.progress(row / flow.height);
  }
}
