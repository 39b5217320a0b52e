// From the globe's months to a DEM's: its heights, coasts, slopes and rain shadows.
import type { Context } from "../core/context.ts";
import type { Grid } from "../raster/grid.ts";
import { averaged, fillGaps, type Size, splineRows } from "../raster/rescale.ts";
import type { Chart } from "./chart.ts";
import type { Constants } from "./constants.ts";
import { type Exposure, exposureOf } from "./exposure.ts";
import { cellSizeOf, coarsened, type Country } from "./geography.ts";
import { DAY, MONTH, MONTHS } from "./globe/globe.ts";
import type { Weather } from "./globe/weather.ts";

/** A row of values for each month. */
export interface Months {
  /** °C. */
  readonly temperature: readonly Float32Array[];
  /** mm a month. */
  readonly precipitation: readonly Float32Array[];
}

/** Gives the months of a row. Each row overwrites the last. */
export type MonthsByRow = (row: number) => Months;

// Rain drifts for kilometres as it falls, so finer cells would add nothing.
const RAIN_CELL = 500;
// Within a few kilometres, rain grows by a factor of e over this many metres. Chosen by eye.
const NEIGHBOURHOOD = 2500, HILL_HEIGHT = 1500;
// A massif warms its own air. Within one, so many metres wide, slopes cool nearly as free air does.
const MASSIF = 40_000, SLOPE_LAPSE_RATE = 0.0055;
/** m/s by which the wind strays from its month's mean. */
const GUSTINESS = 3;
/** Rain comes from the mean wind's side so many times more surely than the wind itself does. */
const FOCUS = 1.5;
/** How far showers heed the relief, where the steady rain of fronts heeds it fully. */
const SHOWER_HEED = 0.25;

/** The ground in cells no finer than rain can tell apart. */
export interface Relief extends Exposure {
  readonly grid: Grid;
  readonly sea: Float32Array;
}

export async function reliefOf(
  country: Country,
  constants: Constants,
  context: Context,
): Promise<Relief> {
  // A coarser grid must be stored for all the months, which pays only if it is much coarser.
  const factor = RAIN_CELL / cellSizeOf(country.grid);
  const grid = factor < 2 ? country.grid : coarsened(country.grid, factor);
  const coarse = (values: Float32Array): Float32Array =>
    fillGaps(averaged(values, country.grid, grid), grid);
  const heights = coarse(country.heights);
  const sea = coarse(country.heights.map((height, cell) => 0 * height + country.water[cell]));
  return { grid, sea, ...await exposureOf(grid, heights, sea, constants, context) };
}

/** The months on the relief's grid, with temperatures at sea level. */
export function monthsOnRelief(
  relief: Relief,
  chart: Chart,
  year: readonly Weather[],
): MonthsByRow {
  const { grid, sea: water, rain: lift, seaAir } = relief, { width } = grid;
  const rowsOf = (values: Float32Array): (row: number) => Float32Array =>
    splineRows(values, chart.grid, grid, chart.wraps);
  const sources = year.map(({ land, sea, rain, storminess, steering: { east, north } }) => {
    const steadiness = east.map((u, cell) =>
      FOCUS * (u * u + north[cell] ** 2 + GUSTINESS ** 2) ** -0.5
    );
    const { across, down } = chart.readVectors({
      east: east.map((speed, cell) => speed * steadiness[cell]),
      north: north.map((speed, cell) => speed * steadiness[cell]),
    });
    const heed = storminess.map((fronts) => SHOWER_HEED + (1 - SHOWER_HEED) * Math.min(1, fronts));
    return [...[land, sea, rain, heed].map((cells) => chart.read(cells)), across, down].map(rowsOf);
  });
  const months = emptyMonths(width);
  return (row) => {
    const first = row * width;
    for (let month = 0; month < MONTHS; month++) {
      const [land, sea, rain, heed, across, down] = sources[month].map((rowAt) => rowAt(row));
      const temperature = months.temperature[month], precipitation = months.precipitation[month];
      for (let col = 0, cell = first; col < width; col++, cell++) {
        const x = across[col], y = down[col];
        const fresh = seaAir.mean[cell] + x * seaAir.across[cell] + y * seaAir.down[cell];
        const maritime = fresh < water[cell] ? water[cell] : fresh > 1 ? 1 : fresh;
        temperature[col] = land[col] + maritime * (sea[col] - land[col]);
        const facing = (x * lift.across[cell] + y * lift.down[cell]) / lift.mean[cell];
        const lifted = lift.mean[cell] *
          (facing > 0 ? 1 + facing : 1 / (1 - facing + facing * facing));
        // Padé's form of lifted ** heed.
        const lean = heed[col] * (lifted - 1);
        precipitation[col] = MONTH / DAY * rain[col] * (1 + lifted + lean) / (1 + lifted - lean);
      }
    }
    return months;
  };
}

/** Carries `coarse`, the months on the relief's grid, to the country's own cells and heights. */
export function monthsOnCountry(
  { grid, heights }: Country,
  relief: Relief,
  coarse: MonthsByRow,
  wraps: boolean,
  { lapseRate }: Constants,
): MonthsByRow {
  const monthsAt = relief.grid === grid ? coarse : refined(coarse, relief.grid, grid, wraps);
  const meansOver = (metres: number): (row: number) => Float32Array => {
    const factor = metres / cellSizeOf(grid), wide = coarsened(grid, factor);
    return factor > 1
      ? splineRows(fillGaps(averaged(heights, grid, wide), wide), wide, grid, wraps)
      : (row) => heights.subarray(row * grid.width, (row + 1) * grid.width);
  };
  const aroundAt = meansOver(NEIGHBOURHOOD), massifAt = meansOver(MASSIF);
  const gain = new Float32Array(grid.width), chill = new Float32Array(grid.width);
  return (row) => {
    const months = monthsAt(row),
      ground = heights.subarray(row * grid.width, (row + 1) * grid.width);
    const around = aroundAt(row), massif = massifAt(row);
    for (let col = 0; col < gain.length; col++) {
      gain[col] = Math.exp((ground[col] - around[col]) / HILL_HEIGHT);
      chill[col] = lapseRate * massif[col] + SLOPE_LAPSE_RATE * (ground[col] - massif[col]);
    }
    for (let month = 0; month < MONTHS; month++) {
      const temperature = months.temperature[month], precipitation = months.precipitation[month];
      for (let col = 0; col < gain.length; col++) {
        temperature[col] -= chill[col];
        precipitation[col] *= gain[col];
      }
    }
    return months;
  };
}

function emptyMonths(cells: number): Months {
  const year = (): Float32Array[] => Array.from({ length: MONTHS }, () => new Float32Array(cells));
  return { temperature: year(), precipitation: year() };
}

function refined(monthsAt: MonthsByRow, from: Size, to: Size, wraps: boolean): MonthsByRow {
  const whole = emptyMonths(from.width * from.height);
  for (let row = 0; row < from.height; row++) {
    const { temperature, precipitation } = monthsAt(row);
    temperature.forEach((values, month) => whole.temperature[month].set(values, row * from.width));
    precipitation.forEach((values, month) =>
      whole.precipitation[month].set(values, row * from.width)
    );
  }
  const [warmth, rain] = [whole.temperature, whole.precipitation].map((year) =>
    year.map((values) => splineRows(values, from, to, wraps))
  );
  return (row) => ({
    temperature: warmth.map((rowAt) => rowAt(row)),
    precipitation: rain.map((rowAt) => rowAt(row)),
  });
}
