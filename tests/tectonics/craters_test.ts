import { impactCraters } from "../../mod.ts";
import { feature } from "../../src/vector/layer.ts";
import { createSampler } from "../../src/raster/resample.ts";
import { assert, assertClose } from "../support/assert.ts";
import { degreeGrid, rasterOf, utmGrid } from "../support/terrain.ts";

async function crater(grid, coordinates, args, zUnit = "m") {
  const features = [feature({ type: "Point", coordinates })];
  const points = { name: "p", geometryKind: "point", crs: grid.crs, fields: {}, features };
  const dem = { ...rasterOf(grid, () => 0), zUnit };
  return createSampler((await impactCraters({ dem, points, ...args })).output, "nearest");
}

Deno.test("a simple crater is a fifth as deep as wide, and its ejecta thin as r⁻³", async () => {
  const [x, y] = [402005, 3997995];
  const at = await crater(utmGrid(401, 401, 10), [x, y], { diameter: 800 }, "ft");
  assertClose((at(x + 400, y) - at(x, y)) * 0.3048, 160, 0.01);
  assertClose(at(x, y + 500) / at(x, y + 1000), 8, 0.01);
  assert.equal(at(x + 1700, y), 0);
});

Deno.test("a complex lunar crater has Pike's depth and rim, a flat floor and a peak", async () => {
  const [x, y] = [500250, 3899750], args = { diameter: 60000, complexDiameter: 15000 };
  const at = await crater(utmGrid(401, 401, 500), [x, y], args), rim = at(x + 30000, y);
  assertClose(rim, 236 * 60 ** 0.399, 0.1);
  assertClose(rim - at(x + 13000, y), 1044 * 60 ** 0.301, 1);
  assert.ok(at(x, y) > at(x + 13000, y) + 500);
});

Deno.test("a crater is round on the ground at 60° north, and whole across 180°", async () => {
  const at = await crater(degreeGrid(1440, 200, -180, 85, 0.25), [179.875, 60.125], {
    diameter: 445000,
  });
  const rim = at(179.875, 62.125);
  assert.ok(rim > 100);
  for (const lon of [175.875, -176.125]) assertClose(at(lon, 60.125), rim, 0.1 * rim);
});
