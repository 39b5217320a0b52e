// Routing in tiles, where lakes and flats span many of them; and outputs that are mosaics.
import { join } from "node:path";
import { DataError, flowAccumulation, flowDirection, readRaster, writeRaster } from "../../mod.ts";
import { runCatalogJob } from "../../processing/catalog.ts";
import { createContext } from "../../src/core/context.ts";
import { Pages, patchedTile } from "../../src/io/tile_pages.ts";
import { Scratch } from "../../src/io/tile_scratch.ts";
import { Tiling } from "../../src/raster/tiling.ts";
import { assert, assertFails, assertSameValues } from "../support/assert.ts";
import { assertCellsClose, assertSamePlace, readWithGdal } from "../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { inFolder } from "../support/process.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

async function inTiles(folder, algorithm, given, tileSize, name = "out.tif") {
  const parameters = { ...given }, output = join(folder, name);
  for (const [key, value] of Object.entries(given).filter(([, it]) => it.grid)) {
    await writeRaster(parameters[key] = join(folder, `${key}.tif`), value, { overwrite: true });
  }
  const job = { algorithm, parameters, outputs: { output }, tileSize, overwrite: true };
  await runCatalogJob(job, createContext({ ...QUIET, threads: 1 }));
  return (await readRaster(output, QUIET)).values;
}

function terraces(seed, step) {
  const { grid, values } = hills(utmGrid(230, 190), seed);
  return { grid, values: values.map((height) => Math.round(height / step)) };
}

Deno.test("wide flats and lakes across many tiles drain as they do in memory", () =>
  inFolder(async (folder) => {
    for (const [seed, step, tileSize] of [[1, 300, 70], [2, 60, 41], [3, 12, 64], [4, 1e4, 100]]) {
      const dem = terraces(seed, step), { output } = await flowDirection({ dem }, QUIET);
      assertSameValues(await inTiles(folder, "flow-direction", { dem }, tileSize), output.values);
    }
  }));

Deno.test("directions from a file, with a weight, are summed in tiles; a cycle is refused", () =>
  inFolder(async (folder) => {
    const dem = terraces(5, 20), { output: direction } = await flowDirection({ dem }, QUIET);
    const args = { direction, weight: hills(dem.grid, 6, 2), unit: "cells" };
    const { output } = await flowAccumulation(args, QUIET);
    assertCellsClose(await inTiles(folder, "flow-accumulation", args, 80), output.values, 1e-9);
    for (const col of [2, 3]) {
      const facing = rasterOf(utmGrid(8, 4), (x, y) => y !== 1 ? 0 : x <= col ? 1 : 16);
      const run = () => inTiles(folder, "flow-accumulation", { direction: facing }, 4);
      await assertFails(run, DataError, /cycle: water from column [234], row 1/);
    }
  }));

testNeeding(
  NEEDS_GDAL,
  "a VRT output is a mosaic that GDAL reads, without an older run's tiles",
  () =>
    inFolder(async (folder) => {
      const dem = hills(utmGrid(90, 70));
      dem.values.fill(NaN, 500, 520);
      for (const [unit, tileSize, count] of [["area", 32, 9], ["cells", 50, 4]]) {
        const { output } = await flowAccumulation({ dem, unit }, QUIET);
        const ours = await inTiles(
          folder,
          "flow-accumulation",
          { dem, unit },
          tileSize,
          "a & b.vrt",
        );
        const theirs = await readWithGdal(join(folder, "a & b.vrt"));
        for (const values of [ours, theirs.values]) assertCellsClose(values, output.values, 0);
        assertSamePlace(theirs.transform, dem.grid.transform);
        assert.equal([...Deno.readDirSync(join(folder, "a & b.vrt.tiles"))].length, count);
      }
    }),
);

Deno.test("pages keep their changes when they do not all fit, and leave the tiles alone", () =>
  inFolder((folder) => {
    const tiling = new Tiling({ width: 300, height: 250 }, { width: 170, height: 250 }, false);
    const scratch = new Scratch(folder, tiling);
    for (const [tile, width] of [170, 130].entries()) {
      scratch.put("a", tile, new Uint8Array(width * 250).fill(1));
    }
    using pages = new Pages(scratch, "a", 0);
    for (const col of [5, 299, 5, 299]) {
      for (let row = 0; row < 250; row++) pages.set(col, row, pages.get(col, row) + row % 100);
    }
    pages.commit();
    const changed = (at) => at % 130 === 129 ? 2 * (Math.floor(at / 130) % 100) : 0;
    assertSameValues(
      patchedTile(scratch, "a", 1),
      Uint8Array.from({ length: 32500 }, (_, at) => 1 + changed(at)),
    );
    assert.ok(scratch.get("a", 1, Uint8Array).every((byte) => byte === 1));
  }));
