// The rivers of a water balance, which may shrink on their way and end on dry land.
import type { Context } from "../../core/context.ts";
import { accumulateFlow } from "../../flow/accumulation.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { codeOffsets, PIT, STOP } from "../../flow/lattice.ts";
import { walkDownstream } from "../../flow/walk.ts";
import { findChannels, valuesAt } from "../rivers/channels.ts";
import { SECONDS_PER_YEAR } from "../rivers/discharge.ts";
import type { Rain, RiverNetwork } from "../rivers/river_network.ts";
import type { WaterBalance } from "./water_balance.ts";

/** A river ends below this share of the flow that starts one. At 1, it would be dashed. */
const LAST_TRICKLE = 0.1;

export async function balancedRivers(
  { metrics }: DemDomain,
  balance: WaterBalance,
  { mean, minArea }: Rain,
  context: Context,
): Promise<RiverNetwork> {
  const { codes } = balance, offsets = codeOffsets(balance), flows = balance.gains.slice();
  const least = Math.max(Number.MIN_VALUE, minArea * mean / 1000 / SECONDS_PER_YEAR);
  // The most that has flowed since the river began; 0 where there is none.
  const peaks = new Float64Array(codes.length), ends = codes.slice();
  await walkDownstream(balance, context.part(0, 0.5), (cells, count) => {
    for (const cell of cells.subarray(0, count)) {
      const next = cell + offsets[codes[cell]];
      flows[next] += flows[cell];
      if (flows[cell] >= least) peaks[cell] = Math.max(peaks[cell], flows[cell]);
      if (peaks[cell] > 0 && flows[cell] <= LAST_TRICKLE * least) ends[cell] = PIT;
      if (!(ends[cell] & STOP)) peaks[next] = Math.max(peaks[next], peaks[cell]);
    }
  });
  const channels = findChannels({ ...balance, codes: ends, totals: peaks }, least, context);
  if (channels.cells.length === 0) {
    context.warn(
      "There are no rivers: too little water escapes evaporation. Try a smaller min-area.",
    );
  }
  const drained = { ...balance, totals: peaks };
  await accumulateFlow(drained, { perRow: metrics.area, weight: 1 }, context.part(0.5, 1));
  const discharges = valuesAt(channels.cells, flows).map((flow) => Math.max(0, flow));
  return { ...channels, areas: valuesAt(channels.cells, drained.totals), discharges };
}
