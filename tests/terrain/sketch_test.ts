// What each kind of drawn thing must become.
import { fillDepressions, flowAccumulation, rivers, sketchTerrain } from "../../mod.ts";
import { distanceTo } from "../../src/raster/distance.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { valueRange } from "../../src/raster/raster.ts";
import { polygonCoverage } from "../../src/vector/rasterize.ts";
import { assert, assertClose } from "../support/assert.ts";
import { testNeeding } from "../support/needs.ts";
import { NEEDS_REALISM, realismOf } from "../support/realism.ts";
import { QUIET } from "../support/terrain.ts";
import { mean } from "../erosion/measures.ts";
import {
  along,
  COAST,
  EAST_RANGE,
  ISLAND,
  LAKE,
  layerOf,
  RIVERS,
  valuesNear,
  WEST_RANGE,
} from "./sketches.ts";

const CELL = 100, SEA = { seaLevel: 0 };
const sketch = (args, ...outputs) => sketchTerrain(args, { onWarning: assert.fail, outputs });
let made;
const island = () => made ??= sketch({ ...ISLAND, cellSize: CELL }, "water");
const share = (list, test) => list.filter(test).length / list.length;
const highestNear = (dem, point, reach) => Math.max(...valuesNear(dem, point, reach));

Deno.test("at coast-roughness 0 the coast is as drawn, and else it moves no farther than reported", async () => {
  const exact = await sketch({ land: ISLAND.land, cellSize: 200, coastRoughness: 0 });
  for (const { output: { grid, values }, report } of [exact, await island()]) {
    const drawn = Uint8Array.from(polygonCoverage(ISLAND.land, grid), (part) => part >= 0.5);
    const away = [drawn, drawn.map((it) => 1 - it)].map((side) =>
      distanceTo(side, cellMetrics(grid), Infinity)
    );
    const moved = [...values.keys()].filter((cell) => values[cell] > 0 !== (drawn[cell] === 1));
    const farthest = Math.max(0, ...moved.map((cell) => away[drawn[cell]][cell]));
    assert.ok(farthest <= report.coastRoughness + report.meanCellSize, `${farthest} m`);
    if (report.coastRoughness === 0) assert.equal(moved.length, 0);
    else assert.ok(farthest > 0.5 * report.coastRoughness);
  }
});

Deno.test("a shelf and a slope lie offshore", async () => {
  const { output } = await sketch({ land: ISLAND.land, cellSize: 200, coastRoughness: 0 });
  const [shelf, floor] = [[3.5, 20], [-3, 20]].map((point) => valuesNear(output, point)[0]);
  assert.ok(shelf < 0 && shelf > -130 && floor < -600, `${shelf} and ${floor}`);
});

Deno.test("a range has its crest on the line and its height, and a peak is a summit", async () => {
  const { output } = await island();
  for (const [line, height] of [[WEST_RANGE, 1800], [EAST_RANGE, 1200]]) {
    const crest = along(line).map((point) => highestNear(output, point, 12));
    assertClose(
      Math.max(...along(line).map((point) => highestNear(output, point, 35))) / height,
      1,
      0.1,
    );
    assert.ok(
      share(along(line), (point, at) => crest[at] > 0.7 * highestNear(output, point, 30)) > 0.9,
    );
    assert.ok(Math.min(...crest) < 0.85 * Math.max(...crest), "no pass");
  }
  assertClose(valuesNear(output, [37, 34])[0] / 1500, 1, 0.05);
  assert.equal(highestNear(output, [37, 34], 2), highestNear(output, [37, 34], 20));
});

Deno.test("rivers finds each drawn river, which runs downhill and through a gorge", async () => {
  const { output } = await island(), { report } = await rivers({ dem: output, ...SEA }, QUIET);
  const areas = (await flowAccumulation({ dem: output, ...SEA }, QUIET)).output;
  const inLake = ([x, y]) => x > 21.5 && x < 26.5 && y > 18.5 && y < 23;
  for (const [index, line] of RIVERS.entries()) {
    const points = along(line).filter((point) =>
      !inLake(point) && valuesNear(output, point)[0] > 0
    );
    const found = share(points, (point) => highestNear(areas, point, 2) >= report.minArea);
    assert.ok(found >= 0.9, `river ${index}: ${found}`);
    const beds = (index === 0 ? points.toReversed() : points).filter((_, at) => at % 40 === 0)
      .map((point) => Math.min(...valuesNear(output, point, 2)));
    assert.deepEqual(beds, beds.toSorted((a, b) => b - a));
  }
  assert.ok(highestNear(output, [48, 23], 25) - Math.min(...valuesNear(output, [48, 23], 2)) > 500);
  assert.ok(
    highestNear(areas, [26.6, 13], 2) >
      highestNear(areas, [26.4, 16], 2) + highestNear(areas, [28.5, 15.5], 2),
  );
});

Deno.test("a lake is level and has a bed, and apart from it the land drains", async () => {
  const { output, water } = await island();
  assert.equal(water.features.length, 1);
  const { area, level, volume } = water.features[0].properties;
  assertClose(area / 10.5e6, 1, 0.2);
  assert.ok(volume / area > 2 && valuesNear(output, [24, 21])[0] < level - 3);
  assertClose(
    (await fillDepressions({ dem: output, ...SEA }, QUIET)).report.filledVolume / volume,
    1,
    1e-4,
  );
});

Deno.test("a lake that no river leaves gets an outlet, and keeps a given level", async () => {
  const lakes = layerOf("polygon", [[LAKE, { Level: "350 m" }], [[
    40,
    20,
    40,
    23,
    44,
    23,
    44,
    20,
  ]]]);
  const { water, output } = await sketch({ land: ISLAND.land, lakes, cellSize: 200 }, "water");
  assert.equal(water.features.length, 2);
  assert.ok(water.features.some(({ properties }) => Math.abs(properties.level - 350) < 0.01));
  assert.ok(mean(valuesNear(output, [24, 21], 18)) > 300, "the lake is perched");
});

Deno.test("each kind of area looks its part", async () => {
  const kinds = ["plain", "hills", "plateau", "mountains", "volcano"],
    middle = (at) => [10 + 20 * at, 15];
  const areas = layerOf(
    "polygon",
    kinds.map((kind, at) => {
      const [x, y] = middle(at);
      return [[x - 8, y - 8, x - 8, y + 8, x + 8, y + 8, x + 8, y - 8], { kind }];
    }),
  );
  const { output } = await sketch({ areas, extent: [-5000, -5000, 105000, 35000], cellSize: 200 });
  const [plain, hills, plateau, mountains, volcano] = kinds.map((_, at) =>
    valuesNear(output, middle(at), 22).sort((a, b) => a - b)
  );
  const quantile = (list, part) => list[Math.floor(part * (list.length - 1))];
  const relief = (list) => quantile(list, 0.95) - quantile(list, 0.05);
  assert.ok(3 * relief(plain) < relief(hills) && 3 * relief(hills) < relief(mountains));
  assert.ok(quantile(plateau, 0.4) > 0.8 * quantile(plateau, 1), "the plateau has no top");
  assert.ok(
    quantile(plateau, 0.5) > 2 * mean(valuesNear(output, [50, 27], 5)),
    "nor an escarpment",
  );
  assert.equal(highestNear(output, middle(4), 6), volcano.at(-1));
});

Deno.test("a painted guide keeps its large shapes, loses its steps, and drains", async () => {
  const grid = { width: 60, height: 50, transform: [0, 1, 0, 50, 0, -1], crs: null };
  const hill = (col, row, x, y, size) => Math.exp(-((col - x) ** 2 + (row - y) ** 2) / size ** 2);
  const grey = (col, row) =>
    Math.max(0, Math.round(24 * hill(col, row, 20, 25, 11) + 12 * hill(col, row, 42, 22, 9)) - 2);
  const values = new Float32Array(3000).map((_, cell) => grey(cell % 60, Math.floor(cell / 60)));
  const guide = { grid, values, dataType: "uint8" };
  const { output } = await sketch({
    guide,
    extent: [0, 0, 60000, 50000],
    guideHeight: 2000,
    cellSize: 200,
  });
  for (const [col, row] of [[20, 25], [42, 22], [31, 24], [20, 14], [12, 25]]) {
    const wanted = mean(
      valuesNear({ grid: { ...grid, transform: [0, 1000, 0, 50000, 0, -1000] }, values }, [
        col + 0.5,
        49.5 - row,
      ], 2),
    );
    assertClose(
      mean(valuesNear(output, [col + 0.5, 49.5 - row], 12)),
      (wanted - 0.5) / 21.5 * 2000,
      200,
    );
  }
  assert.ok(output.values[0] < 0);
  const land = output.values.filter((height) => height > 0),
    steps = land.map((height) => height / 2000 * 21.5 % 1);
  assertClose(share(steps, (part) => part > 0.4 && part < 0.6), 0.2, 0.05);
  assert.equal((await fillDepressions({ dem: output, ...SEA }, QUIET)).report.filledVolume, 0);
});

Deno.test("moving a range leaves far basins alone, and a draft has the same main valleys", async () => {
  const moved = layerOf("line", [[WEST_RANGE.map((it) => it - 2), { height: 1800, width: 11000 }], [
    EAST_RANGE,
    { height: 1200, width: 9000 },
  ]]);
  const { output } = await island(),
    other = (await sketch({ ...ISLAND, ranges: moved, cellSize: CELL })).output;
  const [before, after] = [output, other].map((dem) => valuesNear(dem, [48, 25], 60));
  assert.ok(mean(before.map((it, at) => Math.abs(it - after[at]))) < 0.03 * 1200);
  assert.ok(Math.abs(highestNear(other, [20, 33], 3) - highestNear(output, [20, 33], 3)) > 200);

  const draft = (await sketch({ ...ISLAND, cellSize: 4 * CELL })).output;
  const [fine, coarse] = await Promise.all(
    [output, draft].map(async (dem) => (await flowAccumulation({ dem, ...SEA }, QUIET)).output),
  );
  const t = coarse.grid.transform,
    main = [...coarse.values.keys()].filter((cell) =>
      coarse.values[cell] > 2e7 && draft.values[cell] > 0
    )
      .map((
        cell,
      ) => [
        (t[0] + (cell % coarse.grid.width + 0.5) * t[1]) / 1000,
        (t[3] + (Math.floor(cell / coarse.grid.width) + 0.5) * t[5]) / 1000,
      ]);
  const kept = share(main, (point) => highestNear(fine, point, 8) > 1e7);
  assert.ok(main.length > 100 && kept > 0.85, `${kept} of ${main.length}`);
});

Deno.test("land alone gets ranges that suit its size, which wear down with age", async () => {
  const highest = [];
  for (const [unit, age] of [[100, 0.5], [1000, 0.5], [80_000, 0.5], [1000, 1]]) {
    const land = layerOf("polygon", [[COAST]], { unit });
    const { output, report } = await sketch({ land, age, cellSize: 0.4 * unit });
    assert.ok(report.rangeCount >= (unit > 1e4 ? 2 : 1));
    highest.push(valueRange(output.values).max);
  }
  const [islet, isle, continent, worn] = highest;
  assert.ok(
    islet < 700 && islet < isle && isle < continent && continent < 6000 && worn < 0.6 * isle,
    `${highest}`,
  );
});

testNeeding(NEEDS_REALISM, "a sketched island has the statistics of real land", async () => {
  const [measures] = await realismOf((await island()).output), { skew, decay, grid } = measures;
  assert.ok(skew >= 0 && decay >= 4.2 && grid <= 0.05, JSON.stringify(measures));
});

Deno.test("a lake that no drawn river reaches is there, wherever it lies", async () => {
  const corners = [[18, 27], [30, 20], [44, 30], [12, 16]];
  const lakes = layerOf(
    "polygon",
    corners.map(([x, y]) => [[x, y, x, y + 2, x + 2, y + 2, x + 2, y]]),
  );
  for (const cellSize of [300, 400]) {
    const { water } = await sketch({ land: ISLAND.land, lakes, cellSize }, "water");
    assert.equal(water.features.length, corners.length);
  }
});
