// The kinds of area that are shaped further once the land is carved.
import { fillDepressions, sketchTerrain } from "../../mod.ts";
import { valueRange } from "../../src/raster/raster.ts";
import { assert, assertClose } from "../support/assert.ts";
import { QUIET } from "../support/terrain.ts";
import { COAST, layerOf, valuesNear } from "./sketches.ts";

const land = layerOf("polygon", [[COAST]]), WEST = [2, 20, 4, 38, 16, 44, 27, 38, 22, 22];
const count = (values, test) => values.filter(test).length;

function sketch(kind, more, ...outputs) {
  const areas = layerOf("polygon", [[WEST, { kind, height: 1500 }]]);
  return sketchTerrain({ land, areas, cellSize: 170, ...more }, {
    onWarning: assert.fail,
    outputs,
  });
}

Deno.test("a glaciated area has fjords and few lakes, and keeps its height and a drawn lake", async () => {
  const lakes = layerOf("polygon", [[[18, 27, 18, 29, 20, 29, 20, 27], { level: 400 }]]);
  const { output, water } = await sketch("glaciated", { lakes }, "water");
  const even = (await sketch("mountains", { lakes })).output;
  assert.ok(count(output.values, (height, cell) => height < 0 && even.values[cell] > 50) > 300);
  assertClose(valueRange(output.values).max, 1500, 150);
  assert.ok(water.features.length < 20, `${water.features.length} lakes`);
  const filled = (await fillDepressions({ dem: output, seaLevel: 0 }, QUIET)).output;
  assertClose(valuesNear(filled, [19, 28])[0], 400, 5);
  assertClose(valuesNear(output, [48, 25])[0], valuesNear(even, [48, 25])[0], 10);
});

Deno.test("canyons have benches between their cliffs, and drain", async () => {
  const rivers = layerOf("line", [[[24, 34, 15, 31, 4.5, 27]]]);
  const { output } = await sketch("canyons", { rivers });
  const at = (share) => count(output.values, (height) => Math.abs(height / 1500 - share) < 0.015);
  assert.ok(
    at(0.535) > 4 * at(0.42) && at(0.535) > 1.5 * at(0.59),
    `${[0.42, 0.535, 0.59].map(at)}`,
  );
  const filled = (await fillDepressions({ dem: output, seaLevel: 0 }, QUIET)).output;
  assert.equal(count(filled.values, (height, cell) => height > output.values[cell] + 0.01), 0);
});

Deno.test("dunes lie in their area alone, hold no lakes, and part for a river", async () => {
  const rivers = layerOf("line", [[[45, 30, 24, 34, 15, 31, 4.5, 27]]]), warnings = [];
  const areas = layerOf("polygon", [[WEST, { kind: "dunes" }]]);
  const { output, water, network } = await sketchTerrain({ land, areas, rivers, cellSize: 170 }, {
    onWarning: (it) => warnings.push(it),
    outputs: ["water", "network"],
  });
  assert.match(warnings.join(), /Cells of 170 m are too coarse for dunes/);
  const { values: filled } = (await fillDepressions({ dem: output, seaLevel: 0 }, QUIET)).output;
  const hollows = { ...output, values: filled.map((level, cell) => level - output.values[cell]) };
  const { width } = output.grid, isHollow = (depth) => depth > 0.5;
  assert.ok(count(hollows.values, isHollow) > 300);
  assert.equal(count(hollows.values, (it, cell) => isHollow(it) && cell % width > 0.6 * width), 0);
  assert.equal(water.features.length, 0);
  const [west, , , north] = output.grid.transform;
  for (const [x, y] of network.features.flatMap(({ geometry }) => geometry.coordinates)) {
    const [col, row] = [x - west, north - y].map((metres) => Math.floor(metres / 170));
    assert.ok(!isHollow(hollows.values[row * width + col]));
  }
});
