import { join } from "node:path";
import Ajv from "ajv";
import { readLayer, readRaster, runRecipe } from "../../mod.ts";
import { BUILT_IN_RECIPES } from "../../processing/run/recipe/declaration.ts";
import { assert } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";
import { inFolder } from "../support/process.ts";

const json = (path) => JSON.parse(Deno.readTextFileSync(join(ROOT, path)));

Deno.test("the schema takes the built-in recipes, and no misspelt one", () => {
  const isValid = new Ajv({ strict: false }).compile(json("data/schema/recipe.schema.json"));
  for (const name of BUILT_IN_RECIPES) {
    assert.ok(isValid(json(`data/recipes/${name}.json`)), JSON.stringify(isValid.errors));
  }
  for (const parameters of [{ "iterashuns": 3 }, { "iterations": -1 }, { "distribution": "all" }]) {
    const step = {
      name: "a",
      algorithm: "thermal-erosion",
      parameters: { dem: "@dem", ...parameters },
    };
    assert.ok(!isValid({ version: 1, steps: [step] }), JSON.stringify(parameters));
  }
});

// The demo's recipes run in the tests of the installs.
for (const name of ["island", "planet"]) {
  Deno.test(`the ${name} recipe runs to a hex map with land, sea and rivers`, () =>
    inFolder(async (folder) => {
      const warnings = [],
        { outputs } = await runRecipe(name, { folder, onWarning: (it) => warnings.push(it) });
      assert.deepEqual(warnings, []);
      const hexes = await readLayer(outputs["hexes.output"], { layer: "hexes" });
      const values = (field) => new Set(hexes.features.map(({ properties }) => properties[field]));
      // Water, lowland, hills and mountains. A map that follows the land need have no high plain.
      for (const face of [1, 2, 4, 5]) assert.ok(values("elevation").has(face), `face ${face}`);
      assert.equal(values("river").size, 2);
      const dem = await readRaster(outputs["island.output"] ?? outputs["region.output"]);
      assert.deepEqual(hexes.crs.geometry, dem.grid.crs.geometry);
    }));
}

Deno.test("the fjords recipe runs to an island with ice, and troughs under the sea", () =>
  inFolder(async (folder) => {
    const warnings = [],
      { outputs } = await runRecipe("fjords", { folder, onWarning: (it) => warnings.push(it) });
    assert.deepEqual(warnings, []);
    const dem = await readRaster(outputs["fjords.output"]);
    const { values: ice } = await readRaster(outputs["fjords.ice"]);
    assert.ok(dem.values.filter((height, cell) => height < -50 && ice[cell] > 0).length > 5000);
  }));

Deno.test("the desert recipe runs to dunes on the low ground, and bare heights", () =>
  inFolder(async (folder) => {
    const warnings = [],
      { outputs } = await runRecipe("desert", { folder, onWarning: (it) => warnings.push(it) });
    assert.deepEqual(warnings, []);
    const { values: heights } = await readRaster(outputs["dunes.output"]);
    const { values: sand } = await readRaster(outputs["dunes.sediment"]);
    const median = heights.toSorted()[heights.length >> 1];
    const [low, high] = [-1, 1].map((side) =>
      sand.filter((depth, cell) => depth > 5 && side * (heights[cell] - median) > 0).length
    );
    assert.ok(low > 0.2 * sand.length && low > 1.5 * high, `${low} low cells, ${high} high`);
  }));
