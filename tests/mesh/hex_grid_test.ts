import * as turf from "@turf/turf";
import { hexGrid, ParameterError, readLayer, ResourceError } from "../../mod.ts";
import { ringArea } from "../../src/vector/ground_shapes.ts";
import { WGS84 } from "../../src/raster/crs.ts";
import { reprojectLayer } from "../../src/io/crs_transform.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { askGeos } from "../support/ogr.ts";
import { degreeGrid, hills, QUIET, utmGrid } from "../support/terrain.ts";

const ringOf = ({ geometry }) => geometry.coordinates[0];

for (const orientation of ["flat", "pointy"]) {
  Deno.test(`${orientation} hexes come in the rows asked for, and share corners to the bit`, async () => {
    const [rows, cols, hexSize] = [7, 12, 777.7];
    const where = { rows, cols, hexSize, orientation, origin: [412345.6, 3987654.3] };
    const { features } = (await hexGrid({ ...where, crs: "EPSG:32611" })).output;
    assert.equal(features.length, rows * cols);
    const corners = new Set(features.flatMap(ringOf).map(String));
    assert.equal(corners.size, 2 * (rows + 1) * (cols + 1) - 2);
    assert.deepEqual(features[0].properties, { label: "0101", row: 1, col: 1, q: 0, r: 0 });
    assert.equal(features.at(-1).properties.label, "1207");
    for (const hex of features) {
      assertClose(ringArea(ringOf(hex)), Math.sqrt(3) / 2 * hexSize ** 2, 1e-3);
      const own = new Set(ringOf(hex).map(String)), { q, r } = hex.properties;
      for (const other of features) {
        const dq = other.properties.q - q, dr = other.properties.r - r;
        const steps = Math.max(Math.abs(dq), Math.abs(dr), Math.abs(dq + dr));
        const shared = ringOf(other).slice(1).filter((corner) => own.has(String(corner))).length;
        assert.equal(shared, [6, 2][steps] ?? 0);
      }
    }
  });
}

Deno.test("hex size is metres on the ground in feet, Web Mercator and degrees", async () => {
  const places = {
    "EPSG:2229": [6400000, 1850000],
    "EPSG:3857": [1100000, 8400000],
    "EPSG:4326": [-22, 64],
  };
  for (const [crs, origin] of Object.entries(places)) {
    const { output } = await hexGrid({ crs, origin, rows: 20, cols: 20, hexSize: 5000 });
    for (const hex of (await reprojectLayer(output, WGS84)).features) {
      // turf measures on a sphere, which is up to 0.8% off the ellipsoid in area.
      assertClose(turf.area(hex) / (Math.sqrt(3) / 2 * 5000 ** 2), 1, 0.012, crs);
      const ring = ringOf(hex);
      for (let side = 1; side < ring.length; side++) {
        const metres = turf.distance(ring[side - 1], ring[side], { units: "meters" });
        if (ring.length === 7) assertClose(metres * Math.sqrt(3), 5000, 45, crs);
      }
    }
  }
});

const BOUNDARIES = [
  "south_africa.geojson",
  "andorra.geojson",
  "iceland.gpkg",
  "fiji_antimeridian.geojson",
  "NY8_utm18.shp",
];
for (const name of BOUNDARIES) {
  testNeeding([NEEDS_FIELD_DATA, NEEDS_GDAL], `hexes cover ${name}, and little else`, async () => {
    const boundary = await readLayer(fieldPath("vectors", name), QUIET);
    const { output, report } = await hexGrid({ boundary }, QUIET);
    assert.ok(report.hexCount > 300 && report.hexCount < 1300, `${report.hexCount} hexes`);
    const land = structuredClone(boundary.features).map((it) => ({
      ...it,
      properties: { hex: 0 },
    }));
    if (name.startsWith("fiji")) {
      turf.coordEach(turf.featureCollection(land), (at) => void (at[0] += at[0] < 0 ? 360 : 0));
    }
    const hexes = output.features.map((it) => ({ ...it, properties: { hex: 1 } }));
    const [{ bare, stray }] = await askGeos(
      [...land, ...hexes],
      `WITH land AS MATERIALIZED (SELECT ST_Union(ST_Buffer(geometry, 0)) g FROM t WHERE hex = 0)
       SELECT IFNULL(ST_Area(ST_Difference(g, (SELECT ST_Union(geometry) FROM t WHERE hex = 1))), 0)
         / ST_Area(g) bare,
       (SELECT COUNT(*) FROM t WHERE hex = 1 AND NOT ST_Intersects(geometry, g)) stray FROM land`,
    );
    assert.ok(bare < 1e-9, `${bare} of the land is bare`);
    assert.ok(stray <= 0.01 * hexes.length, `${stray} hexes touch no land`);
  });
}

Deno.test("a whole planet, or too many hexes, is refused with what to do", async () => {
  const world = { extent: [-180, -90, 180, 90], crs: "EPSG:4326" };
  await assertFails(() => hexGrid(world), ParameterError, /EPSG:6933/);
  const huge = { extent: [0, 0, 1e6, 1e6], hexSize: 1 };
  await assertFails(() => hexGrid(huge), ResourceError, /1,154,7\d\d,\d{3},\d{3} hexes/);
  await assertFails(() => hexGrid({ ...huge, origin: [0, 0] }), ParameterError, /not both/);
});

Deno.test("an origin or a bare extent is in the CRS of the DEM", async () => {
  const dem = hills(utmGrid(40, 40)), origin = [400000, 3998800];
  const { output } = await hexGrid({ dem, origin, hexSize: 100, cols: 5, rows: 5 });
  assert.equal(output.crs.epsg, 32611);
  const where = { dem: hills(degreeGrid(40, 40, 1, 43, 0.025)), crs: "EPSG:32631" };
  const bare = await hexGrid({ ...where, extent: "1.2,42.2,1.6,42.6" }, QUIET);
  const named = await hexGrid({ ...where, extent: "1.2,42.2,1.6,42.6 [EPSG:4326]" }, QUIET);
  assert.deepEqual(bare.output.features, named.output.features);
});

Deno.test("an extent with no CRS that looks like degrees gets a warning", async () => {
  const warningsOf = async (extent) => {
    const warnings = [];
    await hexGrid({ extent }, { onWarning: (text) => warnings.push(text) });
    return warnings.join();
  };
  assert.match(await warningsOf("-10,35,5,45"), /taken as metres.*EPSG:4326/);
  assert.doesNotMatch(await warningsOf("-10,35,5,45 [EPSG:4326]"), /taken as metres/);
  assert.doesNotMatch(await warningsOf("0,0,5000,4000"), /EPSG:4326/);
});
