// The long profile of a river's main stem, and what it says of the land: slope against area
// (Flint 1974) and chi (Perron and Royden 2013).
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import { type AccumulatedFlow, accumulateTerrain } from "../../flow/accumulation.ts";
import { type DemDomain, domainOf } from "../../flow/domain.ts";
import { codeOffsets, reversed, stepCode, STOP } from "../../flow/lattice.ts";
import { metresPerHeightUnit, type Surface } from "../../raster/raster.ts";
import type { AttributeTable } from "../../table/table.ts";
import { describeArea, surveyLand, usualRiverArea } from "../land.ts";
import { warnOfVoids } from "../voids/warning.ts";
import type { Gauges } from "../watersheds/gauges.ts";
import { snapGauges, type Snapping, usualSnapping } from "../watersheds/snap.ts";
import { findMouths } from "../watersheds/watersheds.ts";

/** A cell of a river. Lengths and heights are in metres. */
export type Station = Record<"river" | "distance" | "height" | "area" | "slope" | "chi", number>;

/** slope = steepness × area^−concavity, through the means of stretches of like area. */
export interface SlopeAreaFit {
  readonly concavity: number;
  readonly steepness: number;
  readonly means: readonly (readonly [area: number, slope: number])[];
}

export interface Profiles extends Snapping {
  /** Each from its outlet up. */
  readonly rivers: readonly (readonly Station[])[];
  /** Of them all, unless they are too short or too level. */
  readonly fit?: SlopeAreaFit;
  /** Of the longest, in metres. */
  readonly length: number;
}

/** A slope is taken over so many cells each way, since one step shows mostly the DEM's noise. */
const SLOPE_REACH = 5, AREA_BINS = 12;

export async function profileRivers(
  dem: Surface,
  gauges: Gauges | undefined,
  given: Partial<Snapping> & { readonly seaLevel?: number; readonly referenceConcavity: number },
  context: Context,
): Promise<Profiles> {
  const terrain = domainOf(dem, given.seaLevel, context);
  const land = surveyLand(terrain, given.seaLevel, context);
  const { snapDistance, minArea } = gauges
    ? usualSnapping(terrain, land, given)
    : { snapDistance: given.snapDistance ?? 0, minArea: given.minArea ?? usualRiverArea(land) };
  const flow = await accumulateTerrain(
    terrain,
    { perRow: terrain.metrics.area, weight: 1 },
    context,
  );
  await warnOfVoids(terrain, flow, context);
  const outlets = gauges
    ? snapGauges(gauges, terrain, flow.totals, { snapDistance, minArea }, context)
    : findMouths(flow, terrain.outlets, minArea).slice(0, 1).map((cell) => ({ id: 1, cell }));
  const river = `river that drains ${describeArea(minArea)} (min-area)`;
  const rivers = outlets.flatMap(({ id, cell }) => {
    const settings = {
      id,
      minArea,
      metres: metresPerHeightUnit(dem),
      power: given.referenceConcavity,
    };
    const stations = stationsAbove(cell, terrain, flow, settings);
    if (stations.length < 2 && gauges) context.warn(`Above outlet ${id} there is no ${river}.`);
    return stations.length < 2 ? [] : [stations];
  });
  if (rivers.length === 0) throw new DataError(`There is no ${river} to follow.`);
  const fit = fitSlopeArea(rivers);
  if (!fit) {
    context.warn("The rivers are too short or too level to fit a concavity; it is given as 0.");
  }
  const length = rivers.reduce((most, it) => Math.max(most, it.at(-1)!.distance), 0);
  return { rivers, fit, length, snapDistance, minArea };
}

export function profileTable({ rivers }: Profiles): AttributeTable {
  const real = "real";
  return {
    name: "profile",
    fields: { river: "integer", distance: real, height: real, area: real, slope: real, chi: real },
    records: rivers.flat(),
  };
}

/** Heights are those of the water, so a lake is a level stretch and no river runs uphill. */
function stationsAbove(
  outlet: number,
  { heights, steps, width }: DemDomain,
  flow: AccumulatedFlow,
  { id, minArea, metres, power }: Record<"id" | "minArea" | "metres" | "power", number>,
): Station[] {
  const { codes, totals } = flow, offsets = codeOffsets(flow), stations: Station[] = [];
  let level = heights[outlet], distance = 0, chi = 0;
  for (let cell = outlet; !(codes[cell] & STOP);) {
    level = Math.max(level, heights[cell += offsets[codes[cell]]]);
  }
  for (let cell = outlet;;) {
    level = Math.max(level, heights[cell]);
    const area = totals[cell];
    stations.push({ river: id, distance, height: metres * level, area, slope: 0, chi });
    cell = mainDonor(cell, flow, offsets);
    if (cell < 0 || totals[cell] < minArea) break;
    const step = steps[8 * Math.floor(cell / width) + (codes[cell] & 7)];
    distance += step;
    chi += step * totals[cell] ** -power;
  }
  stations.forEach((station, at) => {
    const reach = Math.max(1, Math.min(SLOPE_REACH, at, stations.length - 1 - at));
    const below = stations[at - reach] ?? station, above = stations[at + reach] ?? station;
    station.slope = (above.height - below.height) / (above.distance - below.distance);
  });
  return stations;
}

/** The neighbour that brings most water, or -1. */
function mainDonor(cell: number, flow: AccumulatedFlow, offsets: Int32Array): number {
  const { codes, totals, width } = flow;
  let main = -1;
  for (let direction = 0; direction < 8; direction++) {
    const step = stepCode(flow, cell % width, direction), other = cell + offsets[step];
    if (codes[other] === reversed(step) && (main < 0 || totals[other] > totals[main])) main = other;
  }
  return main;
}

/** Each bin's slope is its whole fall over its whole length, so that steps and lakes even out. */
export function fitSlopeArea(rivers: Profiles["rivers"]): SlopeAreaFit | undefined {
  const steps = rivers.flatMap((stations) =>
    stations.slice(1).map(({ area, height, distance }, at) => ({
      x: Math.log(area),
      fall: height - stations[at].height,
      length: distance - stations[at].distance,
    }))
  );
  const least = steps.reduce((low, { x }) => Math.min(low, x), Infinity);
  const span = steps.reduce((high, { x }) => Math.max(high, x - least), 0);
  const binOf = (x: number): number =>
    Math.min(AREA_BINS - 1, Math.floor(AREA_BINS * (x - least) / span));
  const sum = <T>(items: T[], term: (it: T) => number): number =>
    items.reduce((total, it) => total + term(it), 0);
  const bins = [...Map.groupBy(steps, ({ x }) => binOf(x)).values()].map((bin) => {
    const length = sum(bin, (it) => it.length);
    const y = Math.log(sum(bin, ({ fall }) => fall) / length);
    return { x: sum(bin, (it) => it.x * it.length) / length, y, length };
  }).filter(({ y }) => Number.isFinite(y));
  if (bins.length < 3) return undefined;
  // A bin counts by its length, as a single step between two confluences says little.
  const mean = (term: (bin: { x: number; y: number }) => number): number =>
    sum(bins, (it) => it.length * term(it)) / sum(bins, (it) => it.length);
  const x0 = mean(({ x }) => x), y0 = mean(({ y }) => y);
  const concavity = -mean(({ x, y }) => (x - x0) * (y - y0)) / mean(({ x }) => (x - x0) ** 2);
  const means = bins.map(({ x, y }) => [Math.exp(x), Math.exp(y)] as const);
  return { concavity, steepness: Math.exp(y0 + concavity * x0), means };
}
