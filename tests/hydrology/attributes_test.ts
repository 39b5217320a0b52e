import { join } from "node:path";
import { terrainAttributes, writeRaster } from "../../mod.ts";
import { cellToWorld } from "../../src/raster/grid.ts";
import { assert, assertClose } from "../support/assert.ts";
import { assertCellsClose, readWithGdal } from "../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf } from "../support/process.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const outputs = ["aspect", "curvature", "wetness", "heightAboveRiver"];
const measure = (args) => terrainAttributes(args, { ...QUIET, outputs });

Deno.test("a plane has one slope and aspect, to its edges, on any grid and in any unit", async () => {
  const turned = (transform) => ({ ...utmGrid(9, 9), transform });
  // At 60° north, a degree is 55,800 m of longitude and 111,412 m of latitude.
  const cases = [
    [utmGrid(9, 9), 1, 1, "m"],
    [turned([0, 10, 0, 0, 0, 25]), 1, 1, "ft"],
    [turned([0, 8, 6, 0, 6, -8]), 1, 1, "m"],
    [degreeGrid(9, 9, 0, 60.00045, 0.0001), 55800, 111412, "m"],
  ];
  for (const [grid, perX, perY, zUnit] of cases) {
    const [x0, y0] = cellToWorld(grid, 0, 0),
      dem = rasterOf(grid, (col, row) => {
        const [x, y] = cellToWorld(grid, col, row);
        return col + row === 3 && col === 1
          ? NaN
          : (0.3 * (x - x0) * perX + 0.4 * (y - y0) * perY) / (zUnit === "ft" ? 0.3048 : 1);
      });
    const { slope, aspect, curvature } = await measure({ dem: { ...dem, zUnit } });
    for (const [{ values }, expected] of [[slope, 26.565], [aspect, 216.87], [curvature, 0]]) {
      assertCellsClose(values, dem.values.map((it) => 0 * it + expected), expected ? 0.005 : 1e-6);
    }
  }
});

Deno.test("a dome's curvature, and a hillside's wetness, are the analytic ones", async () => {
  const dome = rasterOf(utmGrid(9, 9, 10), (col, row) => -((col - 4) ** 2 + (row - 4) ** 2));
  const { curvature, aspect } = await measure({ dem: dome });
  assertClose(curvature.values[30], 4 / 100, 1e-8);
  assert.equal(aspect.values[40], -1);
  const { wetness } = await measure({ dem: rasterOf(utmGrid(61, 30), (_, row) => -3 * row) });
  assertClose(wetness.values[20 * 61 + 30], Math.log(20 * 30 / 0.1), 1e-5);
});

Deno.test("heights above the river are taken along the way of the water, or from the sea", async () => {
  const dem = rasterOf(utmGrid(60, 21), (col, row) => 9 + Math.abs(row - 10) - col / 100);
  const column = ({ heightAboveRiver }) =>
    heightAboveRiver.values.filter((_, at) => at % 60 === 30).slice(1, -1);
  const banks = Array.from({ length: 19 }, (_, at) => Math.abs(at - 9));
  assertCellsClose(column(await measure({ dem, minArea: 1e5 })), banks, 1e-5);
  const drowned = banks.map((it) => Math.max(0, it + 8.7 - 12));
  assertCellsClose(column(await measure({ dem, minArea: 1e5, seaLevel: 12 })), drowned, 1e-5);
});

testNeeding(NEEDS_GDAL, "slope and aspect are those of gdaldem", () =>
  inFolder(async (cwd) => {
    const dem = hills(utmGrid(70, 50)), ours = await measure({ dem });
    await writeRaster(join(cwd, "dem.tif"), dem);
    for (const name of ["slope", "aspect"]) {
      await outputOf("gdaldem", [name, "-q", "dem.tif", `${name}.tif`], { cwd });
      const { values } = await readWithGdal(join(cwd, `${name}.tif`));
      assertCellsClose(ours[name].values.map((it, cell) => it + 0 * values[cell]), values, 0.02);
    }
  }));
