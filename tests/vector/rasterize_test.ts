import { join } from "node:path";
import { feature } from "../../src/vector/layer.ts";
import { polygonCoverage } from "../../src/vector/rasterize.ts";
import { WGS84 } from "../../src/raster/crs.ts";
import { readRaster } from "../../src/io/raster_file.ts";
import { readLayer } from "../../src/io/vector_file.ts";
import { assert, assertClose } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf } from "../support/process.ts";

const box = (w, s, e, n) => [[w, s], [e, s], [e, n], [w, n], [w, s]];
const GRID = { width: 10, height: 10, transform: [0, 1, 0, 10, 0, -1], crs: null };
const cover = (polygons, grid = GRID) =>
  polygonCoverage({
    features: polygons.map((coordinates) => feature({ type: "Polygon", coordinates })),
  }, grid);
const sum = (values) => values.reduce((total, value) => total + value, 0);

Deno.test("cover is the part of a cell inside, less holes", () => {
  const values = cover([[box(1.25, 1, 9, 8.5), box(4, 4, 6, 6)]]);
  assert.deepEqual([0, 11, 15, 31, 33, 55].map((cell) => values[cell]), [
    0,
    0.375,
    0.5,
    0.75,
    1,
    0,
  ]);
});

Deno.test("neighbours leave no seam, and overlaps count once", () => {
  const halves = [[[[-5, -5], [17, -5], [-5, 14]]], [[[17, -5], [17, 14], [-5, 14]]]];
  assert.ok(cover(halves).every((value) => value === 1));
  assert.equal(sum(cover([[box(0, 0, 4.5, 4)], [box(2, 0, 4.5, 4)]])), 18);
});

Deno.test("a bow tie covers both of its loops", () => {
  assertClose(sum(cover([[[[1, 1], [9, 9], [9, 1], [1, 9], [1, 1]]]])), 32, 1e-4);
});

Deno.test("a rotated grid is covered by the same area", () => {
  const grid = { width: 40, height: 40, transform: [-28, 0.8, 0.6, 4, 0.6, -0.8], crs: null };
  assertClose(sum(cover([[box(-5, -4, 6, 7)]], grid)), 121, 0.02);
});

Deno.test("longitudes may be a whole turn from the grid's", () => {
  const from = (west) => ({
    width: 36,
    height: 1,
    transform: [west, 10, 0, 10, 0, -10],
    crs: WGS84,
  });
  const covered = (...args) => [...cover(...args)].flatMap((value, col) => value ? [col] : []);
  assert.deepEqual(covered([[box(-20, 0, 10, 10)]], from(0)), [0, 34, 35]);
  assert.deepEqual(covered([[box(170, 0, 200, 10)]], from(-180)), [0, 1, 35]);
});

testNeeding(
  [NEEDS_GDAL, NEEDS_FIELD_DATA],
  "invalid rings cover what gdal_rasterize burns",
  () =>
    inFolder(async (folder) => {
      const path = fieldPath("vectors/NY8_utm18.shp"), out = join(folder, "burnt.tif");
      await outputOf("gdal_rasterize", ["-q", "-burn", "1", "-tr", "400", "400", path, out]);
      const { grid, values } = await readRaster(out);
      const ours = polygonCoverage(await readLayer(path), grid);
      assertClose(sum(ours) / sum(values), 1, 0.002);
      assert.ok(ours.every((part, cell) => Math.abs(part - values[cell]) < 0.95));
    }),
);
