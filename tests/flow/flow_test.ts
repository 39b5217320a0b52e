import { DataError, flowAccumulation, flowDirection, ParameterError } from "../../mod.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import {
  awkwardDem,
  cellAreas,
  dammedValley,
  forAwkwardDems,
  isOutlet,
  neighbour,
  sum,
  terrainFor,
} from "../hydrology/reference.ts";

const counts = async (args) => (await flowAccumulation({ ...args, unit: "cells" })).output.values;

Deno.test("accumulation equals following every cell's directions to its outlet", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const terrain = terrainFor(dem, seaLevel), areas = cellAreas(dem);
    const direction = (await flowDirection({ dem, seaLevel }, QUIET)).output;
    const expected = areas.map((area) => area * 0);
    areas.forEach((area, cell) => {
      for (let steps = 0; !Number.isNaN(area); steps++) {
        expected[cell] += area;
        assert.equal(direction.values[cell] === 0, isOutlet(terrain, cell));
        if (direction.values[cell] === 0) break;
        assert.ok(steps < areas.length);
        cell = neighbour(terrain, cell, Math.log2(direction.values[cell]));
      }
    });
    const { values } = (await flowAccumulation({ dem, seaLevel }, QUIET)).output;
    values.forEach((area, cell) => {
      if (Number.isNaN(expected[cell])) assert.ok(Number.isNaN(area));
      else assertClose(area / expected[cell], 1, 1e-12);
    });
    assertSameValues((await flowAccumulation({ direction })).output.values, values);
  }));

Deno.test("sums made band by band are those of one walk, down to a last band of one row", async () => {
  for (const [place, height] of [["planet", 97], ["utm", 66]]) {
    const recipe = { width: 2050, height, roughness: 0.1, levels: 50, holes: 0.001, seed: 2 };
    const dem = awkwardDem({ ...recipe, place });
    const { output: direction } = await flowDirection({ dem }, QUIET);
    assertSameValues(
      (await flowAccumulation({ dem, weight: 0.37 }, QUIET)).output.values,
      (await flowAccumulation({ direction, weight: 0.37 }, QUIET)).output.values,
    );
  }
});

Deno.test("a height of −0 is as high as one of 0", async () => {
  const { grid, values } = awkwardDem({
    width: 90,
    height: 60,
    place: "utm",
    roughness: 1,
    levels: 5,
    holes: 0,
    seed: 1,
  });
  const codesOf = async (zero) => {
    const heights = values.map((z, cell) => z > 20 ? z + cell / 1000 : cell % 3 ? 0 : zero);
    return (await flowDirection({ dem: { grid, values: heights } }, QUIET)).output.values;
  };
  assertSameValues(await codesOf(-0), await codesOf(0));
});

Deno.test("a planet's outlets drain the area of the ellipsoid", async () => {
  const recipe = { width: 360, height: 180, roughness: 0.1, levels: 50, holes: 0, seed: 5 };
  const args = { dem: awkwardDem({ ...recipe, place: "planet" }), seaLevel: 45 };
  const { values } = (await flowDirection(args)).output;
  const areas = (await flowAccumulation(args)).output.values;
  assertClose(sum(areas.filter((_, cell) => values[cell] === 0)), 510065621.724e6, 1e4);
});

Deno.test("codes name the compass point on mirrored and turned grids", async () => {
  const axes = [[30, 0, 0, -30], [30, 0, 0, 30], [-30, 0, 0, -30], [0, 30, 30, 0], [0, -30, 30, 0]];
  for (const [a, b, d, e] of axes) {
    const grid = { ...utmGrid(5, 5), transform: [0, a, b, 0, d, e] };
    for (const [east, north, code] of [[1, 0, 1], [0, -1, 4], [-1, 1, 32], [1, 1, 128]]) {
      const dem = rasterOf(grid, (x, y) => -east * (a * x + b * y) - north * (d * x + e * y));
      const direction = (await flowDirection({ dem })).output;
      assert.equal(direction.values[12], code);
      assertSameValues(await counts({ direction }), await counts({ dem }));
    }
  }
});

Deno.test("weights multiply each cell's share", async () => {
  const dem = rasterOf(utmGrid(5, 3), (col, row) => row === 1 ? -col : 9);
  const weight = rasterOf(dem.grid, (col) => col);
  assert.deepEqual([...(await counts({ dem, weight })).slice(5, 10)], [0, 1, 3, 6, 10]);
  assert.equal((await flowAccumulation({ dem, weight: 0.5 })).output.values[9], 4 * 450);
});

Deno.test("counts stay exact past 2²⁴", async () => {
  const width = 4099, height = 4095, values = new Float32Array(width * height).fill(4);
  values.fill(1, width * (height - 1));
  const { output } = await flowAccumulation({
    direction: { grid: utmGrid(width, height), values },
    unit: "cells",
  });
  assert.equal(output.values.at(-1), 16785405);
  assert.equal(output.dataType, "int32");
});

Deno.test("water crosses a dammed valley along its floor", async () => {
  const { dem, floorRow } = dammedValley(), cells = await counts({ dem });
  for (let col = 8; col < 79; col++) {
    const column = cells.filter((_, cell) => cell % 80 === col);
    assert.equal(column.indexOf(Math.max(...column)), floorRow(col), `column ${col}`);
  }
});

Deno.test("flow over a walled flat gathers in its middle, not in parallel lines", async () => {
  const width = 120, height = 41;
  const dem = rasterOf(utmGrid(width, height), (col, row) => {
    if (col === width - 1 && row === 20) return 0;
    return col % (width - 1) === 0 || row % (height - 1) === 0 ? 9 : 5;
  });
  const cells = await counts({ dem });
  assert.equal(cells[21 * width - 1], 118 * 39 + 1);
  for (const col of [60, 80, 100]) {
    const column = cells.filter((_, cell) => cell % width === col), most = Math.max(...column);
    assert.ok(most > 0.4 * col * 39, `only ${most} cells gather by column ${col}`);
    assertClose(column.indexOf(most), 20, 7, "the row of the main stream");
  }
});

Deno.test("bad directions are refused with their place", async () => {
  const withCodes = (changes) => ({
    direction: rasterOf(utmGrid(6, 5), (col, row) => changes[`${col},${row}`] ?? 1),
  });
  for (const code of [3, 255, -1, 1.5]) {
    const pattern = new RegExp(`code ${code} at column 4, row 2`);
    await assertFails(() => flowAccumulation(withCodes({ "4,2": code })), DataError, pattern);
  }
  const loop = withCodes({ "4,2": 4, "4,3": 32 });
  await assertFails(() => flowAccumulation(loop), DataError, /cycle.*column 3, row 2/);
  const { direction } = withCodes({});
  await assertFails(() => flowAccumulation({}), ParameterError, /neither/);
  await assertFails(() => flowAccumulation({ dem: direction, direction }), ParameterError, /both/);
  await assertFails(
    () => flowAccumulation({ direction, seaLevel: 0 }),
    ParameterError,
    /sea-level/,
  );
});
