import { join } from "node:path";
import fc from "fast-check";
import {
  DataError,
  ParameterError,
  readRaster,
  thermalErosion,
  writeRaster,
} from "../../../mod.ts";
import { frameSpan, monthSpan, withBands } from "../../../src/raster/bands.ts";
import { assert, assertFails } from "../../support/assert.ts";
import { assertCellsClose, gdalTranslate, readWithGdal } from "../../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../../support/needs.ts";
import { inFolder } from "../../support/process.ts";
import { hills, QUIET, utmGrid } from "../../support/terrain.ts";

const ALL = { ...QUIET, allBands: true };

function seasons(count = 4, grid = utmGrid(300, 240)) {
  const { values } = hills(grid);
  const bands = Array.from({ length: count }, (_, month) => ({
    values: values.map((height, cell) => cell === 7 * month && month ? NaN : height + month),
    description: `Été <${month}> &amp; "more"`,
    time: monthSpan(month),
  }));
  return withBands({ grid, zUnit: "ft" }, bands);
}

function assertSameBands(actual, expected) {
  assert.equal(actual.values, actual.bands[0].values);
  assert.equal(actual.bands.length, expected.bands.length);
  expected.bands.forEach(({ values, ...facts }, index) => {
    const { values: found, ...said } = actual.bands[index];
    assert.deepEqual(said, facts);
    assertCellsClose(found, values);
  });
}

testNeeding(
  NEEDS_GDAL,
  "GDAL reads each band with its description, and we read its copies",
  () =>
    inFolder(async (folder) => {
      const raster = seasons(), path = join(folder, "a.tif"), last = join(folder, "last.tif");
      await writeRaster(path, raster, { compress: "deflate" });
      const { info } = await readWithGdal(path);
      assert.deepEqual(
        info.bands.map(({ description, unit }) => [description, unit]),
        raster.bands.map(({ description }) => [description, "ft"]),
      );
      assert.ok(info.bands.every((band) => /Gray|Undefined/.test(band.colorInterpretation)));
      await gdalTranslate(path, last, "-b", 4);
      assertCellsClose((await readWithGdal(last)).values, raster.bands[3].values);
      for (const copy of ["interleaved.tif", "virtual.vrt"].map((name) => join(folder, name))) {
        await gdalTranslate(path, copy, ...copy.endsWith("tif") ? ["-co", "INTERLEAVE=PIXEL"] : []);
        assertSameBands(await readRaster(copy, ALL), raster);
      }
    }),
);

Deno.test("any bands come back as they were written", () =>
  inFolder(async (folder) => {
    const cell = fc.constantFrom(NaN, -9999, 0, 255, 0.1, -32768, 7);
    const band = fc.tuple(
      fc.array(cell, { minLength: 6, maxLength: 6 }),
      fc.constantFrom(Float32Array, Float64Array),
    );
    const property = fc.asyncProperty(
      fc.array(band, { minLength: 1, maxLength: 5 }),
      fc.constantFrom(undefined, "uint8", "int16"),
      fc.constantFrom("none", "zstd"),
      async (cells, dataType, compress) => {
        const bands = cells.map(([values, Type], frame) => (
          { values: Type.from(values), description: `${frame}`, time: frameSpan(frame) }
        ));
        const raster = withBands({ grid: utmGrid(3, 2), dataType }, bands);
        await writeRaster(join(folder, "a.tif"), raster, { compress, overwrite: true });
        assertSameBands(await readRaster(join(folder, "a.tif"), ALL), raster);
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 40 });
  }));

Deno.test("bands that a file cannot hold are refused, and nothing is written", () =>
  inFolder(async (folder) => {
    const raster = seasons(2, utmGrid(8, 6)), [first, second] = raster.bands;
    const write = (name, bands) => () => writeRaster(join(folder, name), { ...raster, bands });
    for (const name of ["a.asc", "a.png", "a.gpkg", "a.vrt", "a.hgt"]) {
      await assertFails(write(name, raster.bands), ParameterError, /several bands.*\.tif/);
    }
    const short = { ...second, values: new Float32Array(5) };
    await assertFails(write("a.tif", [first, short]), DataError, /band 2 has 5 values/);
    const undated = { ...second, time: { start: "spring", end: "summer" } };
    await assertFails(write("a.tif", [first, undated]), DataError, /time of band 2/);
    assert.deepEqual([...Deno.readDirSync(folder)], []);
  }));

Deno.test("an algorithm takes the first band, says so, and passes no other on", async () => {
  const dem = seasons(3, utmGrid(8, 6)), warnings = [];
  const onWarning = (text) => warnings.push(text);
  const { output } = await thermalErosion({ dem, iterations: 0 }, { onWarning });
  assert.deepEqual([...output.values], [...dem.values]);
  assert.equal(output.bands, undefined);
  assert.match(warnings.join(), /dem has 3 bands/);
});
