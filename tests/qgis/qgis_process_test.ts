import { join } from "node:path";
import { readLayer, readRaster, thermalErosion, writeRaster } from "../../mod.ts";
import { assert, assertSameValues } from "../support/assert.ts";
import { ROOT, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf, run } from "../support/process.ts";
import { hills, utmGrid } from "../support/terrain.ts";
import { environment, INSTALLS } from "./installs.ts";

const EROSION = ["run", "terrarill:thermal-erosion"];
const ENDLESS = [...EROSION, "--", "DEM=dem.tif", "OUTPUT=out.tif", "ITERATIONS=1000000"];

/** The engine stages its output in the folder from when it starts until it ends. */
async function untilEngine(folder, isRunning) {
  const isStaging = ({ name }) => name.startsWith(".terrarill-staging");
  for (let tries = 0; [...Deno.readDirSync(folder)].some(isStaging) !== isRunning; tries++) {
    assert.ok(tries < 3000, `the engine never ${isRunning ? "started" : "stopped"}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

for (const install of INSTALLS) {
  testNeeding(
    install.missing,
    `qgis_process of ${install.name}`,
    (t) =>
      inFolder(async (folder) => {
        const options = { cwd: folder, env: environment(install, folder) };
        const dem = hills(utmGrid(512, 512), 1, 5000), out = join(folder, "out.tif");
        await writeRaster(join(folder, "dem.tif"), dem);
        await t.step("runs the commands of the manual", async () => {
          const manual = await Deno.readTextFile(join(ROOT, "docs/qgis.md"));
          for (const [, words] of manual.matchAll(/^qgis_process (.*)/gm)) {
            await outputOf(install.process, words.split(" "), options);
          }
          assert.ok((await readLayer(join(folder, "rivers.gpkg"))).features.length > 0);
        });
        const { output, report } = await thermalErosion({ dem, iterations: 2 });

        await t.step("gives the library's bits, from relative paths", async () => {
          const args = [
            ...EROSION,
            "--json",
            "--",
            "DEM=dem.tif",
            "OUTPUT=out.tif",
            "ITERATIONS=2",
          ];
          const { results } = JSON.parse(await outputOf(install.process, args, options));
          assert.equal(results.ERODED_VOLUME, report.erodedVolume);
          assertSameValues((await readRaster(results.OUTPUT)).values, output.values);
        });

        await t.step(
          "takes a preset, and a value beside it, though that is the default",
          async () => {
            const given = ["DEM=dem.tif", "OUTPUT=thin.tif", "ITERATIONS=2", "DEPOSIT=100"];
            await outputOf(install.process, [...EROSION, "--", ...given, "PRESET=ledges"], options);
            const expected = await thermalErosion({ dem, iterations: 2, strata: "ledges" });
            assertSameValues(
              (await readRaster(join(folder, "thin.tif"))).values,
              expected.output.values,
            );
          },
        );

        await t.step("fails with the engine's error", async () => {
          const args = [...EROSION, "--", "DEM=dem.tif", "OUTPUT=nowhere/out.tif"];
          const { code, stdout, stderr } = await run(install.process, args, options);
          assert.notEqual(code, 0);
          assert.match(stdout + stderr, /Cannot write .*nowhere.*no such file or folder/);
        });

        for (const signal of ["SIGINT", "SIGKILL"]) {
          await t.step(`${signal} stops the engine and leaves the old output`, async () => {
            const quiet = { ...options, args: ENDLESS, stdout: "null", stderr: "null" };
            const child = new Deno.Command(install.process, quiet).spawn();
            await untilEngine(folder, true);
            child.kill(signal);
            assert.ok(!(await child.status).success);
            await untilEngine(folder, false);
            assertSameValues((await readRaster(out)).values, output.values);
          });
        }
      }),
  );
}
