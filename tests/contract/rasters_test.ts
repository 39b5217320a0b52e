// What every algorithm does with gaps in its fields, and with a planet that repeats a meridian.
import * as library from "../../mod.ts";
import { camelCase, kebabCase } from "../../processing/declaration/names.ts";
import { ALGORITHM_IDS } from "../../processing/registry.ts";
import { bandsOf } from "../../src/raster/bands.ts";
import { assert, assertSameValues } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { exampleOf } from "./example.ts";

/** 72 columns of 5°, with land across the seam, and then the first columns again. */
function planet(width) {
  const { values } = hills(utmGrid(72, 37), 3, 3000);
  return rasterOf(
    degreeGrid(width, 37, -182.5, 92.5, 5),
    (col, row) => values[row * 72 + (col + 36) % 72] - 1300,
  );
}

for (const id of ALGORITHM_IDS) {
  const algorithm = library[camelCase(id)], { parameters, outputs } = algorithm.spec;
  const rasters = Object.keys(outputs).filter((name) => outputs[name].kind === "raster");
  if (!parameters.dem) continue;

  // These make a grid of their own, or an export.
  if (rasters.length && id !== "refine-terrain" && outputs.output?.kind !== "file") {
    Deno.test(`${id} gives both copies of a meridian what the planet without one gets`, async () => {
      const run = async (width) =>
        algorithm(await exampleOf(id, planet(width)), { ...QUIET, outputs: rasters });
      const once = await run(72), twice = await run(73);
      assert.deepEqual(twice.report, once.report);
      for (const name of rasters.filter((name) => once[name].grid.width === 72)) {
        assert.deepEqual(twice[name].grid, planet(73).grid);
        bandsOf(once[name]).forEach(({ values }, band) => {
          const expected = rasterOf(twice[name].grid, (col, row) => values[row * 72 + col % 72]);
          assertSameValues(new Float32Array(bandsOf(twice[name])[band].values), expected.values);
        });
      }
    });
  }

  const fields = Object.keys(parameters).filter((name) => parameters[name].kind === "field");
  if (!fields.length) continue;
  Deno.test(`${id} closes the gaps of its fields, and tells of those on the DEM`, async () => {
    const dem = hills(utmGrid(40, 32));
    dem.values.fill(NaN, 0, 40);
    const args = await exampleOf(id, dem), main = Object.keys(outputs)[0];
    const run = async (gapRows, inGap) => {
      const said = [],
        given = fields.map((name) => {
          const { default: usual, max = 60 } = parameters[name], value = usual / 4 || max / 1024;
          const valueAt = (_, row) => row < gapRows ? inGap(value, usual) : value;
          return [name, rasterOf(dem.grid, valueAt)];
        });
      const onWarning = (text) => /no value/.test(text) && said.push(text.split(" of the")[0]);
      const result = await algorithm({ ...args, ...Object.fromEntries(given) }, { onWarning });
      return { said, made: result[main].features ?? [...result[main].values ?? []] };
    };
    assert.deepEqual(await run(1, () => NaN), await run(0));
    const gappy = await run(9, () => NaN);
    assert.deepEqual(gappy.said, fields.map((name) => `${kebabCase(name)} has no value in 320`));
    assert.deepEqual(gappy.made, (await run(9, (value, usual) => usual === 0 ? 0 : value)).made);
  });
}

Deno.test("a gap in a dry basin stays dry, however wet the rest", async () => {
  const grid = utmGrid(300, 200), dem = rasterOf(grid, (_, row) => 500 - row);
  const isGap = (col, row) => col > 20 && col < 70 && row > 40 && row < 120;
  const weight = rasterOf(grid, (col, row) => isGap(col, row) ? NaN : col < 150 ? 0.05 : 2);
  const { output } = await library.flowAccumulation({ dem, weight, unit: "cells" }, QUIET);
  assert.ok(Math.abs(output.values[198 * 300 + 45] / (198 * 0.05) - 1) < 0.01);
});
