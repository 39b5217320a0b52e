// What a biome's rule may ask of the months.
import { DataError } from "../core/errors.ts";
import { MONTHS } from "./globe/globe.ts";

/** Twelve grids, in °C and in mm a month. */
export interface GivenMonths {
  readonly temperature?: readonly Float32Array[];
  readonly precipitation?: readonly Float32Array[];
}

export const SEASON_MEASURES = [
  "coldest_month",
  "warmest_month",
  "driest_month",
  "dry_months",
] as const;
export type SeasonMeasure = typeof SEASON_MEASURES[number];

/** A month is dry with less than so many mm for each °C (Bagnouls and Gaussen's rule). */
const DRY_MONTH = 2;

export function seasonMeasure(measure: SeasonMeasure, months: GivenMonths): Float32Array {
  const need = (name: keyof GivenMonths): readonly Float32Array[] => {
    const bands = months[name];
    if (bands?.length === MONTHS) return bands;
    throw new DataError(
      `The table limits ${measure}, which needs monthly-${name} with 12 bands` +
        (bands ? `; it has ${bands.length}.` : ", as climate writes it."),
    );
  };
  const extreme = (bands: readonly Float32Array[], pick: (a: number, b: number) => number) =>
    bands.reduce((most, band) => most.map((value, cell) => pick(value, band[cell])));
  if (measure === "coldest_month") return extreme(need("temperature"), Math.min);
  if (measure === "warmest_month") return extreme(need("temperature"), Math.max);
  if (measure === "driest_month") return extreme(need("precipitation"), Math.min);
  const warmth = need("temperature"), count = new Float32Array(warmth[0].length);
  need("precipitation").forEach((band, month) =>
    band.forEach((rain, cell) => {
      const lack = DRY_MONTH * warmth[month][cell] - rain;
      count[cell] += Number.isNaN(lack) ? NaN : +(lack > 0);
    })
  );
  return count;
}
