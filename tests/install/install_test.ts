// Installs the package as the README says, outside the checkout, and runs it from there.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { exists } from "../../src/io/file_errors.ts";
import { assert } from "../support/assert.ts";
import { onPath, ROOT, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf, run } from "../support/process.ts";

const NEEDS_UNIX = Deno.build.os === "windows" && "Unix paths";
const NEEDS_NPM = !onPath("npm") && "npm on the PATH";
const NEEDS_CHECKOUT = !(onPath("git") && exists(join(ROOT, ".git"))) && "a git checkout";
const SCRIPT = `
import { readRaster, type Raster, thermalErosion } from "@terrarill/terrarill";
const dem: Raster = await readRaster("weathered.tif");
const { report } = await thermalErosion({ dem, iterations: 30 }, { threads: 2 });
console.log(JSON.stringify(report.erodedVolume > 0));
`;

// All that an install could lose: samples, tables, workers, GDAL, fonts and the renderers.
const RECIPE = {
  version: 1,
  dem: "sample:sangre_de_cristo",
  steps: [
    ["thermal-erosion", { dem: "@dem", iterations: 5 }, { output: "weathered.tif" }],
    [
      "die-drop-hexmap",
      { dem: "@dem", table: "earth", crs: "EPSG:26713", cols: 8 },
      { output: "hexes.gpkg", map: "hexes.png" },
    ],
    ["print-hexmap", { hexes: "@step1" }, { output: "hexes.pdf" }],
  ].map(([algorithm, parameters, save], at) => ({
    name: `step${at}`,
    algorithm,
    parameters,
    save,
  })),
};

function assertFilesIn(folder, names) {
  for (const name of names) assert.ok(Deno.statSync(join(folder, name)).size > 1000, name);
}

async function tryOut(program, cwd) {
  await Deno.writeTextFile(join(cwd, "recipe.json"), JSON.stringify(RECIPE));
  await outputOf(program, ["run", "recipe.json"], { cwd });
  assertFilesIn(cwd, RECIPE.steps.flatMap(({ save }) => Object.values(save)));
  assert.equal((await run(program, ["no-such-command"], { cwd })).code, 2);
}

async function installWithNpm(source, cwd) {
  const prefix = join(cwd, "global");
  await outputOf("npm", ["install", "-g", "--prefer-offline", "--prefix", prefix, source], { cwd });
  await tryOut(join(prefix, "bin/terrarill"), cwd);
  return join(prefix, "lib/node_modules/terrarill");
}

testNeeding(
  [NEEDS_UNIX, NEEDS_NPM],
  "a packed archive installs, and a script imports it",
  () =>
    inFolder(async (cwd) => {
      const name = await outputOf("npm", ["pack", "--silent", "--pack-destination", cwd], {
        cwd: ROOT,
      });
      const installed = await installWithNpm(join(cwd, name.trim()), cwd);
      await Deno.writeTextFile(join(cwd, "deno.json"), JSON.stringify({ links: [installed] }));
      await Deno.writeTextFile(join(cwd, "script.ts"), SCRIPT);
      assert.equal(await outputOf(Deno.execPath(), ["run", "-A", "script.ts"], { cwd }), "true\n");
    }),
);

testNeeding(
  [NEEDS_UNIX, NEEDS_NPM, NEEDS_CHECKOUT],
  "a git URL installs",
  () => inFolder((cwd) => installWithNpm(`git+${pathToFileURL(ROOT)}`, cwd)),
);

testNeeding(NEEDS_UNIX, "deno install gives the command", () =>
  inFolder(async (cwd) => {
    const args = ["install", "-g", "-A", "-c", "deno.json", "-n", "terrarill", "--root", cwd];
    await outputOf(Deno.execPath(), [...args, "processing/main.ts"], { cwd: ROOT });
    await tryOut(join(cwd, "bin/terrarill"), cwd);
  }));

testNeeding(
  [NEEDS_UNIX, NEEDS_NPM],
  "the demo task runs through npx",
  () =>
    inFolder(async (folder) => {
      const [, deno] = /npx -y (\S+) task demo/.exec(
        Deno.readTextFileSync(join(ROOT, "README.md")),
      );
      await outputOf("npx", ["-y", "--prefer-offline", deno, "task", "demo", folder], {
        cwd: ROOT,
      });
      assertFilesIn(folder, [
        "sketch.png",
        "weathered.tif",
        "before-after.png",
        "rivers.png",
        "hexmap.png",
        "demo.qgs",
      ]);
    }),
);
