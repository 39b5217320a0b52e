import { DataError } from "../../mod.ts";
import { planetCrs, WGS84_ELLIPSOID } from "../../src/raster/crs.ts";
import { cellMetrics, coversPlanet } from "../../src/raster/metrics.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { degreeGrid, utmGrid } from "../support/terrain.ts";

const totalArea = (grid) =>
  cellMetrics(grid).area.reduce((sum, area) => sum + area * grid.width, 0);

Deno.test("a global grid has the area of the WGS 84 ellipsoid, also with rows on the poles", () => {
  for (const grid of [degreeGrid(360, 180, -180, 90, 1), degreeGrid(360, 181, -0.5, 90.5, 1)]) {
    assertClose(totalArea(grid), 5.10065621724e14, 1e4);
    assert.ok(coversPlanet(grid, cellMetrics(grid)));
  }
  const band = degreeGrid(360, 120, -180, 60, 1);
  assert.ok(cellMetrics(band).wraps && !coversPlanet(band, cellMetrics(band)));
});

Deno.test("another planet has the area of its sphere", () => {
  const mars = { ...degreeGrid(72, 36, 0, 90, 5), crs: planetCrs(3389500) };
  assertClose(totalArea(mars) / (4 * Math.PI * 3389500 ** 2), 1, 1e-12);
});

Deno.test("a degree at 60° is 55.80 km by 111.41 km", () => {
  const { dx, dy } = cellMetrics(degreeGrid(1, 1, 0, 60.0005, 0.001));
  assertClose(dx[0], 55.800, 0.001);
  assertClose(dy[0], 111.412, 0.001);
});

Deno.test("Web Mercator at 60° is true at about half its nominal size", () => {
  const geometry = {
    kind: "web-mercator",
    ellipsoid: WGS84_ELLIPSOID,
    metresPerUnit: 1,
    scale: 1,
    equatorY: 0,
  };
  const north = 6378137 * Math.asinh(Math.tan(Math.PI / 3)) + 50;
  const grid = { width: 1, height: 1, transform: [0, 100, 0, north, 0, -100], crs: { geometry } };
  const { dx, dy } = cellMetrics(grid);
  assertClose(dx[0], 100 * 55800 / 111319.49, 0.001);
  assertClose(dy[0], 50 * 111412.3 / 111319.49, 0.001);
});

Deno.test("cells in feet and rotated cells have their true size", () => {
  const crs = { geometry: { kind: "projected", metresPerUnit: 0.3048 } };
  const { dx, dy, area } = cellMetrics({
    width: 2,
    height: 2,
    transform: [0, 6, 8, 0, 8, -6],
    crs,
  });
  assertClose(dx[0], 3.048, 1e-12);
  assertClose(dy[1], 3.048, 1e-12);
  assertClose(area[0], 3.048 ** 2, 1e-12);
});

Deno.test("metres labelled as degrees are refused", async () => {
  const grid = { ...utmGrid(4, 4), crs: degreeGrid(1, 1, 0, 0, 1).crs };
  await assertFails(() => cellMetrics(grid), DataError, /beyond the pole/);
});
