import { fillDepressions, flowAccumulation, ResourceError, rivers } from "../../mod.ts";
import { rasterizeDrawing } from "../../src/io/svg_raster.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import {
  assertNetwork,
  cellAt,
  dammedValley,
  forAwkwardDems,
  planetGrid,
  sum,
  terrainFor,
} from "./reference.ts";

/** One straight valley down the middle row, falling to the east. */
function valley(cellSize) {
  const width = 400 / cellSize, height = 100 / cellSize + 1, middle = (height - 1) / 2;
  return rasterOf(
    utmGrid(width, height, cellSize),
    (col, row) => cellSize * (Math.abs(row - middle) - col / 100),
  );
}

Deno.test("rivers form one network that runs downhill in the carved DEM to an outlet", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const terrain = terrainFor(dem, seaLevel);
    const filled = (await fillDepressions({ dem, seaLevel }, QUIET)).output.values;
    for (const [smooth, carveDepth] of [[true, 0], [false, 2]]) {
      const args = { dem, seaLevel, smooth, carveDepth };
      const { output, carved } = await rivers(args, { ...QUIET, outputs: ["carved"] });
      const channel = assertNetwork(terrain, output, carved, filled);
      carved.values.forEach((height, cell) => {
        if (channel.has(cell)) assert.ok(height <= dem.values[cell]);
        else assert.ok(Object.is(height, dem.values[cell]));
      });
    }
  }, 100));

Deno.test("a reach's attributes are true, and its head does not depend on the cell size", async () => {
  for (const cellSize of [1, 5]) {
    const { output: { features }, carved } = await rivers(
      { dem: valley(cellSize), minArea: 10000, carveDepth: 3 },
      { ...QUIET, outputs: ["carved"] },
    );
    assert.equal(features.length, 1);
    const [{ geometry: { coordinates }, properties }] = features;
    assertClose(
      coordinates[0][0] - 400000,
      cellSize + 10000 / (100 - cellSize),
      cellSize,
      "the head",
    );
    assertClose(properties.length, coordinates.at(-1)[0] - coordinates[0][0], 1e-6);
    assertClose(properties.area, (400 - 2 * cellSize) * (100 - cellSize), 1e-6);
    assertClose(properties.discharge, properties.area / 31557600, 1e-12);
    assertClose(properties.width, 7.2 * Math.sqrt(properties.discharge), 1e-12);
    const head = cellAt(carved.grid, coordinates[0]);
    assertClose(valley(cellSize).values[head] - carved.values[head], 3, 1e-5);
  }
});

Deno.test("rain moves the heads of rivers, and leaves their areas true", async () => {
  const dem = hills(utmGrid(120, 100));
  const precipitation = rasterOf(dem.grid, (col) => col < 60 ? 2000 : 100);
  const { features } = (await rivers({ dem, precipitation, smooth: false })).output;
  const heads = features.filter(({ properties }) => properties.strahler === 1);
  const wet = heads.filter(({ geometry }) => geometry.coordinates[0][0] < 401800);
  assert.ok(wet.length > 0.85 * heads.length);
  const areas = (await flowAccumulation({ dem })).output.values;
  const flows = (await flowAccumulation({ dem, weight: precipitation })).output.values;
  for (const { geometry, properties } of features) {
    const last = cellAt(dem.grid, geometry.coordinates.at(-2));
    assert.equal(properties.area, areas[last]);
    assertClose(properties.discharge * 31557600e3 / flows[last], 1, 1e-9);
  }
});

Deno.test("a river goes on across the seam of a planet", async () => {
  const dem = rasterOf(planetGrid(72, 37), (col, row) => {
    const downstream = (col + 20) % 72;
    return downstream > 40 ? -10 : 50 - downstream + 5 * Math.abs(row - 18);
  });
  const { output, carved } = await rivers({ dem, minArea: 2e13 }, { outputs: ["carved"] });
  assertNetwork(terrainFor(dem), output, carved);
  const [{ geometry: { coordinates: [west, east] }, properties }] = output.features;
  assert.deepEqual([west.at(-1)[0], east[0][0], west.at(-1)[1]], [360, 0, east[0][1]]);
  assertClose(properties.length / (east.at(-1)[0] + 360 - west[0][0]), 111320, 200);
});

Deno.test("the chosen min-area is reported, and one that is too large is explained", async () => {
  const dem = hills(utmGrid(200, 150));
  const { output, report } = await rivers({ dem });
  assert.ok(report.reaches > 50 && report.reaches < 1000);
  assert.deepEqual((await rivers({ dem, minArea: report.minArea })).output, output);
  assertClose(report.length, sum(output.features.map((it) => it.properties.length)), 1e-6);
  const warnings = [], options = { onWarning: (text) => warnings.push(text), outputs: ["map"] };
  assert.equal((await rivers({ dem, minArea: 1e9 }, options)).report.reaches, 0);
  assert.match(warnings[0], /No river has a catchment of 1,000 km².*drains [\d.]+ km²/);
  await assertFails(() => rivers({ dem, minArea: 0 }, { memory: 2e6 }), ResourceError, /min-area/);
});

Deno.test("an undeclared sea gets a warning", async () => {
  const warnings = [], dem = rasterOf(utmGrid(20, 20), (col) => Math.max(0, col - 9));
  await rivers({ dem }, { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /50% of the DEM is at or below 0 m/);
});

Deno.test("the map shows the river and its lake in blue, and no river across the lake", async () => {
  const { dem, floorRow } = dammedValley();
  const { map } = await rivers({ dem, minArea: 1e5 }, { outputs: ["map"] });
  const { rgba, width } = await rasterizeDrawing(map), scale = width / 80;
  const isBlue = (col, row) => {
    const at = 4 * (Math.floor((row + 0.5) * scale) * width + Math.floor((col + 0.5) * scale));
    return rgba[at + 2] > rgba[at] + 30;
  };
  assert.ok(isBlue(79, floorRow(79)) && isBlue(55, floorRow(55) + 2));
  assert.ok(!isBlue(70, floorRow(70) + 4));
  // The river runs under these pixels, and must not show.
  const colours = new Set();
  for (let y = Math.floor((floorRow(55) - 1) * scale); y < (floorRow(55) + 2) * scale; y++) {
    const at = 4 * (y * width + Math.floor(55.5 * scale));
    colours.add(rgba.subarray(at, at + 3).join());
  }
  assert.equal(colours.size, 1);
});

Deno.test("carving leaves a lake or a deep pit at its level, and cuts a low dam", async () => {
  const options = { ...QUIET, outputs: ["carved"] };
  const changed = (cols, by) =>
    rasterOf(
      utmGrid(200, 21),
      (col, row) =>
        100 + 2 * Math.abs(row - 10) - col / 20 + (row === 10 && cols.includes(col) ? by : 0),
    );
  for (const dem of [changed([30, 31, 32, 33, 34, 35], -40), changed([30], -40)]) {
    const { carved } = await rivers({ dem, minArea: 1e5, minLakeArea: 2000 }, options);
    assert.deepEqual(carved.values, dem.values);
  }
  const dem = changed([60], 0.3),
    { carved } = await rivers({ dem, minArea: 1e5, minLakeArea: 1e5 }, options);
  const bed = carved.values.slice(2010, 2200);
  assert.ok(bed.every((height, at) => at === 0 || height < bed[at - 1]));
});

Deno.test("reaches know their heights in metres, their way to the mouth and their main stem", async () => {
  const dem = { ...hills(utmGrid(120, 100)), zUnit: "ft" };
  const filled = (await fillDepressions({ dem }, QUIET)).output.values;
  const { features } = (await rivers({ dem }, QUIET)).output,
    all = features.map((it) => it.properties);
  for (const { geometry: { coordinates }, properties: reach } of features) {
    const [top, bottom] = [0, -1].map((end) =>
      0.3048 * filled[cellAt(dem.grid, coordinates.at(end))]
    );
    assertClose(reach.top_height, top, 1e-9), assertClose(reach.bottom_height, bottom, 1e-9);
    assertClose(reach.gradient * reach.length, top - bottom, 1e-9);
    const below = all[reach.next_id - 1];
    assert.equal(reach.mouth_distance, below ? below.mouth_distance + below.length : 0);
    const donors = all.filter((it) => it.next_id === reach.id).sort((a, b) => b.area - a.area);
    if (donors[0]?.area === donors[1]?.area) continue;
    assert.deepEqual(donors.map((it) => it.main_stem), [
      reach.main_stem,
      ...donors.slice(1).map((it) => it.id),
    ]);
  }
});
