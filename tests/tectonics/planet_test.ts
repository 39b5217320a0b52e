import * as turf from "@turf/turf";
import {
  DataError,
  lakes,
  ParameterError,
  readLayer,
  ResourceError,
  tectonicPlanet,
  tectonicTerrain,
} from "../../mod.ts";
import { feature } from "../../src/vector/layer.ts";
import { WGS84 } from "../../src/raster/crs.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { createSampler } from "../../src/raster/resample.ts";
import { direction } from "../../src/mesh/space.ts";
import { dot } from "../../src/mesh/vector.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { askGeos } from "../support/ogr.ts";
import { QUIET } from "../support/terrain.ts";

const SMALL = { level: 5, width: 256 };
const grow = (args, ...outputs) => tectonicPlanet({ ...SMALL, ...args }, { ...QUIET, outputs });
const layer = (geometryKind, features) => ({
  name: "t",
  geometryKind,
  crs: WGS84,
  fields: {},
  features,
});
const eventAt = (coordinates, properties) => feature({ type: "Point", coordinates }, properties);
const bytesOf = async ({ state }) => (await state.encode("planet")).bytes;

/** Two hemispheres. The western one turns east: it closes on the other at 0°, and parts at 180°. */
function twoPlates(westDensity, eastDensity, rate = 0.5) {
  const half = (from, density, rate) =>
    feature(turf.bboxPolygon([from, -90, from + 180, 90]).geometry, {
      pole_lat: 90,
      pole_lon: 0,
      rate,
      density,
    });
  return layer("polygon", [half(-180, westDensity, rate), half(0, eastDensity, 0)]);
}

function shareWhere({ grid, values }, test) {
  const { area } = cellMetrics(grid);
  const sum = values.reduce(
    (sum, value, cell) => sum + test(value, cell) * area[cell / grid.width | 0],
    0,
  );
  return sum / (grid.width * area.reduce((a, b) => a + b));
}

Deno.test("ten planets have the Earth's two peaks, its extremes, few lakes, and the land asked for", async () => {
  for (let seed = 1; seed <= 10; seed++) {
    const landPercent = seed === 10 ? 45 : 30;
    const { output, report } = await grow({ seed, level: 6, width: 512, landPercent });
    const band = (km) => shareWhere(output, (height) => Math.floor(height / 1000) === km);
    assertClose(100 * shareWhere(output, (height) => height > 0), landPercent, 3);
    assert.ok(band(0) > 0.15 && band(-5) > 0.15 && band(-2) < 0.06, `seed ${seed}`);
    assertClose(report.highest, 7500, 3500, `the peak of seed ${seed}`);
    assertClose(report.lowest, -8500, 3000, `the trench of seed ${seed}`);
    const flooded = (await lakes({ dem: output, minArea: 1, minDepth: 0.01 }, QUIET)).report.area;
    assert.ok(flooded < 0.04 * 510e12 * landPercent / 100, `the lakes of seed ${seed}`);
  }
});

Deno.test("one seed gives the same plates, and broadly the same land, at each level", async () => {
  const runs = [];
  for (const level of [6, 7]) runs.push(await grow({ level, duration: 60 }, "platePolygons"));
  const densities = runs.map(({ platePolygons }) =>
    platePolygons.features.map((it) => it.properties.density)
  );
  assert.deepEqual(densities[0], densities[1]);
  const alike = shareWhere(
    runs[0].output,
    (height, cell) => height > 0 === runs[1].output.values[cell] > 0,
  );
  assert.ok(alike > 0.85, `${alike} agree`);
});

Deno.test("100 Myr, an event and 100 more equal 200 with that event", async () => {
  const events = layer("point", [
    eventAt([20, 10], { type: "impact", time: 100 }),
    eventAt([-70, -30], { type: "Hotspot", time: 120 }),
  ]);
  const whole = await grow({ duration: 200, events }, "state");
  const resume = await bytesOf(await grow({ duration: 100 }, "state"));
  const resumed = await grow({ duration: 100, resume, events }, "state");
  assertSameValues(resumed.output.values, whole.output.values);
  assert.deepEqual(resumed.report, whole.report);
  assert.deepEqual(await bytesOf(resumed), await bytesOf(whole));
});

Deno.test("a damaged, newer or foreign state is refused", async () => {
  const good = await bytesOf(await grow({ level: 3, duration: 0 }, "state"));
  const changed = (at, value) => good.map((byte, index) => index === at ? value : byte);
  const refused = (resume, pattern) => assertFails(() => grow({ resume }), DataError, pattern);
  await refused(changed(2000, good[2000] ^ 1), /damaged/);
  await refused(good.subarray(0, -5), /cut short/);
  await refused(changed(17, "2".charCodeAt(0)), /version 2.*Upgrade/);
  await refused(good.subarray(5), /not a saved planet/);
  await assertFails(() => tectonicTerrain({ resume: good }), ParameterError, /tectonic-planet/);
  await assertFails(
    () => tectonicPlanet({ level: 10 }, { memory: 2e9 }),
    ResourceError,
    /10,485,762 cells/,
  );
});

Deno.test("the denser plate sinks at a trench, under volcanoes, and new floor forms behind it", async () => {
  const args = {
    level: 6,
    width: 720,
    plateLayer: twoPlates(3000, 2700),
    landPercent: 35,
    impacts: 0,
    hotspots: 0,
  };
  const outputs = ["volcanoes", "earthquakes", "crustAge", "boundaries"];
  const { output, volcanoes, earthquakes, crustAge, boundaries } = await grow({
    ...args,
    duration: 40,
  }, ...outputs);
  const meanAt = (raster, lon) => {
    const sample = createSampler(raster),
      lats = Array.from({ length: 61 }, (_, at) => at - 30);
    return lats.reduce((sum, lat) => sum + sample(lon, lat), 0) / lats.length;
  };
  const profile = [-1, 0, 1, 2, 3, 4, 5, 6].map((lon) => meanAt(output, lon));
  assert.ok(Math.min(...profile.slice(0, 3)) < meanAt(output, -20) - 1000, "no trench");
  assert.ok(Math.max(...profile.slice(3)) > meanAt(output, 30) + 1000, "no range");
  // Along each parallel, the youngest floor against that 6° east of it.
  const crossings = Array.from({ length: 120 }, (_, at) => {
    const start = (120 + at) * 720, ages = [...crustAge.values.subarray(start, start + 50)];
    const ridge = ages.indexOf(Math.min(...ages));
    return {
      age: ages[ridge],
      rise: output.values[start + ridge] - output.values[start + ridge + 12],
    };
  });
  const usual = (name) => crossings.reduce((sum, it) => sum + it[name], 0) / crossings.length;
  assert.ok(usual("age") < 5 && usual("rise") > 500, `no ridge: ${usual("age")}, ${usual("rise")}`);
  const tropical = ({ features }) =>
    features.filter(({ geometry }) => Math.abs(geometry.coordinates[1]) < 50);
  const arc = tropical(volcanoes).filter(({ properties }) => properties.type === "arc");
  assert.ok(arc.length > 20 && arc.every(({ properties }) => properties.plate === 2));
  const deep = tropical(earthquakes).filter(({ properties }) => properties.depth > 200000);
  assert.ok(deep.length > 5 && deep.every(({ geometry }) => geometry.coordinates[0] > 0));
  const magnitudes = earthquakes.features.map(({ properties }) => properties.magnitude);
  assertClose(magnitudes.filter((it) => it >= 6.95).length / magnitudes.length, 0.1, 0.04);
  const equator = turf.lineString([[-179.9, 0.1], [179.9, 0.1]]);
  const crossed = boundaries.features.filter((it) => turf.booleanIntersects(it, equator));
  assert.deepEqual(crossed.map(({ properties }) => properties.type).sort(), [
    "convergent",
    "divergent",
  ]);
  // 0.5° in a million years, at 111.19 km for each.
  for (const { properties } of crossed) {
    assert.ok(properties.speed > 30 && properties.speed <= 55.7);
  }
});

Deno.test("a ridge adds as much floor to the dense plate as to the light one, however slow", async () => {
  for (const rate of [0.12, 0.6]) {
    const plateLayer = twoPlates(3000, 2950, rate), duration = 12 / rate;
    const args = { level: 6, plateLayer, duration, landPercent: 1, impacts: 0, hotspots: 0 };
    const { cells } = await grow(args, "cells"), made = [0, 0];
    for (const { properties: { plate, age, area } } of cells.features) {
      if (age < duration) made[plate - 1] += area;
    }
    assertClose(made[0] / (made[0] + made[1]), 0.5, 0.08, `at ${rate}°/Myr`);
  }
});

Deno.test("an old world, and one that is mostly land, have the land asked for", async () => {
  for (const args of [{ duration: 600, landPercent: 30 }, { timeStep: 10, landPercent: 70 }]) {
    const { output } = await grow({ ...args, width: 512 });
    assertClose(100 * shareWhere(output, (height) => height > 0), args.landPercent, 2);
  }
});

Deno.test("land drains on a raster of any size, and on a flat map", async () => {
  const worlds = [
    await grow({ level: 4, width: 90 }),
    await grow({ level: 4, width: 700 }),
    await tectonicTerrain({ level: 5 }, QUIET),
  ];
  for (const { output } of worlds) {
    const { report } = await lakes({ dem: output, seaLevel: 0, minArea: 1, minDepth: 0.01 }, QUIET);
    assert.ok(report.area < 1e11, `${report.area} m² on ${output.grid.width} columns`);
  }
});

Deno.test("an impact digs, and lava builds an island, where the user marked them", async () => {
  const args = { level: 6, width: 720, plateLayer: twoPlates(3000, 2700, 0), duration: 0 };
  const events = layer("point", [
    eventAt([90, 0], { diameter: 1e6 }),
    eventAt([-90, 0], { type: "volcano", diameter: 5e5 }),
  ]);
  const [before, after] = [await grow(args), await grow({ ...args, events })].map((it) =>
    createSampler(it.output)
  );
  assert.ok(after(-90, 0) > 0 && before(-90, 0) < -3000);
  assert.ok(after(91, 0) < before(91, 0) - 400);
  const late = layer("point", [eventAt([0, 0], { type: "comet" })]);
  await assertFails(() => grow({ events: late }), DataError, /point 1: type must be one of/);
});

for (const [algorithm, area] of [[tectonicPlanet, 360 * 180], [tectonicTerrain, 16e6 * 10e6]]) {
  testNeeding(
    NEEDS_GDAL,
    `the polygons of ${algorithm.spec.id} are valid and tile the map`,
    async () => {
      const outputs = ["cells", "platePolygons", "frames", "boundaries"];
      const result = await algorithm({ level: 4, duration: 30, frameInterval: 10 }, { outputs });
      const frames = Map.groupBy(result.frames.features, ({ properties }) => properties.start);
      assert.deepEqual([...frames.keys()].map((date) => date.slice(0, 4)), [
        "2000",
        "2010",
        "2020",
        "2030",
      ]);
      for (
        const features of [
          result.cells.features,
          result.platePolygons.features,
          [...frames.values()][2],
        ]
      ) {
        const [{ valid, total, covered }] = await askGeos(
          features,
          `SELECT MIN(ST_IsValid(geometry)) valid, SUM(ST_Area(geometry)) total,
         ST_Area(ST_Union(geometry)) covered FROM t`,
        );
        assert.equal(valid, 1);
        assertClose(total / area, 1, 1e-9);
        assertClose(covered / area, 1, 1e-9);
      }
      for (
        const line of result.boundaries.features.flatMap(({ geometry }) => geometry.coordinates)
      ) {
        line.slice(1).forEach(([x], at) =>
          assert.ok(Math.abs(x - line[at][0]) < Math.sqrt(area) / 2)
        );
      }
    },
  );
}

Deno.test("the DEM has no seam at 180° and no pinch at a pole", async () => {
  const { values, grid: { width, height } } = (await grow({ width: 1024, duration: 40 })).output;
  const step = (from, to) =>
    Array.from(
      { length: height },
      (_, row) => Math.abs(values[row * width + from] - values[row * width + to]),
    )
      .reduce((a, b) => a + b);
  assert.ok(step(0, width - 1) < 0.75 * (step(0, 1) + step(width - 1, width - 2)));
  for (const row of [values.subarray(0, width), values.subarray(-width)]) {
    assert.ok(row.every((value, col) => Math.abs(value - row.at(col - 1)) < 10));
  }
});

testNeeding(NEEDS_FIELD_DATA, "the Earth's plates meet as Bird found", async () => {
  const plateLayer = await readLayer(fieldPath("vectors", "pb2002_plates.geojson"));
  const { boundaries } = await grow({ level: 7, duration: 0, plateLayer }, "boundaries");
  const onSphere = ([lon, lat]) => direction(lon * Math.PI / 180, lat * Math.PI / 180);
  const middles = boundaries.features.flatMap(({ geometry, properties: { type } }) =>
    geometry.coordinates.flatMap((line) =>
      line.slice(1).map((to, at) => ({
        type,
        point: onSphere(to.map((it, axis) => (it + line[at][axis]) / 2)),
      }))
    )
  );
  const steps = Deno.readTextFileSync(fieldPath("vectors", "pb2002_steps.csv")).trim().split(
    /\r?\n/,
  )
    .map((line) => line.split(","));
  for (
    const [name, type, least] of [["SUB", "convergent", 0.9], ["OSR", "divergent", 0.9], [
      "CTF",
      "transform",
      0.55,
    ]]
  ) {
    const found = steps.filter((step) => step[2] === name).map((step) => {
      const point = onSphere(step.map(Number));
      return middles.reduce((a, b) => dot(b.point, point) > dot(a.point, point) ? b : a).type;
    });
    const share = found.filter((it) => it === type).length / found.length;
    console.log(`${name}: ${(100 * share).toFixed(1)}% ${type}`);
    assert.ok(share >= least);
  }
});
