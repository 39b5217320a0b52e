import { join } from "node:path";
import { ParameterError } from "../../../src/core/errors.ts";
import { readRaster, writeRaster } from "../../../src/io/raster_file.ts";
import { assert, assertFails, assertSameValues } from "../../support/assert.ts";
import {
  assertCellsClose,
  assertSamePlace,
  gdalTranslate,
  readWithGdal,
} from "../../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../../support/needs.ts";
import { inFolder } from "../../support/process.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../../support/terrain.ts";

const provenance = { algorithm: "noise-terrain", version: "1", parameters: {} };

function holed(grid) {
  const dem = hills(grid);
  dem.values.fill(NaN, 50, 60);
  return dem;
}

for (const [extension, tolerance] of [["asc", 0], ["gpkg", 0], ["vrt", 0], ["png", 0.01]]) {
  testNeeding(
    NEEDS_GDAL,
    `.${extension} keeps values, holes, unit, place and CRS`,
    () =>
      inFolder(async (folder) => {
        const oblong = { ...utmGrid(40, 30), transform: [4e5, 10, 0, 4e6, 0, -25] };
        const grids = [oblong, degreeGrid(40, 30, -105.5, 37, 1 / 1200)];
        for (const [index, grid] of grids.entries()) {
          const dem = { ...holed(grid), zUnit: "ft", provenance };
          const path = join(folder, `höhe [${index}].${extension}`);
          await writeRaster(path, dem, QUIET);
          const theirs = await readWithGdal(path), ours = await readRaster(path);
          for (const { values } of [theirs, ours]) assertCellsClose(values, dem.values, tolerance);
          assertSamePlace(theirs.transform, grid.transform);
          assertSamePlace(ours.grid.transform, grid.transform);
          assert.match(theirs.wkt, index ? /WGS.84/ : /UTM.zone.11N/i);
          assert.deepEqual(ours.grid.crs.geometry, grid.crs.geometry);
          assert.equal(ours.zUnit, "ft");
          assert.equal(theirs.info.metadata[""].TERRARILL_ALGORITHM, "noise-terrain");
        }
        assert.deepEqual(
          [...Deno.readDirSync(folder)].filter(({ name }) => /source|^\./.test(name)),
          [],
        );
      }),
  );

  Deno.test(`.${extension} keeps whole numbers exactly, the right way up, with no CRS`, () =>
    inFolder(async (folder) => {
      const grid = { width: 5, height: 4, transform: [0, 1, 0, 0, 0, -1], crs: null };
      const dem = rasterOf(grid, (col, row) => col === 2 ? NaN : 100 * row - col);
      const path = join(folder, `plain.${extension}`);
      await writeRaster(path, dem);
      const back = await readRaster(path, QUIET);
      assertCellsClose(back.values, dem.values);
      assert.deepEqual(back.grid, grid);
    }));
}

testNeeding(
  NEEDS_GDAL,
  "files that GDAL wrote read as GDAL reads them",
  () =>
    inFolder(async (folder) => {
      const source = join(folder, "dem.tif");
      await writeRaster(source, holed(utmGrid(40, 30)));
      const cases = {
        "a.asc": ["-ot", "Int32"],
        "b.gpkg": ["-ot", "Int16"],
        "c.png": ["-ot", "UInt16", "-a_nodata", 0, "-co", "WORLDFILE=YES"],
        "alpha.png": ["-ot", "Byte", "-b", 1, "-b", "mask", "-a_nodata", "none"],
        "resampled.vrt": ["-outsize", 20, 15],
        "scaled.vrt": ["-scale", 0, 1, 0, 2],
      };
      for (const [name, args] of Object.entries(cases)) {
        const path = join(folder, name);
        await gdalTranslate(source, path, ...args);
        const ours = await readRaster(path), theirs = await readWithGdal(path);
        assertCellsClose(ours.values, theirs.values);
        assertSamePlace(ours.grid.transform, theirs.transform);
        assert.ok(ours.values.includes(NaN) || name === "resampled.vrt", name);
      }
    }),
);

Deno.test("an ASCII grid reads with any line ending, and by its centre or corner", () =>
  inFolder(async (folder) => {
    const path = join(folder, "typed.asc");
    const lines = ["NCOLS 3", "NROWS 2", "XLLCENTER 5", "YLLCENTER 5", "CELLSIZE 10"];
    for (const [start, ending] of [["", "\n"], ["", "\r\n"]]) {
      const text = [...lines, "NODATA_value -1", "1.5\t2 3", " 4 -1 6e1"].join(ending);
      Deno.writeTextFileSync(path, start + text);
      const { grid, values } = await readRaster(path, QUIET);
      assertSameValues(values, [1.5, 2, 3, 4, NaN, 60]);
      assertSamePlace(grid.transform, [0, 10, 0, 20, 0, -10]);
    }
  }));

testNeeding(
  NEEDS_GDAL,
  "a plain image takes a cell size and a scale, through a grey palette",
  () =>
    inFolder(async (folder) => {
      const [tif, vrt, png] = ["i.tif", "i.vrt", "i.png"].map((name) => join(folder, name));
      const grid = { width: 3, height: 1, transform: [0, 1, 0, 0, 0, -1], crs: null };
      await writeRaster(vrt, { ...rasterOf(grid, (col) => col), dataType: "uint8" });
      const palette = [200, 10, 90].map((g) => `<Entry c1="${g}" c2="${g}" c3="${g}" c4="255"/>`);
      const table = `<ColorInterp>Palette</ColorInterp><ColorTable>${
        palette.join("")
      }</ColorTable>`;
      Deno.writeTextFileSync(vrt, Deno.readTextFileSync(vrt).replace("<Simple", `${table}<Simple`));
      await gdalTranslate(vrt, png);
      const image = await readRaster(png, { cellSize: 4, zScale: 2 });
      assertSameValues(image.values, [400, 20, 180]);
      await writeRaster(tif, image);
      assertSamePlace((await readWithGdal(tif)).transform, [0, 4, 0, 0, 0, -4]);
    }),
);

Deno.test("a format refuses what it cannot hold", () =>
  inFolder(async (folder) => {
    const turned = hills({ ...utmGrid(4, 4), transform: [0, 1, 1, 0, 1, -1] });
    const write = (name, dem) => () => writeRaster(join(folder, name), dem, QUIET);
    await assertFails(write("a.asc", turned), ParameterError, /rotated/);
    await assertFails(write("a.gpkg", turned), ParameterError, /rotated/);
    await assertFails(write("a.hgt", turned), ParameterError, /one degree/);
    await assertFails(write("a.jpg", turned), ParameterError, /\.tif/);
    const tile = rasterOf(degreeGrid(1201, 1201, -8 - 1 / 2400, -3 + 1 / 2400, 1 / 1200), () => 1);
    await assertFails(write("a.hgt", tile), ParameterError, /S04W008/);
    assert.deepEqual([...Deno.readDirSync(folder)], []);
  }));
