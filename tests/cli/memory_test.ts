// A run keeps to --memory and 150 MB, or is refused early.
import { join } from "node:path";
import { ResourceError, tectonicPlanet, writeRaster } from "../../mod.ts";
import { assert, assertFails } from "../support/assert.ts";
import { onPath, testNeeding } from "../support/needs.ts";
import { CLI, inFolder, run } from "../support/process.ts";
import { hills, QUIET, utmGrid } from "../support/terrain.ts";

const NEEDS_TIME = !onPath("time") && "GNU time";

async function assertWithin(megabytes, words, cwd) {
  const args = ["-f", "%M", Deno.execPath(), ...CLI, ...words, "--quiet", `--memory=${megabytes}M`];
  const { code, stderr } = await run("time", args, { cwd });
  assert.equal(code, 0, stderr);
  const peak = Number(stderr.trim().split("\n").at(-1)) / 1024;
  assert.ok(peak <= megabytes + 150, `${peak} MB`);
}

testNeeding(
  NEEDS_TIME,
  "a million craters take no memory of their own",
  () =>
    inFolder(async (cwd) => {
      await writeRaster(join(cwd, "dem.tif"), hills(utmGrid(64, 64)));
      await assertWithin(1, ["impact-craters", "dem.tif", "out.tif", "--count=1000000"], cwd);
    }),
);

testNeeding(NEEDS_TIME, "a recipe lets go of what it has saved", () =>
  inFolder(async (cwd) => {
    const values = new Float32Array(2000 * 2000).map((_, cell) => cell % 2000);
    await writeRaster(join(cwd, "dem.tif"), { grid: utmGrid(2000, 2000), values });
    const steps = Array.from({ length: 12 }, (_, at) => ({
      name: `s${at}`,
      algorithm: "sea-level",
      parameters: { dem: at ? `@s${at - 1}` : "@dem", "sea-level": at },
      save: { output: `${at}.tif` },
    }));
    await Deno.writeTextFile(
      join(cwd, "r.json"),
      JSON.stringify({ version: 1, dem: "dem.tif", steps }),
    );
    await assertWithin(60, ["run", "r.json", "out"], cwd);
  }));

Deno.test("frames that cannot fit are refused at the first of them", async () => {
  let reached = 0;
  const args = { level: 4, width: 64, duration: 400, frameInterval: 2 };
  const options = { ...QUIET, memory: 3e7, onProgress: (fraction) => reached = fraction };
  const planet = () => tectonicPlanet(args, { ...options, outputs: ["frames"] });
  await assertFails(planet, ResourceError, /201 frames needs about/);
  assert.ok(reached < 0.11, `${reached}`);
});
