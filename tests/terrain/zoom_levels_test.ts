import { createContext } from "../../src/core/context.ts";
import { patchAt } from "../../src/terrain/zoom/levels.ts";
import { codeOf, MOUTH } from "../../src/terrain/zoom/patch.ts";
import { sourceOf } from "../../src/terrain/zoom/source.ts";
import { assert } from "../support/assert.ts";
import { degreeGrid, hills, utmGrid } from "../support/terrain.ts";

/** A whole level of hills whose lowest third is under the sea. */
async function levelOf(grid, level) {
  const { values } = hills(grid, 5, 3000), context = createContext();
  const seaLevel = values.toSorted()[Math.floor(values.length / 3)];
  const settings = { roughness: 1, coastRoughness: 20_000, seed: 1, seaLevel };
  const window = { col: 0, row: 0, width: grid.width << level, height: grid.height << level };
  return patchAt(await sourceOf({ grid, values }, settings, context), level, window, context);
}

Deno.test("no stream of a zoom passes under another, in square cells or long ones", async () => {
  for (const grid of [utmGrid(40, 34, 20_000), degreeGrid(40, 34, 0, 75, 0.25)]) {
    const { codes, width } = await levelOf(grid, 4);
    const runs = (cell, cols) =>
      codes[cell] === codeOf(cols, 1) || codes[cell + width + cols] === codeOf(-cols, -1);
    assert.ok(codes.filter((code) => code < MOUTH).length > 10_000);
    const crossings = codes.filter((_, cell) =>
      (cell + 1) % width > 0 && runs(cell, 1) && runs(cell + 1, -1)
    );
    assert.equal(crossings.length, 0);
  }
});

Deno.test("a zoom's shore is no steeper than its land, even at the mouths of rivers", async () => {
  const { heights, width } = await levelOf(utmGrid(40, 34, 20_000), 5);
  const steepest = { shore: 0, land: 0 };
  for (let cell = width; cell < heights.length - width; cell++) {
    if (heights[cell] <= 0 || (cell + 1) % width < 2) continue;
    const lowest = Math.min(...[1, -1, width, -width].map((step) => heights[cell + step]));
    const part = lowest > 0 ? "land" : "shore";
    steepest[part] = Math.max(steepest[part], heights[cell] - lowest);
  }
  assert.ok(steepest.shore > 0 && steepest.shore < steepest.land, JSON.stringify(steepest));
});
