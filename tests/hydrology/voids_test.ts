import * as library from "../../mod.ts";
import { fillDepressions, fillVoids, readRaster } from "../../mod.ts";
import { randomSequence } from "../../src/core/numeric/random.ts";
import { assert, assertClose } from "../support/assert.ts";
import { assertCellsClose } from "../support/gdal_raster.ts";
import { fieldPath, NEEDS_FIELD_DATA, testNeeding } from "../support/needs.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const holed = (dem, isHole) =>
  rasterOf(dem.grid, (x, y) => isHole(x, y) ? NaN : dem.values[y * dem.grid.width + x]);
const disc = (col, row, radius) => (x, y) => Math.hypot(x - col, y - row) < radius;
const closed = async (dem, args) => (await fillVoids({ dem, ...args }, QUIET)).output.values;
const levelsOf = async (grid, values) =>
  (await fillDepressions({ dem: { grid, values } }, QUIET)).output.values;

/** How far the closed voids raise the water on each known cell, above what open voids would. */
async function damming(dem) {
  const { grid } = dem, values = await closed(dem);
  const open = values.map((it, cell) => isNaN(dem.values[cell]) ? it * 0 - 1000 : it);
  const [ours, least] = [await levelsOf(grid, values), await levelsOf(grid, open)];
  return ours.map((level, cell) => isNaN(dem.values[cell]) ? 0 : level - least[cell]);
}

Deno.test("a plane is restored, and a dome nearly", async () => {
  const plane = rasterOf(degreeGrid(90, 80, 0, 60, 0.001), (x, y) => 500 + 3 * x - y);
  assertCellsClose(await closed(holed(plane, disc(35, 40, 33))), plane.values, 0.01);
  const dome = rasterOf(utmGrid(41, 41), (x, y) => 900 - (x - 20) ** 2 - (y - 20) ** 2);
  // A membrane would cut off the top 36 m.
  assertCellsClose(await closed(holed(dome, disc(20, 20, 6))), dome.values, 4);
});

Deno.test("a gorge through a void is not dammed, and the void holds no lake", async () => {
  const gorge = rasterOf(
    utmGrid(60, 90),
    (x, y) => 200 - y / 2 + Math.min(150, 40 * Math.abs(x - 30 - Math.round(6 * Math.sin(y / 14)))),
  );
  const values = await closed(holed(gorge, disc(30, 45, 20)));
  assertCellsClose(await levelsOf(gorge.grid, values), values, 1e-3);
});

Deno.test("no void in seeded hills dams known ground", async () => {
  const next = randomSequence(1, "voids");
  for (let seed = 1; seed <= 12; seed++) {
    const hole = disc(20 + 10 * next(), 20 + 10 * next(), 9 + 6 * next());
    const worst = Math.max(...await damming(holed(hills(utmGrid(50, 50), seed), hole)));
    assertClose(worst, 0, 1e-3, `the dam of seed ${seed}`);
  }
});

Deno.test("the collar, large voids and known heights are left alone", async () => {
  const isLeft = (x, y) => x < 3 || (x === 3 && y === 9) || disc(40, 40, 9)(x, y);
  const dem = holed(hills(utmGrid(64, 64)), (x, y) => isLeft(x, y) || (y === 20 && x >> 2 === 5));
  const { output, report } = await fillVoids({ dem, maxArea: 3600 }, QUIET);
  assert.deepEqual(report, { voids: 1, area: 3600, voidsLeft: 1 });
  output.values.forEach((value, cell) => {
    assert.equal(isNaN(value), isLeft(cell % 64, cell >> 6));
    if (!isNaN(dem.values[cell])) assert.equal(value, dem.values[cell]);
  });
});

testNeeding(
  NEEDS_FIELD_DATA,
  "the voids of a raw SRTM tile dam less than GDAL's fill",
  async () => {
    const raised = await damming(await readRaster(fieldPath("dems/N42E001.hgt"), QUIET));
    const cells = raised.filter((metres) => metres > 1).length;
    // gdal_fillnodata leaves 4,041. Ours lie behind one gorge that, close up, looks like a pass.
    assert.ok(cells < 4041 / 3, `${cells} cells lie behind a dam`);
  },
);

Deno.test("every water tool warns of voids that swallow a river, and of no other nodata", async () => {
  const valley = rasterOf(utmGrid(41, 60), (x, y) => 100 - y / 2 + 2 * Math.abs(x - 20));
  const names = "fillDepressions breachDepressions flowDirection flowAccumulation watersheds " +
    "rivers lakes riverProfile terrainAttributes";
  for (const name of names.split(" ")) {
    const told = async (isHole) => {
      const warnings = [], outputs = name === "terrainAttributes" ? ["wetness"] : [];
      await library[name]({ dem: holed(valley, isHole) }, {
        outputs,
        onWarning: (it) => warnings.push(it),
      });
      return warnings.filter((text) => text.includes("fill-voids")).join();
    };
    assert.match(await told((x, y) => x === 20 && y === 30), /The water of 49% of the land/, name);
    assert.equal(await told((x, y) => (x === 3 && y === 30) || (x === 20 && y > 30)), "", name);
  }
});
