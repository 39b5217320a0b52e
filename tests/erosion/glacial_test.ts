import fc from "fast-check";
import { fillDepressions, glacialErosion } from "../../mod.ts";
import { connectedSea } from "../../src/flow/sea/connected.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { assert, assertClose } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { assertLedger, inThreeUnits, mean, where } from "./measures.ts";

const WIDTH = 121, AXIS = 60, CELL = 50;
const run = (args, options) => glacialErosion(args, { ...QUIET, ...options });
const at = ({ values }, col, row) => values[row * WIDTH + col];

/** A V-shaped valley that falls south by 4 m a cell, to `mouth` at row 200. */
function valley(mouth) {
  return rasterOf(
    utmGrid(WIDTH, 240, CELL),
    (col, row) => row > 200 ? mouth - 20 : mouth + 4 * (200 - row) + 20 * Math.abs(col - AXIS),
  );
}

/** The b of depth = a × distance^b, over the mean section of some rows. */
function power(dem, rows) {
  const rise = (away) =>
    mean(
      rows.map((row) =>
        (at(dem, AXIS - away, row) + at(dem, AXIS + away, row)) / 2 - at(dem, AXIS, row)
      ),
    );
  const points = [3, 4, 5, 6, 7, 8, 9, 10].map((away) => [Math.log(away), Math.log(rise(away))]);
  const [x, y] = [0, 1].map((axis) => mean(points.map((point) => point[axis])));
  return mean(points.map(([a, b]) => (a - x) * (b - y))) / mean(points.map(([a]) => (a - x) ** 2));
}

Deno.test("a V-shaped valley becomes a U-shaped trough", async () => {
  const dem = valley(500), rows = Array.from({ length: 60 }, (_, row) => 100 + row);
  const { output } = await run({ dem });
  assertClose(power(dem, rows), 1, 1e-6);
  assert.ok(power(output, rows) > 1.5, `power ${power(output, rows)}`);
});

Deno.test("nothing changes where the snow line is above the peaks", async () => {
  const dem = hills(utmGrid(200, 120, CELL)), warnings = [];
  const bare = await run({ dem, snowLine: 1001 }, { onWarning: (it) => warnings.push(it) });
  assert.deepEqual(bare.output.values, dem.values);
  assert.match(warnings.join(), /Nothing changed: .* snow line of 1001 m/);

  const ridge = rasterOf(
    dem.grid,
    (col, row) => dem.values[row * 200 + col] + 40 * Math.abs(col - 100),
  );
  const snowLine = rasterOf(dem.grid, (col) => col < 60 ? 0 : 9000);
  const { change } = await run({ dem: ridge, snowLine }, { outputs: ["change"] });
  assert.ok(where(change, (col) => col > 140).every((value) => value === 0));
  assert.ok(mean(where(change, (col) => col < 60)) < -10);
});

Deno.test("a trough reaches below the snow line and the sea, as a fjord", async () => {
  const dem = valley(1), { output, report } = await run({ dem, seaLevel: 0, snowLine: 500 });
  const sea = connectedSea(output, cellMetrics(dem.grid), 0);
  assert.ok(at(dem, AXIS, 185) > 50 && at(output, AXIS, 185) < -30, `${at(output, AXIS, 185)}`);
  assert.equal(sea[185 * WIDTH + AXIS], 1);
  assert.equal(sea[185 * WIDTH + AXIS + 25], 0);
  assertLedger(dem, { output, report });
});

Deno.test("a tongue that melts on land leaves a ribbon lake behind a moraine", async () => {
  const dem = rasterOf(utmGrid(WIDTH, 400, CELL), (col, row) => {
    const range = Math.max(0, 1 - row / 90);
    return 500 - row / 2 + 900 * range + (1 + 25 * range) * Math.abs(col - AXIS);
  });
  const { output, ice, sediment } = await run({ dem, snowLine: 1050, cirqueWidth: 600 }, {
    outputs: ["ice", "sediment"],
  });
  const rows = [...Array(400).keys()], snout = rows.findLast((row) => at(ice, AXIS, row) > 0);
  assert.ok(snout > 90 && snout < 380, `snout ${snout}`);
  const filled = (await fillDepressions({ dem: output }, QUIET)).output;
  const isLake = (col, row) => at(filled, col, row) > at(output, col, row) + 1;
  const lake = rows.filter((row) => isLake(AXIS, row));
  const across = rows.slice(0, WIDTH).filter((col) => isLake(col, lake[lake.length >> 1]));
  assert.ok(
    lake.length > 2 * across.length && across.length > 4,
    `${lake.length} by ${across.length}`,
  );
  const front = rows.slice(snout - 4, snout + 6);
  assert.ok(
    front.some((row) =>
      at(output, AXIS, row) > at(dem, AXIS, row) + 5 && at(sediment, AXIS, row) > 5
    ),
  );
  assert.ok(rows.slice(snout + 15).every((row) => at(output, AXIS, row) === at(dem, AXIS, row)));
});

Deno.test("a side valley is left hanging above its trunk", async () => {
  const main = valley(500), JOIN = 170;
  const dem = rasterOf(main.grid, (col, row) => {
    const side = at(main, AXIS, JOIN) + 5 * Math.abs(col - AXIS) + 30 * Math.abs(row - JOIN);
    return Math.min(at(main, col, row), col > AXIS && col < 105 ? side : Infinity);
  });
  const { output } = await run({ dem, snowLine: 600 });
  const step = (land) => at(land, AXIS + 16, JOIN) - at(land, AXIS, JOIN);
  assert.ok(at(output, AXIS + 25, JOIN) < at(dem, AXIS + 25, JOIN) - 20, "the side valley had ice");
  assert.ok(step(output) > step(dem) + 60, `${step(dem)} m became ${step(output)} m`);
});

Deno.test("more time, softer rock and more snow each cut more", async () => {
  const dem = valley(500);
  const eroded = async (args) => (await run({ dem, snowCover: 30, ...args })).report.erodedVolume;
  const usual = await eroded({});
  for (
    const more of [{ duration: 2e5 }, { erodibility: 2e-5 }, { precipitation: 3000 }, {
      snowCover: 90,
    }]
  ) {
    assert.ok(await eroded(more) > 1.15 * usual, JSON.stringify(more));
  }
  for (const none of ["duration", "erodibility", "precipitation"]) {
    assert.equal(await eroded({ [none]: 0 }), 0, none);
  }
});

Deno.test("the same land erodes alike in metres, feet and degrees", async () => {
  const volumes = [];
  for (const dem of inThreeUnits(hills(utmGrid(120, 110)))) {
    const result = await run({ dem, snowLine: 450, cirqueWidth: 900 });
    assertLedger(dem, result);
    volumes.push(result.report.erodedVolume);
  }
  for (const volume of volumes) assertClose(volume / volumes[0], 1, 0.03);
});

Deno.test("coarse cells get a warning that names a size that would do", async () => {
  for (const [cell, expected] of [[1000, /too coarse for cirques.* 175 m or less/], [100, /^$/]]) {
    const warnings = [];
    await run({ dem: hills(utmGrid(60, 60, cell)) }, { onWarning: (it) => warnings.push(it) });
    assert.match(warnings.join(), expected);
  }
});

Deno.test("a trough crosses the seam of a planet", async () => {
  const dem = rasterOf(
    degreeGrid(180, 60, -180, 60, 2),
    (col, row) => 3000 - 40 * row + 60 * Math.min(col, 180 - col),
  );
  const { change } = await run({ dem, snowCover: 100 }, { outputs: ["change"] });
  const [east, west] = [2, 178].map((own) => mean(where(change, (col) => col === own)));
  assert.ok(east < -20);
  assertClose(west / east, 1, 0.25);
});

Deno.test("on any land the ledger closes, and what is masked or of hard rock stays", () =>
  fc.assert(
    fc.asyncProperty(
      fc.record({
        width: fc.integer({ min: 3, max: 130 }),
        height: fc.integer({ min: 3, max: 130 }),
        seed: fc.nat(999),
        cirqueWidth: fc.constantFrom(undefined, 50, 600, 5000),
        seaLevel: fc.constantFrom(undefined, 400),
        duration: fc.constantFrom(1e4, 1e5, 1e9),
        guard: fc.constantFrom("mask", "erodibility"),
      }),
      async ({ width, height, guard, ...args }) => {
        const dem = hills(utmGrid(width, height, CELL), args.seed);
        dem.values[width + 1] = NaN;
        const open = rasterOf(
          dem.grid,
          (col) => Number(col > width / 3) * (guard === "mask" ? 1 : 1e-5),
        );
        const result = await run({ dem, ...args, [guard]: open }, { outputs: ["ice", "sediment"] });
        const { erodedVolume, depositedVolume, exportedVolume } = result.report;
        assertClose(depositedVolume + exportedVolume, erodedVolume, 1e-5 * erodedVolume + 1);
        for (const name of ["ice", "sediment"]) {
          assert.equal(result[name].values.filter((value) => !(value >= 0)).length, 1, name);
        }
        const kept = (land) => where(land, (col) => col <= width / 3);
        assert.deepEqual(kept(result.output), kept(dem));
      },
    ),
    { numRuns: 25, seed: 1 },
  ));
