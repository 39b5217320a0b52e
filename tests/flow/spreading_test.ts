import { DataError, flowAccumulation, flowDirection } from "../../mod.ts";
import { cellAreas, forAwkwardDems, sum } from "../hydrology/reference.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const totalsOf = async (args, options = QUIET) =>
  (await flowAccumulation(args, options)).output.values;

Deno.test("all the water reaches an outlet, through lakes and flats and over the seam", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const codes = (await flowDirection({ dem, seaLevel }, QUIET)).output.values;
    const fallen = sum(cellAreas(dem).filter((_, cell) => !isNaN(codes[cell])));
    for (const routing of ["mfd", "dinf"]) {
      const totals = await totalsOf({ dem, seaLevel, routing });
      assertClose(sum(totals.filter((_, cell) => codes[cell] === 0)) / fallen, 1, 1e-12, routing);
    }
  }, 100));

Deno.test("on a cone, flow spreads evenly where D8 gathers it in spokes", async () => {
  const radius = (cell) => Math.hypot(cell % 101 - 50, Math.floor(cell / 101) - 50);
  const dem = rasterOf(utmGrid(101, 101), (col, row) => -radius(row * 101 + col));
  const errors = {};
  for (const routing of ["d8", "mfd", "dinf"]) {
    // The area above each metre of contour is half the radius.
    const ratios = (await totalsOf({ dem, routing, unit: "cells" })).map((it, cell) =>
      2 * it / radius(cell)
    )
      .filter((_, cell) => radius(cell) > 30 && radius(cell) < 45);
    const mean = sum(ratios) / ratios.length;
    errors[routing] = Math.sqrt(sum(ratios.map((it) => (it / mean - 1) ** 2)) / ratios.length);
  }
  assert.ok(errors.mfd < 0.1 && errors.dinf < 0.2 && errors.d8 > 0.3, JSON.stringify(errors));
});

Deno.test("one cell's water is shared as each method says", async () => {
  const grid = utmGrid(9, 9), dem = rasterOf(grid, (col, row) => -4 * col - row);
  const weight = rasterOf(grid, (col, row) => Number(col === 4 && row === 4));
  const dinf = await totalsOf({ dem, weight, unit: "cells", routing: "dinf" });
  assertClose(dinf[41], 1 - Math.atan(1 / 4) / (Math.PI / 4), 1e-6);
  // Slopes times contours: 4 to the east, 1 to the south, 5 / 2 and 3 / 2 to the corners.
  assertClose(
    (await totalsOf({ dem, weight, unit: "cells", routing: "mfd" }))[33 - 1],
    1.5 / 9,
    1e-6,
  );
});

Deno.test("other programs' codes give the same flow, and are told from ESRI's", async () => {
  const dem = hills(utmGrid(70, 60)), esri = (await flowDirection({ dem })).output;
  const expected = await totalsOf({ dem });
  const written = {
    whitebox: { 1: 2, 2: 4, 4: 8, 8: 16, 16: 32, 32: 64, 64: 128, 128: 1 },
    taudem: { 1: 1, 128: 2, 64: 3, 32: 4, 16: 5, 8: 6, 4: 7, 2: 8 },
    grass: { 128: 1, 64: 2, 32: 3, 16: 4, 8: 5, 4: 6, 2: 7, 1: 8, 0: -2 },
  };
  const as = (codes) => ({
    grid: dem.grid,
    values: esri.values.map((it) => written[codes][it] ?? 0),
  });
  const strict = { onWarning: assert.fail };
  for (const codes of Object.keys(written)) {
    assert.deepEqual(await totalsOf({ direction: as(codes), codes }, strict), expected);
  }
  await assertFails(() => totalsOf({ direction: as("taudem") }), DataError, /from taudem or grass/);
  await assert.rejects(totalsOf({ direction: as("whitebox") }, strict), /set codes to whitebox/);
  await assert.rejects(totalsOf({ direction: as("grass"), codes: "whitebox" }, strict), /grass/);
});
