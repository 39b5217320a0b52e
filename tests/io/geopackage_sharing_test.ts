// A GeoPackage is changed in place, while other programs use it.
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { FileError, readLayer, readRaster, writeLayer, writeRaster } from "../../mod.ts";
import { parseCrs } from "../../src/io/crs_lookup.ts";
import { planetCrs, WGS84 } from "../../src/raster/crs.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert, assertFails, assertSameValues } from "../support/assert.ts";
import { withFileSystem, withoutLinks } from "../support/file_systems.ts";
import { CAN_LINK, NEEDS_GDAL, ROOT, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf } from "../support/process.ts";
import { hills, utmGrid } from "../support/terrain.ts";

const dots = (name, count = 3, crs = WGS84) => ({
  name,
  geometryKind: "point",
  crs,
  fields: { n: "integer" },
  features: Array.from(
    { length: count },
    (_, n) => feature({ type: "Point", coordinates: [n % 100, n / 1000] }, { n }),
  ),
  style: { color: "#123456" },
  provenance: { algorithm: name, version: "0", parameters: {} },
});
const inPackage = (body) => inFolder((folder) => body(join(folder, "map.gpkg"), folder));
const column = (db, sql) => db.prepare(sql).all().map((row) => Object.values(row).join());
const ask = (path, sql) => {
  using db = new DatabaseSync(path);
  return column(db, sql);
};
const layersOf = (path) => ask(path, "SELECT table_name FROM gpkg_geometry_columns ORDER BY 1");
const validate = (path) =>
  outputOf("/usr/bin/python3", ["-m", "osgeo_utils.samples.validate_gpkg", path]);

/** Another process, with `writeLayer` and `dots` at hand. It says when it has loaded. */
async function program(code) {
  const source = `import { writeLayer } from "./src/io/vector_file.ts";
    import { feature } from "./src/vector/layer.ts"; import { WGS84 } from "./src/raster/crs.ts";
    import { DatabaseSync } from "node:sqlite"; const dots = ${dots};
    console.log(); await new Response(Deno.stdin.readable).text(); ${code}`;
  const options = { args: ["eval", source], cwd: ROOT, stdin: "piped", stdout: "piped" };
  const child = new Deno.Command(Deno.execPath(), options).spawn();
  const output = child.stdout.getReader();
  await output.read();
  return async () => {
    await child.stdin.close();
    while (!(await output.read()).done);
    return await child.status;
  };
}

for (const mode of ["DELETE", "WAL"]) {
  Deno.test(`another program's edits survive, and it can save on (journal: ${mode})`, () =>
    inPackage(async (path) => {
      await writeLayer(path, dots("a"));
      using other = new DatabaseSync(path);
      other.exec(`PRAGMA journal_mode = ${mode}; CREATE TABLE notes (text)`);
      let saves = 0;
      const onProgress = () => other.exec(`INSERT INTO notes VALUES (${++saves})`);
      await writeLayer(path, dots("b"), { onProgress });

      other.exec("BEGIN IMMEDIATE; INSERT INTO notes VALUES ('slow')");
      setTimeout(() => other.exec("COMMIT"), 150);
      const dem = hills(utmGrid(20, 10));
      await writeRaster(path, dem);
      other.exec("INSERT INTO notes VALUES ('after')");

      assert.deepEqual(ask(path, "SELECT count(*) FROM notes"), [`${saves + 2}`]);
      assert.deepEqual(column(other, "SELECT count(*) FROM b"), ["3"]);
      assert.deepEqual(column(other, "PRAGMA journal_mode"), [mode.toLowerCase()]);
      assertSameValues((await readRaster(path)).values, dem.values);
    }));

  Deno.test(`a kill just before the commit leaves the old layers (journal: ${mode})`, () =>
    inPackage(async (path) => {
      await writeLayer(path, dots("a"));
      ask(path, `PRAGMA journal_mode = ${mode}`);
      const start = await program(`
        const layer = dots("a", 30000);
        const { withStaging } = await import("./src/io/staging.ts");
        const { stageLayers } = await import("./src/io/vector_file.ts");
        const { createContext } = await import("./src/core/context.ts");
        await withStaging({ overwrite: true }, async (staging) => {
          await stageLayers(staging, ${JSON.stringify(path)}, [layer], createContext());
          staging.amend(${JSON.stringify(`${path}.later`)}, () => Deno.kill(Deno.pid, "SIGKILL"));
        });`);
      const { code, signal } = await start();
      assert.ok(Deno.build.os === "windows" ? code === 1 : signal === "SIGKILL");
      const journal = Deno.statSync(`${path}-${mode === "WAL" ? "wal" : "journal"}`);
      assert.ok(journal.size > 0, "the change had reached the disk");
      assert.equal((await readLayer(path)).features.length, 3);
      await writeLayer(path, dots("b"));
      assert.deepEqual(layersOf(path), ["a", "b"]);
      assert.deepEqual(ask(path, "PRAGMA integrity_check"), ["ok"]);
    }));
}

Deno.test("runs that race to make and fill the same files lose no layer", () =>
  inFolder(async (folder) => {
    const paths = Array.from({ length: 12 }, (_, index) => join(folder, `${index}.gpkg`));
    const starts = await Promise.all(
      ["a", "b", "c"].map((name) =>
        program(
          `for (const path of ${JSON.stringify(paths)}) await writeLayer(path, dots("${name}"))`,
        )
      ),
    );
    for (const { code } of await Promise.all(starts.map((start) => start()))) assert.equal(code, 0);
    for (const path of paths) assert.deepEqual(layersOf(path), ["a", "b", "c"]);
  }));

Deno.test("a layer that appears during a run is not replaced", () =>
  inPackage(async (path) => {
    const results = await Promise.allSettled([1, 2].map((n) => writeLayer(path, dots("a", n))));
    const failed = results.findIndex(({ reason }) => /layer a already/.test(reason));
    assert.equal((await readLayer(path)).features.length, [2, 1][failed]);
  }));

Deno.test("a link, an empty file, a stray journal and a disk without links all take layers", () =>
  inPackage(async (path, folder) => {
    const at = (name) => join(folder, `${name}.gpkg`);
    await writeLayer(path, dots("a"));
    if (CAN_LINK) {
      Deno.symlinkSync("map.gpkg", at("link"));
      await writeLayer(at("link"), dots("b"));
      assert.deepEqual([layersOf(path), Deno.lstatSync(at("link")).isSymlink], [["a", "b"], true]);
    }

    using other = new DatabaseSync(path);
    other.exec("PRAGMA journal_mode = WAL; DROP TABLE a");
    Deno.copyFileSync(`${path}-wal`, `${at("stray")}-wal`);
    Deno.writeTextFileSync(at("empty"), "");
    await withFileSystem(withoutLinks, () => writeLayer(at("fat"), dots("a")));
    for (const name of ["stray", "empty"]) await writeLayer(at(name), dots("a"));
    for (const name of ["stray", "empty", "fat"]) {
      assert.deepEqual((await readLayer(at(name))).features, dots("a").features);
      assert.deepEqual(ask(at(name), "PRAGMA application_id"), [`${0x47504b47}`]);
    }
  }));

testNeeding(
  NEEDS_GDAL,
  "rasters, and layers in any CRS, join GDAL's in a valid file",
  () =>
    inPackage(async (path) => {
      const sample = join(ROOT, "data/samples/western_north_america.tif");
      await outputOf("gdal_translate", ["-q", "-co", "RASTER_TABLE=theirs", sample, path]);
      const checksum = async () => /Checksum=\d+/.exec(await gdalinfo("theirs"))[0];
      const gdalinfo = (table) => outputOf("gdalinfo", ["-checksum", `GPKG:${path}:${table}`]);
      const before = await checksum();

      // WKT 1 has no words for Equal Earth.
      const crss = [planetCrs(3389500), planetCrs(1737400), await parseCrs("+proj=eqearth +R=5e6")];
      for (const [index, crs] of crss.entries()) await writeLayer(path, dots(`l${index}`, 3, crs));
      const dem = hills(utmGrid(300, 10));
      await writeRaster(path, hills(utmGrid(8, 8)));
      await assertFails(() => writeRaster(path, dem), FileError, /raster map already/);
      await writeRaster(path, dem, { overwrite: true });
      await assertFails(
        () => writeLayer(path, dots("map"), { overwrite: true }),
        FileError,
        /raster/,
      );

      await validate(path);
      assert.equal(await checksum(), before);
      assert.match(await gdalinfo("map"), /Size is 300, 10.*UTM zone 11N/s);
      assertSameValues((await readRaster(`${path}|layername=map`)).values, dem.values);
      await assertFails(() => readRaster(path), Error, /several rasters \(\w+, \w+\).*layername/);
      for (const [index, name] of [/3389500/, /1737400/, /Equal Earth/].entries()) {
        assert.match(await outputOf("ogrinfo", ["-so", path, `l${index}`]), name);
        const { crs } = await readLayer(path, { layer: `l${index}` });
        assert.deepEqual(crs.geometry, crss[index].geometry);
      }
    }),
);

testNeeding(
  NEEDS_GDAL,
  "WKT 2 goes into the column that the standard has for it",
  () =>
    inPackage(async (path) => {
      await writeLayer(path, dots("a", 3, await parseCrs("+proj=eqearth +R=5e6")));
      const sql = "SELECT definition, substr(definition_12_063, 1, 7) FROM gpkg_spatial_ref_sys";
      assert.equal(ask(path, sql).at(-1), "undefined,PROJCRS");
      await validate(path);
    }),
);

Deno.test("GeoJSON that a web map would misplace gets a warning", () =>
  inFolder(async (folder) => {
    for (const [index, crs] of [utmGrid(1, 1).crs, WGS84, null].entries()) {
      let said = "";
      const onWarning = (message) => said += message;
      await writeLayer(join(folder, `${index}.geojson`), dots("a", 1, crs), { onWarning });
      assert.equal(/web maps.*RFC7946/.test(said), index === 0);
    }
  }));
