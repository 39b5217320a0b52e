// A recipe under a cap on memory writes what it writes without one.
import { join } from "node:path";
import { readLayer, readRaster, ResourceError, runRecipe, writeRaster } from "../../mod.ts";
import { assert, assertFails, assertSameValues } from "../support/assert.ts";
import { inFolder } from "../support/process.ts";
import { hills, QUIET, utmGrid } from "../support/terrain.ts";

const dem = { ...hills(utmGrid(300, 200)), zUnit: "ft" }, CELLS = 300 * 200;
// It reaches the edge: of a void inside, a run in tiles warns in other words.
dem.values.fill(NaN, 4800, 4830);
const step = (name, algorithm, parameters, save) => ({ name, algorithm, parameters, save });
const isTiled = (path) => Deno.readFileSync(path)[2] === 43;
const namesIn = (folder) => Array.from(Deno.readDirSync(folder), ({ name }) => name).sort();

async function assertSameUnder(memory, steps, cwd, given = dem) {
  const run = async (name, memory) => {
    const said = [], options = { memory, onWarning: (text) => said.push(text) };
    const recipe = { version: 1, project: "all.qgs", steps }, folder = join(cwd, name);
    return { ...await runRecipe(recipe, { ...options, dem: given, folder }), said, folder };
  };
  const free = await run("free"), capped = await run("capped", memory);
  assert.deepEqual(capped.said, free.said);
  assert.deepEqual(namesIn(capped.folder), namesIn(free.folder));
  for (const [name, path] of Object.entries(free.outputs)) {
    const paths = [capped.outputs[name], path];
    if (path.endsWith(".tif")) {
      const [a, b] = [await readRaster(paths[0], QUIET), await readRaster(path, QUIET)];
      assertSameValues(a.values, b.values);
      assert.deepEqual([a.grid.transform, a.zUnit], [b.grid.transform, b.zUnit]);
    } else assert.deepEqual(Deno.readFileSync(paths[0]), Deno.readFileSync(path), name);
  }
  return capped.outputs;
}

Deno.test("steps that do not fit run in tiles, and pass their rasters on in files", () =>
  inFolder(async (cwd) => {
    const steps = [
      step("patch", "noise-terrain", { like: "@dem", relief: 1 }),
      step("sea", "sea-level", { dem: "@dem", "sea-level": 100 }, { depth: "depth.tif" }),
      step("scree", "thermal-erosion", {
        dem: "@sea",
        iterations: 3,
        "talus-angle": 3,
        mask: "@patch",
      }, { output: "scree.tif" }),
      step("fill", "fill-depressions", { dem: "@scree", "sea-level": "@sea.sea-level" }, {
        output: "fill.tif",
      }),
      step("shade", "shaded-relief", { dem: "@patch" }, { output: "shade.tif" }),
    ];
    await writeRaster(join(cwd, "dem.tif"), dem);
    const outputs = await assertSameUnder(13 * CELLS, steps, cwd, join(cwd, "dem.tif"));
    assert.ok(["sea.depth", "scree.output", "fill.output"].every((name) => isTiled(outputs[name])));
  }));

Deno.test("what later steps need waits in files while a step takes the memory", () =>
  inFolder(async (cwd) => {
    const seeds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
    const steps = [
      ...seeds.map((seed) =>
        step(`a${seed}`, "impact-craters", { dem: "@dem", seed, diameter: 200 })
      ),
      ...seeds.map((seed) =>
        step(`b${seed}`, "impact-craters", { dem: `@a${seed}`, diameter: 200 }, {
          output: `${seed}.tif`,
        })
      ),
    ];
    await assertSameUnder(30 * CELLS, steps, cwd);
  }));

Deno.test("steps add their layers to one GeoPackage, new or old", () =>
  inFolder(async (folder) => {
    const hexes = (name, rows) => step(name, "hex-grid", { rows }, { output: "map.gpkg" });
    await runRecipe({ version: 1, steps: [hexes("a", 1), hexes("b", 2)] }, { folder });
    await runRecipe({ version: 1, steps: [hexes("c", 3), hexes("d", 4)] }, { folder });
    for (const [at, layer] of [..."abcd"].entries()) {
      const { features } = await readLayer(join(folder, "map.gpkg"), { layer });
      assert.equal(features.length, (at + 1) ** 2);
    }
  }));

Deno.test("a late step that cannot fit stops the recipe before its first", () =>
  inFolder(async (folder) => {
    const steps = [
      step("scree", "thermal-erosion", { dem: "@dem" }),
      step("holes", "impact-craters", { dem: "@scree" }, { output: "holes.tif" }),
    ];
    const stages = new Set(), onProgress = (_, stage) => stages.add(stage);
    const run = () =>
      runRecipe({ version: 1, steps }, { dem, folder, onProgress, memory: 6 * CELLS });
    await assertFails(run, ResourceError, /"holes": .* needs about .* cannot work in tiles/);
    assert.deepEqual([...stages], ["Reading"]);
  }));
