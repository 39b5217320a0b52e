import { join } from "node:path";
import { readRaster, ResourceError, writeRaster } from "../../mod.ts";
import { runCatalogJob } from "../../processing/catalog.ts";
import { createContext } from "../../src/core/context.ts";
import { exists } from "../../src/io/file_errors.ts";
import { assert, assertFails, assertSameValues } from "../support/assert.ts";
import { NEEDS_GDAL, onPath, testNeeding } from "../support/needs.ts";
import { CLI, inFolder, outputOf, run, terrarill } from "../support/process.ts";
import { hills, QUIET, utmGrid } from "../support/terrain.ts";
import { doneTasks, scratchIn, until } from "./watching.ts";

const withDem = (size, body) =>
  inFolder(async (cwd) => {
    await writeRaster(join(cwd, "dem.tif"), hills(utmGrid(size, size)));
    return await body(cwd, async (name) => (await readRaster(join(cwd, name))).values);
  });
const succeed = (args, cwd) => outputOf(Deno.execPath(), [...CLI, ...args], { cwd });

testNeeding(
  NEEDS_GDAL,
  "a mosaic that does not fit is tiled unasked, into a BigTIFF that GDAL reads",
  () =>
    withDem(700, async (cwd, read) => {
      for (const row of [0, 350]) {
        await outputOf("gdal_translate", [
          "-srcwin",
          "0",
          `${row}`,
          "700",
          "350",
          "-co",
          "COMPRESS=LZW",
          "dem.tif",
          `${row}.tif`,
        ], { cwd });
      }
      await outputOf("gdalbuildvrt", ["mosaic.vrt", "0.tif", "350.tif"], { cwd });
      for (const algorithm of ["thermal-erosion", "fill-depressions"]) {
        await succeed([algorithm, "dem.tif", "whole.tif", "--overwrite"], cwd);
        await succeed([
          algorithm,
          "mosaic.vrt",
          "tiled.tif",
          "--memory",
          "4M",
          "--compress",
          "zstd",
          "--overwrite",
        ], cwd);
        assert.equal(Deno.readFileSync(join(cwd, "tiled.tif"))[2], 43, "no BigTIFF");
        await outputOf("gdal_translate", ["tiled.tif", "copy.tif"], { cwd });
        assertSameValues(await read("copy.tif"), await read("whole.tif"));
      }
    }),
);

testNeeding(
  !onPath("time") && "GNU time",
  "peak memory stays within the cap and 150 MB",
  () =>
    inFolder(async (cwd) => {
      const jobs = [
        ["noise-terrain", "dem.tif", "--width", "6000", "--octaves", "3", "--wavelength", "900"],
        ["thermal-erosion", "dem.tif", "out.tif", "--iterations", "5"],
        ["fill-depressions", "dem.tif", "out.tif", "--sea-level", "600"],
      ];
      for (const job of jobs) {
        const args = [
          "-f",
          "%M",
          Deno.execPath(),
          ...CLI,
          ...job,
          "--memory",
          "100M",
          "--overwrite",
          "--threads",
          "2",
        ];
        const { code, stderr } = await run("/usr/bin/time", args, { cwd });
        assert.equal(code, 0, stderr);
        const peak = 1024 * Number(stderr.trim().split("\n").at(-1));
        assert.ok(peak < 100 * 2 ** 20 + 150e6, `${job[0]} took ${peak} bytes`);
      }
    }),
);

Deno.test("what cannot be tiled says so, with the memory that it needs", () =>
  withDem(500, async (cwd) => {
    const refusals = [
      [["rivers", "dem.tif", "out.gpkg"], /rivers cannot/],
      [["fill-depressions", "dem.tif", "out.tif", "--drain-flats"], /drain-flats cannot/],
      [["sea-level", "dem.tif", "out.tif", "--land-percent", "30"], /land-percent cannot/],
      [["thermal-erosion", "dem.tif", "out.tif", "--preview", "out.png"], /preview cannot/],
      [["thermal-erosion", "dem.tif", "out.asc"], /no GeoTIFF/],
      [["coastal-erosion", "dem.tif", "out.tif", "--reach", "9000"], /Even in tiles/],
    ];
    for (const [args, pattern] of refusals) {
      const { code, stderr } = await terrarill([...args, "--memory", "1500K"], { cwd });
      assert.equal(code, 5, stderr);
      assert.match(stderr, /needs about [\d.]+ MiB of memory/);
      assert.match(stderr, pattern);
    }
    assert.deepEqual([...Deno.readDirSync(cwd)].map(({ name }) => name), ["dem.tif"]);
  }));

Deno.test("a job that no disk can hold is refused before it starts", () =>
  inFolder(async (folder) => {
    const job = {
      algorithm: "noise-terrain",
      parameters: { width: 1e6, cellSize: 1 },
      outputs: { output: join(folder, "out.tif") },
    };
    await assertFails(
      () => runCatalogJob(job, createContext(QUIET)),
      ResourceError,
      /7.3 TiB of disk space/,
    );
    assert.deepEqual([...Deno.readDirSync(folder)], []);
  }));

Deno.test("a killed run leaves no output, and only the same job on the same files picks up its tiles", () =>
  withDem(600, async (cwd, read) => {
    const job = (
      iterations,
    ) => [
      "thermal-erosion",
      "dem.tif",
      "out.tif",
      "--iterations",
      `${iterations}`,
      "--tile-size",
      "100",
      "--overwrite",
    ];
    async function killed(args) {
      const before = scratchIn(cwd), from = before ? doneTasks(before).size : 0;
      const child = new Deno.Command(Deno.execPath(), {
        args: [...CLI, ...args],
        cwd,
        stdout: "null",
      }).spawn();
      await until(() => {
        const folder = scratchIn(cwd);
        return folder && doneTasks(folder).size > (folder === before ? from + 5 : 45);
      });
      child.kill("SIGKILL");
      await child.status;
      assert.ok(!exists(join(cwd, "out.tif")));
      return { folder: scratchIn(cwd), done: doneTasks(scratchIn(cwd)) };
    }
    const other = await killed(job(201)), stale = await killed(job(200));
    assert.ok(stale.folder !== other.folder && !exists(other.folder));
    await writeRaster(join(cwd, "dem.tif"), hills(utmGrid(600, 600), 2), { overwrite: true });
    const first = await killed(job(200)), second = await killed(job(200));
    assert.ok(first.folder !== stale.folder && !exists(stale.folder));
    for (const [task, time] of first.done) {
      assert.equal(second.done.get(task), time, `${task} ran again`);
    }

    await succeed(job(200), cwd);
    await succeed(["thermal-erosion", "dem.tif", "whole.tif", "--iterations", "200"], cwd);
    assertSameValues(await read("out.tif"), await read("whole.tif"));
    assert.equal(scratchIn(cwd), undefined);
  }));
