import { join } from "node:path";
import { contourLines } from "../../src/vector/contour.ts";
import { WGS84 } from "../../src/raster/crs.ts";
import { readRaster } from "../../src/io/raster_file.ts";
import { assert, assertClose } from "../support/assert.ts";
import { NEEDS_GDAL, ROOT, testNeeding } from "../support/needs.ts";
import { ogrJson } from "../support/ogr.ts";
import { inFolder, outputOf } from "../support/process.ts";

function raster(width, height, valueAt, transform = [0, 1, 0, 0, 0, -1], crs = null) {
  const values = new Float32Array(width * height)
    .map((_, cell) => valueAt(cell % width + 0.5, Math.floor(cell / width) + 0.5));
  return { grid: { width, height, transform, crs }, values };
}

const verticesOf = (lines) =>
  new Set(lines.flat().map((position) => position.map((v) => (v + 1e-7 / 3).toFixed(4)).join()));
const cone = (x, y) => 20 - Math.hypot(x - 20, y - 20);

Deno.test("a cone gives one closed circle, anticlockwise whichever way the rows run", () => {
  for (const down of [-1, 1]) {
    const [ring, ...others] = contourLines(
      raster(40, 40, cone, [-20, 1, 0, -20 * down, 0, down]),
      8,
    );
    assert.equal(others.length, 0);
    assert.deepEqual(ring[0], ring.at(-1));
    for (const [x, y] of ring) assertClose(Math.hypot(x, y), 12, 0.02);
    assert.ok(ring[0][0] * ring[1][1] > ring[0][1] * ring[1][0]);
  }
});

Deno.test("lines reach the grid's edge, and stop at nodata", () => {
  assert.deepEqual(contourLines(raster(4, 2, (x) => x), 2.25), [
    [[2.25, 0], [2.25, -0.5], [2.25, -1.5], [2.25, -2]],
  ]);
  const cut = contourLines(raster(40, 40, (x, y) => x === 20.5 ? NaN : cone(x, y)), 8);
  assert.equal(cut.length, 2);
  assert.ok(cut.flat().every(([x]) => Math.abs(x - 20.5) >= 1));
  assert.deepEqual(contourLines(raster(3, 3, () => 5), 5), []);
});

Deno.test("round a planet, lines meet across the seam", () => {
  const wave = (x, y) => y + 3 * Math.sin(x * Math.PI / 18);
  const [line] = contourLines(raster(36, 18, wave, [-180, 10, 0, 90, 0, -10], WGS84), 9.2);
  assert.equal(Math.abs(line[0][0] - line.at(-1)[0]), 360);
  assert.equal(line[0][1], line.at(-1)[1]);
});

testNeeding(
  NEEDS_GDAL,
  "a coast has the vertices that gdal_contour gives it",
  () =>
    inFolder(async (folder) => {
      const dem = join(ROOT, "data/samples/western_north_america.tif"),
        out = join(folder, "c.gpkg");
      await outputOf("gdal_contour", ["-q", "-fl", "0.5", dem, out]);
      const theirs = (await ogrJson(out)).features.map(({ geometry }) => geometry.coordinates);
      // The two may join the corners of a saddle differently.
      assert.deepEqual(verticesOf(contourLines(await readRaster(dem), 0.5)), verticesOf(theirs));
    }),
);
