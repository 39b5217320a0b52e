import { join } from "node:path";
import { DataError, FileError, ResourceError } from "../../../src/core/errors.ts";
import { createContext } from "../../../src/core/context.ts";
import { openRaster, readRaster, writeRaster } from "../../../src/io/raster_file.ts";
import { encodingFor, fileSink, TiffWriter } from "../../../src/io/tiff/tiff_writer.ts";
import { TiledWriter } from "../../../src/io/tiff/tiled_writer.ts";
import { assert, assertFails } from "../../support/assert.ts";
import { onPath, testNeeding } from "../../support/needs.ts";
import { CLI, inFolder, run, terrarill } from "../../support/process.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../../support/terrain.ts";

const dem = hills(utmGrid(200, 200));
const copy = (from, to) => ["thermal-erosion", from, to, "--iterations", "0", "--overwrite"];

async function warningsOf(path, options = {}) {
  const warnings = [];
  await readRaster(path, { ...options, onWarning: (warning) => warnings.push(warning) });
  return warnings.join("\n");
}

/** A valid TIFF of a million by a million cells, all of whose tiles are missing. */
function writeHugeHeader(path) {
  using file = Deno.createSync(path);
  const size = { width: 1e6, height: 1e6, blockWidth: 16384, blockHeight: 16384 };
  const encoding = encodingFor("float32", 1, "none");
  new TiffWriter(fileSink(file), { ...size, tiled: true, encoding }).finish([]);
}

for (const extension of ["tif", "asc", "png", "gpkg", "vrt"]) {
  Deno.test(`a truncated .${extension} is refused`, () =>
    inFolder(async (folder) => {
      const path = join(folder, `cut.${extension}`);
      await writeRaster(path, dem, QUIET);
      const { size } = Deno.statSync(path);
      for (const length of [Math.floor(0.9 * size), size >> 1, 20, 3, 0]) {
        Deno.truncateSync(path, length);
        await assertFails(() => readRaster(path, QUIET), DataError, /cut\./);
      }
    }));
}

Deno.test("a damaged block is refused", () =>
  inFolder(async (folder) => {
    const path = join(folder, "a.tif");
    await writeRaster(path, dem, { compress: "deflate" });
    Deno.writeFileSync(path, Deno.readFileSync(path).fill(7, 500, 900));
    await assertFails(() => readRaster(path), DataError, /a\.tif is damaged/);
  }));

Deno.test("a few bytes that claim to unpack into gigabytes are refused on opening", () =>
  inFolder(async (folder) => {
    for (const compress of ["none", "deflate", "zstd"]) {
      const path = join(folder, `${compress}.tif`);
      using file = Deno.createSync(path);
      const size = { width: 2e4, height: 2e4, blockWidth: 2e4, blockHeight: 2e4, tiled: false };
      const encoding = encodingFor("float32", 1, compress);
      const writer = new TiffWriter(fileSink(file), { ...size, encoding });
      writer.put(0, new Uint8Array(500));
      writer.finish([]);
      await assertFails(
        () => openRaster(path, {}, createContext(QUIET)),
        DataError,
        /too small to hold/,
      );
    }
  }));

Deno.test("odd tags do not matter, and the bytes of a CRS's name pass through", () =>
  inFolder(async (folder) => {
    const path = join(folder, "a.tif"), ascii = "\x93\x8c\x8b\x9e R\xe9seau|";
    const directory = [1, 1, 0, 3, 1024, 0, 1, 1, 1026, 34737, 12, 0, 3072, 0, 1, 32611];
    const crs = { ...dem.grid.crs, geoTiffKeys: { directory, ascii } };
    await writeRaster(path, { ...dem, grid: { ...dem.grid, crs } });
    const bytes = Deno.readFileSync(path), view = new DataView(bytes.buffer);
    const entries = Array.from({ length: 12 }, (_, at) => view.getUint32(4, true) + 2 + 12 * at);
    // In place of the planar configuration: a private tag of no known type, far past the end.
    const spare = entries.find((at) => view.getUint16(at, true) === 284);
    Deno.writeFileSync(path, bytes.fill(0xee, spare, spare + 12));
    const { grid, values } = await readRaster(path);
    assert.deepEqual([grid.crs.geoTiffKeys, grid.crs.epsg], [{ directory, ascii }, 32611]);
    assert.deepEqual(values, dem.values);
  }));

Deno.test("an .aux.xml is read as XML, and refused if it is none", () =>
  inFolder(async (folder) => {
    const path = join(folder, "a.tif");
    await writeRaster(path, hills({ ...utmGrid(4, 4), crs: null }));
    const xml = `\ufeff<?xml version="1.0"?>\r\n<PAMDataset><!-- <SRS>EPSG:4326</SRS> -->
      <Metadata domain="xml:ESRI"><GeodataXform><SpatialReference>
        <WKT><![CDATA[EPSG:32612]]></WKT></SpatialReference></GeodataXform></Metadata>
      <PAMRasterBand Band='1'><UnitType>&#102;t</UnitType></PAMRasterBand></PAMDataset>`;
    Deno.writeTextFileSync(`${path}.aux.xml`, xml);
    const { grid, zUnit } = await readRaster(path);
    assert.deepEqual([grid.crs.epsg, zUnit], [32612, "ft"]);
    Deno.writeTextFileSync(`${path}.aux.xml`, xml.slice(0, 200));
    await assertFails(() => readRaster(path), DataError, /a\.tif\.aux\.xml is damaged/);
  }));

Deno.test("what is no raster is refused by name", () =>
  inFolder(async (folder) => {
    const path = join(folder, "page.tif");
    await assertFails(() => readRaster(path), FileError, /no such file/);
    await assertFails(() => readRaster(folder), FileError, /folder/);
    Deno.writeTextFileSync(path, "<html><body>404 Not Found</body></html>");
    await assertFails(() => readRaster(path), DataError, /page\.tif as a raster/);
  }));

Deno.test("a header that claims more than memory holds is refused before any cell is read", () =>
  inFolder(async (folder) => {
    const [tif, vrt, asc] = ["a.tif", "a.vrt", "a.asc"].map((name) => join(folder, name));
    writeHugeHeader(tif);
    Deno.writeTextFileSync(
      vrt,
      '<VRTDataset rasterXSize="1000000" rasterYSize="1000000"><VRTRasterBand/></VRTDataset>',
    );
    Deno.writeTextFileSync(
      asc,
      "ncols 1000000\nnrows 1000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1.5",
    );
    for (const path of [tif, vrt, asc]) {
      await assertFails(() => readRaster(path, QUIET), ResourceError, /1,000,000 × 1,000,000.*TiB/);
    }
  }));

Deno.test("an undeclared void gets a warning that names --nodata", () =>
  inFolder(async (folder) => {
    for (const value of [-9999, -32768, -32767, -99999, 9999, 32767, 65535, 1e20, -3.4028235e38]) {
      const path = join(folder, `${value}.tif`);
      await writeRaster(path, rasterOf(utmGrid(4, 4), (col) => col ? 10 : value));
      assert.match(
        await warningsOf(path),
        new RegExp(`4 cells.*--nodata ${value}`.replace("+", "")),
      );
      assert.equal(await warningsOf(path, { nodata: value }), "");
      assert.ok(Number.isNaN((await readRaster(path, { nodata: value })).values[0]));
    }
    const endless = join(folder, "endless.tif");
    await writeRaster(endless, rasterOf(utmGrid(4, 4), (col) => col ? 10 : -Infinity));
    assert.match(await warningsOf(endless), /infinite cells. They count as nodata/);
    const trench = join(folder, "trench.tif");
    await writeRaster(trench, rasterOf(utmGrid(40, 1), (col) => -9980 - col));
    assert.equal(await warningsOf(trench), "");
    const told = async (name, heightAt) => {
      const path = join(folder, `${name}.tif`);
      await writeRaster(path, rasterOf(utmGrid(5000, 2), heightAt));
      return [...(await warningsOf(path)).matchAll(/--nodata (-?\d+)/g)].map((it) => +it[1]).sort();
    };
    assert.deepEqual(await told("feet", (col) => col ? 10000 + col : 15400), []);
    assert.deepEqual(await told("plateau", () => 12000), []);
    assert.deepEqual(await told("areas", (col) => 900 * col ** 2), []);
    assert.deepEqual(await told("earth", (col) => col ? 4 * col - 11000 : 32767), [32767]);
    const two = await told("two", (col) => [-9999, 65535][col] ?? 10000 + col);
    assert.deepEqual(two, [-9999, 65535]);
  }));

Deno.test("a TIFF with no CRS runs, with a warning", () =>
  inFolder(async (cwd) => {
    await writeRaster(join(cwd, "a.tif"), hills({ ...utmGrid(8, 8), crs: null }));
    const { code, stderr } = await terrarill(copy("a.tif", "b.tif"), { cwd });
    assert.equal(code, 0);
    assert.match(stderr, /no CRS/);
  }));

Deno.test("each failure has its exit code, and leaves the old output whole", () =>
  inFolder(async (cwd) => {
    await writeRaster(join(cwd, "dem.tif"), dem);
    await writeRaster(join(cwd, "void.tif"), rasterOf(utmGrid(4, 4), () => NaN));
    Deno.writeFileSync(join(cwd, "cut.tif"), Deno.readFileSync(join(cwd, "dem.tif")).slice(0, 999));
    writeHugeHeader(join(cwd, "huge.tif"));
    Deno.writeTextFileSync(join(cwd, "old.tif"), "old");
    const cases = [
      [copy("cut.tif", "old.tif"), 3, /truncated/],
      [copy("void.tif", "old.tif"), 3, /every cell is nodata/],
      [["export-heightmap", "huge.tif", "huge.png"], 5, /memory/],
      [copy("dem.tif", "nowhere/a.tif"), 4, /nowhere.a\.tif: no such file or folder/],
    ];
    for (const [args, expected, pattern] of cases) {
      const { code, stderr } = await terrarill(args, { cwd });
      assert.match(stderr, pattern);
      assert.equal(code, expected);
    }
    assert.equal(Deno.readTextFileSync(join(cwd, "old.tif")), "old");
    assert.equal([...Deno.readDirSync(cwd)].length, 5);
  }));

Deno.test("a folder that may not be written is a file error", () =>
  inFolder(async (cwd) => {
    await writeRaster(join(cwd, "dem.tif"), dem);
    // File modes would not stop root, as which CI may run.
    const args = [...CLI.with(1, "--allow-read"), ...copy("dem.tif", "a.tif")];
    const { code, stderr } = await run(Deno.execPath(), args, { cwd });
    assert.match(stderr, /Cannot write a\.tif/);
    assert.equal(code, 4);
  }));

testNeeding(
  !(Deno.build.os === "linux" && onPath("sh")) && "Linux",
  "a write that runs out of room is a file error, and leaves the old output whole",
  () =>
    inFolder(async (cwd) => {
      await writeRaster(join(cwd, "dem.tif"), hills(utmGrid(700, 700)));
      Deno.writeTextFileSync(join(cwd, "old.tif"), "old");
      const limited = ["-c", 'trap "" XFSZ; ulimit -f 1000; exec "$@"', "sh", Deno.execPath()];
      // Deno's own caches would meet the limit too.
      const command = [...CLI.toSpliced(1, 0, "--no-code-cache"), ...copy("dem.tif", "old.tif")];
      const { code, stderr } = await run("sh", [...limited, ...command], { cwd });
      assert.match(stderr, /Cannot write old\.tif: .*large/);
      assert.equal(code, 4);
      assert.equal(Deno.readTextFileSync(join(cwd, "old.tif")), "old");
      assert.equal([...Deno.readDirSync(cwd)].length, 2);
    }),
);

testNeeding(Deno.build.os !== "linux" && "Linux", "a full disk is called so", () => {
  const grid = utmGrid(1, 1),
    write = () => {
      using writer = new TiledWriter("/dev/full", { grid, type: "float32" }, "a.tif");
      writer.write({ col: 0, row: 0, width: 1, height: 1 }, Float32Array.of(1));
    };
  return assertFails(write, FileError, /Cannot write a\.tif: the disk is full/);
});
