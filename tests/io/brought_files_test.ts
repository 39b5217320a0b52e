// Archives, workbooks, and the formats that need converting first.
import { join } from "node:path";
import { zipSync } from "fflate";
import { DataError, readLayer, readRaster, readTable, ResourceError } from "../../mod.ts";
import { writeLayer, writeRaster } from "../../mod.ts";
import { encodePng } from "../../src/io/png.ts";
import { WGS84 } from "../../src/raster/crs.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert, assertFails } from "../support/assert.ts";
import { assertCellsClose, gdalTranslate } from "../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf } from "../support/process.ts";
import { hills, QUIET, utmGrid } from "../support/terrain.ts";

const ring = [[1.4, 42.4], [1.8, 42.7], [1.8, 42.4], [1.4, 42.4]];
const features = [feature({ type: "Polygon", coordinates: [ring] }, { name: "Forêt" })];
const LAYER = {
  name: "b",
  geometryKind: "polygon",
  crs: WGS84,
  fields: { name: "text" },
  features,
};
const inFiles = (body) => () => inFolder((folder) => body((name) => join(folder, name), folder));

Deno.test(
  "a zipped Shapefile is read, however it was packed",
  inFiles(async (at) => {
    await writeLayer(at("b.shp"), LAYER);
    const parts = (stem, suffixes = "shp shx dbf prj cpg") =>
      suffixes.split(" ").map((
        it,
      ) => [`${stem}.${it}`, Deno.readFileSync(at(`b.${it.toLowerCase()}`))]);
    const read = (members, address = "", options = {}) => {
      Deno.writeFileSync(at("a.zip"), zipSync(Object.fromEntries(members)));
      return readLayer(at("a.zip") + address, options);
    };
    const two = [...parts("roads"), ...parts("lakes")];
    for (
      const [members, address] of [
        [parts("b")],
        [parts("B", "SHP SHX DBF PRJ")],
        [[...parts("Données/v1.2/b"), ["__MACOSX/Données/._b.shp", new Uint8Array(9)]]],
        [two, "|layername=lakes"],
        [[...parts("old/b"), ...parts("new/b")], "|layername=new/b.shp"],
      ]
    ) {
      const layer = await read(members, address);
      assert.deepEqual([layer.features, layer.crs.epsg], [features, 4326]);
    }
    await assertFails(() => read(two), Error, /several layers: roads, lakes/);
    await assertFails(
      () => read(parts("b", "shp dbf")),
      DataError,
      /a\.zip.*\.shx file is missing/,
    );
    await assertFails(() => read(parts("b", "prj")), DataError, /no vector layer/);
    const huge = [["b.shp", new Uint8Array(3e6)]];
    await assertFails(() => read(huge, "", { memory: 2e6 }), ResourceError, /unpacked/);
    Deno.truncateSync(at("a.zip"), 200);
    await assertFails(() => readLayer(at("a.zip")), DataError, /damaged/);
  }),
);

testNeeding(
  NEEDS_GDAL,
  "Google Earth's .kmz is read",
  inFiles(async (at) => {
    await writeLayer(at("b.geojson"), LAYER);
    await outputOf("ogr2ogr", ["-f", "KML", at("doc.kml"), at("b.geojson")]);
    const members = {
      "files/icon.png": new Uint8Array(9),
      "doc.kml": Deno.readFileSync(at("doc.kml")),
    };
    Deno.writeFileSync(at("a.kmz"), zipSync(members));
    // GDAL's own .kmz keeps each layer in a file that doc.kml only links to.
    await outputOf("ogr2ogr", ["-f", "LIBKML", at("b.kmz"), at("b.geojson")]);
    for (const name of ["a.kmz", "b.kmz"]) {
      const [{ geometry, properties }] = (await readLayer(at(name))).features;
      assert.deepEqual([geometry, properties.Name], [features[0].geometry, "Forêt"]);
    }
  }),
);

testNeeding(
  NEEDS_GDAL,
  "a sheet of a workbook reads as its CSV does",
  inFiles(async (at) => {
    Deno.writeTextFileSync(at("t.csv"), 'roll,biome,weight\n01-40,"Лес, 森\n""x""",0.25\n41,,3\n');
    const { rows } = await readTable(at("t.csv"));
    for (const book of [at("t.xlsx"), at("t.ods")]) {
      await outputOf("ogr2ogr", [book, at("t.csv"), "-oo", "AUTODETECT_TYPE=YES"]);
      const read = (await readTable(book)).rows;
      assert.deepEqual(read.map((row) => row.map((cell) => cell.replace(/\.?0{9,}$/, ""))), rows);
      await outputOf("ogr2ogr", ["-update", book, at("t.csv"), "-nln", "two", "-select", "roll"]);
      await assertFails(() => readTable(book), Error, /several layers: t, two/);
      assert.deepEqual((await readTable(`${book}|layername=two`)).rows, [["roll"], ["01-40"], [
        "41",
      ]]);
    }
  }),
);

testNeeding(
  NEEDS_GDAL,
  "what cannot be read is named, with a command that makes it readable",
  inFiles(async (at, cwd) => {
    const dem = hills(utmGrid(64, 48));
    dem.values = dem.values.map(Math.round);
    Deno.mkdirSync(at("my tiles"));
    await writeRaster(at("my tiles/a.tif"), { ...dem, dataType: "int16" });
    const from = (name, ...args) => gdalTranslate(at("my tiles/a.tif"), at(name), ...args);
    await from("a.nc");
    await from("b.nc", "-co", "FORMAT=NC4");
    await from("a.jp2", "-co", "REVERSIBLE=YES", "-co", "QUALITY=100");
    const paint = (name, channels, colourOf) => {
      const data = Uint8Array.from([...dem.values].flatMap(colourOf));
      Deno.writeFileSync(at(name), encodePng({ ...dem.grid, channels, bits: 8, data }));
    };
    paint("mapbox.png", 4, (z) => [16, 8, 0].map((bits) => (z + 10000) * 10 >> bits).concat(255));
    paint("terrarium.png", 3, (z) => [z + 32768 >> 8, z + 32768, 0]);
    for (
      const [name, what] of Object.entries({
        "a.nc": /is netCDF/,
        "b.nc": /is netCDF-4/,
        "a.jp2": /is JPEG 2000/,
        "my tiles": /folder of tiles/,
        "mapbox.png": /Terrain-RGB/,
        "terrarium.png": /Terrarium/,
      })
    ) {
      const { message } = await readRaster(at(name), QUIET).catch((error) => error);
      assert.match(message, what);
      await outputOf("sh", ["-c", /: (gdal.*)$/.exec(message)[1]], { cwd });
      const made = at(name === "my tiles" ? "dem.vrt" : "dem.tif");
      assertCellsClose((await readRaster(made, QUIET)).values, dem.values, 1e-3);
      Deno.removeSync(made);
    }
    await readRaster(at("mapbox.png"), { ...QUIET, band: 1 });
    paint("grey.png", 3, (z) => Array(3).fill(100 + z % 50));
    await readRaster(at("grey.png"), QUIET);
  }),
);

Deno.test(
  "an SRTM tile that lost its name is refused, not misplaced",
  inFiles(async (at) => {
    for (
      const name of [
        "snowdon.hgt",
        "my tile.HGT",
        "download.bin",
        "N42E001 (1).hgt",
        "N42E001.SRTMGL3.hgt",
      ]
    ) {
      Deno.writeFileSync(at(name), new Uint8Array(2 * 1201 * 1201));
      if (name.startsWith("N42E001.")) assert.equal((await readRaster(at(name))).grid.width, 1201);
      else await assertFails(() => readRaster(at(name)), DataError, /SRTM.*N42E001\.hgt/);
    }
  }),
);
