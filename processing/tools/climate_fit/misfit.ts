// How far a set of constants leaves the model from the climate of Eurasia and Africa.
import { join } from "node:path";
import { readRaster } from "../../../src/io/raster_file.ts";
import { Chart } from "../../../src/climate/chart.ts";
import type { Constants } from "../../../src/climate/constants.ts";
import {
  type Months,
  monthsOnCountry,
  monthsOnRelief,
  reliefOf,
} from "../../../src/climate/downscale.ts";
import { type Country, geographyOf } from "../../../src/climate/geography.ts";
import type { Year } from "../../../src/climate/globe/weather.ts";
import { yearOf } from "../../../src/climate/globe/year.ts";
import { KOPPEN_LEGEND, koppenClass } from "../../../src/climate/koppen.ts";
import { createContext } from "../../../src/core/context.ts";
import { bandsOf } from "../../../src/raster/bands.ts";
import { cellCentre } from "../../../src/raster/grid.ts";
import { createSampler } from "../../../src/raster/resample.ts";

const ROW_STEP = 5, COL_STEP = 5;
/** The seas around the two continents count this much of their land. */
const SEA_WEIGHT = 0.15;
const FURTHER_YEARS = 3;

interface Station {
  readonly col: number;
  readonly weight: number;
  readonly temperature: number[];
  readonly precipitation: number[];
  /** Such as "Csa"; empty at sea. */
  readonly symbol: string;
}

export interface Misfit {
  readonly residuals: Float64Array;
  readonly summary: string;
  readonly year: Year;
}

/** From the `year` of nearly the same constants, a few more suffice. */
export type MisfitAt = (constants: Constants, year?: Year) => Promise<Misfit>;

/** Eurasia, Africa and their seas, to 56° S. Greenland, Australia and New Guinea are left out. */
function inOldWorld(east: number, north: number): boolean {
  return north > -56 && east > (north > 62 ? -11 : -30) && !(east > 110 && north < -10) &&
    !(east > 130 && north < 0);
}

export async function misfitOf(folder: string): Promise<MisfitAt> {
  const samplers = async (name: string, method?: "nearest") => {
    const raster = await readRaster(join(folder, `${name}.tif`), { allBands: true });
    return bandsOf(raster).map(({ values }) =>
      createSampler({ grid: raster.grid, values }, method)
    );
  };
  const { grid, values } = await readRaster(join(folder, "elevation.tif"));
  const warmth = await samplers("temperature_monthly"),
    rain = await samplers("precipitation_monthly");
  const [koppen] = await samplers("koppen", "nearest");
  const country: Country = {
    grid,
    heights: Float32Array.from(values, (height) => Math.max(0, height)),
    water: Uint8Array.from(values, (height) => +(height <= 0)),
    placeAt: (x, y) => [x, y],
  };
  const stations = new Map<number, Station[]>();
  for (let row = 2; row < grid.height; row += ROW_STEP) {
    for (let col = row % COL_STEP; col < grid.width; col += COL_STEP) {
      const cell = row * grid.width + col, [x, y] = cellCentre(grid, cell);
      const symbol = KOPPEN_LEGEND[koppen(x, y) - 1]?.label.split(" ")[0] ?? "";
      if (!inOldWorld(x, y) || !symbol !== !!country.water[cell]) continue;
      if (!symbol && col % 2) continue;
      stations.set(row, [...stations.get(row) ?? [], {
        col,
        weight: Math.cos(y * Math.PI / 180) * (symbol ? 1 : 2 * SEA_WEIGHT),
        temperature: warmth.map((sample) => sample(x, y)),
        precipitation: rain.map((sample) => sample(x, y)),
        symbol,
      }]);
    }
  }
  const geography = geographyOf(country, "prograde"), chart = new Chart(country, geography);
  const context = createContext();

  return async (constants, start) => {
    const from = start && { year: start, laps: FURTHER_YEARS };
    const year = await yearOf(geography.globe, { constants, axialTilt: 23.44 }, context, from);
    const relief = await reliefOf(country, constants, context);
    const coarse = monthsOnRelief(relief, chart, year, constants);
    const monthsAt = monthsOnCountry(country, relief, coarse, true, constants);
    const residuals: number[] = [], sums = { area: 0, groups: 0, classes: 0, months: 0 };
    for (const [row, inRow] of stations) {
      const made = monthsAt(row);
      for (const station of inRow) {
        const { weight, symbol, col } = station, scale = Math.sqrt(weight);
        for (const residual of residualsAt(station, made)) residuals.push(scale * residual);
        if (!symbol) continue;
        const label = KOPPEN_LEGEND[koppenClass(made, col) - 1]?.label ?? "";
        sums.area += weight;
        sums.groups += weight * +(label[0] === symbol[0]);
        sums.classes += weight * +label.startsWith(`${symbol} `);
        station.temperature.forEach((real, month) =>
          sums.months += weight * Math.abs(made.temperature[month][col] - real) / 12
        );
      }
    }
    const scale = sums.area ** -0.5;
    return {
      year,
      residuals: Float64Array.from(residuals, (residual) => scale * residual),
      summary: (["groups", "classes", "months"] as const)
        .map((name) => `${name} ${(sums[name] / sums.area).toFixed(3)}`).join(", "),
    };
  };
}

const sum = (values: number[]): number => values.reduce((a, b) => a + b);
/** Its square grows as that of a small error, but only in step with a large one. */
const softened = (error: number): number => error / Math.sqrt(Math.sqrt(1 + error * error));
/** From 0 well on the right side of a class's limit to 1 well on the wrong side. */
const wrongSide = (margin: number, above: boolean): number =>
  1 / (1 + Math.exp(above ? margin : -margin));

function residualsAt(station: Station, months: Months): number[] {
  const warmth = months.temperature.map((row) => row[station.col]);
  const rain = months.precipitation.map((row) => row[station.col]);
  const residuals = [
    0.9 * softened((sum(warmth) - sum(station.temperature)) / 12 / 1.5),
    (Math.sqrt(sum(rain)) - Math.sqrt(sum(station.precipitation))) / 4,
  ];
  for (let month = 0; month < 12; month++) {
    residuals.push(
      0.3 * softened((warmth[month] - station.temperature[month]) / 1.5),
      0.2 * softened((Math.sqrt(rain[month]) - Math.sqrt(station.precipitation[month])) / 2),
    );
  }
  const [group, kind, heat] = station.symbol;
  if (!group) return residuals;
  const coldest = Math.min(...warmth), warmest = Math.max(...warmth), total = sum(rain) + 1;
  const inner = sum(warmth.slice(3, 9)) > sum(warmth) / 2,
    innerShare = sum(rain.slice(3, 9)) / total;
  const summer = inner ? innerShare : 1 - innerShare;
  const limit = 20 * sum(warmth) / 12 +
    140 * (wrongSide(30 * (summer - 1 / 3), false) + wrongSide(30 * (summer - 2 / 3), false));
  const moisture = 5 * Math.log(total / Math.max(20, limit));
  const limits = [wrongSide(warmest - 10, group !== "E")];
  if (group !== "E") limits.push(wrongSide(moisture, group !== "B"));
  if (group === "B") limits.push(0.6 * wrongSide(moisture + 5 * Math.LN2, kind === "S"));
  if ("AC".includes(group)) limits.push(wrongSide(coldest - 18, group === "A"));
  if (group === "A") {
    // Rainforests are narrow, and would be given up for the savanna.
    const forest = "fm".includes(kind);
    limits.push(
      (forest ? 1.2 : 0.6) * wrongSide(2 * Math.log((Math.min(...rain) + 5) / 50), forest),
    );
  }
  if ("CD".includes(group)) {
    const halves = [rain.slice(3, 9), [...rain.slice(9), ...rain.slice(0, 3)]];
    const [warm, cold] = inner ? halves : halves.reverse();
    const contrast = (wet: number[], dry: number[], times: number): number =>
      3 * Math.log((Math.max(...wet) + 0.1) / (times * Math.min(...dry) + 0.1));
    limits.push(
      wrongSide(coldest + 3, group === "C"),
      0.6 * wrongSide(warmest - 22, heat === "a"),
      0.6 * wrongSide(contrast(warm, cold, 10), kind === "w"),
      // Dry summers are rare, and would be given up for the rest.
      (kind === "s" ? 1.2 : 0.6) * wrongSide(contrast(cold, warm, 3), kind === "s"),
    );
  }
  return [...residuals, ...limits.map((miss) => 2 * miss)];
}
