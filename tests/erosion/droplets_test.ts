import { dropletErosion, lakes } from "../../mod.ts";
import { meanSlope } from "../../src/raster/gradients.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { assert, assertClose } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { plainDroplets, USUAL_RULES } from "./droplet_reference.ts";
import { assertLedger, mean, where } from "./measures.ts";

const dem = hills(utmGrid(200, 200));
const ALL = { ...QUIET, outputs: ["change", "flow"] };

Deno.test("droplets erode as the plain reference does", async () => {
  const run = async (seed) =>
    (await dropletErosion({ dem, pits: "stop", seed }, ALL)).change.values;
  const heights = dem.values.slice(), typicalDrop = 30 * meanSlope(heights, cellMetrics(dem.grid));
  plainDroplets(heights, 200, { ...USUAL_RULES, droplets: 0.3, typicalDrop });
  const plain = heights.map((height, cell) => height - dem.values[cell]);
  const [ours, again] = [await run(1), await run(2)];
  const product = (a, b) => mean(a.map((value, cell) => value * b[cell]));
  const likeness = (a, b) => product(a, b) / Math.sqrt(product(a, a) * product(b, b));
  assertClose(Math.sqrt(product(ours, ours) / product(plain, plain)), 1, 0.03);
  // Where each gully forms is chance, so the reference can be no more alike than another seed.
  assertClose(likeness(ours, plain), likeness(ours, again), 0.02);
});

Deno.test("a smooth slope gets gullies that merge, and its foot gets their debris", async () => {
  const slope = rasterOf(utmGrid(200, 120), (_, row) => 10 * Math.max(0, 70 - row) - 0.2 * row);
  const { change, flow } = await dropletErosion({ dem: slope }, ALL);
  const along = (raster, at) => where(raster, (_, row) => row === at);
  const channels = (row) =>
    along(flow, row).filter((it, col, all) =>
      it > 1.5 * mean(all) && it > all[col - 1] && it > all[col + 1]
    ).length;
  const cuts = along(change, 35).toSorted();
  assert.ok(cuts[180] - cuts[20] > 20, "gullies are two cells' fall deeper than their ridges");
  assert.ok(channels(45) > 8 && channels(45) < 0.8 * channels(12));
  assert.ok(mean(along(change, 74)) > 10);
});

Deno.test("overflow drains the small hollows, and cuts no trench out of a large one", async () => {
  const left = {};
  for (const pits of ["stop", "overflow"]) {
    const { output } = await dropletErosion({ dem, pits });
    const { features } = (await lakes({ dem: output, minArea: 0, minDepth: 1 }, QUIET)).output;
    left[pits] = [features.length, features.reduce((sum, it) => sum + it.properties.volume, 0)];
  }
  assert.ok(left.overflow[0] < 0.7 * left.stop[0] && left.overflow[1] < 0.3 * left.stop[1]);

  const out = (col, row) => Math.hypot(col - 100, row - 100);
  const crater = rasterOf(dem.grid, (col, row) => 800 - 10 * Math.abs(out(col, row) - 80) + col);
  const { change } = await dropletErosion({ dem: crater }, ALL);
  const deepest = -Math.min(...where(change, (col, row) => Math.abs(out(col, row) - 80) < 2));
  assert.ok(deepest > 30 && deepest < 80, `the rim of 800 m was cut by ${deepest} m`);
});

Deno.test("what is counted as leaving is what the rasters lost", async () => {
  const holed = hills(utmGrid(101, 90)), planet = hills(degreeGrid(120, 60, -180, 90, 3));
  holed.values.fill(NaN, 4000, 4030);
  const mask = rasterOf(holed.grid, (col) => Math.min(1, Math.max(0, col / 30 - 1)));
  for (const pits of ["stop", "overflow"]) {
    for (const args of [{ dem: holed }, { dem: holed, mask }, { dem: planet, seaLevel: 350 }]) {
      const result = await dropletErosion({ ...args, pits }, QUIET);
      assert.ok(result.report.exportedVolume > 0);
      assertLedger(args.dem, result);
    }
  }
});

Deno.test("even harsh settings make no spike, no hole and no trench at an edge", async () => {
  const harsh = {
    droplets: 3,
    capacity: 50,
    erosionRate: 1,
    depositionRate: 1,
    radius: 2,
    pits: "stop",
  };
  const sharpest = ({ values }) =>
    values.reduce((most, value, cell) => {
      const around = [-201, -200, -199, -1, 1, 199, 200, 201].map((step) => values[cell + step]);
      return Math.max(most, value - Math.max(...around) || 0, Math.min(...around) - value || 0);
    }, 0);
  const { output } = await dropletErosion({ dem, ...harsh });
  assert.ok(sharpest(output) < 2 * sharpest(dem), `${sharpest(output)} against ${sharpest(dem)}`);

  const ramp = rasterOf(dem.grid, (col) => 10 * col);
  const sloped = (await dropletErosion({ dem: ramp, droplets: 1 })).output;
  const column = (at) => mean(where(sloped, (col) => col === at));
  assert.ok(column(0) > -1 && column(3) - column(0) < 45, `${column(0)}, ${column(3)}`);
});
