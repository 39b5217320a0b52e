// Guards for a judgement by eye: what default river-erosion must keep.
import { fillDepressions, noiseTerrain, readRaster, riverErosion } from "../../mod.ts";
import { forGradients } from "../../src/raster/gradients.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { valueRange } from "../../src/raster/raster.ts";
import { randomAt } from "../../src/core/numeric/random.ts";
import { assert } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, testNeeding } from "../support/needs.ts";
import { NEEDS_REALISM, realismOf } from "../support/realism.ts";
import { QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { assertLedger } from "./measures.ts";

function assertReal(measures) {
  const { skew, decay, grid } = measures;
  assert.ok(skew >= 0 && decay >= 4.2 && grid <= 0.05, JSON.stringify(measures));
}

testNeeding(NEEDS_REALISM, "eroded noise has sharp ridges, and floors that drain", async () => {
  const dem = (await noiseTerrain({ width: 512, height: 512, cellSize: 30, seed: 7 })).output;
  const result = await riverErosion({ dem }, { ...QUIET, outputs: ["sediment"] });
  const { output, sediment } = result, floors = [];
  assertLedger(dem, result);
  assertReal((await realismOf(output))[0]);
  forGradients(output.values, cellMetrics(dem.grid), undefined, (slope, cell) => {
    if (sediment.values[cell] > 30) floors.push(slope);
  });
  assert.ok(floors.length > 1000);
  assert.ok(floors.filter((slope) => slope < 0.005).length < 0.05 * floors.length);
  const pooled = async (dem) => (await fillDepressions({ dem }, QUIET)).report.filledVolume;
  assert.ok(await pooled(output) < 0.05 * await pooled(dem));
});

testNeeding(NEEDS_REALISM || NEEDS_FIELD_DATA, "real mountains are not combed", async () => {
  const dem = await readRaster(fieldPath("landscapes", "fluvial_san_gabriel.tif"));
  const [before, after] = await realismOf(dem, (await riverErosion({ dem }, QUIET)).output);
  assertReal(after);
  assert.ok(after.comb <= 1.15 * before.comb, `${after.comb} against ${before.comb}`);
});

Deno.test("sediment never heaps a rising plain above its own uplift", async () => {
  const dem = rasterOf(utmGrid(100, 100), (col, row) => randomAt(1, col, row));
  const { output } = await riverErosion(
    { dem, uplift: 1e-3, duration: 2e5, openEdges: "s" },
    QUIET,
  );
  assert.ok(valueRange(output.values).max < 201.5);
});
