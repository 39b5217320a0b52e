// Runs the globe's seasons until they repeat.
import type { Context } from "../../core/context.ts";
import type { Constants } from "../constants.ts";
import { type Globe, LATITUDES, MONTHS, zonalMeans } from "./globe.ts";
import { Heat } from "./heat.ts";
import { Ocean } from "./ocean.ts";
import { Vapour } from "./vapour.ts";
import { firstGuess, type Year } from "./weather.ts";
import { Winds } from "./winds.ts";

export interface Planet {
  readonly constants: Constants;
  /** Degrees. */
  readonly axialTilt: number;
}

const SPIN_UP_YEARS = 10;

/** With `from`, runs only so many years more on a copy of that one. */
export async function yearOf(
  globe: Globe,
  { constants, axialTilt }: Planet,
  context: Context,
  from?: { readonly year: Year; readonly laps: number },
): Promise<Year> {
  const year = from ? structuredClone(from.year) : firstGuess(globe, axialTilt);
  const laps = from?.laps ?? SPIN_UP_YEARS;
  const heat = new Heat(globe, constants, axialTilt), winds = new Winds(globe, constants);
  const vapour = new Vapour(globe, constants), ocean = new Ocean(globe, constants);
  // Years start in the winter of the hemisphere with more land, so a flipped planet runs the same.
  const north = zonalMeans(globe, globe.land).reduce(
    (sum, share, row) => sum + share * LATITUDES[row],
    0,
  );
  const first = north >= 0 ? 0 : MONTHS / 2;
  for (let lap = 0; lap < laps; lap++) {
    for (let step = 0; step < MONTHS; step++) {
      const month = (first + step) % MONTHS;
      await context.progress((lap + step / MONTHS) / laps);
      heat.step(year, month);
      winds.step(year.months[month]);
      vapour.step(year, month);
    }
    heat.settle(year);
    ocean.step(year);
  }
  return year;
}

/** Carries the year's vapour anew, on a wind of so many m/s in every place and month. */
export function blowSteadily(
  globe: Globe,
  constants: Constants,
  year: Year,
  east: number,
  north: number,
): void {
  for (const wind of year.months.flatMap(({ wind, steering }) => [wind, steering])) {
    wind.east.fill(east);
    wind.north.fill(north);
  }
  const vapour = new Vapour(globe, constants);
  for (let month = 0; month < 3 * MONTHS; month++) vapour.step(year, month % MONTHS);
}
