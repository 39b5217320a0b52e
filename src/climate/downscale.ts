// From the globe's months to a DEM's: its heights, coasts, slopes and rain shadows.
import type { Context } from "../core/context.ts";
import type { Grid } from "../raster/grid.ts";
import { averaged, fillGaps, type Size, splineRows } from "../raster/rescale.ts";
import type { Chart } from "./chart.ts";
import type { Constants } from "./constants.ts";
import { type Exposure, exposureOf } from "./exposure.ts";
import { cellSizeOf, coarsened, type Country } from "./geography.ts";
import { MONTH, MONTHS, ROWS } from "./globe/globe.ts";
import type { Year } from "./globe/weather.ts";
import { DRIFT } from "./orographic.ts";
import { DAY, EDDY_SIZE, SLOPE_LAPSE_RATE, VAPOUR_HEIGHT } from "./physics.ts";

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
  year: Year,
  { heatDiffusivity, showerHeed }: Constants,
): MonthsByRow {
  const { grid, sea: water, rain: lift, seaAir } = relief, { width } = grid;
  const rowsOf = (values: Float32Array): (row: number) => Float32Array =>
    splineRows(values, chart.grid, grid, chart.wraps);
  // m/s by which eddies make the wind stray from its month's mean.
  const gusts = heatDiffusivity / EDDY_SIZE;
  const sources = year.months.map(({ land, sea, rain, stormy, steering: { east, north } }) => {
    const steadiness = east.map((u, cell) => 1 / Math.sqrt(u * u + north[cell] ** 2 + gusts ** 2));
    const { across, down } = chart.readVectors({
      east: east.map((speed, cell) => speed * steadiness[cell]),
      north: north.map((speed, cell) => speed * steadiness[cell]),
    });
    const heed = rain.map((_, cell) =>
      showerHeed + (1 - showerHeed) * stormy[cell * ROWS / rain.length | 0]
    );
    const ground = land.map((degrees, cell) => degrees - year.iceChill[cell]);
    return [...[ground, sea, rain, heed].map((cells) => chart.read(cells)), across, down].map(
      rowsOf,
    );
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
  { lapseRate, airReach }: Constants,
): MonthsByRow {
  const monthsAt = relief.grid === grid ? coarse : refined(coarse, relief.grid, grid, wraps);
  const meansOver = (metres: number): (row: number) => Float32Array => {
    const factor = metres / cellSizeOf(grid), wide = coarsened(grid, factor);
    return factor > 1
      ? splineRows(fillGaps(averaged(heights, grid, wide), wide), wide, grid, wraps)
      : (row) => heights.subarray(row * grid.width, (row + 1) * grid.width);
  };
  // A hill catches the rain that drifts over it. A massif warms its own air, but its slopes do not.
  const aroundAt = meansOver(DRIFT), massifAt = meansOver(airReach);
  const gain = new Float32Array(grid.width), chill = new Float32Array(grid.width);
  return (row) => {
    const months = monthsAt(row),
      ground = heights.subarray(row * grid.width, (row + 1) * grid.width);
    const around = aroundAt(row), massif = massifAt(row);
    for (let col = 0; col < gain.length; col++) {
      gain[col] = Math.exp((ground[col] - around[col]) / VAPOUR_HEIGHT);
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
