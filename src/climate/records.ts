// What is kept of the months, in one pass over a DEM's rows.
import type { Context } from "../core/context.ts";
import type { Climate } from "./climate.ts";
import type { Months } from "./downscale.ts";
import { MONTHS } from "./globe/globe.ts";
import { koppenClass } from "./koppen.ts";

/** Which of the records to keep besides the year's temperature and precipitation. */
export type Wanted = Record<
  "koppen" | "evaporation" | "monthlyTemperature" | "monthlyPrecipitation",
  boolean
>;

/** Those that were not wanted are empty. */
export interface Records {
  /** °C. */
  readonly temperature: Float32Array;
  /** mm a year. */
  readonly precipitation: Float32Array;
  readonly evaporation: Float32Array;
  /** NaN at sea. */
  readonly koppen: Float32Array;
  readonly monthly: Months;
}

/** Holdridge's mm a year of potential evaporation for each °C of the months, from 0 to 30. */
const EVAPORATION_PER_DEGREE = 58.93;

export async function recordsOf(
  { country: { grid: { width, height }, water }, monthsAt }: Climate,
  wanted: Wanted,
  context: Context,
): Promise<Records> {
  const field = (kept = true): Float32Array => new Float32Array(kept ? water.length : 0);
  const year = (kept: boolean): Float32Array[] =>
    Array.from({ length: kept ? MONTHS : 0 }, () => field());
  const records = {
    temperature: field(),
    precipitation: field(),
    evaporation: field(wanted.evaporation),
    koppen: field(wanted.koppen),
    monthly: {
      temperature: year(wanted.monthlyTemperature),
      precipitation: year(wanted.monthlyPrecipitation),
    },
  };
  for (let row = 0; row < height; row++) {
    if (row % 16 === 0) await context.progress(row / height);
    const months = monthsAt(row), first = row * width;
    sumYear(months, records, first);
    for (const name of ["temperature", "precipitation"] as const) {
      records.monthly[name].forEach((band, month) => band.set(months[name][month], first));
    }
    for (let col = 0; wanted.koppen && col < width; col++) {
      records.koppen[first + col] = water[first + col] ? NaN : koppenClass(months, col);
    }
  }
  return records;
}

function sumYear({ temperature, precipitation }: Months, into: Records, first: number): void {
  const evaporates = into.evaporation.length > 0;
  for (let col = 0, cell = first; col < temperature[0].length; col++, cell++) {
    let warmth = 0, rain = 0, growth = 0;
    for (let month = 0; month < MONTHS; month++) {
      const degrees = temperature[month][col];
      warmth += degrees;
      rain += precipitation[month][col];
      if (evaporates) growth += Math.max(0, Math.min(30, degrees));
    }
    into.temperature[cell] = warmth / MONTHS;
    into.precipitation[cell] = rain;
    if (evaporates) into.evaporation[cell] = EVAPORATION_PER_DEGREE * growth / MONTHS;
  }
}
