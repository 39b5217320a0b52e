// With sea-level unset, the tools agree on whether a DEM looks as if it has a sea.
import * as library from "../../mod.ts";
import { guessSeaLevel } from "../../src/flow/sea/guess.ts";
import { rasterizeDrawing } from "../../src/io/svg_raster.ts";
import { assert } from "../support/assert.ts";
import { degreeGrid, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const WARNERS = {
  thermalErosion: { iterations: 1 },
  riverErosion: { duration: 100, timeStep: 100 },
  dropletErosion: { droplets: 0.01 },
  blockWeathering: { steps: 1 },
  rivers: {},
  lakes: {},
  watersheds: {},
};
const isBlue = (rgba, pixel) => rgba[4 * pixel + 2] > rgba[4 * pixel] + 30;

/** 2,000 cells, of which the first `sunken`, down the west edge, lie below 0. */
function coast(sunken, grid = utmGrid(50, 40)) {
  return rasterOf(grid, (col, row) => 40 * col + row < sunken ? -30 : 20 + 9 * col + row % 3);
}

async function warnsOfSea(name, args) {
  const warnings = [];
  await library[name]({ ...WARNERS[name], ...args }, { onWarning: (text) => warnings.push(text) });
  return warnings.some((text) => /If that is sea/.test(text));
}

Deno.test("over a hundredth at or below 0 looks like sea to every tool, and less to none", async () => {
  for (const [sunken, expected] of [[20, false], [21, true], [2000, true]]) {
    const dem = coast(sunken);
    assert.equal(guessSeaLevel(dem) === 0, expected);
    assert.equal(isBlue((await library.shadedRelief({ dem })).output.rgba, 50 * 5), expected);
    for (const name in WARNERS) assert.equal(await warnsOfSea(name, { dem }), expected, name);
  }
});

Deno.test("a declared sea, a planet and a plain at 0 bring no such warning", async () => {
  const dem = coast(400), plain = rasterOf(dem.grid, () => 0);
  const planet = coast(400, degreeGrid(48, 24, -180, 90, 7.5));
  for (const name of Object.keys(WARNERS).filter((name) => name !== "thermalErosion")) {
    for (const args of [{ dem, seaLevel: 0 }, { dem: planet }, { dem: plain }]) {
      assert.equal(await warnsOfSea(name, args), false, name);
    }
  }
  const mask = rasterOf(dem.grid, (col) => +(col > 10));
  assert.equal(await warnsOfSea("thermalErosion", { dem, mask }), false);
});

/** Whether the sea in the west, and the land-locked basin in the east, are blue in each map. */
async function bluesOf(name, output, args) {
  const inBasin = (col, row) => Math.hypot(col - 36, row - 20) < 7;
  const dem = rasterOf(utmGrid(50, 40), (col, row) => col < 12 || inBasin(col, row) ? -90 : 200);
  const { svg } = (await library[name]({ dem, ...WARNERS[name], ...args }, {
    ...QUIET,
    outputs: [output],
  }))[output];
  const blues = [];
  for (const uri of svg.match(/data:image\/png[^"]+/g).slice(0, 2)) {
    const { rgba } = await rasterizeDrawing({
      width: 50,
      svg: '<svg xmlns="http://www.w3.org/2000/svg" width="50" height="40">' +
        `<image width="50" height="40" preserveAspectRatio="none" href="${uri}"/></svg>`,
    });
    blues.push([5, 36].map((col) => isBlue(rgba, 20 * 50 + col)).join());
  }
  return [...new Set(blues)];
}

Deno.test("a preview paints as sea only what the run took for sea", async () => {
  assert.deepEqual(await bluesOf("thermalErosion", "preview"), ["false,false"]);
  for (const [name, output] of [["riverErosion", "preview"], ["rivers", "map"]]) {
    assert.deepEqual(await bluesOf(name, output), ["false,false"], name);
    assert.deepEqual(await bluesOf(name, output, { seaLevel: 0 }), ["true,false"], name);
  }
  assert.deepEqual(await bluesOf("coastalErosion", "preview"), ["true,true"]);
});
