import { ParameterError, riverProfile, watersheds } from "../../mod.ts";
import { cellToWorld } from "../../src/raster/grid.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { hills, QUIET, rasterOf, UTM, utmGrid } from "../support/terrain.ts";

const valley = rasterOf(utmGrid(60, 21), (col, row) => 9 + Math.abs(row - 10) - col / 100);

function gauges(fields, ...rows) {
  const features = rows.map(([col, row, properties]) =>
    feature(
      { type: "Point", coordinates: cellToWorld(valley.grid, col + 0.5, row + 0.5) },
      properties,
    )
  );
  return { name: "gauges", geometryKind: "point", crs: UTM, fields, features };
}

async function run(args) {
  const warnings = [], outputs = ["polygons", "catchments", "snapped"];
  const result = await watersheds(args, { outputs, onWarning: (text) => warnings.push(text) });
  const rows = outputs.map((name) => [name, result[name].features.map((it) => it.properties)]);
  return { ...Object.fromEntries(rows), warnings, shapes: result.catchments.features };
}

const ringArea = (ring) =>
  ring.slice(1).reduce(
    (sum, [x, y], at) => sum + (ring[at][0] - x) * (ring[at][1] + y - 8e6) / 2,
    0,
  );

Deno.test("gauges keep their attributes and numbers, and one off the map is a warning", async () => {
  const outlets = gauges(
    { ID: "integer", station: "text" },
    [500, 10, { ID: 9, station: "Far" }],
    [50, 13, { ID: 7, station: "Lower" }],
  );
  const { warnings, polygons, catchments, snapped } = await run({ dem: valley, outlets });
  assert.match(warnings.join(), /^Outlet 1 at .* is outside the DEM/);
  for (const [row] of [polygons, catchments, snapped]) {
    assert.deepEqual([row.id, row.gauge_ID, row.station], [2, 7, "Lower"]);
  }
  assertClose(snapped[0].distance, 90, 1e-6);
});

Deno.test("a gauge on a brook beside a river is doubted, and a known area settles it", async () => {
  const dem = rasterOf(
    valley.grid,
    (col, row) => col === 50 && row > 10 ? 8.6 + (row - 10) / 10 : valley.values[row * 60 + col],
  );
  const outlets = gauges({ km: "real", m: "text" }, [50, 13, { km: 0.85, m: "850000" }]);
  const blind = await run({ dem, outlets, minArea: 5000 });
  assert.ok(blind.snapped[0].total_area < 1e5);
  assert.match(blind.warnings.join(), /Outlet 1 .* but a river \d+ m from it .* area-field/);
  const known = await run({ dem, outlets, minArea: 5000, areaField: "m" });
  assertClose(known.snapped[0].total_area, 850000, 20000);
  assert.deepEqual(known.warnings, []);
  assert.match((await run({ dem, outlets, areaField: "km" })).warnings.join(), /is in m²/);
  await assertFails(() => run({ dem, outlets, areaField: "size" }), ParameterError, /km, m/);
});

Deno.test("a catchment's measures are those of all the land above its gauge", async () => {
  const values = rasterOf(valley.grid, (col) => col > 40 ? NaN : col);
  const outlets = gauges({}, [20, 10, {}], [50, 10, {}]);
  const { catchments: [lower, upper] } = await run({
    dem: { ...valley, zUnit: "ft" },
    outlets,
    values,
  });
  assert.deepEqual([lower.id, upper.next_id, lower.area], [2, 2, 50 * 19 * 900]);
  assert.deepEqual([lower.mean_value, upper.mean_value], [20.5, 10.5]);
  assert.equal(lower.longest_river, (9 + 49) * 30);
  assertClose(lower.mean_height, 0.3048 * (9 + 90 / 19 - 0.255), 1e-5);
  assertClose(lower.relief, 0.3048 * 9.49, 1e-5);
  assertClose(lower.mean_slope, Math.atan(0.3048 / 30) * 180 / Math.PI * 18 / 19, 1e-3);
});

Deno.test("each nested polygon covers just its catchment", async () => {
  const places = Array.from(
    { length: 49 },
    (_, at) => [5 + at % 7 * 11, 5 + Math.floor(at / 7) * 11, {}],
  );
  const { shapes } = await run({ dem: hills(utmGrid(80, 80)), outlets: gauges({}, ...places) });
  assert.ok(shapes.filter((it) => it.properties.next_id).length > 10);
  for (const { geometry, properties } of shapes) {
    const area = geometry.coordinates.flat().reduce((sum, ring) => sum + ringArea(ring), 0);
    assertClose(area, properties.area, 1e-3);
  }
});

Deno.test("a river in a steady state gives back its concavity, and is straight against chi", async () => {
  const bed = [0], areaAt = (col) => col * 19 * 900;
  for (let col = 298; col >= 0; col--) bed.unshift(bed[0] + 30 * 40 * areaAt(col || 1) ** -0.6);
  const dem = rasterOf(utmGrid(300, 21), (col, row) => bed[col] + 50 * Math.abs(row - 10));
  const args = { dem, minArea: 1e5, referenceConcavity: 0.6 };
  const { output: { records }, plot, report } = await riverProfile(args, {
    ...QUIET,
    outputs: ["plot"],
  });
  assertClose(report.concavity, 0.6, 0.005);
  assertClose(report.steepness, 40, 2);
  assert.deepEqual([records.length, report.length], [294, 293 * 30]);
  for (const { height, chi, slope, area } of records.slice(1, -1)) {
    assertClose(height, 40 * chi, 1e-3);
    assertClose(slope / (40 * area ** -0.6), 1, 0.1);
  }
  assert.match(plot.svg, /concavity 0\.60/);
  const two = await riverProfile(
    { ...args, outlets: gauges({}, [99, 12, {}], [200, 9, {}]) },
    QUIET,
  );
  const starts = two.output.records.filter(({ distance }) => distance === 0);
  assert.deepEqual(starts.map((it) => [it.river, it.area]), [[1, areaAt(99)], [2, areaAt(200)]]);
});
