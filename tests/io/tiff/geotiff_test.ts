import { join } from "node:path";
import fc from "fast-check";
import { DataError } from "../../../src/core/errors.ts";
import { planetCrs } from "../../../src/raster/crs.ts";
import { parseCrs } from "../../../src/io/crs_lookup.ts";
import { exists } from "../../../src/io/file_errors.ts";
import { readRaster, writeRaster } from "../../../src/io/raster_file.ts";
import { assert, assertFails, assertSameValues } from "../../support/assert.ts";
import {
  assertCellsClose,
  assertSamePlace,
  creationOptions,
  gdalTranslate,
  readWithGdal,
} from "../../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../../support/needs.ts";
import { inFolder, outputOf } from "../../support/process.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../../support/terrain.ts";

const ramp = rasterOf(utmGrid(37, 21), (col, row) => 97 * col - 301 * row);

function withRamp(name, body) {
  testNeeding(NEEDS_GDAL, name, () =>
    inFolder(async (folder) => {
      const source = join(folder, "ramp.tif"), path = join(folder, "variant.tif");
      await writeRaster(source, ramp);
      await body(async (...args) => (await gdalTranslate(source, path, ...args), path), folder);
    }));
}

withRamp("a ramp reads the same in every codec, predictor and byte order", async (variant) => {
  const kinds = [["Int16", 1], ["Int16", 2], ["Float32", 2], ["Float32", 3], ["Float64", 2]];
  for (const codec of ["LZW", "DEFLATE"]) {
    for (const order of ["LITTLE", "BIG"]) {
      for (const [type, predictor] of [...kinds, ["Float64", 3]]) {
        const options = [`COMPRESS=${codec}`, `PREDICTOR=${predictor}`, `ENDIANNESS=${order}`];
        const path = await variant("-ot", type, ...creationOptions(...options));
        // Older libtiff garbles this combination as it writes, and cannot read it back itself.
        const { values } = order === "BIG" && predictor === 3 ? await readWithGdal(path) : ramp;
        assertSameValues((await readRaster(path)).values, values, `${type} ${options}`);
      }
    }
  }
});

withRamp("rarer codecs and layouts read the same", async (variant) => {
  const tiles = ["TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"];
  for (const option of ["COMPRESS=PACKBITS", "COMPRESS=ZSTD", "COMPRESS=LERC", "BIGTIFF=YES"]) {
    const path = await variant(...creationOptions(option, ...tiles));
    assertSameValues((await readRaster(path)).values, ramp.values, option);
  }
});

withRamp("a codec that neither we nor GDAL's WebAssembly have is named", async (variant) => {
  for (const codec of ["JPEG", "LZMA"]) {
    const path = await variant("-ot", "Byte", "-scale", "-co", `COMPRESS=${codec}`);
    await assertFails(() => readRaster(path), DataError, new RegExp(`codec ${codec}`));
  }
});

withRamp("PixelIsPoint, scale and offset, and masks are applied", async (variant) => {
  const point = await readRaster(await variant("-mo", "AREA_OR_POINT=Point"));
  assert.deepEqual(point.grid.transform, ramp.grid.transform);
  const scaled = await readRaster(await variant("-ot", "Int16", "-a_scale", 0.5, "-a_offset", 10));
  assertSameValues(scaled.values, ramp.values.map((value) => value / 2 + 10));
  for (const inside of ["YES", "NO"]) {
    const path = await variant("-mask", 1, "--config", "GDAL_TIFF_INTERNAL_MASK", inside);
    assertSameValues((await readRaster(path)).values, ramp.values.map((z) => z > 0 ? z : NaN));
  }
});

withRamp("missing tiles are nodata", async (variant) => {
  const options = creationOptions("TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16", "SPARSE_OK=YES");
  const path = await variant("-a_nodata", -9999, "-srcwin", -64, 0, 101, 21, ...options);
  const expected = rasterOf(
    utmGrid(101, 21),
    (x, y) => x < 64 ? NaN : ramp.values[y * 37 + x - 64],
  );
  assertSameValues((await readRaster(path)).values, expected.values);
});

withRamp(
  "sidecars give the place and CRS, and go when the file is replaced",
  async (variant, at) => {
    const path = await variant(...creationOptions("PROFILE=BASELINE", "TFW=YES"));
    const expectPlaced = async () => {
      const { grid } = await readRaster(path);
      assert.deepEqual([grid.transform, grid.crs.epsg], [ramp.grid.transform, 32611]);
    };
    await expectPlaced();
    Deno.removeSync(`${path}.aux.xml`);
    const esri = await outputOf("gdalsrsinfo", ["--single-line", "-o", "wkt1", "EPSG:32611"]);
    Deno.writeTextFileSync(join(at, "variant.prj"), `\ufeff${esri}\r\n`);
    await expectPlaced();
    await writeRaster(path, hills(degreeGrid(4, 4, 0, 0, 1)), { overwrite: true });
    assert.ok(!exists(join(at, "variant.tfw")) && !exists(join(at, "variant.prj")));
  },
);

withRamp("the unit of heights comes from a vertical CRS, or from the user", async (variant) => {
  const path = await variant("-a_srs", "EPSG:2227+6360");
  assert.equal((await readRaster(path)).zUnit, "us-ft");
  assert.equal((await readRaster(path, { zUnit: "m" })).zUnit, "m");
  const warnings = [];
  await readRaster(await variant("-a_srs", "EPSG:2227"), { onWarning: (w) => warnings.push(w) });
  assert.match(warnings.join(), /in feet.*--z-unit/);
});

testNeeding(
  NEEDS_GDAL,
  "GDAL reads what is written, with its unit and provenance",
  () =>
    inFolder(async (folder) => {
      const provenance = { algorithm: "a", version: "1", parameters: { text: '<é & "b">' } };
      const transforms = [[5, 2, 0, 9, 0, -3], [5, 2, 0, 9, 0, 3], [5, 2, 1, 9, 0.5, -3]];
      for (const [index, compress] of ["none", "deflate", "zstd"].entries()) {
        for (const dataType of [undefined, "int16"]) {
          const grid = { ...utmGrid(2, 2), transform: transforms[index] };
          const values = Float32Array.of(dataType ? -12 : -12.5, dataType ? 4020 : 4020.25, NaN, 0);
          const path = join(folder, `${compress}${dataType}.tif`);
          await writeRaster(path, { grid, values, dataType, zUnit: "ft", provenance }, {
            compress,
          });
          const { info, ...read } = await readWithGdal(path), items = info.metadata[""];
          assertCellsClose(read.values, values);
          assertSamePlace(read.transform, grid.transform);
          assert.deepEqual((await readRaster(path)).grid.transform, grid.transform);
          assert.equal(info.bands[0].type, dataType ? "Int16" : "Float32");
          assert.equal(info.bands[0].unit, "ft");
          assert.deepEqual(JSON.parse(items.TERRARILL_PARAMETERS), provenance.parameters);
        }
      }
    }),
);

testNeeding(
  NEEDS_GDAL,
  "a CRS with no code survives, in keys or in an .aux.xml",
  () =>
    inFolder(async (folder) => {
      const cases = [
        [planetCrs(3e6), /3000000/],
        [await parseCrs("+proj=laea +lat_0=12 +lon_0=34 +R=3000000"), /Lambert Azimuthal/],
        [await parseCrs("+proj=eqearth +lon_0=11 +datum=WGS84"), /Equal Earth/],
      ];
      for (const [crs, pattern] of cases) {
        const path = join(folder, "crs.tif"), grid = { ...degreeGrid(3, 3, 0, 0, 1), crs };
        await writeRaster(path, hills(grid), { overwrite: true });
        assert.match((await readWithGdal(path)).wkt, pattern);
        assert.deepEqual((await readRaster(path)).grid.crs.geometry, crs.geometry);
      }
    }),
);

Deno.test("any values come back exactly, even those that equal the nodata value", () =>
  inFolder((folder) => {
    const special = fc.constantFrom(NaN, -9999, 0, 255, -32768, 32767);
    const cell = fc.oneof(special, fc.double({ min: -1e9, max: 1e9, noNaN: true }));
    return fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(special, cell), { minLength: 1, maxLength: 12 }),
        fc.constantFrom(Float32Array, Float64Array),
        fc.constantFrom(undefined, "uint8", "int16", "uint32"),
        fc.constantFrom(undefined, 0, -9999, NaN),
        fc.constantFrom("none", "deflate", "zstd"),
        async (cells, type, dataType, nodata, compress) => {
          const values = type.from([1, ...cells]), path = join(folder, "any.tif");
          const raster = { grid: utmGrid(values.length, 1), values, dataType, nodata };
          await writeRaster(path, raster, { compress, overwrite: true });
          assertCellsClose((await readRaster(path, QUIET)).values, values);
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  }));
