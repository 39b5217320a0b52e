import { ParameterError, readRaster, seaLevel } from "../../mod.ts";
import { worldToCell } from "../../src/raster/grid.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, testNeeding } from "../support/needs.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

/** A sea in the two western columns, and a land-locked basin in the middle of the land. */
const coast = rasterOf(
  utmGrid(9, 5, 10),
  (col, row) => col < 2 ? -4 : col === 5 && row === 2 ? -7 : col === 8 && row === 0 ? NaN : 12,
);
const BASIN = 2 * 9 + 5;

Deno.test("flooding all fills land-locked basins; flooding the connected sea does not", async () => {
  const outputs = ["depth", "coastline"];
  const all = await seaLevel({ dem: coast }, { outputs });
  const connected = await seaLevel({ dem: coast, flood: "connected" }, { outputs });
  assertSameValues(all.output.values, coast.values.map((height) => Math.max(height, 0)));
  assert.deepEqual([all.depth.values[BASIN], all.report.waterVolume], [7, 4700]);
  assert.deepEqual([connected.output.values[BASIN], connected.depth.values[BASIN]], [-7, 0]);
  assert.deepEqual([connected.report.seaArea, connected.report.waterVolume], [1000, 4000]);
  assert.deepEqual([all.coastline.features.length, connected.coastline.features.length], [2, 1]);
  // 0 is a quarter of the way from −4 to 12, between centres at 15 m and 25 m.
  for (const [x] of connected.coastline.features[0].geometry.coordinates) {
    assertClose(x, 400017.5, 1e-6);
  }
});

Deno.test("the coastline of a cone is its circle", async () => {
  const dem = rasterOf(utmGrid(101, 101, 1), (col, row) => 50 - Math.hypot(col - 50, row - 50));
  const { coastline } = await seaLevel({ dem, seaLevel: 20 }, { outputs: ["coastline"] });
  const [{ geometry, properties }] = coastline.features;
  assert.equal(properties.level, 20);
  assert.deepEqual(geometry.coordinates[0], geometry.coordinates.at(-1));
  for (const [x, y] of geometry.coordinates) {
    assertClose(Math.hypot(x - 400050.5, y - 3999949.5), 30, 0.02);
  }
});

Deno.test("the level is in metres on a DEM in feet", async () => {
  const { output } = await seaLevel({ dem: { ...coast, zUnit: "ft" }, seaLevel: 3.048 });
  assert.deepEqual([output.values[0], output.values[3], output.zUnit], [10, 12, "ft"]);
});

Deno.test("land-percent counts true area", async () => {
  // Half of a sphere lies poleward of 30°.
  const dem = rasterOf(degreeGrid(720, 360, -180, 90, 0.5), (_, row) => Math.abs(89.75 - row / 2));
  const { report } = await seaLevel({ dem, landPercent: 50 });
  assertClose(report.seaLevel, 30, 0.3);
  assertClose(report.landPercent, 50, 0.7);
});

Deno.test("land-percent is met by either flood", async () => {
  const dem = hills(utmGrid(200, 150));
  for (const flood of ["all", "connected"]) {
    const { output, report } = await seaLevel({ dem, landPercent: 30, flood });
    const wet = output.values.filter((height) => height === report.seaLevel).length;
    assertClose(100 - wet / 300, 30, 0.5);
  }
});

Deno.test("a flood that cannot do as asked says so", async () => {
  const warningOf = async (settings) => {
    const warnings = [];
    await seaLevel({ dem: coast, ...settings }, { onWarning: (text) => warnings.push(text) });
    return warnings.join();
  };
  assert.match(await warningOf({ seaLevel: -20 }), /Nothing is flooded.*lowest cell is at -7 m/);
  assert.match(await warningOf({ seaLevel: -5, flood: "connected" }), /land-locked/);
  assert.match(await warningOf({ landPercent: 90 }), /75.0% is left as land, not 90%/);
  const both = { dem: coast, seaLevel: 1, landPercent: 5 };
  await assertFails(() => seaLevel(both), ParameterError, /not both/);
});

testNeeding(NEEDS_FIELD_DATA, "the connected sea leaves the Qattara Depression dry", async () => {
  const dem = await readRaster(fieldPath("dems/caspian_qattara_etopo5.tif"), QUIET);
  const cellAt = (x, y) => {
    const [col, row] = worldToCell(dem.grid, x, y).map(Math.floor);
    return row * dem.grid.width + col;
  };
  const qattara = cellAt(27, 29.6), mediterranean = cellAt(28, 33.5);
  const depthOf = async (flood) => (await seaLevel({ dem, flood }, { outputs: ["depth"] })).depth;
  const all = await depthOf("all"), connected = await depthOf("connected");
  assert.ok(all.values[qattara] > 0 && connected.values[qattara] === 0);
  assert.ok(connected.values[mediterranean] > 1000);
});
