import type { Context } from "../../core/context.ts";
import { type Field, valueRange } from "../../raster/raster.ts";
import { accumulateFlow } from "../../flow/accumulation.ts";
import { type Channels, findChannels, valuesAt } from "./channels.ts";
import { SECONDS_PER_YEAR } from "./discharge.ts";
import { describeArea } from "../land.ts";
import type { FlowDirections } from "../../flow/lattice.ts";
import type { DemDomain } from "../../flow/domain.ts";

/** Channels with what each node drains, in m² and m³/s. */
export interface RiverNetwork extends Channels {
  readonly areas: Float64Array;
  readonly discharges: Float64Array;
}

export interface Rain {
  /** In mm/yr, and its mean over the land. */
  readonly precipitation: Field;
  readonly mean: number;
  /** A river starts where as much water gathers as this many m² get at the mean. */
  readonly minArea: number;
}

export async function riverNetwork(
  { metrics }: DemDomain,
  directions: FlowDirections,
  { precipitation, mean, minArea }: Rain,
  context: Context,
): Promise<RiverNetwork> {
  const flow = { ...directions, totals: new Float64Array(directions.codes.length) };
  const varies = typeof precipitation !== "number" && mean > 0;
  const even = { perRow: metrics.area, weight: 1 };
  const runoff = varies
    ? { perRow: metrics.area.map((it) => it / mean), weight: precipitation }
    : even;
  await accumulateFlow(flow, runoff, context.part(0, varies ? 0.5 : 1));
  const channels = findChannels(flow, minArea, context);
  if (channels.cells.length === 0 && minArea === 0) {
    context.warn("There are no rivers: no water runs over land. Is sea-level above the whole DEM?");
  } else if (channels.cells.length === 0) {
    context.warn(
      `No river has a catchment of ${
        describeArea(minArea)
      } (min-area) before it leaves the land; ` +
        `the largest outlet drains ${describeArea(valueRange(flow.totals).max)}.`,
    );
  }
  if (varies) await accumulateFlow(flow, even, context.part(0.5, 1));
  return {
    ...channels,
    areas: valuesAt(channels.cells, flow.totals),
    discharges: channels.flows.map((area) => area * mean / 1000 / SECONDS_PER_YEAR),
  };
}
