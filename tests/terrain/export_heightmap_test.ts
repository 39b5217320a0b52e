import { join } from "node:path";
import { exportHeightmap } from "../../processing/algorithms/terrain/export_heightmap.ts";
import { ParameterError } from "../../src/core/errors.ts";
import { cellToWorld } from "../../src/raster/grid.ts";
import { readRaster, writeRaster } from "../../src/io/raster_file.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { assertCellsClose, assertSamePlace, readWithGdal } from "../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { inFolder, terrarill } from "../support/process.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

async function exported(args) {
  const { output, report } = await exportHeightmap(args, QUIET);
  const levels = new Uint16Array((await output.encode("raw")).bytes.buffer);
  const metres = (level) => report.baseHeight + level / 65535 * report.terrainHeight;
  return { ...report, levels, heights: Float64Array.from(levels, metres) };
}

async function throughFile(cwd, dem, name, ...flags) {
  await writeRaster(join(cwd, "dem.tif"), dem, { overwrite: true });
  const { code, stderr } = await terrarill(["export-heightmap", "dem.tif", name, ...flags], {
    cwd,
  });
  assert.equal(code, 0, stderr);
  return await readRaster(join(cwd, name));
}

testNeeding(
  NEEDS_GDAL,
  "a PNG or BMP comes back with its heights, holes, unit and place",
  () =>
    inFolder(async (cwd) => {
      const dem = { ...hills(degreeGrid(45, 30, 10, 50, 0.001)), zUnit: "ft" };
      dem.values.fill(NaN, 100, 110);
      for (const [name, bits] of [["a.png", 16], ["b.png", 8], ["c.bmp", 8]]) {
        const back = await throughFile(cwd, dem, name, "--keep-voids", "--bits", `${bits}`);
        const theirs = await readWithGdal(join(cwd, name)), halfStep = 500 / 2 ** bits;
        for (const { values } of [back, theirs]) assertCellsClose(values, dem.values, halfStep);
        assertSamePlace(back.grid.transform, dem.grid.transform);
        assertSamePlace(theirs.transform, dem.grid.transform);
        assert.equal(theirs.info.bands[0].type, bits === 8 ? "Byte" : "UInt16");
        assert.deepEqual([back.grid.crs.epsg, back.zUnit], [4326, "ft"]);
      }
    }),
);

Deno.test("a resized plane lies where it lay", () =>
  inFolder(async (cwd) => {
    const grid = utmGrid(200, 120), plane = ([x, y]) => (x - 4e5) / 10 + (y - 4e6) / 20;
    const planeOn = (on) =>
      rasterOf(on, (col, row) => plane(cellToWorld(on, col + 0.5, row + 0.5)));
    for (const [size, fit] of [["33", "stretch"], ["300", "stretch"], ["65", "crop"]]) {
      const name = `${size}.png`;
      const back = await throughFile(cwd, planeOn(grid), name, "--size", size, "--fit", fit);
      // A cell's rise is 3 m, so a shift by a tenth of one would show.
      assertCellsClose(back.values, planeOn(back.grid).values, 0.3);
    }
  }));

Deno.test("the reported scales rebuild the terrain in metres", async () => {
  const dem = { ...hills(utmGrid(65, 33)), zUnit: "ft" }, map = await exported({ dem });
  const metres = dem.values.map((feet) => feet * 0.3048);
  assertCellsClose(map.heights, metres, 0.003);
  assert.deepEqual([Math.min(...map.levels), Math.max(...map.levels)], [0, 65535]);
  assert.deepEqual([map.terrainWidth, map.terrainLength, map.unrealScaleX], [1920, 960, 3000]);
  // At a Z scale of 100, Unreal's levels run from −256 m to 255.992 m.
  const inUnreal = (level) => (level - 32768) / 128 * map.unrealScaleZ + map.unrealLocationZ;
  assertCellsClose(Float64Array.from(map.levels, (level) => inUnreal(level) / 100), metres, 0.003);
});

Deno.test("each engine gets a size that it takes, and crop gives equal spacings", async () => {
  const dem = hills(degreeGrid(240, 200, 0, 60.1, 0.001));
  for (const [engine, size] of [["unity", 257], ["unreal", 253], ["godot", 513]]) {
    const { columns, rows, levels } = await exported({ dem, engine });
    assert.deepEqual([columns, rows, levels.length], [size, size, size * size]);
  }
  const { spacingX, spacingY, terrainWidth } = await exported({ dem, size: 65, fit: "crop" });
  assertClose(spacingX, spacingY, 1e-9);
  assertClose(terrainWidth, 239 * 55.8, 2);
});

Deno.test("shrinking averages detail away, and growing does not ripple a flat", async () => {
  const stripes = rasterOf(utmGrid(301, 301), (col) => col % 2 * 100);
  assertClose((await exported({ dem: stripes, size: 33 })).heights[16 * 33 + 15], 50, 1);
  const cliff = rasterOf(utmGrid(9, 9), (col) => col < 4 ? 0 : 100);
  const { levels } = await exported({ dem: cliff, size: 65 });
  assert.ok(levels.subarray(0, 25).every((level) => level === 0));
});

Deno.test("north is at the top of a south-up DEM too, and a flat one is black", async () => {
  const grid = { ...utmGrid(2, 2), transform: [0, 1, 0, 0, 0, 1] };
  const { levels } = await exported({ dem: rasterOf(grid, (_, row) => row) });
  assert.deepEqual([...levels], [65535, 65535, 0, 0]);
  assert.deepEqual([...(await exported({ dem: rasterOf(grid, () => 7) })).heights], [7, 7, 7, 7]);
});

Deno.test("bits that a format cannot hold are refused", async () => {
  const dem = hills(utmGrid(8, 8));
  const encode = (bits, as) => async () => (await exportHeightmap({ dem, bits })).output.encode(as);
  await assertFails(encode(12, "png"), ParameterError, /8 or 16/);
  await assertFails(encode(16, "bmp"), ParameterError, /8 bits/);
  await assertFails(encode(8, "r16"), ParameterError, /16 bits/);
  assert.equal((await encode(8, "raw")()).bytes.length, 64);
});
