// A year's mean climate: weather on a coarse grid, then the effect of each slope and height.
import type { Context } from "../core/context.ts";
import type { Grid } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
import { metresPerHeightUnit, type Surface } from "../raster/raster.ts";
import { averaged, fillGaps, splined, splineRows } from "../raster/rescale.ts";
import { gyreWarmth, inlandWarmth, zonalTemperature } from "./belts.ts";
import { HEADINGS } from "./downwind.ts";
import { coarsened, type Geography, geographyOf, type LatitudeAt } from "./geography.ts";
import { carryMoisture, type Moisture } from "./moisture.ts";
import { delayedSlopes, rainFactor } from "./orographic.ts";
import { type Planet, type Season, seasonsOf } from "./seasons.ts";
import { type Shore, waterOf } from "./water.ts";

export interface ClimateSettings extends Planet, Shore {
  /** Multiplies all precipitation. */
  readonly wetness: number;
  readonly latitudeAt: LatitudeAt;
}

export interface Climate {
  /** °C on the DEM's grid. */
  readonly temperature: Float32Array;
  /** mm a year on the DEM's grid. */
  readonly precipitation: Float32Array;
  /** Relative humidity in per cent on the DEM's grid. */
  humidity(): Float32Array;
  readonly water: Uint8Array;
  readonly geography: Geography;
  readonly seasons: readonly Season[];
}

/** °C lost for each metre of height. */
export const LAPSE_RATE = 0.005;
// Rain drifts for kilometres as it falls, so finer cells would add nothing.
const RAIN_CELL = 500;
// Within a few kilometres, rain grows by a factor of e over this many metres of height.
const NEIGHBOURHOOD = 2500, RAIN_HEIGHT = 1100;

export async function climateOf(
  dem: Surface,
  settings: ClimateSettings,
  context: Context,
): Promise<Climate> {
  const { grid } = dem, water = waterOf(dem, settings), metres = metresPerHeightUnit(dem);
  const heights = dem.values.map((height, cell) =>
    water[cell] ? 0 : height * metres - settings.seaLevel
  );
  const land = heights.map((height, cell) => Number.isNaN(height) ? NaN : 1 - water[cell]);
  await context.progress(0.05);
  const geography = geographyOf(grid, heights, land, settings.latitudeAt);
  await context.progress(0.15);
  const seasons = seasonsOf(geography, settings);
  const moisture = await carryMoisture(geography, seasons, context.part(0.2, 0.5, "Winds"));
  const onDem = (values: Float32Array, from: Grid): Float32Array => {
    const fits = from.width === grid.width && from.height === grid.height;
    const fine = fits ? values : splined(values, from, grid, geography.metrics.wraps);
    for (let cell = 0; cell < fine.length; cell++) {
      if (Number.isNaN(heights[cell])) fine[cell] = NaN;
    }
    return fine;
  };

  const rainGrid = coarsened(grid, RAIN_CELL);
  const ground = fillGaps(averaged(heights, grid, rainGrid), rainGrid);
  const rain = await rainOn(rainGrid, ground, geography, moisture, context.part(0.5, 0.95, "Rain"));
  const precipitation = onDem(rain, rainGrid);
  const temperature = onDem(seaLevelTemperature(geography, moisture, settings), geography.grid);
  const nearby = coarsened(grid, NEIGHBOURHOOD);
  const around = onDem(fillGaps(averaged(heights, grid, nearby), nearby), nearby);
  for (let cell = 0; cell < heights.length; cell++) {
    temperature[cell] -= LAPSE_RATE * heights[cell];
    precipitation[cell] *= settings.wetness *
      Math.exp((heights[cell] - around[cell]) / RAIN_HEIGHT);
  }
  // Air near the ground is moister than the column above it.
  const humidity = (): Float32Array =>
    onDem(moisture.saturation.map((share) => 12 + 85 * share), geography.grid);
  return { temperature, precipitation, humidity, water, geography, seasons };
}

function seaLevelTemperature(
  { latitude, eastCoast }: Geography,
  { maritime }: Moisture,
  { axialTilt, warming }: Planet,
): Float32Array {
  return latitude.map((degrees, cell) =>
    zonalTemperature(degrees, axialTilt) + warming +
    inlandWarmth(degrees) * (0.6 - maritime[cell]) + gyreWarmth(degrees) * eastCoast[cell]
  );
}

/** The rain of each heading, raised and lowered by the slopes that it meets. */
async function rainOn(
  grid: Grid,
  heights: Float32Array,
  geography: Geography,
  moisture: Moisture,
  context: Context,
): Promise<Float32Array> {
  const metrics = cellMetrics(grid), total = new Float32Array(heights.length);
  let rows = 0;
  for (const [index, heading] of HEADINGS.entries()) {
    const levelRain = splineRows(moisture.rain[index], geography.grid, grid, metrics.wraps);
    for (const [row, slopes] of delayedSlopes(heights, grid, metrics, heading)) {
      addRain(total.subarray(row * grid.width), levelRain(row), slopes);
      if (rows++ % 64 === 0) await context.progress(rows / (HEADINGS.length * grid.height));
    }
  }
  return total;
}

function addRain(total: Float32Array, rain: Float32Array, slopes: Float64Array): void {
  for (let col = 0; col < rain.length; col++) {
    total[col] += slopes[col] === 0 ? rain[col] : rain[col] * rainFactor(slopes[col]);
  }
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
