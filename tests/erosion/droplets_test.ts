import { dropletErosion, lakes } from "../../mod.ts";
import { meanSlope } from "../../src/raster/gradients.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { assert, assertClose, assertSameValues } from "../support/assert.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { plainDroplets, USUAL_RULES } from "./droplet_reference.ts";
import { mean, where } from "./measures.ts";

const dem = hills(utmGrid(200, 200));

Deno.test("droplets erode as the plain reference does", async () => {
  const { change } = await dropletErosion({ dem, pits: "stop", droplets: 1 }, {
    outputs: ["change"],
  });
  const heights = dem.values.slice(), typicalDrop = 30 * meanSlope(heights, cellMetrics(dem.grid));
  plainDroplets(heights, 200, { ...USUAL_RULES, droplets: 1, typicalDrop });
  const plain = heights.map((height, cell) => height - dem.values[cell]);
  const product = (a, b) => mean(a.map((value, cell) => value * b[cell]));
  const [ours, theirs] = [product(change.values, change.values), product(plain, plain)];
  assertClose(Math.sqrt(ours / theirs), 1, 0.03);
  assert.ok(product(change.values, plain) > 0.95 * Math.sqrt(ours * theirs));
});

Deno.test("overflow leaves far fewer and smaller depressions than stopping", async () => {
  const left = {};
  for (const pits of ["stop", "overflow"]) {
    const { output } = await dropletErosion({ dem, pits });
    const { features } = (await lakes({ dem: output, minArea: 0, minDepth: 1 }, QUIET)).output;
    left[pits] = [features.length, features.reduce((sum, it) => sum + it.properties.volume, 0)];
  }
  console.log(left);
  assert.ok(left.overflow[0] < 0.7 * left.stop[0] && left.overflow[1] < 0.3 * left.stop[1]);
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

Deno.test("threads share a large run without changing a bit", async () => {
  const large = hills(utmGrid(700, 700)), args = { dem: large, droplets: 0.2, seaLevel: 350 };
  const [one, three] = [
    await dropletErosion(args, { threads: 1 }),
    await dropletErosion(args, { threads: 3 }),
  ];
  assertSameValues(three.output.values, one.output.values);
});
