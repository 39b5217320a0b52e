import { flowDirection, lakes } from "../../mod.ts";
import { polygonCoverage } from "../../src/vector/rasterize.ts";
import { assert, assertClose } from "../support/assert.ts";
import { QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import {
  cellAreas,
  cellAt,
  forAwkwardDems,
  neighbour,
  neighbours,
  priorityFlood,
  sum,
  terrainFor,
} from "./reference.ts";

/** The cells of each body of water in a fill. */
function bodiesOfWater(terrain, filled) {
  const wet = new Set([...filled.keys()].filter((cell) => filled[cell] > terrain.heights[cell]));
  const bodies = [];
  for (const seed of wet) {
    const body = [seed];
    wet.delete(seed);
    for (const cell of body) body.push(...neighbours(terrain, cell).filter((it) => wet.delete(it)));
    bodies.push(body);
  }
  return bodies;
}

Deno.test("each body of water in the fill is one lake, with one level and one way out", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const terrain = terrainFor(dem, seaLevel), filled = priorityFlood(terrain);
    const areas = cellAreas(dem), bodies = bodiesOfWater(terrain, filled);
    const codes = (await flowDirection({ dem, seaLevel }, QUIET)).output.values;
    const { output, outlets } = await lakes(
      { dem, seaLevel, minArea: 0, smooth: false },
      { ...QUIET, outputs: ["outlets"] },
    );
    assert.equal(output.features.length, bodies.length);
    output.features.forEach((lake, index) => {
      const { level, max_depth, area, volume } = lake.properties;
      const cover = polygonCoverage({ ...output, features: [lake] }, dem.grid);
      const body = bodies.find((cells) => cover[cells[0]] > 0.5);
      assertClose(sum(cover), body.length, 1e-3);
      const outlet = cellAt(dem.grid, outlets.features[index].geometry.coordinates);
      assert.equal(dem.values[outlet], level);
      for (const cell of body) {
        const next = neighbour(terrain, cell, Math.log2(codes[cell]));
        assert.ok(filled[cell] === level && (cover[next] > 0.5 || next === outlet));
      }
      assert.equal(max_depth, level - Math.min(...body.map((cell) => dem.values[cell])));
      assertClose(area / sum(body.map((cell) => areas[cell])), 1, 1e-12);
      assertClose(volume / sum(body.map((at) => areas[at] * (level - dem.values[at]))), 1, 1e-12);
    });
  }, 100));

Deno.test("min-area and min-depth are in metres, and heights stay in the DEM's unit", async () => {
  const dem = {
    ...rasterOf(
      utmGrid(9, 3),
      (col, row) => row === 1 ? [50, 45, 45, 45, 50, 10, 50][col] ?? 50 : 50,
    ),
    zUnit: "ft",
  };
  const found = async (limits) =>
    (await lakes({ dem, ...limits }, QUIET)).output.features.map((it) => it.properties);
  const wide = { id: 1, level: 50, max_depth: 5, area: 2700, volume: 13500 * 0.3048 };
  assert.equal((await found({})).length, 2);
  assert.deepEqual(await found({ minArea: 901 }), [wide]);
  assert.deepEqual((await found({ minDepth: 2 })).map((lake) => lake.max_depth), [40]);
  assert.deepEqual(await found({ minDepth: 13 }), []);
});
