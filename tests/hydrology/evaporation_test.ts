import fc from "fast-check";
import { lakes, rivers } from "../../mod.ts";
import { assert, assertClose } from "../support/assert.ts";
import { QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const YEAR = 365.25 * 86400;
const runoff = (rain, demand) => rain - rain * demand / Math.hypot(rain, demand);
const rows = (layer) => layer.features.map(({ properties }) => properties);
const total = (items, name) => items.reduce((sum, item) => sum + item[name], 0);

Deno.test("a lake in a cone grows until its surface loses what the slopes bring", async () => {
  const dem = rasterOf(utmGrid(101, 101, 10), (col, row) => {
    const distance = Math.hypot(col - 50, row - 50);
    return 200 - Math.abs(distance - 45);
  });
  const args = { dem, precipitation: 800, minArea: 1e4 };
  const { output, outlets } = await lakes({ ...args, evaporation: 1000 }, { outputs: ["outlets"] });
  const [lake] = rows(output), gain = runoff(800, 1000);
  const expected = Math.PI * 450 ** 2 * gain / (gain + 1000 - 800);
  // The streams on the way lose a little too.
  assert.ok(lake.area > 0.93 * expected && lake.area < 1.01 * expected, `${lake.area / expected}`);
  assertClose(lake.inflow * YEAR / lake.area, 1, 0.01);
  assert.deepEqual([lake.salt, lake.outflow, outlets.features.length], [1, 0, 0]);

  const [fresh] = rows((await lakes({ ...args, evaporation: 700 })).output);
  assert.equal(fresh.level, rows((await lakes(args)).output)[0].level);
  assertClose((fresh.inflow - fresh.outflow) * YEAR / fresh.area, 0.7, 1e-9);
  assert.equal(fresh.salt, 0);
});

Deno.test("a river from wet hills dwindles in a desert as its wetted width says, and ends", async () => {
  const grid = utmGrid(400, 5, 1000);
  const dem = rasterOf(grid, (col, row) => 2000 - col + 50 * Math.abs(row - 2) + (col ? 0 : 99));
  const precipitation = rasterOf(grid, (col) => col < 20 ? 2000 : 0);
  const reachesAt = async (demand) => {
    const evaporation = rasterOf(grid, (col) => col < 20 ? 0 : demand);
    return rows((await rivers({ dem, precipitation, evaporation, minArea: 3e7 })).output);
  };
  const [[whole], [less], [lost]] = [
    await reachesAt(0),
    await reachesAt(1000),
    await reachesAt(9000),
  ];
  // dQ/dx = −72 √Q E, so √Q falls by 36 E for each metre.
  const root = Math.sqrt(whole.discharge);
  assertClose(Math.sqrt(less.discharge), root - 36 * 379e3 / YEAR, 0.01);
  assertClose(whole.length - lost.length, 379e3 - root * YEAR / (36 * 9), 15e3);
});

Deno.test("on any ground, every drop is accounted for, and no evaporation changes nothing", async () => {
  const side = 14,
    cells = (values) => fc.array(values, { minLength: side ** 2, maxLength: side ** 2 });
  const rough = fc.oneof(
    cells(fc.integer({ min: 1, max: 6 })),
    cells(fc.integer({ min: 1, max: 9999 })),
  );
  await fc.assert(
    fc.asyncProperty(
      rough,
      fc.integer({ min: 500, max: 3000 }),
      fc.boolean(),
      async (heights, evaporation, walled) => {
        const rim = (at) => walled && at % (side - 1) === 0 ? 1e4 : 0;
        const dem = rasterOf(
          utmGrid(side, side, 1000),
          (col, row) => heights[row * side + col] + rim(col) + rim(row),
        );
        const run = (more) =>
          rivers({ dem, minArea: 1e-3, minLakeArea: 0, ...more }, { ...QUIET, outputs: ["lakes"] });
        const { output, lakes, report: { water } } = await run({ evaporation });
        const { precipitation, ...fates } = water;
        assertClose(precipitation, side ** 2 * 1e6 / YEAR, 1e-9);
        assertClose(Object.values(fates).reduce((a, b) => a + b), precipitation, 1e-9);
        for (const lake of rows(lakes).filter(({ salt }) => !salt)) {
          assertClose((lake.inflow - lake.outflow) * YEAR / lake.area, evaporation / 1000, 1e-6);
        }
        // The lines carry to the map's edge what the budget says leaves, less that of the edge itself.
        const [west, , , north] = dem.grid.transform,
          edge = (at) => at < 1000 || at > 1000 * (side - 1);
        const mouths = output.features.filter(({ geometry: { coordinates } }) =>
          edge(coordinates.at(-1)[0] - west) || edge(north - coordinates.at(-1)[1])
        );
        const ofEdge = 4 * (side - 1) * 1000 * runoff(1000, evaporation) / YEAR;
        assertClose(total(rows({ features: mouths }), "discharge") + ofEdge, water.outflow, 1e-9);

        const [none, unset] = [await run({ evaporation: 0 }), await run({})];
        assertClose(total(rows(none.lakes), "volume"), total(rows(unset.lakes), "volume"), 1e-3);
        assertClose(
          total(rows(none.output), "discharge"),
          total(rows(unset.output), "discharge"),
          1e-9,
        );
      },
    ),
    { seed: 16, numRuns: 80 },
  );
});
