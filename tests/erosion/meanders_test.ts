import { kinks } from "@turf/turf";
import fc from "fast-check";
import { fillDepressions, flowAccumulation, meanderRivers, rivers } from "../../mod.ts";
import { worldToCell } from "../../src/raster/grid.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert, assertClose } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, UTM, utmGrid } from "../support/terrain.ts";
import { assertLedger, inThreeUnits, mean, where } from "./measures.ts";

const CELL = 30, WIDTH = 90, grid = utmGrid(500, 160, CELL);
const run = (args, options) =>
  meanderRivers(args, { ...QUIET, outputs: ["output", "channels", "oxbows"], ...options });

/** A valley that falls east along row 80, with sides of a given slope. */
const valley = (sides) =>
  rasterOf(grid, (col, row) => 100 - 0.03 * col + sides(col) * CELL * Math.abs(row - 80));
const plain = valley(() => 0.002);

function linesOf(...lines) {
  const toMap = ([col, row]) => [400000 + col * CELL, 4000000 - row * CELL];
  const features = lines.map((line) =>
    feature({ type: "LineString", coordinates: line.map(toMap) }, { width: WIDTH })
  );
  return { name: "rivers", geometryKind: "line", crs: UTM, fields: { width: "real" }, features };
}
const AXIS = [[-50, 80.5], [600, 80.5]];

function cellsOf({ grid }, positions) {
  const cells = positions.map((position) => {
    const [col, row] = worldToCell(grid, ...position).map(Math.floor);
    return row * grid.width + col;
  });
  return cells.filter((cell, at) => cell !== cells[at - 1]);
}

function assertJoined({ features }) {
  for (const { geometry, properties } of features.filter((it) => it.properties.next_id)) {
    const next = features[properties.next_id - 1];
    assert.deepEqual(geometry.coordinates.at(-1), next.geometry.coordinates[0]);
  }
}

Deno.test("on a plain a river grows sinuous, with bends of 8 to 16 widths, and oxbows", async () => {
  for (const seed of [1, 2, 3]) {
    const { channels, oxbows, report } = await run({ dem: plain, rivers: linesOf(AXIS), seed });
    const [{ geometry, properties }] = channels.features;
    assert.equal(report.width, WIDTH);
    assert.ok(properties.sinuosity > 1.5, `sinuosity ${properties.sinuosity}`);
    const points = geometry.coordinates.filter((_, at) => at % 8 === 0);
    const turns = points.slice(2).map(([x, y], at) => {
      const [[a, b], [c, d]] = points.slice(at);
      return Math.sign((c - a) * (y - d) - (d - b) * (x - c));
    });
    const bends = turns.filter((turn, at) => turn !== turns[at - 1]).length;
    assertClose(properties.length / bends / WIDTH, 12, 4, "a bend, along the channel");
    assertClose(2 * 500 * CELL / bends / WIDTH, 12, 4, "a pair of bends, down the valley");
    assert.ok(oxbows.features.length >= 3);
    for (const shape of [geometry, ...oxbows.features]) assert.deepEqual(kinks(shape).features, []);
  }
});

Deno.test("a river stays straight in a gorge, and leaves its walls", async () => {
  const dem = valley((col) => col < 250 ? 0.6 : 0.002),
    { channels, output } = await run({
      dem,
      rivers: linesOf(AXIS),
    });
  const [{ geometry }] = channels.features,
    away = (test) =>
      Math.max(...geometry.coordinates.filter(test).map(([, y]) => Math.abs(y - 3997585)));
  assert.ok(away(([x]) => x < 407000) < 1 && away(([x]) => x > 408000) > 3 * WIDTH);
  assert.deepEqual(where(output, (col) => col < 235), where(dem, (col) => col < 235));
});

Deno.test("the floodplain is level between bluffs, and oxbows are hollows in it", async () => {
  const dem = valley(() => 0.02), { output, oxbows } = await run({ dem, rivers: linesOf(AXIS) });
  const cuts = dem.values.map((height, cell) => height - output.values[cell]);
  const isFloor = (cell) => cuts[cell] > 5 && cell % 500 > 60 && cell % 500 < 440;
  const floor = [...cuts.keys()].filter(isFloor);
  const above = (test) =>
    mean(floor.filter(test).map((cell) => output.values[cell] + 0.03 * (cell % 500)));
  const isOuter = (cell) => Math.abs(cell / 500 - 80.5) > 10;
  assert.ok(floor.length > 380 * 15);
  assertClose(above(isOuter), above((cell) => !isOuter(cell)), 2.5);
  assert.ok(
    floor.filter((cell) => output.values[cell + 500] - output.values[cell] > 3).length > 150,
  );
  const filled = (await fillDepressions({ dem: output }, QUIET)).output.values;
  const wet = oxbows.features.filter(({ geometry }) =>
    cellsOf(dem, geometry.coordinates[0]).some((cell) => filled[cell] > output.values[cell])
  );
  assert.ok(wet.length >= 2 && wet.length > 0.7 * oxbows.features.length);
});

Deno.test("tributaries drawn either way stay joined, and water follows the channels", async () => {
  const lines = linesOf([[150, 80], [100, 5]], AXIS.toReversed(), [[300, 155], [340, 81.5]]);
  lines.features[0].properties.width = lines.features[2].properties.width = 45;
  const { channels, output } = await run({ dem: plain, rivers: lines });
  assert.equal(channels.features.length, 5);
  assert.equal(channels.features.filter((it) => !it.properties.next_id).length, 1);
  assertJoined(channels);
  const { values: areas } = (await flowAccumulation({ dem: output }, QUIET)).output;
  const last = channels.features.find((it) => !it.properties.next_id);
  const cells = cellsOf(output, last.geometry.coordinates),
    most = Math.max(...where({ grid, values: areas }, (col) => col === 499));
  const carries = (cell) => [0, 1, -1, 500, -500].some((to) => areas[cell + to] > most / 2);
  assert.ok(cells.filter(carries).length > 0.97 * cells.length);
});

Deno.test("the lines of rivers can be passed on, and a lake keeps its level", async () => {
  const dem = rasterOf(
    grid,
    (col, row) => plain.values[row * 500 + col] - Math.max(0, 20 - Math.hypot(col - 250, row - 80)),
  );
  const traced = (await rivers({ dem, minArea: 2e6 }, QUIET)).output;
  const { channels, output } = await run({ dem, rivers: traced, width: WIDTH });
  assertJoined(channels);
  assert.ok(channels.features.some((it) => it.properties.sinuosity > 1.5));
  const levelOf = async (dem) =>
    (await fillDepressions({ dem }, QUIET)).output.values[80 * 500 + 250];
  assertClose(await levelOf(output), await levelOf(dem), 0.2);
});

Deno.test("on any land the channels fall, the ledger closes, and masks and the sea are kept", async () => {
  const cases = fc.record({
    grid: fc.constantFrom(utmGrid(130, 110, CELL), degreeGrid(120, 130, 10, 62, 0.0004)),
    seed: fc.nat(999),
    relief: fc.constantFrom(4, 12, 300),
    isMasked: fc.boolean(),
    hasSea: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(cases, async ({ grid, seed, relief, isMasked, hasSea }) => {
      const bumps = hills(grid, seed, relief), { width } = grid;
      const rough = rasterOf(
        grid,
        (col, row) => row < 5 && hasSea ? -5 : 1 + bumps.values[row * width + col] + 0.1 * row,
      );
      rough.values.fill(NaN, 60 * width + 30, 60 * width + 33);
      const seaLevel = hasSea ? 0 : undefined;
      const dem = (await fillDepressions({ dem: rough, seaLevel }, QUIET)).output;
      const mask = isMasked ? rasterOf(grid, (col) => Number(col > 40)) : undefined;
      const result = await run({ dem, seed, mask, seaLevel }), { values } = result.output;
      assertLedger(dem, result);
      assertJoined(result.channels);
      dem.values.forEach((height, cell) => {
        const isKept = !(height > 0) || mask?.values[cell] === 0;
        assert.ok(isKept ? Object.is(values[cell], height) : values[cell] <= height);
        if (hasSea && height > 0) assert.ok(values[cell] > 0);
      });
      for (const { geometry } of isMasked ? [] : result.channels.features) {
        const beds = cellsOf(dem, geometry.coordinates).map((cell) => values[cell]);
        beds.slice(1).forEach((bed, at) =>
          assert.ok(bed < beds[at] + 1e-3, `${beds[at]} to ${bed}`)
        );
      }
    }),
    { numRuns: 25, seed: 1 },
  );
});

Deno.test("meanders are alike in metres, feet and degrees", async () => {
  const volumes = [];
  for (const dem of inThreeUnits(plain)) {
    volumes.push((await run({ dem, width: 300, duration: 1500 })).report.erodedVolume);
  }
  for (const volume of volumes) assertClose(volume, volumes[0], 0.1 * volumes[0]);
});

Deno.test("coarse cells, steep land and unusable lines are told of", async () => {
  const warnings = [], options = { onWarning: (it) => warnings.push(it) };
  await run({ dem: plain, width: 20, duration: 100 }, options);
  await run({ dem: valley(() => 0.8), rivers: linesOf(AXIS) }, options);
  const worded = linesOf(AXIS);
  worded.features[0].properties.width = "wide";
  await run({ dem: plain, rivers: worded, duration: 100 }, options);
  assert.match(warnings[2], /A width in rivers is "wide"/);
  assert.match(warnings[0], /Cells of 30 m are too coarse .* Cells of 10 m or less would do/);
  assert.match(warnings[1], /No river meanders: .* steep/);
  assert.deepEqual((await run({ dem: plain, duration: 0 })).output.values, plain.values);
  await assert.rejects(
    run({ dem: plain, rivers: linesOf([[0, -9], [90, -9]]) }),
    /No line of rivers/,
  );
});
