import { fillDepressions, flowDirection, riverErosion } from "../../mod.ts";
import { randomAt } from "../../src/core/numeric/random.ts";
import { assert, assertClose } from "../support/assert.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { assertLedger, mean, where } from "./measures.ts";

const BARE = { diffusivity: 0, deposition: 0, routing: "d8" };
const erode = (args, ...outputs) => riverErosion({ ...BARE, ...args }, { ...QUIET, outputs });
const rough = (size, cell) =>
  rasterOf(utmGrid(size, size, cell), (col, row) => randomAt(1, col, row));

/** The receiver of each cell that has one, and the metres to it. */
async function reachesOf(dem) {
  const { values } = (await flowDirection({ dem }, QUIET)).output, { width, transform } = dem.grid;
  const steps = [1, width + 1, width, width - 1, -1, -width - 1, -width, 1 - width];
  return [...values.keys()].filter((cell) => values[cell] > 0).map((cell) => {
    const way = Math.log2(values[cell]);
    return { cell, next: cell + steps[way], length: transform[1] * (way % 2 ? Math.SQRT2 : 1) };
  });
}

for (const n of [0.7, 1, 2, 4]) {
  Deno.test(`at steady state the slope is (U/K)^(1/n) A^(−m/n), for n = ${n}`, async () => {
    // With this K the slope is 0.1 at 1 km² for every n.
    const law = {
      erodibility: 1e-3 / 100 ** n,
      areaExponent: n / 2,
      slopeExponent: n,
      uplift: 1e-3,
    };
    const dem = rough(40, 500);
    const result = await erode({ dem, ...law, duration: 2e7, timeStep: 5e4 }, "drainageArea");
    const { output: { values }, drainageArea } = result;
    for (const { cell, next, length } of await reachesOf(result.output)) {
      const expected = 0.1 * Math.sqrt(1e6 / drainageArea.values[cell]);
      assertClose((values[cell] - values[next]) / length / expected, 1, 0.01);
    }
    assertLedger(dem, result);
  });
}

Deno.test("a knickpoint travels at K·A^m", async () => {
  // One channel between walls. Rain falls only on its head, as on 100 km².
  const grid = utmGrid(400, 3, 50), wall = (row) => row === 1 ? 0 : 5000;
  const dem = rasterOf(
    grid,
    (col, row) => wall(row) + (col > 40 ? 100 : 0) + 0.001 * col + (col === 399 ? 9 : 0),
  );
  const rain = rasterOf(grid, (col, row) => col === 398 && row === 1 ? 1e6 : 0);
  const erodibility = rasterOf(
    grid,
    (col, row) => row === 1 && col < 398 ? 1e-5 * Math.sqrt(40) : 0,
  );
  const { output } = await erode({
    dem,
    precipitation: rain,
    erodibility,
    duration: 1e5,
    timeStep: 200,
  });
  const front = where(output, (_, row) => row === 1).findIndex((height) => height > 50);
  assertClose((front - 41) * 50, 0.1 * 1e5, 200);
});

Deno.test("a Gaussian hill diffuses to half its height and keeps its volume", async () => {
  const hill = (col, row) => 100 * Math.exp(-((col - 100) ** 2 + (row - 100) ** 2) * 25 / 5000);
  const dem = rasterOf(utmGrid(201, 201, 5), hill);
  const { output } = await erode({
    dem,
    erodibility: 0,
    diffusivity: 0.01,
    duration: 125000,
    timeStep: 1000,
  });
  assertClose(Math.max(...output.values), 50, 0.5);
  assertClose(mean(output.values) * 201 ** 2 * 25, 1570796, 200);
});

Deno.test("a mature network follows Hack's law", async () => {
  const args = {
    dem: rough(128, 200),
    uplift: 1e-3,
    erodibility: 1e-5,
    duration: 1e7,
    timeStep: 1e5,
  };
  const { output, drainageArea: { values: areas } } = await erode(
    { ...args, routing: "random" },
    "drainageArea",
  );
  const reaches = (await reachesOf(output)).sort((a, b) =>
    output.values[b.cell] - output.values[a.cell]
  );
  const longest = new Float64Array(areas.length), drained = new Float64Array(areas.length).fill(1);
  for (const { cell, next, length } of reaches) {
    longest[next] = Math.max(longest[next], longest[cell] + length);
    drained[next] += drained[cell];
  }
  const streams = reaches.filter(({ cell }) => drained[cell] >= 30);
  const [xs, ys] = [drained, longest].map((of) => streams.map(({ cell }) => Math.log(of[cell])));
  const covariance = (a, b) => mean(a.map((it, at) => it * b[at])) - mean(a) * mean(b);
  assertClose(covariance(xs, ys) / covariance(xs, xs), 0.55, 0.06);
});

Deno.test("random routing breaks the straight streaks that D8 cuts into a cone", async () => {
  const dem = rasterOf(utmGrid(161, 161), (col, row) => 2000 - 9 * Math.hypot(col - 80, row - 80));
  const straightShare = async (routing) => {
    const reaches = await reachesOf((await erode({ dem, routing, duration: 3e4 })).output);
    const stepAt = new Map(reaches.map(({ cell, next }) => [cell, next - cell]));
    const runsOn = ({ cell }) =>
      [1, 2, 3, 4, 5].every((it) => stepAt.get(cell + it * stepAt.get(cell)) === stepAt.get(cell));
    return reaches.filter(runsOn).length / reaches.length;
  };
  assert.ok(await straightShare("random") < 0.3 * await straightShare("d8"));
});

Deno.test("a closed bowl keeps all that is eroded, and its lake silts up", async () => {
  const dem = rasterOf(utmGrid(81, 81), (col, row) => Math.hypot(col - 40, row - 40) ** 2 / 5);
  const hillside = await erode({ dem, deposition: 1, duration: 1e5 });
  assert.ok(hillside.report.erodedVolume > 0);
  assertClose(hillside.report.depositedVolume / hillside.report.erodedVolume, 1, 1e-4);
  assert.ok(hillside.output.values[40 * 81 + 40] > 5);
});

Deno.test("rivers build deltas, and lakes do not hold them up", async () => {
  const dem = hills(utmGrid(128, 128)), seaLevel = 430;
  const { output } = await riverErosion({ dem, seaLevel }, QUIET);
  const land = ({ values }) => values.filter((height) => height > seaLevel).length;
  assert.ok(
    output.values.some((height, cell) => height > seaLevel && dem.values[cell] < seaLevel - 3),
  );
  assert.ok(land(output) > land(dem));
  // No river can drain what lies below the sea.
  const pooled = async ({ grid, values }) => {
    const dem = { grid, values: values.map((height) => Math.max(height, seaLevel)) };
    return (await fillDepressions({ dem, seaLevel }, QUIET)).report.filledVolume;
  };
  assert.ok(await pooled(output) < 0.5 * await pooled(dem));
});

Deno.test("one step of any length, with any exponents, stays within the terrain's range", async () => {
  const dem = hills(utmGrid(60, 60)),
    [low, high] = [Math.min(...dem.values), Math.max(...dem.values)];
  for (const slopeExponent of [0.1, 1, 3, 10]) {
    for (const areaExponent of [0.05, 0.5, 4]) {
      for (const deposition of [0, 1, 100]) {
        const law = { slopeExponent, areaExponent, deposition, erodibility: 1e-3, diffusivity: 10 };
        const { output } = await erode({ dem, ...law, duration: 2e9, timeStep: 1e9 });
        assert.ok(
          output.values.every((it) => it >= low - 0.01 && it <= high + 0.01),
          JSON.stringify(law),
        );
      }
    }
  }
});
