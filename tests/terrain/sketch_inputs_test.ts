// Drawings as people make them: sloppy, in any CRS, or in none.
import { DataError, fillDepressions, ParameterError, sketchTerrain } from "../../mod.ts";
import { randomSequence } from "../../src/core/numeric/random.ts";
import { reprojectLayer } from "../../src/io/crs_transform.ts";
import { valueRange } from "../../src/raster/raster.ts";
import { readDrawing } from "../../src/terrain/sketch/drawing.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { degreeGrid, QUIET, rasterOf } from "../support/terrain.ts";
import { mean, where } from "../erosion/measures.ts";
import { along, COAST, ISLAND, layerOf, valuesNear, WEST_RANGE } from "./sketches.ts";

const { crs: DEGREES } = degreeGrid(2, 2, 0, 0, 1);

async function sketch(args, ...outputs) {
  const warnings = [];
  const result = await sketchTerrain({ cellSize: 500, ...args }, {
    onWarning: (text) => warnings.push(text),
    outputs,
  });
  return { ...result, warnings };
}

Deno.test("a height is read however it is typed, or is refused by feature", () => {
  const read = (properties) => {
    const warnings = [], ranges = layerOf("line", [[WEST_RANGE, properties]]);
    return [readDrawing({ ranges }, (text) => warnings.push(text)).ranges[0].height, ...warnings];
  };
  for (
    const text of [
      2500,
      "2500",
      "2,500",
      "2.500",
      "2 500 m",
      "2'500",
      "2,5 km",
      "2.500km",
      "2500,0",
      "2,500.0",
    ]
  ) {
    assert.deepEqual(read({ Height: text }), [2500], text);
  }
  assert.deepEqual(read({ ELEVATION: "1,000ft", height: null }), [304.8]);
  assert.deepEqual(read({ height: " " }), [undefined]);
  for (const text of ["high", -5, "1,2,3", "5 kg", 1e9]) {
    const [height, warning] = read({ height: text, name: "Spine" });
    assert.equal(height, undefined);
    assert.match(warning, /height of ranges, feature 1 \("Spine"\)/);
  }
});

Deno.test("doubled vertices change nothing, and layers in another CRS hardly anything", async () => {
  const { land, ranges } = ISLAND,
    plain = (await sketch({ land, ranges, coastRoughness: 0 })).output;
  const doubled = layerOf("polygon", [[[...COAST.slice(0, 4), ...COAST.slice(2)]]]);
  assertSameValues(
    (await sketch({ land: doubled, ranges, coastRoughness: 0 })).output.values,
    plain.values,
  );
  const { output } = await sketch({
    land,
    ranges: await reprojectLayer(ranges, DEGREES),
    coastRoughness: 0,
  });
  assert.deepEqual(output.grid, plain.grid);
  assert.ok(mean(output.values.map((it, cell) => Math.abs(it - plain.values[cell]))) < 10);
});

Deno.test("the vertices that reprojecting adds do not make a coast count as detailed", async () => {
  const dense = layerOf("polygon", [[along([...COAST, ...COAST.slice(0, 2)]).flat()]]);
  const roughness = async (land) => (await sketch({ land, cellSize: 2000 })).report.coastRoughness;
  assert.equal(await roughness(dense), await roughness(ISLAND.land));
});

Deno.test("what contradicts itself is told by feature, and the rest is made", async () => {
  const { output, warnings } = await sketch({
    land: layerOf("polygon", [[[0, 0, 40, 30, 40, 0, 0, 30]]]),
    ranges: layerOf("line", [[[2, 15, 12, 15, 20, 28]], [[18, 2, 22, 2]], [[5, 5, 5, 5]]]),
    peaks: layerOf("point", [[[20, 27], { name: "Atlantis" }]]),
    areas: layerOf("polygon", [[[30, 10, 38, 10, 38, 20], { kind: "platau" }]]),
    rivers: layerOf("line", [[[36, 2, 36, 28]], [[19, 26, 21, 28]]]),
  });
  const told = [
    /ranges, feature 2 lies in the sea/,
    /ranges, feature 3 has no shape/,
    /"Atlantis"\) lies in the sea/,
    /mean plateau/,
    /rivers, feature 1 runs from sea to sea/,
    /rivers, feature 2 lies in the sea/,
  ];
  for (const pattern of told) assert.match(warnings.join("\n"), pattern);
  assert.equal(warnings.length, told.length);
  assert.ok(valuesNear(output, [6, 15])[0] > 100 && valuesNear(output, [20, 25])[0] < 0);
});

Deno.test("any one layer is enough, with a CRS or without", async () => {
  for (const [name, layer] of Object.entries(ISLAND)) {
    const { output } = await sketch({
      [name]: { ...layer, crs: null },
      cellSize: name === "lakes" ? 50 : 300,
    });
    const { min, max } = valueRange(output.values);
    assert.equal(output.grid.crs, null);
    assert.ok(
      max > 20 && min < 0 === (name === "land") && output.values.every(Number.isFinite),
      name,
    );
  }
  await assertFails(() => sketchTerrain({}), ParameterError, /nothing to go by/);
  await assertFails(() => sketch({ ...ISLAND, cellSize: 2e4 }), ParameterError, /too few/);
  await assertFails(
    () => sketch({ ...ISLAND, extent: [1e5, 1e5, 2e5, 2e5] }),
    DataError,
    /No land/,
  );
});

Deno.test("a planet has no seam at 180°, and an island that is split there is not a planet", async () => {
  const inDegrees = (kind, shapes) =>
    layerOf(kind, shapes.map((it) => [it]), { unit: 1, crs: DEGREES });
  const land = inDegrees("polygon", [[140, -40, 140, 40, 180, 40, 180, -40], [
    -180,
    -40,
    -180,
    40,
    -140,
    40,
    -140,
    -40,
  ], [0, 0, 0, 30, 30, 0]]);
  const { output } = await sketch({
    land,
    ranges: inDegrees("line", [[160, 5, -160, -5]]),
    cellSize: 1.5e5,
  });
  const { width, height } = output.grid,
    column = (at) => where(output, (col, row) => col === at && Math.abs(row / height - 0.5) < 0.18);
  const beside = [width - 3, width - 2, 0, 1];
  const step = (a, b) => mean(column(a).map((it, row) => Math.abs(it - column(b)[row])));
  assert.ok(step(width - 1, 0) < 1.6 * mean(beside.map((col) => step(col, col + 1))));
  assert.ok(
    Math.max(...column(0)) > 1500 && output.values[width * (height >> 1) + (width >> 2)] < 0,
  );

  const split = inDegrees("polygon", [[179, -17, 179, -16, 180, -16, 180, -17], [
    -180,
    -17,
    -180,
    -16,
    -179,
    -16,
    -179,
    -17,
  ]]);
  const { grid } = (await sketch({ land: split, cellSize: 2000 })).output;
  assertClose(grid.width * grid.transform[1], 2.56, 0.05);
});

Deno.test("wet land wears lower, and feeds larger rivers", async () => {
  const grid = {
    width: 2,
    height: 1,
    transform: [-1e4, 4e4, 0, 6e4, 0, -8e4],
    crs: ISLAND.land.crs,
  };
  const areas = layerOf("polygon", [[COAST, { kind: "hills" }]]),
    args = { land: ISLAND.land, areas };
  const [even, wet] = [
    await sketch(args, "network"),
    await sketch({ ...args, precipitation: rasterOf(grid, (col) => col ? 1000 : 6000) }, "network"),
  ];
  assert.ok(
    mean(valuesNear(wet.output, [14, 22], 10)) < 0.8 * mean(valuesNear(even.output, [14, 22], 10)),
  );
  const most = ({ network }) => Math.max(...network.features.map((it) => it.properties.discharge));
  assert.ok(most(wet) > 1.5 * most(even));
});

Deno.test("whatever is scribbled, the land drains but for its lakes", async () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = randomSequence(seed, "scribbles");
    const scribbles = (count, points) =>
      Array.from(
        { length: count },
        () => [Array.from({ length: 2 * points }, () => 50 * random())],
      );
    const land = seed % 3 ? layerOf("polygon", scribbles(3, 5)) : undefined;
    const { output } = await sketch({
      land,
      seed,
      ranges: layerOf("line", scribbles(2, 3)),
      rivers: layerOf("line", scribbles(5, 4)),
    });
    assert.ok(output.values.every(Number.isFinite));
    // Seas that the scribbles enclose are not hollows.
    const dem = { ...output, values: output.values.map((it) => it > 0 ? it : NaN) };
    assert.equal((await fillDepressions({ dem }, QUIET)).report.filledVolume, 0, `seed ${seed}`);
  }
});
