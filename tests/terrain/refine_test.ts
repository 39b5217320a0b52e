import {
  DataError,
  fillDepressions,
  flowAccumulation,
  ParameterError,
  readRaster,
  refineTerrain,
} from "../../mod.ts";
import { meanSlope } from "../../src/raster/gradients.ts";
import { cellToWorld, locate } from "../../src/raster/grid.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { valueRange } from "../../src/raster/raster.ts";
import { averaged, rescaledGrid } from "../../src/raster/rescale.ts";
import { crsTransform } from "../../src/io/crs_transform.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, testNeeding } from "../support/needs.ts";
import { degreeGrid, hills, QUIET, utmGrid } from "../support/terrain.ts";
import { mean } from "../erosion/measures.ts";

/** For each cell of the DEM that `fine` covers well: its height, and the fine heights in it. */
async function cellsUnder(fine, dem) {
  const toDem = await crsTransform(fine.grid.crs, dem.grid.crs), { width } = fine.grid;
  const owners = Map.groupBy(fine.values.keys(), (cell) => {
    const [col, row] = locate(
      dem.grid,
      ...toDem(...cellToWorld(fine.grid, cell % width + 0.5, Math.floor(cell / width) + 0.5)),
    );
    return Math.floor(row) * dem.grid.width + Math.floor(col);
  });
  const onEdge = (cell) =>
    cell < width || cell >= fine.values.length - width || (cell + 1) % width < 2;
  return [...owners].filter(([, cells]) =>
    !cells.some((cell) => onEdge(cell) || isNaN(fine.values[cell]))
  )
    .map(([owner, cells]) => ({
      height: dem.values[owner],
      inside: cells.map((cell) => fine.values[cell]),
    }));
}

function assertAveragesBack(cells) {
  const { min, max } = valueRange(Float32Array.from(cells, ({ height }) => height));
  assert.ok(cells.length > 200);
  for (const { height, inside } of cells) assertClose(mean(inside), height, 0.02 * (max - min));
}

testNeeding(
  NEEDS_FIELD_DATA,
  "Big Tujunga, coarsened eightfold, gets its slopes and its rivers back",
  async () => {
    const real = await readRaster(fieldPath("dems", "bigtujunga_utm_int16.tif"));
    const size = {
      width: Math.round(real.grid.width / 8),
      height: Math.round(real.grid.height / 8),
    };
    const dem = {
      grid: rescaledGrid(real.grid, size),
      values: averaged(real.values, real.grid, size),
    };
    const { output } = await refineTerrain({ dem, cellSize: 30 });
    assert.deepEqual(output.grid.transform, real.grid.transform);
    assertAveragesBack(await cellsUnder(output, dem));
    const slopes = [real, dem, output].map(({ grid, values }) =>
      meanSlope(values, cellMetrics(grid))
    );
    console.log(
      `Mean slopes, real, coarse and refined: ${slopes.map((it) => it.toFixed(3)).join(", ")}`,
    );
    assertClose(slopes[2] / slopes[0], 1, 0.15);
    assert.ok(slopes[1] < 0.8 * slopes[0]);
    assert.equal((await fillDepressions({ dem: output }, QUIET)).report.filledVolume, 0);

    const [truth, found] = await Promise.all(
      [real, output].map((dem) => flowAccumulation({ dem })),
    );
    const { width } = real.grid,
      near = Array.from(
        { length: 17 * 17 },
        (_, at) => (Math.floor(at / 17) - 8) * width + at % 17 - 8,
      );
    const rivers = [...truth.output.values.keys()].filter((cell) =>
      truth.output.values[cell] > 20e6
    );
    const kept = rivers.filter((cell) =>
      near.some((step) => found.output.values[cell + step] > 10e6)
    );
    console.log(
      `Main rivers within one coarse cell: ${(100 * kept.length / rivers.length).toFixed(1)}%`,
    );
    assert.ok(kept.length > 0.9 * rivers.length);
  },
);

for (const flatSea of [false, true]) {
  Deno.test(`a coast ${flatSea ? "with a flat sea" : "across a planet's seam"} stays where it was`, async () => {
    const { grid, values } = hills(degreeGrid(720, 360, -180, 90, 0.5), 3, 6000);
    const level = values[100 * 720 + 712];
    const dem = {
      grid,
      values: values.map((height) => Math.max(flatSea ? 0 : -Infinity, height - level)),
    };
    const extent = flatSea ? [160, 33, 179, 47] : [168, 33, 192, 47];
    const { output, report } = await refineTerrain(
      { dem, extent, cellSize: 8000, seaLevel: 0 },
      QUIET,
    );
    assert.equal(output.grid.crs.geometry.kind, "projected");
    assertClose(output.grid.transform[1], 8000, 40);
    assertClose(report.zoom, 6.1, 0.1);
    const cells = await cellsUnder(output, dem);
    if (flatSea) assertAveragesBack(cells);
    const agree = cells.filter(({ height, inside }) =>
      height > 0 === mean(inside.map((it) => Number(it > 0))) > 0.5
    );
    assert.ok(agree.length > 0.96 * cells.length, `${agree.length} of ${cells.length}`);
    assert.ok(cells.some(({ height }) => height <= 0) && cells.some(({ height }) => height > 0));
    if (flatSea) assert.equal(valueRange(output.values).min, 0);
  });
}

testNeeding(NEEDS_FIELD_DATA, "the Earth averages back across its seam at Greenwich", async () => {
  const dem = await readRaster(fieldPath("dems", "etopo5_global_0_360.tif"));
  const { output } = await refineTerrain({ dem, extent: [-3, 41, 4, 45], cellSize: 1500 }, QUIET);
  assertAveragesBack(await cellsUnder(output, dem));
});

Deno.test("an extent off the DEM, or cells that are no finer, are refused", async () => {
  const dem = hills(utmGrid(20, 20));
  await assertFails(
    () => refineTerrain({ dem, extent: [0, 0, 90, 90] }),
    DataError,
    /does not overlap/,
  );
  await assertFails(
    () => refineTerrain({ dem, cellSize: 30 }),
    ParameterError,
    /well below the DEM's own, 30 m/,
  );
});

Deno.test("an extent that is half off the DEM gets a warning", async () => {
  const dem = hills(utmGrid(20, 20, 100)), warnings = [];
  const extent = [399000, 3998000, 401000, 4000000];
  await refineTerrain({ dem, extent, cellSize: 50 }, { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /no heights in 50% of extent/);
});
