import { fromFile } from "geotiff";
import { join } from "node:path";
import { DataError, ParameterError } from "../../src/core/errors.ts";
import { feature } from "../../src/vector/layer.ts";
import { planetCrs, WGS84 } from "../../src/raster/crs.ts";
import { metresPerUnitAt } from "../../src/raster/metrics.ts";
import { commonWkt } from "../../src/io/crs_common.ts";
import { parseCrs, wktOf } from "../../src/io/crs_lookup.ts";
import { crsTransform, reprojectBounds, reprojectLayer } from "../../src/io/crs_transform.ts";
import { loadGdal } from "../../src/io/gdal.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf } from "../support/process.ts";
import { UTM } from "../support/terrain.ts";

const box = (w, s, e, n) => [[w, s], [e, s], [e, n], [w, n], [w, s]];
const layerOf = (crs, ...rings) => ({
  name: "shapes",
  geometryKind: "polygon",
  crs,
  fields: {},
  features: [feature({ type: "Polygon", coordinates: rings })],
});
const ringsOf = (layer) => layer.features[0].geometry.coordinates;

Deno.test("the built-in definitions are GDAL's, letter for letter", async () => {
  const gdal = await loadGdal();
  for (const code of [4326, 3857, 32601, 32631, 32660, 32701, 32760]) {
    assert.equal(commonWkt(code), gdal.wkt(`EPSG:${code}`));
  }
  for (const code of [32600, 32661, 32761, 26911]) assert.equal(commonWkt(code), undefined);
});

Deno.test("a CRS is read from codes, both WKTs, Esri's dialect and PROJ text", async () => {
  for (const text of ["epsg:4326", "4326", " WGS84 ", "urn:ogc:def:crs:OGC:1.3:CRS84"]) {
    const { epsg, geometry } = await parseCrs(text);
    assert.deepEqual({ epsg, geometry }, WGS84);
  }
  const geometry = async (text) => (await parseCrs(text)).geometry;
  assert.deepEqual(await geometry("EPSG:2229"), { kind: "projected", metresPerUnit: 1200 / 3937 });
  assert.deepEqual(await geometry("EPSG:7415"), UTM.geometry);
  assert.deepEqual(await geometry("EPSG:8857"), UTM.geometry);
  assert.deepEqual(await geometry("EPSG:4979"), WGS84.geometry);
  assert.equal((await geometry("EPSG:4807")).degreesPerUnit, 0.9);
  assert.equal((await geometry("IAU_2015:49900")).ellipsoid.radius, 3396190);
  assert.equal((await geometry("+proj=utm +zone=11 +datum=WGS84 +units=ft")).metresPerUnit, 0.3048);
  assert.deepEqual(await parseCrs(planetCrs(1e6).wkt), planetCrs(1e6));
  const esri = 'PROJCS["WGS_1984_Web_Mercator_Auxiliary_Sphere",GEOGCS["GCS_WGS_1984",' +
    'DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],' +
    'UNIT["Degree",0.0174532925199433]],PROJECTION["Mercator_Auxiliary_Sphere"],' +
    'PARAMETER["Auxiliary_Sphere_Type",0.0],UNIT["Meter",1.0]]';
  assert.deepEqual(await geometry(esri), await geometry("EPSG:3857"));
});

Deno.test("what is no CRS for maps is refused, with the reason", async () => {
  await assertFails(() => parseCrs("EPSG:99"), ParameterError, /EPSG:99/, /not found/);
  await assertFails(() => parseCrs("EPSG:5703"), ParameterError, /not a CRS for maps/);
  await assertFails(() => parseCrs("EPSG:4978"), ParameterError, /not a CRS for maps/);
  for (const text of ["", "utm", 'GEOGCS["cut",DATUM[', 'GEOGCS["bare"]', "+proj=nothing"]) {
    await assertFails(() => parseCrs(text), ParameterError, /such as EPSG:32611/);
  }
});

Deno.test("the geometry of cylindrical CRSs gives the ground sizes that PROJ does", async () => {
  const shifted = "+proj=eqc +lat_ts=30 +lat_0=10 +y_0=5000 +datum=WGS84 +units=ft";
  for (const text of ["EPSG:3857", "EPSG:3395", "EPSG:3994", "EPSG:3002", "EPSG:4087", shifted]) {
    const crs = await parseCrs(text), project = await crsTransform(WGS84, crs);
    const [x, y] = project(110, 50), [east, north] = project(110.001, 50.001);
    const ours = metresPerUnitAt(crs, y), truth = metresPerUnitAt(WGS84, 50);
    assertClose(ours[0] * (east - x) / truth[0], 0.001, 3e-7, `east in ${text}`);
    assertClose(ours[1] * (north - y) / truth[1], 0.001, 3e-7, `north in ${text}`);
  }
});

Deno.test("transforms agree with PROJ, both ways", async () => {
  const gdal = await loadGdal();
  for (
    const [from, to, x, y] of [
      [4326, 32611, -118, 34],
      [4326, 32760, 181, -17],
      [4326, 3857, 10, 70],
      [4326, 3395, 10, 70],
      [32611, 3857, 400000, 4000000],
      [4269, 2229, -118, 34], // Conic, in feet
      [4269, 5070, -100, 40], // Albers
      [4283, 3577, 140, -30],
      [4277, 27700, -2, 53],
      [4326, 27700, -2, 53], // A datum shift of 100 m
      [4314, 31467, 9, 50], // Northing first
      [4807, 27572, 1, 52], // Grads from Paris
      [4326, 3031, 40, -80],
      [4326, 8857, 40, 20],
      [4148, 2053, 28, -26], // Westing and southing
    ]
  ) {
    const [source, target] = [await parseCrs(`EPSG:${from}`), await parseCrs(`EPSG:${to}`)];
    const expected = gdal.transform(`EPSG:${from}`, `EPSG:${to}`)(x, y);
    const image = (await crsTransform(source, target))(x, y);
    const back = (await crsTransform(target, source))(...image);
    for (const axis of [0, 1]) {
      assertClose(image[axis], expected[axis], 0.001, `${from} to ${to}`);
      assertClose((back[axis] - [x, y][axis] + 540) % 360, 180, 1e-6, `${to} to ${from}`);
    }
  }
});

Deno.test("a point with no image is NaN", async () => {
  const toWeb = await crsTransform(WGS84, await parseCrs("EPSG:3857"));
  const toPolar = await crsTransform(WGS84, await parseCrs("EPSG:3031"));
  for (const point of [toWeb(0, 90), toWeb(NaN, 0), toWeb(4e5, 4e6), toPolar(0, 95)]) {
    assert.deepEqual(point, [NaN, NaN]);
  }
  const mislabelled = layerOf(WGS84, box(4e5, 4e6, 5e5, 5e6));
  await assertFails(() => reprojectLayer(mislabelled, UTM), DataError, /degrees while/);
});

Deno.test("longitude and latitude carry over to other planets", async () => {
  assert.deepEqual((await crsTransform(WGS84, planetCrs(2e6)))(10, 20), [10, 20]);
  const [x, y] = (await crsTransform(WGS84, await parseCrs("IAU_2015:49910")))(90, 45);
  assertClose(x, 3396190 * Math.PI / 2, 0.001);
  assertClose(y, 3396190 * Math.PI / 4, 0.001);
});

testNeeding(
  NEEDS_GDAL,
  "a CRS known only by GeoTIFF keys transforms",
  () =>
    inFolder(async (folder) => {
      const path = join(folder, "custom.tif");
      const text = "+proj=laea +lat_0=40 +lon_0=-105 +x_0=7 +datum=WGS84";
      await outputOf("gdal_create", ["-outsize", "1", "1", "-a_srs", text, path]);
      const tiff = await fromFile(path), tags = (await tiff.getImage()).fileDirectory;
      const geoTiffKeys = {
        directory: [...await tags.loadValue("GeoKeyDirectory")],
        doubles: [...await tags.loadValue("GeoDoubleParams")],
        ascii: await tags.loadValue("GeoAsciiParams"),
      };
      await tiff.close();
      const crs = { geometry: UTM.geometry, geoTiffKeys };
      assert.match(await wktOf(crs), /^PROJCS.*Lambert_Azimuthal/);
      const [x, y] = (await crsTransform(WGS84, crs))(-105, 40);
      assertClose(Math.hypot(x - 7, y), 0, 0.001);
    }),
);

Deno.test("shapes and bounds stay whole across 180° and round a pole", async () => {
  const fiji = await parseCrs("EPSG:32760"), polar = await parseCrs("EPSG:3031");
  const island = layerOf(fiji, box(7e5, 8e6, 9.5e5, 8.2e6), box(9e5, 8.1e6, 9.1e5, 8.11e6));
  for (const [x] of ringsOf(await reprojectLayer(island, WGS84)).flat()) assertClose(x, 180, 1.5);
  const [west, , east] = await reprojectBounds([7e5, 8e6, 9.5e5, 8.2e6], fiji, WGS84);
  assert.ok(west > 178 && west < 180 && east > 180 && east < 182);

  const cap = [-1e6, -1e6, 1e6, 1.1e6];
  assert.deepEqual((await reprojectBounds(cap, polar, WGS84)).slice(0, 3), [-180, -90, 180]);
  const [ring] = ringsOf(await reprojectLayer(layerOf(polar, box(...cap)), WGS84));
  assert.deepEqual(ring.at(-1), ring[0]);
  assert.equal(ring.at(-2)[1], -90);

  const web = await parseCrs("EPSG:3857");
  const [world] = ringsOf(await reprojectLayer(layerOf(WGS84, box(-180, -60, 180, 60)), web));
  assertClose(Math.max(...world.map(([x]) => x)), 20037508.34, 0.01);
  assertClose(Math.min(...world.map(([x]) => x)), -20037508.34, 0.01);
});

Deno.test("long edges follow their course", async () => {
  const [ring] = ringsOf(await reprojectLayer(layerOf(WGS84, box(-119, 34, -115, 36)), UTM));
  const lowest = (await crsTransform(WGS84, UTM))(-117, 34)[1];
  assertClose(Math.min(...ring.map(([, y]) => y)), lowest, 0.001);
  assertClose((await reprojectBounds([-119, 34, -115, 36], WGS84, UTM))[1], lowest, 0.001);
});
