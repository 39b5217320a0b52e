import { join } from "node:path";
import {
  fillDepressions,
  flowAccumulation,
  flowDirection,
  readRaster,
  rivers,
  watersheds,
} from "../../mod.ts";
import { createSampler } from "../../src/raster/resample.ts";
import { assert, assertSameValues } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, testNeeding } from "../support/needs.ts";
import { QUIET, utmGrid } from "../support/terrain.ts";
import { assertNetwork, isOutlet, priorityFlood, sum, terrainFor } from "./reference.ts";

function peerCases(folder, extension) {
  const path = fieldPath("peer-cases/richdem", folder);
  const names = [...Deno.readDirSync(path)].filter(({ name }) => name.endsWith(extension));
  assert.ok(names.length > 0);
  return names.map(({ name }) => join(path, name));
}

function asciiGrid(path) {
  const words = Deno.readTextFileSync(path).trim().split(/\s+/).map(Number);
  const values = Float32Array.from(words.slice(12), (value) => value === words[11] ? NaN : value);
  return { grid: utmGrid(words[1], words[3]), values };
}

testNeeding(NEEDS_FIELD_DATA, "RichDEM's accumulation cases", async () => {
  const esriCodes = [0, 16, 32, 64, 128, 1, 2, 4, 8];
  for (const path of peerCases("flow_accum", ".d8")) {
    const { grid, values } = asciiGrid(path);
    const direction = { grid, values: values.map((code) => esriCodes[code]) };
    const { output } = await flowAccumulation({ direction, unit: "cells" });
    assertSameValues(output.values, asciiGrid(path.replace(/d8$/, "out")).values, path);
  }
});

testNeeding(NEEDS_FIELD_DATA, "RichDEM's fill and flat cases", async () => {
  for (const path of peerCases("depressions", ".dem")) {
    const { output } = await fillDepressions({ dem: asciiGrid(path) });
    assertSameValues(output.values, asciiGrid(path.replace(/dem$/, "all.out")).values);
  }
  for (const path of peerCases("flats-inputs-only", ".dem")) {
    const dem = asciiGrid(path), terrain = terrainFor(dem);
    const direction = (await flowDirection({ dem })).output;
    const { values } = (await flowAccumulation({ direction, unit: "cells" })).output;
    const leaving = sum(values.filter((_, cell) => isOutlet(terrain, cell)));
    assert.equal(leaving, dem.values.filter(Number.isFinite).length, path);
  }
});

const DEMS = [
  ["bigtujunga_utm_int16.tif"],
  ["N42E001.hgt"],
  ["riviera_srtm3_coast.tif", 0],
  ["cape_flattery_srtm1.tif", 0],
  ["trinidad_2401_zfeet.tif"],
  ["caspian_qattara_etopo5.tif", 0],
  ["iceland_etopo2_bathy.tif"],
  ["whitebox_nonsquare_point.tif"],
  ["etopo5_global_0_360.tif"],
];

for (const [name, seaLevel] of DEMS) {
  testNeeding(NEEDS_FIELD_DATA, `${name} fills as a priority flood does, and drains`, async () => {
    const dem = await readRaster(fieldPath("dems", name), QUIET), args = { dem, seaLevel };
    const terrain = terrainFor(dem, seaLevel);
    assertSameValues((await fillDepressions(args, QUIET)).output.values, priorityFlood(terrain));
    const { output, carved } = await rivers(args, { ...QUIET, outputs: ["carved"] });
    assert.ok(
      assertNetwork(
        terrain,
        output,
        carved,
        (await fillDepressions({ dem, seaLevel }, QUIET)).output.values,
      ).size > 100,
    );
  });
}

testNeeding(
  NEEDS_FIELD_DATA,
  "the Earth's great rivers each gather their far-flung towns",
  async () => {
    const dem = await readRaster(fieldPath("dems", "etopo5_global_0_360.tif"));
    const { output, polygons } = await watersheds({ dem, minArea: 5e11 }, {
      outputs: ["polygons"],
    });
    const towns = {
      // Manaus, Iquitos and Porto Velho; Mbandaka, Kisangani and Bangui; St. Louis, Pittsburgh and
      // Bismarck; Khartoum, Juba and Aswan.
      Amazon: [[-60, -3.1], [-73.2, -3.7], [-63.9, -8.8]],
      Congo: [[18.3, 0], [25.2, 0.5], [18.6, 4.4]],
      Mississippi: [[-90.2, 38.6], [-80, 40.4], [-100.8, 46.8]],
      Nile: [[32.5, 15.6], [31.6, 4.9], [32.9, 24.1]],
    };
    for (const [name, places] of Object.entries(towns)) {
      const ids = places.map((place) => createSampler(output, "nearest")(...place));
      const { area, outlet_x, outlet_y } = polygons.features.find(({ properties }) =>
        properties.id === ids[0]
      ).properties;
      console.log(
        `${name}: ${(area / 1e12).toFixed(2)} million km², at ${outlet_x.toFixed(1)}, ${
          outlet_y.toFixed(1)
        }`,
      );
      assert.equal(new Set(ids).size, 1, name);
    }
  },
);
