import { join } from "node:path";
import { climate, climateBiomes, DataError, readRaster } from "../../mod.ts";
import { delayedSlopes, DRIFT } from "../../src/climate/orographic.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { averaged, rescaledGrid } from "../../src/raster/rescale.ts";
import { createSampler } from "../../src/raster/resample.ts";
import { parseTable } from "../../src/io/table_file.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, ROOT, testNeeding } from "../support/needs.ts";
import { QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const grid = utmGrid(200, 20, 1000);
const ridge = rasterOf(
  grid,
  (col) => col < 30 ? -100 : Math.max(10, 2000 - 50 * Math.abs(col - 100)),
);

Deno.test("rain on a triangular ridge follows Smith and Barstad's solution for two delays", () => {
  const heights = rasterOf(grid, (col) => Math.max(0, 2000 - 50 * Math.abs(col - 100))).values;
  const [[, slopes]] = delayedSlopes(heights, grid, cellMetrics(grid), [1, 0]);
  const step = (km) => km > 0 ? 1 - Math.exp(-1000 * km / DRIFT) * (1 + 1000 * km / DRIFT) : 0;
  slopes.forEach((slope, col) =>
    assertClose(slope, 0.05 * (step(col - 60) - 2 * step(col - 100) + step(col - 140)), 1e-9)
  );
});

Deno.test("a ridge is wet on the side of the wind, and cold on top", async () => {
  for (const [windDirection, windward, lee] of [[270, 85, 120], [90, 115, 80]]) {
    const { precipitation, temperature, wind } = await climate({
      dem: ridge,
      latitude: 45,
      windDirection,
    }, { outputs: ["wind"] });
    assert.ok(precipitation.values[2000 + windward] > 2.5 * precipitation.values[2000 + lee]);
    assertClose(temperature.values[2055] - temperature.values[2100], 10, 1);
    for (const { properties } of wind.features) assertClose(properties.direction, windDirection, 1);
  }
});

Deno.test("a west coast is desert beside its cold current, and wet beyond it", async () => {
  const dem = await readRaster(join(ROOT, "data/samples/western_north_america.tif"));
  const rainAt = createSampler((await climate({ dem })).precipitation);
  const yuma = rainAt(-114.6, 32.7), oregon = rainAt(-123.6, 44.5);
  assert.ok(yuma < 250 && oregon > 1000, `${yuma} and ${oregon} mm`);
});

testNeeding(
  NEEDS_FIELD_DATA,
  "the Earth's relief gets its rainforests, deserts and rain shadows",
  async () => {
    const fine = await readRaster(fieldPath("dems", "etopo5_global_0_360.tif"));
    const coarse = rescaledGrid(fine.grid, { width: 1440, height: 720 });
    const dem = { grid: coarse, values: averaged(fine.values, fine.grid, coarse) };
    const { temperature, precipitation } = await climate({ dem, flood: "connected" }, QUIET);
    const meanIn = (raster, [west, south, east, north]) => {
      const sample = createSampler(raster), along = (at) => (at + 0.5) / 10;
      return Array.from({ length: 100 }, (_, at) =>
        sample(
          west + (east - west) * along(at % 10),
          south + (north - south) * along(Math.floor(at / 10)),
        ))
        .reduce((a, b) => a + b) / 100;
    };
    const places = {
      amazon: [-70, -6, -55, 2],
      congo: [17, -3, 27, 3],
      sahara: [0, 20, 28, 28],
      australia: [125, -28, 138, -22],
      cascadesWest: [-123, 44, -121.7, 48],
      cascadesEast: [-120.3, 44, -119, 48],
      andesWest: [-74, -48, -72.3, -41],
      andesEast: [-70.5, -48, -68, -41],
    };
    const rain = Object.fromEntries(
      Object.entries(places).map(([name, box]) => [name, Math.round(meanIn(precipitation, box))]),
    );
    console.log(rain);
    assert.ok(
      Math.min(rain.amazon, rain.congo) > 1500 && rain.sahara < 250 && rain.australia < 400,
    );
    assert.ok(rain.cascadesWest > 2 * rain.cascadesEast && rain.andesWest > 2 * rain.andesEast);
    assertClose(meanIn(temperature, places.amazon), 26, 3);
    assert.ok(meanIn(temperature, [0, -85, 120, -75]) < -30);

    const { output } = await climateBiomes({ temperature, precipitation, dem }, QUIET);
    const biomeAt = (lon, lat) =>
      output.style.entries[createSampler(output, "nearest")(lon, lat) - 1].label;
    assert.deepEqual([biomeAt(-62, -2), biomeAt(12, 26), biomeAt(60, -80), biomeAt(-150, 0)], [
      "Tropical rainforest",
      "Hot desert",
      "Ice",
      "Ocean",
    ]);
  },
);

Deno.test("the first row of a user's table that fits gives the biome, and a misfit is named", async () => {
  const on = utmGrid(4, 1),
    temperature = rasterOf(on, (col) => 10 * col - 5.5),
    precipitation = rasterOf(on, () => 500);
  const table = (text) => parseTable(text, "b.csv"), warnings = [];
  const { output } = await climateBiomes(
    {
      temperature,
      precipitation,
      table: table("Biome;Max temp;Min rain\nFrost;-0,5;\nFen;20;600\nHeath;20;"),
    },
    { onWarning: (message) => warnings.push(message) },
  );
  assert.deepEqual([...output.values], [1, 3, 3, NaN]);
  assert.match(warnings[0], /No row of b.csv fits 1 cells, such as land at 24.5 °C/);
  await assertFails(
    () => climateBiomes({ temperature: precipitation, precipitation: temperature }),
    DataError,
    /swapped/,
  );
});

Deno.test("a table may limit the coldest and warmest month and the dry season", async () => {
  const on = utmGrid(5, 1), flat = (value) => rasterOf(on, () => value);
  const year = (valueAt) => {
    const bands = Array.from(
      { length: 12 },
      (_, month) => rasterOf(on, (col) => valueAt(col, month)),
    );
    return { ...bands[0], bands };
  };
  const monthlyTemperature = year((col, month) => month === 3 ? [-5, 31, 20, 20, 20][col] : 20);
  const monthlyPrecipitation = year((col, month) => month < [0, 0, 4, 3, 0][col] ? 39 : 80);
  const table = parseTable(
    "biome,max_coldest_month,Min warmest month,min_dry_months,max_driest_month\nA,0,,,\nB,,30,,\nC,,,4,\nD,,,,60\nE,,,,",
    "b.csv",
  );
  const args = { temperature: flat(20), precipitation: flat(900), table, monthlyTemperature };
  assert.deepEqual([...(await climateBiomes({ ...args, monthlyPrecipitation })).output.values], [
    1,
    2,
    3,
    4,
    5,
  ]);
  await assertFails(
    () => climateBiomes(args),
    DataError,
    /needs monthly-precipitation with 12 bands/,
  );
  await assertFails(
    () => climateBiomes({ ...args, monthlyPrecipitation: flat(9) }),
    DataError,
    /it has 1/,
  );
});
