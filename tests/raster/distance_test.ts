import fc from "fast-check";
import { distanceTo } from "../../src/raster/distance.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { randomAt } from "../../src/core/numeric/random.ts";
import { assert, assertClose } from "../support/assert.ts";
import { degreeGrid, utmGrid } from "../support/terrain.ts";

const GRIDS = [
  [utmGrid(23, 17), 30],
  [{ ...utmGrid(23, 17), transform: [0, 10, 0, 0, 0, -37] }, 20],
  [degreeGrid(24, 8, -180, 70, 15), 1e6],
  [utmGrid(1, 9), 30],
];

Deno.test("distances equal a search of every source", () => {
  const cases = [fc.constantFrom(...GRIDS), fc.nat(), fc.integer({ min: 1, max: 20 }), fc.nat(30)];
  const property = fc.property(...cases, ([grid, step], key, cells, percent) => {
    const { width, height } = grid, metrics = cellMetrics(grid), limit = (cells + 0.01) * step;
    const sources = Uint8Array.from(
      { length: width * height },
      (_, cell) => randomAt(key, cell) < percent / 100,
    );
    for (const [cell, distance] of distanceTo(sources, metrics, limit).entries()) {
      const row = Math.floor(cell / width);
      let nearest = Infinity;
      for (const source of sources.keys().filter((index) => sources[index])) {
        const apart = Math.abs(source % width - cell % width);
        const across = (metrics.wraps ? Math.min(apart, width - apart) : apart) * metrics.dx[row];
        const down = (Math.floor(source / width) - row) * metrics.dy[row];
        nearest = Math.min(nearest, Math.hypot(across, down));
      }
      if (nearest > limit) assert.equal(distance, Infinity);
      else assertClose(distance, nearest, 1e-6 * nearest);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
