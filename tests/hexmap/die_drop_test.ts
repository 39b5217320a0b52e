import { DataError, dieDropHexmap, ParameterError } from "../../mod.ts";
import { diceSurface } from "../../src/hexmap/dice_surface.ts";
import { createContext } from "../../src/core/context.ts";
import { feature } from "../../src/vector/layer.ts";
import { randomSequence } from "../../src/core/numeric/random.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { askGeos } from "../support/ogr.ts";
import { rasterOf, UTM, utmGrid } from "../support/terrain.ts";

const SMALL = { rows: 12, cols: 15, hexSize: 1000, dice: 12 };
const HEX_AREA = Math.sqrt(3) / 2 * 1000 ** 2;
const roll = (args, ...outputs) => dieDropHexmap({ ...SMALL, ...args }, { outputs });
const column = ({ features }, name) => features.map(({ properties }) => properties[name]);
const centreOf = ({ geometry: { coordinates: [ring] } }) =>
  [0, 1].map((axis) => (ring[0][axis] + ring[3][axis]) / 2);

for (const [seed, spread] of [[1, "natural"], [2, "even"], [3, "natural"]]) {
  testNeeding(
    NEEDS_GDAL,
    `GEOS finds that the regions of seed ${seed} tile the hexes`,
    async () => {
      const { output, regions } = await roll({ seed, spread, relax: seed - 1 }, "regions");
      const [tiling] = await askGeos(
        regions.features,
        `SELECT MIN(ST_IsValid(geometry)) valid, MIN(ST_Area(geometry)) least,
       SUM(ST_Area(geometry)) total, ST_Area(ST_Union(geometry)) covered FROM t`,
      );
      assert.equal(tiling.valid, 1);
      assert.ok(tiling.least > 0.4 * HEX_AREA, `a region of ${tiling.least / HEX_AREA} hexes`);
      assertClose(tiling.total, 180 * HEX_AREA, 1);
      assertClose(tiling.covered, 180 * HEX_AREA, 1);

      const both = [...output.features, ...regions.features];
      const overlay = (measure) =>
        askGeos(
          both,
          `SELECT h.label, r.region, r.biome, MAX(${measure}) most FROM t h, t r
         WHERE h.label IS NOT NULL AND r.label IS NULL AND MbrIntersects(h.geometry, r.geometry)
         GROUP BY h.label ORDER BY h.row, h.col`,
        );
      const largest = await overlay("ST_Area(ST_Intersection(h.geometry, r.geometry))");
      assert.deepEqual(column(output, "region"), largest.map(({ region }) => region));
      assert.deepEqual(column(output, "biome"), largest.map(({ biome }) => biome));
      const byCentre = (await roll({ seed, spread, relax: seed - 1, assign: "center" })).output;
      const central = await overlay("ST_Contains(r.geometry, ST_Centroid(h.geometry))");
      assert.deepEqual(column(byCentre, "region"), central.map(({ region }) => region));
    },
  );
}

Deno.test("the surface is inverse-distance weighting", async () => {
  const random = randomSequence(1, "test"), place = () => [1e5 * random(), 1e5 * random()];
  const dice = Array.from({ length: 80 }, (_, at) => ({ place: place(), face: 1 + at % 5 }));
  const places = Array.from({ length: 20000 }, place);
  const points = Float64Array.from(places.flatMap((at) => [0, 0, ...at]));
  for (const power of [1, 2.5, 6]) {
    const surface = await diceSurface(points, dice, { power }, createContext());
    places.slice(0, 2000).forEach(([x, y], at) => {
      const weights = dice.map(({ place }) => Math.hypot(place[0] - x, place[1] - y) ** -power);
      const sum = weights.reduce((sum, weight, die) => sum + weight * dice[die].face, 0);
      assertClose(surface[at], sum / weights.reduce((a, b) => a + b), 1e-3);
    });
  }
});

Deno.test("dice keep their distance and their faces, also when relaxed", async () => {
  const nearest = async (relax) => {
    const { dicePoints } = await roll({ dice: 40, relax, temperatureRange: "2-4" }, "dicePoints");
    const dice = dicePoints.features.filter(({ properties }) => properties.kind === "temperature");
    assert.deepEqual(new Set(column({ features: dice }, "face")), new Set([2, 3, 4]));
    const places = dice.map(({ geometry }) => geometry.coordinates);
    assert.equal(places.length, 40);
    const gaps = places.map((a) =>
      Math.min(...places.filter((b) => b !== a).map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])))
    );
    assert.ok(Math.min(...gaps) >= 1000);
    return gaps.reduce((a, b) => a + b) / gaps.length;
  };
  assert.ok(await nearest(5) > 1.15 * await nearest(0));
  await assertFails(() => roll({ dice: 500 }), ParameterError, /Only about 1\d\d dice fit/);
});

Deno.test("an even spread gives each face a fifth of the map", async () => {
  const faces = column((await roll({ rows: 40, cols: 40, spread: "even" })).output, "elevation");
  for (let face = 1; face <= 5; face++) {
    assertClose(faces.filter((it) => it === face).length / 1600, 0.2, 0.02);
  }
});

Deno.test("a run's dice give its map again, and a turned die changes its surroundings", async () => {
  const first = await roll({ seed: 5 }, "dicePoints"), diceLayer = first.dicePoints;
  const biomes = column(first.output, "biome");
  assert.notDeepEqual(column((await roll({ seed: 6 })).output, "biome"), biomes);
  assert.deepEqual(column((await roll({ seed: 5, diceLayer })).output, "biome"), biomes);

  const [x, y] = centreOf(first.output.features[80]);
  const thrown = (properties) => ({
    ...diceLayer,
    features: [feature({ type: "Point", coordinates: [x, y] }, properties)],
  });
  const { output } = await roll({ diceLayer: thrown({ Elevation: "5", TEMP: 1 }) });
  assert.deepEqual(new Set(column(output, "biome")), new Set(["Frozen Peaks"]));
  const refused = (properties, pattern) =>
    assertFails(() => roll({ diceLayer: thrown(properties) }), DataError, /point 1/, pattern);
  await refused({ elevation: 6 }, /from 1 to 5; found 6/);
  await refused({ pips: 3 }, /needs kind/);
});

Deno.test("real heights, temperatures and rivers reach the hexes", async () => {
  // A coast at x = 406 km with a basin below sea level inland, in feet, and warmer to the south.
  const grid = utmGrid(200, 150, 100);
  const ramp = (col) => (col + 0.5 - 60) * 10;
  const basin = (col, row) => Math.hypot(col - 150, row - 110) < 15;
  const dem = { ...rasterOf(grid, (col, row) => basin(col, row) ? -50 : ramp(col)), zUnit: "ft" };
  const temperature = rasterOf(grid, (_, row) => -10 + row * 0.28);
  const river = { type: "LineString", coordinates: [[419000, 3996100], [406000, 3996100]] };
  const rivers = {
    name: "r",
    geometryKind: "line",
    crs: UTM,
    fields: {},
    features: [feature(river)],
  };
  const { output } = await dieDropHexmap({ dem, temperature, rivers, hexSize: 1000 });
  for (const hex of output.features) {
    const [x, y] = centreOf(hex), { elevation, height, celsius, river } = hex.properties;
    if (Math.abs(x - 406000) > 300) assert.equal(elevation === 1, x < 406000);
    const inside = x > 400600 && x < 419400 && y < 3999400 && y > 3985600;
    if (inside && y > 3992000) assertClose(height, (x - 406000) * 0.03048, 1.5);
    if (inside) assertClose(celsius, -10.14 + (4000000 - y) * 0.0028, 0.15);
    if (celsius < -2) assert.equal(hex.properties.temperature, 1);
    if (celsius > 29) assert.equal(hex.properties.temperature, 5);
    const across = Math.abs(y - 3996100);
    if (across > 500 || x < 405400) assert.equal(river, false);
    else if (x > 406000 && x < 419000) assert.equal(river, true);
  }
  assert.equal(Math.max(...column(output, "elevation")), 5);
  const elsewhere = { dem, extent: [0, 0, 9000, 9000] };
  await assertFails(() => dieDropHexmap(elsewhere), DataError, /dem does not overlap/);
});

Deno.test("the map labels each hex, and keeps a table's names as text", async () => {
  const table = {
    name: "t",
    rows: [["elevation", "temperature", "biome"], ["1", "1", "<b> & co"]],
  };
  const { map, output } = await roll({ table }, "map");
  assert.ok(column(output, "label").every((label) => map.svg.includes(`>${label}<`)));
  assert.ok(map.svg.includes("&lt;b&gt; &amp; co") && map.svg.includes("1 hex = 1 km"));
});
