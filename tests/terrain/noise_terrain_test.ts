import fc from "fast-check";
import { noiseTerrain } from "../../processing/algorithms/terrain/noise_terrain.ts";
import { ParameterError, ResourceError } from "../../src/core/errors.ts";
import { WGS84 } from "../../src/raster/crs.ts";
import { gridBounds } from "../../src/raster/grid.ts";
import { valueRange } from "../../src/raster/raster.ts";
import { noiseHeights } from "../../src/terrain/noise/noise_heights.ts";
import { noiseSettings } from "../../src/terrain/noise/noise_terrain.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { degreeGrid, hills, UTM, utmGrid } from "../support/terrain.ts";

const KINDS = ["smooth", "ridged", "billowy"];
const at = ({ grid, values }, col, row) => values[row * grid.width + col];

Deno.test("the same seed gives the same land at any cell size", async () => {
  for (const kind of KINDS) {
    const place = { extent: [0, 0, 9000, 9000], kind };
    for (const [octaves, tolerance] of [[6, 1e-3], [undefined, 25]]) {
      const { output: coarse } = await noiseTerrain({ ...place, octaves, cellSize: 180 });
      const { output: fine } = await noiseTerrain({ ...place, octaves, cellSize: 60 });
      for (let i = 0; i < 50; i++) {
        assertClose(at(fine, 3 * i + 1, 3 * i + 1), at(coarse, i, i), tolerance, kind);
      }
    }
  }
});

Deno.test("neighbouring extents of different sizes join with default settings", async () => {
  const make = async (extent) => (await noiseTerrain({ extent, cellSize: 100 })).output;
  const whole = await make([0, 0, 12000, 3000]);
  const west = await make([0, 0, 3000, 3000]), east = await make([3000, 0, 12000, 3000]);
  for (let row = 0; row < 30; row++) {
    assert.equal(at(west, 29, row), at(whole, 29, row));
    assert.equal(at(east, 0, row), at(whole, 30, row));
  }
});

Deno.test("any window has the bits of the whole grid", () => {
  const place = fc.integer({ min: 0, max: 15 }), side = fc.integer({ min: 1, max: 9 });
  const grids = fc.constantFrom(utmGrid(24, 24), degreeGrid(24, 24, 170, 60, 1));
  const windows = fc.record({ col: place, row: place, width: side, height: side });
  fc.assert(
    fc.property(
      grids,
      windows,
      fc.constantFrom(...KINDS),
      fc.boolean(),
      (grid, w, kind, island) => {
        const settings = noiseSettings(grid, { kind, island, seed: 3 });
        const values = noiseHeights(grid, { col: 0, row: 0, width: 24, height: 24 }, settings);
        return noiseHeights(grid, w, settings).every((value, i) =>
          value === at({ grid, values }, w.col + i % w.width, w.row + Math.floor(i / w.width))
        );
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("threads change nothing, and another seed changes the land", async () => {
  const args = { width: 400, height: 400, octaves: 2 };
  const { output } = await noiseTerrain(args, { threads: 1 });
  assertSameValues((await noiseTerrain(args, { threads: 3 })).output.values, output.values);
  assert.notEqual((await noiseTerrain({ ...args, seed: 2 })).output.values[0], output.values[0]);
});

Deno.test("a CRS in feet holds the same land", async () => {
  const feet = { geometry: { kind: "projected", metresPerUnit: 0.3048 } };
  const a = await noiseTerrain({ width: 80, crs: UTM });
  const b = await noiseTerrain({ width: 80, crs: feet });
  a.output.values.forEach((value, cell) => assertClose(b.output.values[cell], value, 1e-3));
});

Deno.test("a planet has no seam at 180° and one height at each pole", async () => {
  const { output } = await noiseTerrain({ extent: [-180, -90, 180, 90], crs: WGS84, width: 180 });
  const meanStep = (a, b) =>
    Array.from({ length: 90 }, (_, row) => Math.abs(at(output, a, row) - at(output, b, row)))
      .reduce((sum, step) => sum + step) / 90;
  assert.ok(meanStep(179, 0) < 2 * meanStep(0, 1));
  const spread = (values) => valueRange(values).max - valueRange(values).min;
  assert.ok(spread(output.values.subarray(0, 180)) < spread(output.values) / 8);
});

Deno.test("heights stay within the relief, and an island is ringed by sea", async () => {
  for (const [seed, kind] of KINDS.entries()) {
    const args = { width: 64, cellSize: 500, relief: 800, kind, seed };
    const { min, max } = valueRange((await noiseTerrain(args)).output.values);
    assert.ok(min >= 0 && max <= 800 && max - min > 400, `${kind}: ${min} to ${max}`);
    const { output } = await noiseTerrain({ ...args, island: true });
    for (let i = 0; i < 64; i++) {
      const ring = [at(output, i, 0), at(output, i, 63), at(output, 0, i), at(output, 63, i)];
      assert.ok(Math.max(...ring) < 0);
    }
    assert.ok(at(output, 32, 32) > 0);
  }
});

Deno.test("the grid follows an extent or another raster", async () => {
  const { output } = await noiseTerrain({ extent: [10, 20, 1010, 520], cellSize: 10 });
  assert.deepEqual([output.grid.width, output.grid.height], [100, 50]);
  assert.deepEqual(gridBounds(output.grid), [10, 20, 1010, 520]);
  const like = hills(utmGrid(9, 7));
  assert.deepEqual((await noiseTerrain({ like })).output.grid, like.grid);
});

Deno.test("grids that cannot be made are refused with the reason", async () => {
  const refused = (args, type, pattern) => assertFails(() => noiseTerrain(args), type, pattern);
  await refused({ like: hills(utmGrid(4, 4)), cellSize: 5 }, ParameterError, /cell-size/);
  await refused({ extent: [0, 0, 9, 9], cellSize: 1, width: 4 }, ParameterError, /not both/);
  await refused({ extent: [0, 0, 9000, 9000], crs: WGS84 }, ParameterError, /beyond the pole/);
  await refused({ extent: [0, 0, 9, 9], crs: WGS84, cellSize: 0.01 }, ParameterError, /in metres/);
  await refused({ width: 1e6 }, ResourceError, /memory/);
});
