// Carries water from the sea over the land. The wind of each season is a rose of headings, and air
// is followed across the whole map along each of them.
import type { Context } from "../core/context.ts";
import { downwind, type Heading, HEADINGS } from "./downwind.ts";
import type { Geography } from "./geography.ts";
import type { Season } from "./seasons.ts";

export interface Moisture {
  /** For each of `HEADINGS`, the mm a year that such winds would drop on level ground. */
  readonly rain: readonly Float32Array[];
  /** The water in the air as a share of what it could hold. */
  readonly saturation: Float32Array;
  /** From 0 for air of the interior to 1 for air fresh from the sea. */
  readonly maritime: Float32Array;
}

// Metres of height over which the water that a column of air can hold falls by a factor of e.
const VAPOUR_HEIGHT = 2500;
const SEA_SATURATION = 0.8;
// Metres over which air takes on the character of the sea, or of the land.
const SEA_FETCH = 400_000, LAND_FETCH = 1_300_000;
// Air that enters over land has come this much of the way from the sea's state to the land's.
const INFLOW_AGE = 0.4;
// m/s by which the wind strays from its mean.
const GUSTINESS = 2.4;
// Times a year that saturated, freely rising air rains out its water.
const TURNOVER = 88;

export async function carryMoisture(
  geography: Geography,
  seasons: readonly Season[],
  context: Context,
): Promise<Moisture> {
  const cells = geography.land.length;
  const rain = HEADINGS.map(() => new Float32Array(cells));
  const saturation = new Float32Array(cells), maritime = new Float32Array(cells);
  const thinning = geography.barrier.map((height) => Math.exp(-height / VAPOUR_HEIGHT));
  const seaAirTracer = seaAirOf(geography);
  const seaAir = HEADINGS.map((heading) => blow(geography, heading, seaAirTracer));

  for (const [turn, season] of seasons.entries()) {
    const { share, capacity, uplift, convergence } = season;
    const limit = capacity.map((water, cell) => water * thinning[cell]);
    const vapour: Tracer = {
      atSea: capacity.map((water) => SEA_SATURATION * water),
      inland: limit.map((water, cell) => water * landSaturation(uplift[cell])),
      limit: limit.map((water) => SEA_SATURATION * water),
    };
    const soaked = capacity.map((water, cell) =>
      TURNOVER * uplift[cell] * water * Math.sqrt(thinning[cell])
    );
    const rose = windRose(season);
    for (const [index, heading] of HEADINGS.entries()) {
      await context.progress((turn + index / HEADINGS.length) / seasons.length);
      const water = blow(geography, heading, vapour);
      for (let cell = 0; cell < cells; cell++) {
        const time = share * rose[index][cell], carried = water[cell] / limit[cell];
        const full = carried + convergence[cell] * (SEA_SATURATION - carried);
        rain[index][cell] += time * soaked[cell] * full * full * full;
        saturation[cell] += time * full;
        maritime[cell] += time * seaAir[index][cell];
      }
    }
  }
  return { rain, saturation, maritime };
}

/** Rainy land gives much of its rain back to the air; land under sinking air gives none. */
function landSaturation(uplift: number): number {
  return 0.3 + 0.3 * Math.min(1, uplift);
}

/** For each heading, the share of the season that the wind blows that way (von Mises). */
function windRose({ across, down }: Season): Float32Array[] {
  const rose = HEADINGS.map(([x, y]) =>
    across.map((speed, cell) => Math.exp((speed * x + down[cell] * y) / GUSTINESS))
  );
  for (let cell = 0; cell < across.length; cell++) {
    let total = 0;
    for (const shares of rose) total += shares[cell];
    for (const shares of rose) shares[cell] /= total;
  }
  return rose;
}

/** Something in the air, which tends to one value at sea and another inland. */
interface Tracer {
  readonly atSea: Float32Array;
  readonly inland: Float32Array;
  /** What exceeds it is lost for good, which is what makes a rain shadow. */
  readonly limit: Float32Array;
}

function seaAirOf({ land }: Geography): Tracer {
  const ones = new Float32Array(land.length).fill(1);
  return { atSea: ones, inland: new Float32Array(land.length), limit: ones };
}

function blow({ grid, metrics, land }: Geography, heading: Heading, tracer: Tracer): Float32Array {
  const { atSea, inland, limit } = tracer, values = new Float32Array(land.length);
  const inflow = (cell: number): number =>
    atSea[cell] + (Math.min(atSea[cell], limit[cell]) * (1 - INFLOW_AGE) +
        inland[cell] * INFLOW_AGE - atSea[cell]) * land[cell];
  let before = 0;
  for (const { row, isFirst, step, along, cols, start } of downwind(grid, metrics, heading)) {
    const here = row * grid.width;
    const seaRate = -Math.expm1(-step / SEA_FETCH), landRate = -Math.expm1(-step / LAND_FETCH);
    let value = inflow(here + cols[0]);
    for (let index = 0; index < cols.length; index++) {
      const cell = here + cols[index];
      value = along * value + (1 - along) * (isFirst ? inflow(cell) : values[before + cols[index]]);
      value += (1 - land[cell]) * seaRate * (atSea[cell] - value) +
        land[cell] * landRate * (inland[cell] - value);
      value = Math.min(value, limit[cell]);
      if (index >= start) values[cell] = value;
    }
    before = here;
  }
  return values;
}
