import fc from "fast-check";
import { thermalErosion } from "../../processing/algorithms/erosion/thermal_erosion.ts";
import { createContext } from "../../src/core/context.ts";
import { heightQuantum, runThermal } from "../../src/erosion/hillslope/thermal_run.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { valueRange } from "../../src/raster/raster.ts";
import { randomAt } from "../../src/core/numeric/random.ts";
import { assert, assertClose, assertSameValues } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { referenceThermal } from "./thermal_reference.ts";

const DISTRIBUTIONS = ["multi-moore", "multi-neumann", "single-moore", "single-neumann"];

/** Rough terrain with holes, on metres, on degrees or on a whole planet, and settings for it. */
const cases = fc.record({
  width: fc.oneof(fc.integer({ min: 1, max: 24 }), fc.integer({ min: 126, max: 135 })),
  height: fc.integer({ min: 1, max: 40 }),
  place: fc.constantFrom("utm", "degrees", "planet"),
  seed: fc.nat(),
  base: fc.constantFrom(0, -300, 3000),
  angle: fc.integer({ min: 0, max: 60 }),
  varies: fc.boolean(),
  masked: fc.boolean(),
  abrasion: fc.constantFrom(10, 50, 100),
  deposit: fc.constantFrom(0, 40, 100),
  distribution: fc.constantFrom(...DISTRIBUTIONS),
  smooth: fc.boolean(),
}).map(({ width, height, place, seed, base, angle, varies, masked, ...rest }) => {
  const grid = place === "utm" ? utmGrid(width, height) : degreeGrid(width, height, 10, 70, 5e-4);
  if (place === "planet") grid.transform = [0, 360 / width, 0, 90, 0, -180 / height];
  const talus = place === "planet" ? angle / 2e4 : angle;
  const noise = (stream, scale) => (col, row) => scale * randomAt(seed + stream, col, row);
  return {
    ...rest,
    dem: rasterOf(
      grid,
      (c, r) => c + r && noise(1, 1)(c, r) < 0.05 ? NaN : base + noise(0, 200)(c, r),
    ),
    talusAngle: varies ? rasterOf(grid, noise(2, talus)) : talus,
    mask: masked ? rasterOf(grid, (c, r) => c % 5 ? noise(3, 1)(c, r) : 0) : undefined,
  };
});

function volumeGained(before, after) {
  const { area } = cellMetrics(before.grid);
  return before.values.reduce(
    (sum, z, cell) =>
      sum + ((after.values[cell] - z) * area[Math.floor(cell / before.grid.width)] || 0),
    0,
  );
}

Deno.test("thermal erosion agrees with the plain reference", async () => {
  await fc.assert(
    fc.asyncProperty(cases, async (args) => {
      // A near tie in a single distribution may fall either way once rounding has crept in.
      const iterations = args.distribution.startsWith("single") ? 1 : 4;
      const { output } = await thermalErosion({ ...args, iterations }, QUIET);
      referenceThermal(args.dem, { ...args, iterations }).forEach((expected, cell) => {
        if (Number.isNaN(expected)) assert.ok(Number.isNaN(output.values[cell]));
        else assertClose(output.values[cell], expected, 0.03, `cell ${cell}`);
      });
    }),
    { seed: 1, numRuns: 80 },
  );
});

Deno.test("thermal erosion keeps the range and the mask, and its ledger matches the rasters", async () => {
  await fc.assert(
    fc.asyncProperty(cases, async (args) => {
      const { output, report } = await thermalErosion({ ...args, iterations: 300 }, QUIET);
      const before = valueRange(args.dem.values), after = valueRange(output.values);
      assert.ok(after.min >= before.min && after.max <= before.max);
      const gained = volumeGained(args.dem, output), tolerance = 1e-4 * report.erodedVolume;
      assertClose(gained, report.depositedVolume - report.erodedVolume, tolerance * 1e-5);
      assertClose(gained, -report.exportedVolume, tolerance, "volume gained");
      if (args.deposit === 100) assert.equal(report.exportedVolume, 0);
      args.mask?.values.forEach((weight, cell) => {
        if (weight === 0) assert.equal(output.values[cell], args.dem.values[cell]);
      });
    }),
    { seed: 2, numRuns: 120 },
  );
});

Deno.test("passing over settled blocks changes no bit", async () => {
  for (const distribution of DISTRIBUTIONS) {
    const grid = { ...degreeGrid(385, 100, 0, 0, 1), transform: [0, 360 / 385, 0, 50, 0, -1] };
    const spike = (col, row) => (col === 2 || col === 250) && row === 60 ? 9000 : 0;
    const { values } = rasterOf(grid, spike);
    const terrain = {
      metrics: cellMetrics(grid),
      metresPerUnit: 1,
      quantum: heightQuantum(valueRange(values)),
    };
    const settings = {
      talusAngle: 0.001,
      abrasion: 100,
      deposit: 90,
      distribution,
      smooth: distribution === "single-neumann",
    };
    const run = async (values, iterations) =>
      (await runThermal({ ...terrain, values }, { ...settings, iterations }, createContext()))
        .heights;
    let stepped = values;
    for (let step = 0; step < 40; step++) stepped = await run(stepped, 1);
    assertSameValues(await run(values, 40), stepped, distribution);
    assert.ok(stepped[60 * 385 + 384] > 0, "debris crosses the seam");
  }
});

Deno.test("a poured heap rests as the octagon or the diamond of its volume", async () => {
  for (const [distribution, peak] of [["multi-moore", 78.44], ["multi-neumann", 88.04]]) {
    // Poured slowly, on one cell: each load comes to rest before the next.
    let heap = rasterOf(utmGrid(71, 71, 4), () => 0);
    for (let load = 0; load < 20; load++) {
      heap.values[35 * 71 + 35] += 1e6 / 16 / 20;
      const args = { dem: heap, talusAngle: 34, abrasion: 100, iterations: 1e5, distribution };
      heap = (await thermalErosion(args)).output;
    }
    assertClose(valueRange(heap.values).max, peak, 0.01 * peak, distribution);
  }
});

Deno.test("at rest no drop is steeper than the talus angle", async () => {
  const dem = hills(utmGrid(48, 40), 3, 1500);
  const limit = Math.tan(25 * Math.PI / 180) * 30;
  for (const distribution of DISTRIBUTIONS) {
    const args = { dem, talusAngle: 25, abrasion: 100, iterations: 1e6, distribution };
    const z = (await thermalErosion(args)).output.values;
    const steps = [
      [1, 1],
      [48, 1],
      ...distribution.endsWith("moore") ? [[49, Math.SQRT2], [47, Math.SQRT2]] : [],
    ];
    for (let cell = 0; cell < 48 * 39; cell++) {
      if (cell % 48 === 0 || cell % 48 === 47) continue;
      for (const [step, length] of steps) {
        assertClose(z[cell], z[cell + step], limit * length + 0.005);
      }
    }
  }
});

Deno.test("a checkerboard dies away at the fastest setting", async () => {
  for (const distribution of DISTRIBUTIONS) {
    const dem = rasterOf(utmGrid(20, 20), (col, row) => (col + row) % 2 * 100);
    const args = { dem, talusAngle: 0, abrasion: 100, iterations: 400, distribution };
    const { min, max } = valueRange((await thermalErosion(args)).output.values);
    assert.ok(max - min < 3, `${distribution} leaves ${max - min}`);
  }
});

Deno.test("one hill erodes alike in metres, in feet and in degrees", async () => {
  const hill = (dx, dy, unit) => (col, row) =>
    600 * Math.exp(-(((col - 50) * dx) ** 2 + ((row - 50) * dy) ** 2) / 400 ** 2) / unit;
  const feet = { geometry: { kind: "projected", metresPerUnit: 0.3048 } };
  const dems = [
    rasterOf(utmGrid(101, 101), hill(30, 30, 1)),
    {
      ...rasterOf({ ...utmGrid(101, 101, 30 / 0.3048), crs: feet }, hill(30, 30, 0.3048)),
      zUnit: "ft",
    },
    // At 40° north a degree is 85,394 m wide and 111,035 m tall.
    rasterOf(degreeGrid(101, 101, 7, 40.015, 3e-4), hill(25.618, 33.31, 1)),
  ];
  const volumes = [];
  for (const dem of dems) {
    volumes.push(
      (await thermalErosion({ dem, talusAngle: 30, iterations: 1e5 })).report.erodedVolume,
    );
  }
  assertClose(volumes[1] / volumes[0], 1, 1e-3);
  assertClose(volumes[2] / volumes[0], 1, 0.02);
});

Deno.test("threads share a large run without changing a bit", async () => {
  const args = { dem: hills(utmGrid(500, 400)), talusAngle: 3, iterations: 700 };
  const { output } = await thermalErosion(args, { threads: 1 });
  assertSameValues((await thermalErosion(args, { threads: 7 })).output.values, output.values);
});

Deno.test("no iterations copy the DEM, float64 digits and all", async () => {
  const dem = { grid: utmGrid(3, 1), values: Float64Array.of(0.1, -0, 4020.123456789) };
  assertSameValues((await thermalErosion({ dem, iterations: 0 })).output.values, dem.values);
});

Deno.test("a run that changes nothing names the steepest slope", async () => {
  const dem = rasterOf(utmGrid(9, 9), (col) => col * 30 * Math.tan(21 * Math.PI / 180));
  const warnings = [];
  await thermalErosion({ dem, talusAngle: 30 }, { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /no slope exceeds 30°; the steepest is 21°/);
});

Deno.test("the default angle erodes terrain of any scale", async () => {
  for (const [cellSize, relief] of [[1, 8], [30, 1000], [9000, 4000]]) {
    const { report } = await thermalErosion({ dem: hills(utmGrid(80, 80, cellSize), 1, relief) });
    assert.ok(report.erodedVolume / (80 * cellSize) ** 2 > relief / 1000, `${cellSize} m cells`);
  }
});
