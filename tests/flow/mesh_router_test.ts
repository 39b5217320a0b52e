import { createContext } from "../../src/core/context.ts";
import { randomAt } from "../../src/core/numeric/random.ts";
import { routeMesh } from "../../src/flow/mesh_router.ts";
import { flatMesh } from "../../src/mesh/flat_mesh.ts";
import { icosphere } from "../../src/mesh/icosphere.ts";
import { assert } from "../support/assert.ts";

/** The height of the lowest way out of each node, by relaxing until nothing changes. */
function spillHeights(mesh, heights, outlets) {
  const levels = heights.map((height, node) => outlets[node] ? height : Infinity);
  for (let changed = true; changed;) {
    changed = false;
    levels.forEach((level, node) => {
      const around = Array.from(mesh.neighbours(node), (next) => levels[next]);
      const lower = Math.max(heights[node], Math.min(...around));
      if (lower < level) levels[node] = lower, changed = true;
    });
  }
  return levels;
}

Deno.test("on a mesh, water leaves each node over the lowest pass that there is", async () => {
  for (let seed = 0; seed < 12; seed++) {
    const mesh = seed % 2 ? icosphere(3, 100) : flatMesh(500, 200, 100);
    // Few different heights make flats and ties.
    const steps = seed < 6 ? 5 : 1e6;
    const heights = Float32Array.from(mesh.areas, (_, at) => Math.ceil(steps * randomAt(seed, at)));
    heights[7] = heights[300] = 0;
    const outlets = Uint8Array.from(heights, (height) => Number(height === 0));
    const graph = await routeMesh(mesh, heights, outlets, seed, createContext());
    const { members, order, receivers } = graph, levels = heights.slice();
    for (const node of order) {
      const own = members[node], next = members[receivers[node]];
      assert.ok(own === next ? outlets[own] : mesh.neighbours(own).includes(next));
      levels[own] = Math.max(heights[own], levels[next]);
    }
    assert.deepEqual(levels, spillHeights(mesh, heights, outlets));
  }
});
