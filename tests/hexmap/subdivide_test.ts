import * as turf from "@turf/turf";
import { dieDropHexmap, hexGrid, ParameterError, subdivideBiomes } from "../../mod.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { askGeos } from "../support/ogr.ts";
import { QUIET } from "../support/terrain.ts";

const CHILDREN = {
  Forest: ["Broadleaf Forest", "Mixed Forest", "Old Forest", "Open Woodland"],
  desert: ["Desert", "Dunes", "Stony Desert", "Salt Flats", "Oasis"],
  Faerie: ["Faerie"],
  null: [null],
};

/** Clockwise multipolygons whose corners miss each other by up to a metre. */
async function drawnByHand() {
  const { output } = await hexGrid({ rows: 14, cols: 20, hexSize: 1000, orientation: "pointy" });
  const features = output.features.map(({ geometry, properties: { col, row } }, at) => ({
    type: "Feature",
    geometry: {
      type: "MultiPolygon",
      coordinates: [[geometry.coordinates[0].map(([x, y]) => [x + at % 3 / 2, y]).reverse()]],
    },
    properties: {
      Terrain: col < 10 ? "Forest" : col < 18 ? "desert" : row < 7 ? "Faerie" : null,
      note: `hex ${at}`,
    },
  }));
  return { ...output, fields: { Terrain: "text", note: "text" }, features, style: undefined };
}

Deno.test("a map drawn by hand keeps its hexes and notes, and children suit their parents", async () => {
  const hexes = await drawnByHand(), warnings = [];
  const onWarning = (message) => warnings.push(message);
  const { output } = await subdivideBiomes({ hexes, field: "terrain" }, { onWarning });
  assert.deepEqual(warnings, ["The table has no sub-biomes for Faerie; they stay as they are."]);
  output.features.forEach(({ geometry, properties: { parent_biome, biome, note } }, at) => {
    const source = hexes.features[at];
    assert.deepEqual([geometry, note], [source.geometry, source.properties.note]);
    assert.equal(parent_biome, source.properties.Terrain);
    assert.ok(CHILDREN[parent_biome].includes(biome), `${biome} in ${parent_biome}`);
  });
  const forest = output.features.filter(({ properties }) => properties.parent_biome === "Forest");
  assert.ok(new Set(forest.map(({ properties }) => properties.biome)).size >= 3);
  assert.ok(new Set(forest.map(({ properties }) => properties.region)).size < forest.length / 4);
  await assertFails(() => subdivideBiomes({ hexes }), ParameterError, /Terrain, note/);
});

Deno.test("a finer hex belongs to the hex that holds its centre", async () => {
  const hexes = await drawnByHand();
  const { output } = await subdivideBiomes({ hexes, field: "Terrain", hexSize: 400 }, QUIET);
  assertClose(output.features.length, 280 * 2.5 ** 2, 30);
  for (const hex of output.features) {
    const centre = turf.centroid(hex), { parent_biome, biome } = hex.properties;
    const parents = hexes.features.filter((it) => turf.booleanPointInPolygon(centre, it));
    assert.ok(parents.some(({ properties }) => properties.Terrain === parent_biome));
    assert.ok(CHILDREN[parent_biome].includes(biome));
  }
});

testNeeding(NEEDS_GDAL, "the blobs are valid, and fill each parent exactly", async () => {
  const { output: hexes } = await dieDropHexmap({ rows: 12, cols: 15, hexSize: 1000, seed: 3 });
  const { regions } = await subdivideBiomes({ hexes }, { outputs: ["regions"] });
  const areas = (layer, name) =>
    askGeos(
      layer.features,
      `SELECT ${name} name, MIN(ST_IsValid(geometry)) valid, ROUND(SUM(ST_Area(geometry))) area,
       ROUND(ST_X(ST_Centroid(ST_Union(geometry))), 1) x FROM t GROUP BY ${name} ORDER BY ${name}`,
    );
  assert.deepEqual(await areas(regions, "parent_biome"), await areas(hexes, "biome"));
});
