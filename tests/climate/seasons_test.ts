// What must hold on any planet.
import { climate, DataError, ParameterError } from "../../mod.ts";
import { KOPPEN_LEGEND, koppenClass } from "../../src/climate/koppen.ts";
import { sunlightOf } from "../../src/climate/globe/sunlight.ts";
import { COSINES } from "../../src/climate/globe/globe.ts";
import { createSampler } from "../../src/raster/resample.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { degreeGrid, rasterOf, utmGrid } from "../support/terrain.ts";

const WIDTH = 120, HEIGHT = 60, grid = degreeGrid(WIDTH, HEIGHT, -180, 90, 3);
const planetOf = (heightAt) =>
  rasterOf(grid, (col, row) => heightAt(3 * col - 178.5, 88.5 - 3 * row));
// A plain continent from 45° S to 72° N, and an island with a mountain.
const dem = planetOf((east, north) =>
  Math.abs(east) < 45 && north > -45 && north < 72
    ? 200
    : 3000 - 250 * Math.hypot(east - 130, north + 20)
);
const outputs = [
  "koppen",
  "monthlyTemperature",
  "monthlyPrecipitation",
  "seaTemperature",
  "currents",
];
const run = (args) => climate({ dem, ...args }, { outputs });
const usual = await run({});

const at = (raster, east, north) => createSampler(raster, "nearest")(east, north);
const monthsAt = ({ grid, bands }, east, north) =>
  bands.map(({ values }) => at({ grid, values }, east, north));
const symbol = (code) => KOPPEN_LEGEND[code - 1].label.split(" ")[0];
const sum = (values) => values.reduce((a, b) => a + b);
const rangeAt = (result, east, north) => {
  const months = monthsAt(result.monthlyTemperature, east, north);
  return Math.max(...months) - Math.min(...months);
};

Deno.test("a planet takes a quarter of the solar constant, and a pole sin(tilt)/π", () => {
  for (const tilt of [0, 23.44, 90]) {
    const months = Array.from({ length: 12 }, (_, month) => sunlightOf(month, tilt).power);
    const mean = sum(months.map((power) => sum(power.map((it, row) => it * COSINES[row])))) / 12;
    assertClose(mean / sum(COSINES), 1361 / 4, 0.5);
    if (tilt) {
      assertClose(
        sum(months.map(([pole]) => pole)) / 12,
        1361 * Math.sin(tilt * Math.PI / 180) / Math.PI,
        1,
      );
    }
  }
});

Deno.test("Köppen's rules give each kind of year its class, whichever half is summer", () => {
  const wave = (mean, swing) =>
    Array.from({ length: 12 }, (_, month) => [mean - swing * Math.cos(month * Math.PI / 6)]);
  for (
    const [expected, warmth, warmer, rain, wetter] of [
      ["Af", 26, 1, 150, 89],
      ["Am", 26, 1, 150, 100],
      ["Aw", 26, 1, 100, 90],
      ["As", 26, 4, 100, -90],
      ["Aw", 26, 1, 100, -90],
      ["BWh", 20, 8, 22, 0],
      ["BSh", 20, 8, 23, 0],
      ["BSk", 10, 8, 28, 0],
      ["Cfb", 10, 8, 29, 0],
      ["Csa", 16, 8, 60, -40],
      ["Cwa", 16, 8, 100, 90],
      ["Cfc", 6, 4.5, 90, 0],
      ["Dfb", 6, 9.5, 60, 0],
      ["Dwd", -14, 27, 30, 28],
      ["ET", 0, 9.9, 30, 0],
      ["EF", -10, 9.9, 30, 0],
    ]
  ) {
    for (const side of [1, -1]) {
      const months = {
        temperature: wave(warmth, side * warmer),
        precipitation: wave(rain, side * wetter),
      };
      assert.equal(symbol(koppenClass(months, 0)), expected);
    }
  }
});

Deno.test("the year is the mean and the sum of its months", () => {
  const { temperature, precipitation, monthlyTemperature, monthlyPrecipitation } = usual;
  assert.equal(monthlyPrecipitation.bands[11].description, "December");
  temperature.values.forEach((mean, cell) => {
    assertClose(sum(monthlyTemperature.bands.map(({ values }) => values[cell])) / 12, mean, 1e-4);
    assertClose(
      sum(monthlyPrecipitation.bands.map(({ values }) => values[cell])),
      precipitation.values[cell],
      1e-3,
    );
  });
});

Deno.test("a plain continent gets the textbook's climates", () => {
  const classAt = (east, north) => symbol(at(usual.koppen, east, north));
  const rainAt = (east, north) => monthsAt(usual.monthlyPrecipitation, east, north);
  const seaAt = (east, north) => at(usual.seaTemperature, east, north);
  const currentAt = (east, north) => {
    const away = ({ geometry: { coordinates: [x, y] } }) => Math.hypot(x - east, y - north);
    return usual.currents.features.reduce((a, b) => away(a) < away(b) ? a : b).properties;
  };
  const northward = ({ speed, direction }) => speed * Math.cos(direction * Math.PI / 180);
  assert.ok(
    rainAt(30, 14)[7] > 5 * rainAt(30, 14)[1] && rainAt(30, -14)[1] > 5 * rainAt(30, -14)[7],
    "monsoons",
  );
  assert.match(classAt(-43, 38), /^Cs/);
  assert.match(classAt(43, 32), /^C[fw]a/);
  assert.match(classAt(-43, 23), /^BW/);
  assert.ok(seaAt(-47, 23) < seaAt(47, 23) - 1.5, "a cold current beside the desert");
  assert.ok(
    northward(currentAt(48, 30)) > -3 * northward(currentAt(-54, 30)),
    "a narrow, fast western current",
  );
  assert.ok(northward(currentAt(-54, 30)) < 0);
  const januaryAt = (east) => monthsAt(usual.monthlyTemperature, east, 56)[0];
  assert.ok(januaryAt(-43) > januaryAt(43) + 5, "a mild west coast");
  assert.ok(rangeAt(usual, 10, 56) > 1.8 * rangeAt(usual, -43, 56), "a harsh interior");
});

Deno.test("turned, flipped, or mirrored and retrograde, a planet keeps its zones", async () => {
  const moves = [
    [(col, row) => [(col + 47) % WIDTH, row], "prograde", 0],
    [(col, row) => [WIDTH - 1 - col, row], "retrograde", 0],
    // Its seasons start half a year later in the spin-up.
    [(col, row) => [col, HEIGHT - 1 - row], "prograde", 0.02],
  ];
  for (const [move, rotation, allowed] of moves) {
    const moved = ({ values }) =>
      rasterOf(grid, (col, row) => values[move(col, row)[0] + WIDTH * move(col, row)[1]]);
    const { koppen } = await run({ dem: moved(dem), rotation });
    const expected = moved(usual.koppen).values, land = expected.filter((code) => code > 0).length;
    const changed = koppen.values.filter((code, cell) => !Object.is(code, expected[cell])).length;
    assert.ok(changed <= (allowed + 0.002) * land, `${move}: ${changed} of ${land}`);
  }
});

Deno.test("extreme planets stay sensible", async () => {
  const sensible = async (args) => {
    const result = await run(args);
    for (const { values } of result.monthlyTemperature.bands) {
      assert.ok(values.every((it) => it > -110 && it < 110));
    }
    for (const { values } of result.monthlyPrecipitation.bands) {
      assert.ok(values.every((it) => it >= 0 && it < 3000));
    }
    return result;
  };
  const upright = await sensible({ axialTilt: 0 }), lying = await sensible({ axialTilt: 90 });
  assert.ok(rangeAt(upright, 0, 50) < 1 && rangeAt(lying, 0, 50) > 60);
  assert.ok(at(lying.temperature, 100, 85) > at(lying.temperature, 100, 1) + 5);
  const ocean = await sensible({ dem: planetOf(() => -4000) });
  assert.ok(ocean.koppen.values.every(Number.isNaN));
  assertClose(at(ocean.temperature, 0, 40), at(ocean.temperature, 120, 40), 0.1);
  const pangaea = await sensible({
    dem: planetOf((east, north) => 100 - Math.hypot(east, 1.3 * north)),
  });
  assert.match(symbol(at(pangaea.koppen, 0, 32)), /^BW/);
  const dry = await sensible({ dem: planetOf(() => 100) });
  assert.ok(dry.report.meanPrecipitation < usual.report.meanPrecipitation / 3);
});

Deno.test("warming and wetness act where they are painted, and the zones follow", async () => {
  const warming = planetOf((_, north) => north > 50 ? -20 : 0);
  const wetness = planetOf((_, north) => Math.abs(north - 23) < 3 ? 60 : 1);
  const { koppen, temperature, precipitation } = await run({ warming, wetness });
  assertClose(at(temperature, 0, 65), at(usual.temperature, 0, 65) - 20, 1e-4);
  assert.match(symbol(at(koppen, 0, 65)) + symbol(at(koppen, -43, 23)), /^E.[AC]/);
  assert.equal(at(precipitation, 0, -10), at(usual.precipitation, 0, -10));
});

Deno.test("a region in a world takes its climate from there, and adds its own rain shadow", async () => {
  const region = (west) =>
    rasterOf(
      degreeGrid(100, 20, west, 47.5, 0.02),
      (col) => Math.max(200, 2000 - 100 * Math.abs(col - 60)),
    );
  for (const west of [-44, 10]) {
    const { precipitation, monthlyTemperature } = await run({ dem: region(west), world: dem });
    assertClose(
      at(precipitation, west + 0.2, 47.3) / createSampler(usual.precipitation)(west + 0.2, 47.3),
      1,
      0.2,
    );
    assertClose(
      rangeAt({ monthlyTemperature }, west + 0.2, 47.3),
      rangeAt(usual, west + 0.2, 47.3),
      5,
    );
    assert.ok(at(precipitation, west + 1, 47.3) > 1.8 * at(precipitation, west + 1.5, 47.3));
  }
  const nowhere = rasterOf({ ...utmGrid(4, 4), crs: null }, () => 1);
  await assertFails(() => run({ dem: nowhere, world: dem }), DataError, /needs a CRS/);
  await assertFails(() => run({ dem: region(0), world: region(90) }), DataError, /does not reach/);
  await assertFails(() => run({ world: dem, latitude: 3 }), ParameterError, /not both/);
});
