import { DataError, flowDirection, watersheds } from "../../mod.ts";
import { feature } from "../../src/vector/layer.ts";
import { WGS84 } from "../../src/raster/crs.ts";
import { cellToWorld } from "../../src/raster/grid.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { QUIET, rasterOf, UTM, utmGrid } from "../support/terrain.ts";
import { cellAreas, forAwkwardDems, neighbour, planetGrid, sum, terrainFor } from "./reference.ts";

const valley = rasterOf(utmGrid(60, 21), (col, row) => 9 + Math.abs(row - 10) - col / 100);

function points(positions, crs = UTM) {
  const features = positions.map((coordinates) => feature({ type: "Point", coordinates }));
  return { name: "gauges", geometryKind: "point", crs, fields: {}, features };
}

const at = (col, row) => cellToWorld(valley.grid, col + 0.5, row + 0.5);

async function basinsOf(args, options = QUIET) {
  const { output, polygons } = await watersheds(args, { ...options, outputs: ["polygons"] });
  return { ids: output.values, basins: polygons.features.map((it) => it.properties) };
}

Deno.test("basins share out all the land, and water never leaves its basin", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const terrain = terrainFor(dem, seaLevel), areas = cellAreas(dem);
    const codes = (await flowDirection({ dem, seaLevel }, QUIET)).output.values;
    const { ids, basins } = await basinsOf({ dem, seaLevel });
    const measured = new Float64Array(basins.length + 1), exits = new Int32Array(basins.length + 1);
    ids.forEach((id, cell) => {
      assert.equal(Number.isNaN(id), Number.isNaN(dem.values[cell]));
      assert.equal(id === 0, Boolean(terrain.outlets?.[cell]));
      if (!(id > 0)) return;
      measured[id] += areas[cell];
      const next = codes[cell] ? ids[neighbour(terrain, cell, Math.log2(codes[cell]))] : 0;
      if (next === 0) exits[id]++;
      else assert.equal(next, id);
    });
    basins.forEach(({ id, area }, index) => {
      assert.deepEqual([id, exits[id]], [index + 1, 1]);
      assertClose(area / measured[id], 1, 1e-12);
      assert.ok(index === 0 || area <= basins[index - 1].area);
    });
  }, 100));

Deno.test("min-area leaves out small basins", async () => {
  const { ids, basins } = await basinsOf({ dem: valley, minArea: 1e5 });
  assert.equal(basins.length, 1);
  assert.equal(sum(ids) * 900, basins[0].area);
});

Deno.test("outlets snap across to the river, not along it, and nest", async () => {
  const { basins } = await basinsOf({ dem: valley, outlets: points([at(50, 13), at(20, 8)]) });
  assert.deepEqual(basins.map((it) => [it.outlet_x, it.outlet_y]), [at(50, 10), at(20, 10)]);
  assert.deepEqual(
    basins.map((it) => [it.id, it.next_id, it.area / 900, it.total_area / 900]),
    [[1, null, 30 * 19, 50 * 19], [2, 1, 20 * 19, 20 * 19]],
  );
  const fixed = await basinsOf({ dem: valley, outlets: points([at(50, 13)]), snapDistance: 0 });
  assert.equal(fixed.basins[0].area, 7 * 900);
});

Deno.test("a repeated outlet is reported, and the others keep their numbers", async () => {
  const warnings = [], outlets = points([at(20, 9), at(20, 11), at(40, 10)]);
  const { basins } = await basinsOf({ dem: valley, outlets }, {
    onWarning: (it) => warnings.push(it),
  });
  assert.deepEqual(basins.map(({ id }) => id), [1, 3]);
  assert.match(warnings.join(), /Outlet 2 snaps to the cell of outlet 1/);
});

Deno.test("outlets may be in another CRS, or a turn of the planet away", async () => {
  // In UTM zone 11, 500000, 4000000 lies at 117° W, 36.14472° N.
  const dem = { ...valley, grid: { ...valley.grid, transform: [499085, 30, 0, 4000315, 0, -30] } };
  const { basins } = await basinsOf({ dem, outlets: points([[-117, 36.14472]], WGS84) });
  assert.deepEqual([basins[0].outlet_x, basins[0].outlet_y], [500000, 4000000]);
  const planet = rasterOf(planetGrid(36, 18), (_, row) => 15 - row);
  const args = { dem: planet, outlets: points([[-55, 5]], WGS84), snapDistance: 0 };
  assert.equal((await basinsOf(args)).basins[0].outlet_x, 305);
});

Deno.test("a sole outlet off the DEM or far out at sea is refused with its place", async () => {
  const run = (positions, seaLevel) => () =>
    watersheds({ dem: valley, outlets: points(positions), seaLevel });
  await assertFails(
    run([[12, 34]]),
    DataError,
    /Outlet 1 at 12, 34 is outside/,
    /400000/,
  );
  await assertFails(
    run([at(30, 10)], 17),
    DataError,
    /Outlet 1 at 400915, 3999685 lies in the sea/,
  );
  await assertFails(run([]), DataError, /no point/);
});
