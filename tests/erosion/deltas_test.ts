import { createContext } from "../../src/core/context.ts";
import { deltas } from "../../src/erosion/fluvial/deltas.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { assert, assertClose } from "../support/assert.ts";
import { utmGrid } from "../support/terrain.ts";

Deno.test("however large its load, a delta thins out at its taper, and ends in no rim", async () => {
  const side = 240, cells = side * side, metrics = cellMetrics(utmGrid(side, side, 10));
  for (const load of [1e5, 1e9]) {
    const heights = new Float64Array(cells).fill(-500), debris = new Float64Array(cells);
    debris[cells / 2 + side / 2] = load;
    const ground = {
      ...{ heights, debris, metrics, exported: new Float64Array(1) },
      ...{ sea: new Uint8Array(cells).fill(1), seaHeight: 0 },
    };
    await deltas(ground, { share: 1, taper: 0.01, owed: { volume: 0 }, steps: 1 })
      .advance(0, createContext());
    const steps = heights.slice(1).map((height, cell) => Math.abs(height - heights[cell]));
    assertClose(steps.reduce((a, b) => Math.max(a, b)), 0.1, 0.001);
    const laid = heights.reduce(
      (sum, it, cell) => sum + (it + 500) * metrics.area[cell / side | 0],
      0,
    );
    assert.ok(laid > 0.99e5);
    assertClose((laid + ground.exported[0]) / load, 1, 1e-9);
  }
});
