// A year's water in a steady state: what falls, what the land, rivers and lakes give back to the
// air, and what is left to flow on.
import type { Context } from "../../core/context.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { codeOffsets, type FlowDirections, PIT, reversed, STOP } from "../../flow/lattice.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { channelWidth, SECONDS_PER_YEAR } from "../rivers/discharge.ts";
import { hollowsOf } from "./hollows.ts";
import { fillHollow, type Standing } from "./pools.ts";

/** Both in mm a year. Evaporation is that of open water. */
export type Weather = Record<"precipitation" | "evaporation", Field>;

/** m³/s. The first is the sum of the others. */
export type WaterBudget = Record<
  "precipitation" | "landEvaporation" | "riverEvaporation" | "lakeEvaporation" | "outflow",
  number
>;

/** Directions that end at outlets, and in lakes that have none. */
export interface WaterBalance extends FlowDirections {
  /** m³/s that each cell adds to the flow. A lake's whole loss is taken where it overflows. */
  readonly gains: Float64Array;
  readonly waters: readonly (Standing & { readonly evaporation: number })[];
  readonly budget: WaterBudget;
}

/** A river wets banks and a flood plain so many times as wide as itself. Chosen by eye on the Nile. */
const WETTED_WIDTHS = 10;

/** Changes the directions in place. */
export async function balanceWater(
  terrain: DemDomain,
  routed: FlowDirections,
  { precipitation, evaporation }: Weather,
  context: Context,
): Promise<WaterBalance> {
  const { width, height, wraps, heights, outlets: sea, metrics: { area } } = terrain;
  const hollows = hollowsOf(terrain, routed), { receivers, lengths } = hollows.descent;
  const flows = new Float64Array(heights.length), gains = new Float64Array(heights.length);
  const budget = {
    precipitation: 0,
    landEvaporation: 0,
    riverEvaporation: 0,
    lakeEvaporation: 0,
    outflow: 0,
  };
  const on = (cell: number, field: Field): number =>
    fieldAt(field, cell) * area[Math.floor(cell / width)] / 1000 / SECONDS_PER_YEAR;
  const thirstOf = (cell: number): number =>
    Math.max(0, gains[cell] - on(cell, precipitation) + on(cell, evaporation));
  const waters: WaterBalance["waters"][number][] = [], dryPasses: number[] = [];
  let done = 0;
  for (const hollow of hollows.hollows) {
    for (const cell of hollow.cells) {
      if (done++ % 2 ** 16 === 0) await context.progress(done / heights.length);
      if (!Number.isNaN(heights[cell]) && !sea?.[cell]) {
        const rain = on(cell, precipitation), demand = on(cell, evaporation);
        const fromLand = landEvaporation(rain, demand), flow = flows[cell] + rain - fromLand;
        const wetted = WETTED_WIDTHS * channelWidth(flow) * lengths[cell] /
          area[Math.floor(cell / width)];
        const fromRiver = Math.min(flow, Math.min(1, wetted) * Math.max(0, demand - rain));
        gains[cell] = rain - fromLand - fromRiver;
        flows[cell] = flow - fromRiver;
        budget.precipitation += rain;
        budget.landEvaporation += fromLand;
        budget.riverEvaporation += fromRiver;
      }
      if (receivers[cell] !== cell) flows[receivers[cell]] += flows[cell];
      else if (hollow.members[0] === 0) budget.outflow += flows[cell];
    }
    if (hollow.members[0] === 0) break;
    const filled = fillHollow(hollows, hollow, heights, flows, thirstOf);
    if (filled.dryPasses.length === 0) {
      flows[hollows.basins[hollow.members[0]].beyond] += filled.waters[0].overflow;
    }
    for (const basin of filled.dryPasses) dryPasses.push(hollows.basins[basin].exit);
    for (const water of filled.waters) {
      // What was booked for the bed as dry ground is the lake's.
      let lost = water.loss;
      for (const cell of water.cells) {
        const rain = on(cell, precipitation),
          fromLand = landEvaporation(rain, on(cell, evaporation));
        budget.landEvaporation -= fromLand;
        budget.riverEvaporation -= rain - fromLand - gains[cell];
        lost += rain - gains[cell];
        gains[cell] = rain;
      }
      budget.lakeEvaporation += lost;
      if (water.exit >= 0) gains[water.exit] -= lost;
      waters.push({ ...water, evaporation: lost });
    }
  }
  closeLakes(routed, dryPasses, waters);
  return { width, height, wraps, codes: routed.codes, gains, waters, budget };
}

/** The Turc–Pike form of Budyko's curve: near the lesser of the rain and the air's demand. */
function landEvaporation(rain: number, demand: number): number {
  return Math.min(rain, rain * demand / Math.sqrt(rain * rain + demand * demand)) || 0;
}

/** Cuts the dry passes, and turns the way from each closed lake to its pass back toward the lake. */
function closeLakes(
  flow: FlowDirections,
  dryPasses: readonly number[],
  waters: readonly Standing[],
): void {
  const { codes } = flow, offsets = codeOffsets(flow);
  for (const cell of dryPasses) codes[cell] = PIT;
  for (const { pit, cells } of waters.filter(({ exit }) => exit < 0)) {
    for (let cell = pit, code = PIT;;) {
      const old = codes[cell];
      codes[cell] = code;
      if (old & STOP) break;
      cell += offsets[old];
      code = reversed(old);
    }
    for (const cell of cells) codes[cell] = PIT;
  }
}
