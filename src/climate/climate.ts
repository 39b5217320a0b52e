// A DEM's climate: the seasons of a coarse globe, then the effect of each slope, height and coast.
import type { Context } from "../core/context.ts";
import { DataError } from "../core/errors.ts";
import { cellToWorld, type Grid } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
import { type Field, fieldAt } from "../raster/raster.ts";
import { splined } from "../raster/rescale.ts";
import { Chart } from "./chart.ts";
import { CONSTANTS } from "./constants.ts";
import { type MonthsByRow, monthsOnCountry, monthsOnRelief, reliefOf } from "./downscale.ts";
import { type Country, geographyOf, type Rotation } from "./geography.ts";
import { type Cells, MONTHS, RADIANS, yearlyMean } from "./globe/globe.ts";
import type { Year } from "./globe/weather.ts";
import { blowSteadily, yearOf } from "./globe/year.ts";
import { SEA_FREEZES, SEA_HUMIDITY } from "./physics.ts";

export interface ClimateSettings {
  /** Degrees. */
  readonly axialTilt: number;
  readonly rotation: Rotation;
  /** The azimuth that the wind comes from all year. Unset, it follows the pressure. */
  readonly windDirection?: number;
  /** °C added to every temperature. */
  readonly warming: Field;
  /** Multiplies all precipitation. */
  readonly wetness: Field;
  /** The planet around the country. */
  readonly world?: Country;
}

export interface Climate {
  readonly country: Country;
  readonly chart: Chart;
  readonly year: Year;
  readonly warming: Field;
  readonly monthsAt: MonthsByRow;
}

/** m/s. */
const STEADY_WIND = 8;
/** Rain is bound by the energy to evaporate it, and so grows by less than vapour does. */
const RAIN_PER_DEGREE = 0.025;

export async function climateOf(
  country: Country,
  { axialTilt, rotation, windDirection, warming, wetness, world }: ClimateSettings,
  context: Context,
): Promise<Climate> {
  const { grid } = country, geography = geographyOf(world ?? country, rotation);
  const { globe, eastward } = geography;
  if (world && !geography.shows(...country.placeAt(...middleOf(grid)))) {
    throw new DataError(
      "world does not reach the middle of the DEM. Check its extent and its CRS.",
    );
  }
  const planet = { constants: CONSTANTS, axialTilt };
  const year = await yearOf(globe, planet, context.part(0.05, 0.6, "Seasons"));
  if (windDirection !== undefined) {
    const from = windDirection * RADIANS;
    const east = -eastward * STEADY_WIND * Math.sin(from), north = -STEADY_WIND * Math.cos(from);
    blowSteadily(globe, CONSTANTS, year, east, north);
  }
  const chart = new Chart(country, geography);
  const relief = await reliefOf(country, CONSTANTS, context.part(0.6, 1, "Rain shadows"));
  const coarse = monthsOnRelief(relief, chart, year, CONSTANTS);
  const fine = monthsOnCountry(country, relief, coarse, chart.wraps, CONSTANTS);
  const monthsAt = warming === 0 && wetness === 1 ? fine : painted(fine, warming, wetness);
  return { country, chart, year, warming, monthsAt };
}

export function middleOf(grid: Grid): [number, number] {
  return cellToWorld(grid, grid.width / 2, grid.height / 2);
}

function painted(monthsAt: MonthsByRow, warming: Field, wetness: Field): MonthsByRow {
  return (row) => {
    const months = monthsAt(row), { temperature, precipitation } = months;
    const width = temperature[0].length;
    for (let col = 0, cell = row * width; col < width; col++, cell++) {
      const degrees = fieldAt(warming, cell);
      const gain = fieldAt(wetness, cell) * Math.exp(RAIN_PER_DEGREE * degrees);
      for (let month = 0; month < MONTHS; month++) {
        temperature[month][col] += degrees;
        precipitation[month][col] *= gain;
      }
    }
    return months;
  };
}

function onCountry({ chart, country }: Climate, values: Cells): Float32Array {
  return splined(chart.read(values), chart.grid, country.grid, chart.wraps);
}

/** The year's mean in °C, which ice keeps from falling below freezing. NaN on land. */
export function seaTemperatureOf(climate: Climate): Float32Array {
  const { year, warming, country: { water } } = climate, sum = new Float32Array(water.length);
  for (const month of year.months) {
    const degrees = onCountry(climate, month.water);
    for (let cell = 0; cell < sum.length; cell++) {
      sum[cell] += Math.max(SEA_FREEZES, degrees[cell] + fieldAt(warming, cell));
    }
  }
  return sum.map((total, cell) => water[cell] ? total / MONTHS : NaN);
}

/** The year's mean near the ground, in per cent: halfway from the air above to that in the soil. */
export function humidityOf(climate: Climate): Float32Array {
  const { year: { months }, country: { water, heights } } = climate;
  const air = onCountry(climate, yearlyMean(months.map(({ saturation }) => saturation)));
  const soil = onCountry(climate, yearlyMean(months.map(({ soil }) => soil)));
  return air.map((saturation, cell) =>
    Number.isNaN(heights[cell])
      ? NaN
      : 50 * (saturation + (water[cell] ? SEA_HUMIDITY : soil[cell]))
  );
}

/** The mean of the values over land by area, or over the sea where there is no land. */
export function meanOnLand(values: Float32Array, grid: Grid, water: Uint8Array): number {
  const { area } = cellMetrics(grid), sums = [0, 0], areas = [0, 0];
  for (let row = 0, cell = 0; row < grid.height; row++) {
    for (let col = 0; col < grid.width; col++, cell++) {
      if (Number.isNaN(values[cell])) continue;
      sums[water[cell]] += values[cell] * area[row];
      areas[water[cell]] += area[row];
    }
  }
  return areas[0] > 0 ? sums[0] / areas[0] : sums[1] / areas[1];
}
