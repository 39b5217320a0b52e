// Files that users may have kept from the first release. Add to them; never change them.
import { join } from "node:path";
import * as terrarill from "../../mod.ts";
import { assert } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";
import { inFolder } from "../support/process.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const kept = (name) => join(ROOT, "tests/compat", name);

Deno.test("a recipe and the hex tables of version 1 run", () =>
  inFolder(async (folder) => {
    const { outputs, report } = await terrarill.runRecipe(kept("recipe_v1.json"), { ...QUIET, folder });
    assert.deepEqual(Object.keys(outputs).sort(), ["hexes.output", "hexes.regions", "project", "scree.output"]);
    assert.ok(report["hexes.biomes"].Sea > 20 && report["hexes.biomes"].Pines > 20);
    const hexes = await terrarill.readLayer(outputs["hexes.output"], { layer: "hexes" });
    const finer = await terrarill.subdivideBiomes({ hexes, table: await terrarill.readTable(kept("sub_biomes_v1.csv")) });
    assert.deepEqual(Object.keys(finer.report.biomes), ["Glade", "Sea"]);
  }));

Deno.test("the tables of materials and of climates of version 1 are read", async () => {
  const dem = hills(utmGrid(40, 40)), materials = await terrarill.readTable(kept("materials_v1.csv"));
  const { report } = await terrarill.blockWeathering({ dem, materials, steps: 5 });
  assert.deepEqual(Object.keys(report.blocksAfterByMaterial), ["stone", "cobble", "gravel", "dirt", "sand", "silt", "clay"]);
  const [temperature, precipitation] = [26, 3000].map((value) => rasterOf(dem.grid, () => value));
  const table = await terrarill.readTable(kept("climate_biomes_v1.csv"));
  const { areas } = (await terrarill.climateBiomes({ temperature, precipitation, table })).report;
  assert.deepEqual(Object.keys(areas), ["Tropical rainforest"]);
});

Deno.test("a planet of version 1 opens whole, and runs on", async () => {
  const resume = Deno.readFileSync(kept("state_v1.planet"));
  const { report } = await terrarill.tectonicPlanet({ resume, duration: 0 });
  assert.deepEqual([report.time, report.cellCount, report.plateCount], [20, 642, 14]);
  const later = (await terrarill.tectonicPlanet({ resume, duration: 30 })).report;
  assert.ok(later.time === 50 && later.crustMade > report.crustMade && report.crustMade > 0);
});

Deno.test("a planet that a release saved has the plates and continents of its DEM", async () => {
  const resume = Deno.readFileSync(kept("state_v1_level5.planet"));
  const { values } = await terrarill.readRaster(kept("state_v1_level5.tif"));
  const { output, platePolygons } = await terrarill.tectonicPlanet(
    { resume, duration: 0, width: 128 },
    { outputs: ["platePolygons"] },
  );
  // In millions of km², as that release reported them.
  const areas = [57.2, 55.9, 40.2, 56.2, 24.3, 42.1, 29.1, 34.1, 21.6, 9.7, 8.6, 60.5, 38.1, 35.2];
  assert.deepEqual(platePolygons.features.map((it) => Math.round(it.properties.area / 1e11) / 10), areas);
  const land = values.filter((height) => height > 0).length;
  const changed = values.filter((height, cell) => height > 0 !== output.values[cell] > 0).length;
  assert.ok(changed < 0.12 * land, `${changed} cells of ${land}`);
});
