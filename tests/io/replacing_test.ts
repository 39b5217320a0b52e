// Nothing of the user's is lost when outputs take the place of files.
import { join } from "node:path";
import { FileError, ParameterError, readRaster, writeRaster } from "../../mod.ts";
import { runJob } from "../../processing/run/job/job.ts";
import { createContext } from "../../src/core/context.ts";
import { assert, assertFails } from "../support/assert.ts";
import { holding, ignoringCase, withFileSystem, withoutLinks } from "../support/file_systems.ts";
import { CAN_LINK } from "../support/needs.ts";
import { inFolder } from "../support/process.ts";
import { hills, utmGrid } from "../support/terrain.ts";

function withDem(body, grid = utmGrid(30, 20)) {
  return inFolder(async (folder) => {
    const at = (name) => join(folder, name), seen = { warnings: "", stages: "" };
    await writeRaster(at("dem.tif"), hills(grid));
    const run = (algorithm, outputs, { onStage, parameters, ...options } = {}) => {
      seen.warnings = seen.stages = "";
      const context = createContext({
        threads: 1,
        onWarning: (message) => seen.warnings += message,
        onProgress(_, stage) {
          seen.stages += stage;
          onStage?.(stage);
        },
      });
      outputs = Object.fromEntries(Object.entries(outputs).map(([key, name]) => [key, at(name)]));
      parameters = { dem: at("dem.tif"), ...parameters };
      return runJob({ algorithm, parameters, outputs, ...options }, context);
    };
    const files = (inside = ".") =>
      Object.fromEntries(
        [...Deno.readDirSync(at(inside))].filter(({ isFile }) => isFile)
          .map(({ name }) => [name, Deno.readTextFileSync(join(at(inside), name))]),
      );
    await body({ at, run, files, seen });
  });
}
const OVERWRITE = { overwrite: true };

Deno.test("a user's style, metadata and table are replaced only with overwrite", () =>
  withDem(async ({ at, run, files, seen }) => {
    for (const name of ["a.qml", "b.qmd", "c.dbf"]) Deno.writeTextFileSync(at(name), "mine");
    await run("fill-depressions", { output: "a.tif" });
    assert.match(seen.warnings, /a\.qml exists already/);
    await run("lakes", { output: "b.fgb" });
    assert.match(seen.warnings, /b\.qmd exists already/);
    await assertFails(() => run("lakes", { output: "c.shp" }), FileError, /c\.dbf exists/);
    for (const name of ["a.qml", "b.qmd", "c.dbf"]) assert.equal(files()[name], "mine");

    await run("fill-depressions", { output: "a.tif" }, OVERWRITE);
    const ours = files()["a.qml"];
    assert.match(ours, /<qgis/);
    Deno.removeSync(at("a.tif"));
    await run("flow-accumulation", { output: "a.tif" });
    assert.notEqual(files()["a.qml"], ours, "a style that is still ours follows the data");

    const edited = files()["a.qml"].replace("<qgis", "<qgis mine='1'");
    Deno.writeTextFileSync(at("a.qml"), edited);
    Deno.removeSync(at("a.tif"));
    await run("fill-depressions", { output: "a.tif" });
    assert.equal(files()["a.qml"], edited);
  }));

Deno.test("a file that appears during a run is not replaced", () =>
  withDem(async ({ at, run, files }) => {
    const onStage = (stage) => /map/.test(stage) && Deno.writeTextFileSync(at("a.tif"), "new");
    const outputs = { output: "r.geojson", carved: "a.tif", map: "m.png" };
    await assertFails(() => run("rivers", outputs, { onStage }), FileError, /a\.tif exists/);
    assert.deepEqual(Object.keys(files()).sort(), ["a.tif", "dem.tif"]);
    assert.equal(files()["a.tif"], "new");
  }));

Deno.test("an output is written through its link, and the file there keeps no stale sidecar", {
  ignore: !CAN_LINK,
}, () =>
  withDem(async ({ at, run, files }) => {
    Deno.mkdirSync(at("store"));
    await run("fill-depressions", { output: "store/real.png" });
    Deno.writeTextFileSync(at("store/real.png.ovr"), "old overviews");
    Deno.chmodSync(at("store/real.png"), 0o640);
    Deno.symlinkSync("store/real.png", at("link.png"));
    Deno.symlinkSync("store/future.tif", at("dangling.tif"));
    await run("flow-accumulation", { output: "link.png" }, OVERWRITE);
    await run("flow-accumulation", { output: "dangling.tif" }, OVERWRITE);
    await run("flow-accumulation", { output: "plain.png" });

    assert.ok(Deno.lstatSync(at("link.png")).isSymlink);
    assert.equal(Deno.statSync(at("link.png")).mode & 0o777, 0o640);
    const expected = await readRaster(at("plain.png"));
    assert.deepEqual(await readRaster(at("link.png")), expected);
    assert.deepEqual(await readRaster(at("store/real.png")), expected);
    assert.ok("future.tif" in files("store") && !("real.png.ovr" in files("store")));

    const twice = { output: "dangling.tif", depth: "store/future.tif" };
    await assertFails(() => run("fill-depressions", twice, OVERWRITE), ParameterError, /both/);
    Deno.symlinkSync("loop.tif", at("loop.tif"));
    const loop = { output: "loop.tif" };
    await assertFails(() => run("fill-depressions", loop, OVERWRITE), FileError, /form a loop/);
  }));

Deno.test("where case is ignored, overwriting keeps the new sidecars", () =>
  withDem(({ at, run, files }) =>
    withFileSystem(ignoringCase, async () => {
      for (const [algorithm, output] of [["fill-depressions", "a.asc"], ["lakes", "b.shp"]]) {
        await run(algorithm, { output });
        await run("fill-depressions", { output: `c${output[0]}.png` });
      }
      const before = files();
      Deno.renameSync(at("a.prj"), at("x"));
      Deno.renameSync(at("x"), at("a.PRJ"));
      for (const output of ["a.asc", "ca.png"]) {
        await run("fill-depressions", { output }, OVERWRITE);
      }
      await run("lakes", { output: "b.shp" }, OVERWRITE);
      assert.deepEqual(files(), before);
      const twins = { output: "d.tif", depth: "D.tif" };
      await assertFails(() => run("fill-depressions", twins), ParameterError, /both/);
    })
  ));

for (const [disk, wrap] of [["NTFS", (_, paths) => paths], ["FAT", withoutLinks]]) {
  Deno.test(`on ${disk}, a locked file stops a run at once, or undoes it if locked later`, () =>
    withDem(async ({ at, run, files, seen }) => {
      const held = new Set(), outputs = { output: "a.tif", polygons: "b.shp" };
      await withFileSystem((name, paths) => holding(held)(name, wrap(name, paths)), async () => {
        await run("watersheds", outputs);
        Deno.writeTextFileSync(at("a.tif.ovr"), "overviews");
        const before = files(), again = { ...OVERWRITE, parameters: { seaLevel: 900 } };
        for (const name of ["a.tif", "a.qml", "a.tif.ovr", "b.shp", "b.dbf"]) {
          held.add(at(name));
          await assertFails(() => run("watersheds", outputs, again), FileError, /has it open/);
          assert.equal(seen.stages, "");
          held.clear();
        }
        // The worst moment: when the first new file is already in place.
        for (const name of ["a.qml", "b.shp", "b.dbf", "b.shx"]) {
          let failures = 1;
          const late = (call, paths) =>
            paths[1] === at(name) && paths[0] !== paths[1] && failures-- > 0
              ? holding(new Set([at(name)]))(call, paths)
              : paths;
          await withFileSystem(
            late,
            () => assertFails(() => run("watersheds", outputs, again), FileError, /has it open/),
          );
          assert.deepEqual(files(), before);
        }
        await run("watersheds", outputs, again);
        assert.notDeepEqual(files(), before);
      });
    }));
}

Deno.test("what cannot be written is found before the computing", () =>
  withDem(async ({ at, run, seen }) => {
    await run("rivers", { output: "map.gpkg" });
    Deno.writeTextFileSync(at("v.vrt.tif"), "mine");
    const tooLong = Deno.build.os === "windows" ? /Cannot write .*n\.tif/ : /name is too long/;
    const cases = [
      ["rivers", { output: "map.gpkg" }, /layer rivers already/],
      ["fill-depressions", { output: "v.vrt" }, /v\.vrt\.tif exists/],
      ["fill-depressions", { output: `${"n".repeat(300)}.tif` }, tooLong],
      ["fill-depressions", { output: "no/a.tif" }, /no such file or folder/],
      ["fill-depressions", { output: "a.hgt" }, /one degree/],
      ["fill-depressions", { output: "a.asc" }, /rotated/],
      ["watersheds", { output: "a.asc", polygons: "a.shp" }, /would share a\.prj/],
    ];
    for (const [algorithm, outputs, reason] of cases) {
      await assertFails(() => run(algorithm, outputs), Error, reason);
      assert.match(seen.stages, /^(Reading dem)*$/);
    }
  }, { ...utmGrid(30, 20), transform: [500000, 30, 3, 4000000, 3, -30] }));
