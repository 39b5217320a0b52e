import { join } from "node:path";
import { readRaster, shadedRelief, writePicture } from "../../mod.ts";
import { shadowDepths, skylight, sunlight } from "../../src/render/perspective/light.ts";
import { assert, assertClose } from "../support/assert.ts";
import { inFolder } from "../support/process.ts";
import { utmGrid } from "../support/terrain.ts";

const SIDE = 24;
const landOf = (heightAt) => ({
  grid: utmGrid(SIDE, SIDE),
  values: Float32Array.from({ length: SIDE ** 2 }, (_, at) => heightAt(at % SIDE, at / SIDE | 0)),
});
// The sea lies in the west.
const coast = landOf((col) => col < SIDE / 2 ? -20 : 5 + col);

function pixel({ width, height, rgba }, x, y) {
  const at = 4 * (Math.floor(y * height) * width + Math.floor(x * width));
  return rgba.subarray(at, at + 4);
}

Deno.test("a wall's shadow is as long as its height over the tangent of the sun", () => {
  const { values: z } = landOf((col) => col === 4 ? 6 : 0),
    relief = { width: SIDE, height: SIDE, z };
  for (const [bearing, cells] of [[270, 10], [300, 8], [90, 4], [0, 0]]) {
    const row = shadowDepths(relief, bearing, 30).subarray(20 * SIDE, 21 * SIDE);
    assert.equal(row.filter((depth) => depth > 0.01).length, cells, `from ${bearing}°`);
  }
  assertClose(sunlight(relief, 90)[20 * SIDE + 20], 1, 1e-6);
  assert.ok(skylight(relief)[20 * SIDE + 5] < skylight(relief)[20 * SIDE + 4]);
});

Deno.test("the azimuth turns the land, and the tilt foreshortens it", async () => {
  const isSea = ([red, green, blue]) => blue > red && blue > green;
  const places = { left: [0.3, 0.45], right: [0.7, 0.45], far: [0.5, 0.2], near: [0.5, 0.7] };
  for (
    const [azimuth, sea, land] of [[0, "left", "right"], [90, "near", "far"], [
      180,
      "right",
      "left",
    ]]
  ) {
    const { output } = await shadedRelief({ dem: coast, tilt: 50, azimuth, exaggeration: 1 });
    assert.ok(isSea(pixel(output, ...places[sea])) && !isSea(pixel(output, ...places[land])));
    assert.equal(output.width, 1600);
    assert.ok(output.height > 800 && output.height < 1100, `${output.height}`);
    // The far edge is the shorter.
    assert.deepEqual([pixel(output, 0.05, 0.1)[3], pixel(output, 0.08, 0.85)[3]], [0, 255]);
  }
});

Deno.test("nodata is a hole in the block, and the view can be saved as a TIFF", () =>
  inFolder(async (folder) => {
    const dem = landOf((col, row) => Math.hypot(col - 12, row - 12) < 5 ? NaN : 100);
    const { output, report } = await shadedRelief({ dem, tilt: 0 });
    assert.deepEqual([pixel(output, 0.5, 0.5)[3], pixel(output, 0.2, 0.2)[3]], [0, 255]);
    assert.ok(Number.isFinite(report.exaggeration));
    await writePicture(join(folder, "view.tif"), output);
    assert.equal((await readRaster(join(folder, "view.tif"), { band: 1 })).grid.width, 1600);
  }));
