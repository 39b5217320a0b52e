import { join } from "node:path";
import fc from "fast-check";
import { sharedArray } from "../../../src/compute/memory.ts";
import { createContext } from "../../../src/core/context.ts";
import { FileError } from "../../../src/core/errors.ts";
import { windowGrid } from "../../../src/raster/grid.ts";
import { openRaster, readRaster, writeRaster } from "../../../src/io/raster_file.ts";
import { TiledWriter } from "../../../src/io/tiff/tiled_writer.ts";
import { assert, assertFails, assertSameValues } from "../../support/assert.ts";
import {
  assertCellsClose,
  creationOptions,
  gdalTranslate,
  readWithGdal,
} from "../../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../../support/needs.ts";
import { inFolder, outputOf } from "../../support/process.ts";
import { rasterOf, utmGrid } from "../../support/terrain.ts";

const holedRamp = (grid) => rasterOf(grid, (x, y) => (x + 3 * y) % 41 === 7 ? NaN : x + y / 4 + 1);

function cut({ grid, values }, { col, row, width, height }, samples = 1) {
  const part = new values.constructor(width * height * samples);
  for (let y = 0; y < height; y++) {
    const from = ((row + y) * grid.width + col) * samples;
    part.set(values.subarray(from, from + width * samples), y * width * samples);
  }
  return part;
}

function windowsOf({ width, height }, across, down) {
  const windows = [];
  for (let row = 0; row < height; row += down) {
    for (let col = 0; col < width; col += across) {
      const size = { width: Math.min(across, width - col), height: Math.min(down, height - row) };
      windows.push({ col, row, ...size });
    }
  }
  return windows;
}

async function checkWindows(path, whole) {
  const file = await openRaster(path, {}, createContext()), { width, height } = whole.grid;
  const span = (side) => fc.tuple(fc.nat(side - 1), fc.nat(side - 1));
  const buffer = sharedArray(Float32Array, width * height);
  try {
    await fc.assert(
      fc.asyncProperty(span(width), span(height), async ([a, b], [c, d]) => {
        const size = { width: Math.abs(a - b) + 1, height: Math.abs(c - d) + 1 };
        const window = { col: Math.min(a, b), row: Math.min(c, d), ...size };
        const expected = cut(whole, window);
        assertSameValues(await file.readWindow(window), expected);
        await file.readInto(window, buffer);
        assertSameValues(buffer.subarray(0, expected.length), expected);
      }),
      { seed: 2, numRuns: 15 },
    );
  } finally {
    file.close();
  }
}

testNeeding(
  NEEDS_GDAL,
  "any window equals that part of the whole",
  () =>
    inFolder(async (folder) => {
      const dem = holedRamp(utmGrid(3000, 40)), source = join(folder, "dem.tif");
      await writeRaster(source, dem);
      await checkWindows(source, dem);
      const tiles = ["TILED=YES", "BLOCKXSIZE=64", "BLOCKYSIZE=16"];
      const variants = [
        ["a.tif", tiles],
        ["b.tif", [...tiles, "COMPRESS=ZSTD"]],
        ["c.tif", ["COMPRESS=LZW", "BLOCKYSIZE=7"]],
        ["d.gpkg", []],
      ];
      for (const [name, options] of variants) {
        await gdalTranslate(source, join(folder, name), ...creationOptions(...options));
        await checkWindows(join(folder, name), dem);
      }
    }),
);

// GDAL's WebAssembly build has no ZSTD, so these can only pass without it.
testNeeding(
  NEEDS_GDAL,
  "a mosaic with overlaps, holes and a gap reads as GDAL reads it",
  () =>
    inFolder(async (cwd) => {
      const dem = holedRamp(utmGrid(90, 700)), names = [];
      for (const [index, { col, row }] of windowsOf(dem.grid, 30, 50).entries()) {
        if (index === 4) continue;
        const window = { col, row, width: Math.min(35, 90 - col), height: index ? 50 : 600 };
        const values = cut(dem, window).map((z, cell) => cell % 13 ? z + index : NaN);
        const patch = { grid: windowGrid(dem.grid, window), values };
        names.push(`a & ${index}.tif`);
        await writeRaster(join(cwd, names.at(-1)), patch, { compress: "zstd" });
      }
      const path = join(cwd, "all.vrt"), cropped = ["-te", 400300, 3980000 - 10, 402400, 3999700];
      for (const options of [[], ["-srcnodata", "None", "-vrtnodata", "None"], cropped]) {
        await outputOf("gdalbuildvrt", [...options.map(String), "all.vrt", ...names], { cwd });
        const ours = await readRaster(path, { onWarning() {} }), theirs = await readWithGdal(path);
        assertCellsClose(ours.values, theirs.values);
        assert.deepEqual([ours.grid.transform, ours.grid.crs.epsg], [theirs.transform, 32611]);
        await checkWindows(path, ours);
      }
      Deno.removeSync(join(cwd, names[9]));
      await assertFails(() => readRaster(path), FileError, /a & 10\.tif is missing/);
    }),
);

async function writeInWindows(path, image, values, windows) {
  using writer = new TiledWriter(path, image);
  const samples = image.type === "rgba" ? 4 : 1;
  for (const window of windows) writer.write(window, cut({ ...image, values }, window, samples));
  await writer.finish();
}

Deno.test("windows of any size and order make the same raster, whatever the nodata value", () =>
  inFolder((folder) => {
    const { grid, values } = holedRamp(utmGrid(530, 270)), path = join(folder, "tiled.tif");
    const side = fc.oneof(fc.constant(256), fc.integer({ min: 20, max: 600 }));
    return fc.assert(
      fc.asyncProperty(
        fc.tuple(side, side, fc.boolean()),
        fc.constantFrom("none", "deflate", "zstd"),
        fc.constantFrom("float32", "float64"),
        // The last two are real heights, of the first tile and of the last.
        fc.constantFrom(undefined, NaN, 0, 1, 590),
        async ([across, down, backwards], compress, type, nodata) => {
          const windows = windowsOf(grid, across, down), image = { grid, type, compress, nodata };
          await writeInWindows(path, image, values, backwards ? windows.reverse() : windows);
          assertSameValues((await readRaster(path)).values, values);
        },
      ),
      { seed: 3, numRuns: 30 },
    );
  }));

testNeeding(
  NEEDS_GDAL,
  "GDAL reads the tiled BigTIFF, of heights and of colours",
  () =>
    inFolder(async (folder) => {
      const { grid, values } = holedRamp(utmGrid(300, 260)), path = join(folder, "tiled.tif");
      const windows = windowsOf(grid, 100, 70);
      await writeInWindows(path, { grid, type: "float32", compress: "zstd" }, values, windows);
      const { info, ...read } = await readWithGdal(path);
      assertCellsClose(read.values, values);
      assert.deepEqual([read.transform, info.bands[0].block], [grid.transform, [256, 256]]);
      assert.equal(Deno.readFileSync(path)[2], 43);

      const rgba = Uint8Array.from({ length: 4 * values.length }, (_, i) => i % 251);
      await writeInWindows(path, { grid, type: "rgba", compress: "deflate" }, rgba, windows);
      const red = values.map((_, cell) => rgba[4 * cell + 3] ? rgba[4 * cell] : NaN);
      assertCellsClose((await readWithGdal(path)).values, red);
      const unfinished = () => writeInWindows(path, { grid, type: "rgba" }, rgba, windows.slice(1));
      await assertFails(unfinished, Error, /not complete/);
    }),
);
