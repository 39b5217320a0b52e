// The demo's hex map, as someone who knows western North America would check it.
import { join } from "node:path";
import { booleanPointInPolygon } from "@turf/turf";
import { climate, dieDropHexmap, readRaster } from "../../mod.ts";
import recipe from "../../data/recipes/hexmap.json" with { type: "json" };
import { assert } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";

const DRY = /Desert|Dunes|Salt|Badlands|Dry Hills|Scrub|Steppe|Plateau/;
const WOODED = /Forest|forest|Conifer/;
const PLACES = [
  ["the Sonoran Desert", -113.8, 32.8, DRY],
  ["the Mojave", -115.8, 35.1, DRY],
  ["the Great Basin", -118, 40.3, DRY],
  ["the Columbia Basin", -119.3, 46.8, DRY],
  ["the coast of Oregon", -123.6, 44.5, WOODED],
  ["Vancouver Island", -125.6, 49.7, WOODED],
  ["the Sierra Nevada", -118.8, 37.2, /Mountains/],
  ["the Rockies of Colorado", -106.4, 39.2, /Mountains/],
];

Deno.test("the hexmap recipe's deserts, forests and ranges lie where the real ones do", async () => {
  const dem = await readRaster(join(ROOT, "data/samples/western_north_america.tif"));
  const given = (step) => recipe.steps.find(({ name }) => name === step).parameters;
  const { "wind-direction": windDirection } = given("climate");
  const { temperature, precipitation } = await climate({ dem, windDirection });
  const { cols, table } = given("hexes");
  const { output } = await dieDropHexmap({ dem, temperature, precipitation, cols, table });
  for (const [name, lon, lat, expected] of PLACES) {
    const { biome } = output.features.find((hex) =>
      booleanPointInPolygon([lon, lat], hex)
    ).properties;
    assert.ok(expected.test(biome), `${name} is ${biome}`);
  }
});
