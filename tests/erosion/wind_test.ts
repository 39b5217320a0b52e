import fc from "fast-check";
import { windErosion } from "../../mod.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { assert, assertClose } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { assertLedger, inThreeUnits, mean, where } from "./measures.ts";

const SIDE = 160, CELL = 10, WAVELENGTH = 200, RADIANS = Math.PI / 180;
const plain = rasterOf(utmGrid(SIDE, SIDE, CELL), () => 100);
const run = (args, options) =>
  windErosion({ dem: plain, wavelength: WAVELENGTH, ...args }, {
    ...QUIET,
    outputs: ["output", "sediment"],
    ...options,
  });

/** East and north, by central differences, for each inner cell that passes the test. */
function gradients({ grid: { width, height, transform: t }, values }, test = () => true) {
  const found = [];
  for (let row = 1; row < height - 1; row++) {
    for (let cell = row * width + 1; cell < (row + 1) * width - 1; cell++) {
      if (!test(cell)) continue;
      const east = (values[cell + 1] - values[cell - 1]) / (2 * t[1]);
      found.push([east, (values[cell + width] - values[cell - width]) / (2 * t[5])]);
    }
  }
  return found;
}

/** The degrees between a bearing and the line along which the ground slopes most. */
function offAxis(dem, bearing) {
  const all = gradients(dem),
    twice = Math.atan2(
      mean(all.map(([east, north]) => 2 * east * north)),
      mean(all.map(([east, north]) => north * north - east * east)),
    );
  return Math.abs(((twice / 2 / RADIANS - bearing) % 180 + 270) % 180 - 90);
}

/** The mean distance between the places where lines along a bearing rise through the mean height. */
function spacing({ values }, bearing) {
  const level = mean(values), x = Math.sin(bearing * RADIANS), y = -Math.cos(bearing * RADIANS);
  let length = 0, rises = 0;
  for (let aside = -50; aside <= 50; aside += 4) {
    const at = (along) =>
      values[
        Math.round(80 + along * y + aside * x) * SIDE + Math.round(80 + along * x - aside * y)
      ];
    for (let along = -54; along < 54; along += 2, length += 2 * CELL) {
      rises += Number(at(along) < level && at(along + 2) >= level);
    }
  }
  return length / rises;
}

Deno.test("deep sand makes ridges across any wind, a wavelength apart, steep in the lee", async () => {
  for (const windDirection of [0, 45, 110, 200, 270, 333]) {
    const { output } = await run({ sand: 12, windDirection }), from = windDirection * RADIANS;
    assert.ok(offAxis(output, windDirection) < 12, `${offAxis(output, windDirection)}° off`);
    assertClose(spacing(output, windDirection), WAVELENGTH, 0.3 * WAVELENGTH, `${windDirection}°`);
    const falls = gradients(output).map(([x, y]) => x * Math.sin(from) + y * Math.cos(from));
    const lee = mean(falls.filter((it) => it > 0)), stoss = -mean(falls.filter((it) => it < 0));
    assert.ok(lee > 1.2 * stoss, `lee ${lee}, windward ${stoss}`);
  }
});

Deno.test("north is north on a grid that is stored upside down", async () => {
  const dem = { ...plain, grid: { ...plain.grid, transform: [0, CELL, 0, 0, 0, CELL] } };
  const { output } = await run({ dem, sand: 12, windDirection: 30 });
  assert.ok(offAxis(output, 30) < 12);
  assert.ok(mean(gradients(output).map(([, north]) => north ** 3)) > 0);
});

Deno.test("thin sand makes separate barchans, whose horns point downwind", async () => {
  const { values } = (await run({ preset: "barchans", wavelength: 320 })).sediment;
  const left = new Set(values.keys().filter((cell) => values[cell] > 0.5)), leads = [];
  assert.ok(left.size < 0.3 * values.length);
  for (const first of left) {
    const dune = [first];
    left.delete(first);
    for (const cell of dune) {
      dune.push(...[1, -1, SIDE, -SIDE].map((to) => cell + to).filter((it) => left.delete(it)));
    }
    const rows = dune.map((cell) => cell / SIDE | 0), top = Math.min(...rows);
    const across = (index) => Math.abs((rows[index] - top) / (Math.max(...rows) - top) - 0.5);
    const east = (test) => mean(dune.filter((_, at) => test(across(at))).map((it) => it % SIDE));
    if (dune.length > 60) leads.push(east((it) => it > 0.35) - east((it) => it < 0.2));
  }
  assert.ok(leads.length >= 5 && mean(leads) > 1, `horns lead by ${leads} cells`);
});

Deno.test("two winds far apart make dunes along their mean, and two close ones across it", async () => {
  assert.ok(offAxis((await run({ windDirection: 330, secondWind: 210 })).output, 0) < 12);
  assert.ok(offAxis((await run({ windDirection: 295, secondWind: 245 })).output, 90) < 12);
});

Deno.test("sand banks against a hill, and leaves its top bare", async () => {
  const dem = rasterOf(plain.grid, (col) => Math.max(0, 80 - 5 * Math.abs(col - 100)));
  const { sediment } = await run({ dem, sand: 2 });
  const depth = (from, to) => mean(where(sediment, (col) => col >= from && col < to));
  assert.ok(depth(66, 86) > 1.5 * depth(0, 40), `${depth(66, 86)} against ${depth(0, 40)} m`);
  assert.ok(depth(95, 105) < 0.2);
});

Deno.test("plants hold their sand", async () => {
  const vegetation = rasterOf(plain.grid, (_, row) => Number(row < 80));
  const { sediment } = await run({ sand: 4, vegetation });
  for (const depth of where(sediment, (_, row) => row < 60)) assertClose(depth, 4, 0.2);
  assert.ok(Math.max(...where(sediment, (_, row) => row > 90)) > 7);
});

Deno.test("sand is counted, rock is untouched, and no face is too steep", async () => {
  const grids = [utmGrid(70, 50, CELL), degreeGrid(60, 64, 10, 62, 0.0002)];
  const cases = fc.record({
    grid: fc.constantFrom(...grids),
    seed: fc.nat(99),
    relief: fc.constantFrom(5, 60, 300),
    sand: fc.constantFrom(0.5, 4, 30),
    windDirection: fc.nat(360),
    secondWind: fc.option(fc.nat(360), { nil: undefined, freq: 2 }),
    isMasked: fc.boolean(),
    hasSea: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(cases, async ({ grid, relief, isMasked, hasSea, ...args }) => {
      const dem = hills(grid, args.seed, relief), { width } = grid, { area } = cellMetrics(grid);
      if (hasSea) dem.values.fill(-5, 0, 6 * width);
      dem.values.fill(NaN, 20 * width + 30, 20 * width + 36);
      const mask = isMasked ? rasterOf(grid, (col) => Number(col > 15)) : undefined;
      const result = await run({ ...args, dem, mask, seaLevel: hasSea ? -1 : undefined });
      const { output, sediment: { values: depths }, report } = result;
      assertLedger(dem, result);
      const volume = depths.reduce((sum, it, cell) => sum + (it || 0) * area[cell / width | 0], 0);
      assertClose(volume, report.addedVolume - report.exportedVolume, 1e-6 * report.addedVolume);
      dem.values.forEach((rock, cell) => {
        const isClosed = rock === -5 || mask?.values[cell] === 0 || Number.isNaN(rock);
        assert.ok(isClosed ? Object.is(output.values[cell], rock) : output.values[cell] >= rock);
      });
      if (grid !== grids[0]) return;
      output.values.map((top) => Math.max(top, -1)).forEach((top, cell, tops) => {
        const col = cell % width, drop = (to) => Math.max(0, top - tops[cell + to] || 0) / CELL;
        if (!(depths[cell] > 0) || col === 0 || col === width - 1) return;
        const slope = Math.hypot(Math.max(drop(1), drop(-1)), Math.max(drop(width), drop(-width)));
        assert.ok(slope < Math.tan(34 * RADIANS));
      });
    }),
    { numRuns: 30, seed: 1 },
  );
});

Deno.test("dunes are the same in metres, feet and degrees", async () => {
  const volumes = [];
  for (const dem of inThreeUnits(hills(utmGrid(100, 80), 1, 60))) {
    const { report } = await run({ dem, wavelength: 1500, windDirection: 240 });
    volumes.push(report.erodedVolume);
  }
  for (const volume of volumes) assertClose(volume, volumes[0], 0.03 * volumes[0]);
});

Deno.test("coarse cells and missing sand are told of", async () => {
  const warnings = [], options = { onWarning: (it) => warnings.push(it) };
  await run({ wavelength: 36 }, options);
  assert.deepEqual((await run({ sand: 0 }, options)).output.values, plain.values);
  assert.match(warnings[0], /Cells of 10 m are too coarse .* Cells of 3 m or less would do/);
  assert.match(warnings[1], /Nothing changed: there is no sand/);
});
