import fc from "fast-check";
import { coastalErosion, ParameterError } from "../../mod.ts";
import { cutShore } from "../../src/erosion/coastal/coastal.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

/** Sea floor in the west, then land that rises 1 m in each 10 m cell. */
const ramp = rasterOf(utmGrid(200, 8, 10), (col) => col - 50);
const METRES = { waveUnit: "metres", minWaveHeight: 10, maxWaveHeight: 60, noiseBlend: 0 };

async function profile(settings) {
  const { output } = await coastalErosion({ dem: ramp, ...METRES, ...settings }, QUIET);
  return (height) => output.values[height + 50];
}

Deno.test("waves leave a gentle platform and a steep cliff that ends at their height", async () => {
  const at = await profile({});
  assert.ok(at(30) / 30 < 0.05, "the platform keeps under a twentieth of the slope");
  assert.ok(at(60) - at(58) > 20, "a third of the cliff falls in two cells");
  for (const height of [-50, -1, 0, 60, 61, 149]) assert.equal(at(height), height);
});

Deno.test("wear is greatest below the least wave height, and falls from there", async () => {
  const at = await profile({ power: 1 });
  const wear = (height) => 1 - at(height) / height;
  for (const height of [1, 5, 10]) assertClose(wear(height), 0.5, 1e-6);
  for (let height = 11; height <= 60; height++) assert.ok(wear(height) < wear(height - 1));
});

Deno.test("power deepens the cut, and edge softness rounds the top", async () => {
  const weak = await profile({ power: 2 }), strong = await profile({ power: 20 });
  const soft = await profile({ power: 20, edgeSoftness: 2 });
  assert.ok(strong(40) < weak(40) / 10);
  assert.ok(soft(60) - soft(59) < 1.1 && strong(60) - strong(59) > 20);
});

Deno.test("percent counts from the lowest point to the highest", async () => {
  const dem = rasterOf(utmGrid(101, 4), (col) => 1000 + 2 * col);
  const inPercent = await coastalErosion({ dem, minWaveHeight: 10, maxWaveHeight: 40 });
  const inMetres = await coastalErosion({
    dem,
    waveUnit: "metres",
    minWaveHeight: 1020,
    maxWaveHeight: 1080,
  });
  assertSameValues(inPercent.output.values, inMetres.output.values);
  assert.equal(inPercent.report.seaLevel, 1000);
  assert.ok(inPercent.report.erodedVolume > 0);
});

Deno.test("no cell rises or sinks below the water, and the ledger agrees", async () => {
  const settings = fc.record({
    seed: fc.nat(1000),
    power: fc.double({ min: 0, max: 100, noNaN: true }),
    edgeSoftness: fc.double({ min: 0, max: 10, noNaN: true }),
    noiseBlend: fc.double({ min: 0, max: 1, noNaN: true }),
    reach: fc.option(fc.integer({ min: 1, max: 900 }), { nil: undefined }),
  });
  const property = fc.asyncProperty(settings, async (given) => {
    const dem = hills(utmGrid(60, 50), given.seed);
    const { output, report } = await coastalErosion({ dem, seaLevel: 450, ...given }, QUIET);
    let lost = 0;
    for (const [cell, before] of dem.values.entries()) {
      const after = output.values[cell];
      assert.ok(after <= before && after >= Math.min(before, 450));
      lost += (before - after) * 900;
    }
    assertClose(report.erodedVolume, lost, 1e-6 * lost);
    assert.deepEqual([report.exportedVolume, report.depositedVolume], [report.erodedVolume, 0]);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

Deno.test("reach spares inland lowland and lakes, whether the sea is water or nodata", async () => {
  for (const sea of [-5, NaN]) {
    const dem = rasterOf(
      utmGrid(100, 21, 10),
      (col, row) => col < 10 ? sea : col === 80 && row === 10 ? -5 : 20,
    );
    const { output } = await coastalErosion({ dem, ...METRES, reach: 200 });
    const cut = [...output.values.subarray(1000, 1100).keys()]
      .filter((col) => output.values[1000 + col] < dem.values[1000 + col]);
    assert.deepEqual([cut[0], cut.at(-1), cut.length], [10, 28, 19]);
  }
});

Deno.test("heights in feet give the same coast", async () => {
  const feet = { ...ramp, zUnit: "ft", values: ramp.values.map((metres) => metres / 0.3048) };
  const [inMetres, inFeet] = await Promise.all(
    [ramp, feet].map((dem) => coastalErosion({ dem, ...METRES, noiseBlend: 0.5 })),
  );
  const { erodedVolume } = inMetres.report;
  assertClose(inFeet.report.erodedVolume, erodedVolume, 1e-5 * erodedVolume);
});

Deno.test("the noise follows the seed, and has no seam on a planet", async () => {
  const dem = rasterOf(degreeGrid(360, 10, -180, 5, 1), () => 45);
  const run = async (seed) =>
    (await coastalErosion({
      dem,
      ...METRES,
      seaLevel: 0,
      noiseBlend: 0.3,
      power: 2,
      noiseScale: 3e6,
      seed,
    }))
      .output.values;
  const values = await run(1);
  const steps = [...values.subarray(0, 359)].map((value, col) => Math.abs(values[col + 1] - value));
  assert.ok(Math.abs(values[0] - values[359]) <= Math.max(...steps));
  assert.notDeepEqual(await run(2), values);
});

Deno.test("a window gives the cells of the whole", () => {
  const { grid, values } = hills(utmGrid(40, 30));
  const waves = { water: 300, low: 350, high: 700 };
  const settings = { power: 8, edgeSoftness: 0.5, noiseScale: 300, noiseBlend: 1, seed: 4 };
  const whole = cutShore(grid, { col: 0, row: 0, ...grid }, { values }, waves, settings);
  const window = { col: 7, row: 11, width: 20, height: 1 }, first = 11 * 40 + 7;
  const part = cutShore(grid, window, { values: values.slice(first, first + 20) }, waves, settings);
  assertSameValues(part, whole.subarray(first, first + 20));
});

Deno.test("wave heights that make no sense are refused, and an idle run says why", async () => {
  const run = (settings, options) => coastalErosion({ dem: ramp, ...settings }, options);
  await assertFails(() => run({ minWaveHeight: 50, maxWaveHeight: 40 }), ParameterError, /exceed/);
  await assertFails(() => run({ maxWaveHeight: 140 }), ParameterError, /wave-unit/);
  const warnings = [];
  await run({ ...METRES, seaLevel: 70 }, { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /Nothing changed.*70 m.*60 m/);
});

Deno.test("planing a valley far from the sea brings a warning that names reach", async () => {
  const warningsOf = async (args) => {
    const warnings = [];
    await coastalErosion(args, { onWarning: (text) => warnings.push(text) });
    return warnings.join();
  };
  const grid = utmGrid(400, 200), slope = (col) => 4 * (col - 20);
  const inValley = (row) => Math.abs(row - 100) < 20;
  const dem = rasterOf(grid, (col, row) => inValley(row) ? Math.min(40, slope(col)) : slope(col));
  assert.match(await warningsOf({ dem }), /over 2000 m from the open sea.*set reach/);
  assert.equal(await warningsOf({ dem, reach: 1000 }), "");
  assert.equal(await warningsOf({ dem, mask: rasterOf(grid, (col) => +(col < 60)) }), "");
  assert.equal(await warningsOf({ dem: rasterOf(grid, slope) }), "");
});
