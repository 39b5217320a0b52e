import { createContext } from "../../src/core/context.ts";
import { fillTerrain } from "../../src/flow/depressions/fill.ts";
import { accumulate, gridFlowGraph } from "../../src/flow/graph.ts";
import { NODATA, OUTLET, STOP } from "../../src/flow/lattice.ts";
import { edgesNamed } from "../../src/flow/edges.ts";
import { drain, withRouter } from "../../src/flow/router.ts";
import { domainOf } from "../../src/flow/domain.ts";
import { assert, assertSameValues } from "../support/assert.ts";
import { hills, QUIET, utmGrid } from "../support/terrain.ts";
import {
  awkwardDem,
  forAwkwardDems,
  isOutlet,
  neighbour,
  priorityFlood,
} from "../hydrology/reference.ts";

const context = createContext({ ...QUIET, threads: 1 });

function assertDrains(terrain, flow, filled = priorityFlood(terrain)) {
  const graph = gridFlowGraph(flow, terrain.steps), seen = new Uint8Array(filled.length);
  for (const cell of graph.order) {
    const code = flow.codes[cell], next = graph.receivers[cell];
    seen[cell] = 1;
    if (Number.isNaN(filled[cell])) assert.equal(code, NODATA);
    else if (isOutlet(terrain, cell)) assert.equal(code, OUTLET);
    else {
      assert.ok(!(code & STOP) && next === neighbour(terrain, cell, code & 7), `cell ${cell}`);
      assert.ok(seen[next] && filled[next] <= filled[cell], `cell ${cell} climbs`);
    }
  }
  assert.ok(seen.every(Boolean));
  const counts = accumulate(graph, new Float64Array(filled.length).fill(1));
  const leaving = counts.filter((_, cell) => graph.receivers[cell] === cell);
  assert.equal(leaving.reduce((sum, count) => sum + count), filled.length);
}

Deno.test("the fill equals a textbook priority flood", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const terrain = domainOf(dem, seaLevel, context);
    assertSameValues(await fillTerrain(terrain, context), priorityFlood(terrain));
  }, 400));

Deno.test("every cell drains to an outlet without climbing the filled surface", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const terrain = domainOf(dem, seaLevel, context);
    assertDrains(terrain, await drain(terrain, context));
  }, 400));

Deno.test("bands and threads change nothing", async () => {
  const recipe = { width: 2100, height: 510, roughness: 0.02, levels: 60, holes: 1e-5, seed: 3 };
  const terrain = domainOf(awkwardDem({ ...recipe, place: "planet" }), 35, context);
  const filled = priorityFlood(terrain), threaded = createContext({ threads: 2 });
  assertSameValues(await fillTerrain(terrain, threaded), filled);
  const flow = await drain(terrain, threaded);
  assertSameValues(flow.codes, (await drain(terrain, context)).codes);
  assertDrains(terrain, flow, filled);
});

Deno.test("walls hold water: only the given outlets drain", async () => {
  const open = { firstRow: false, lastRow: false, firstCol: false, lastCol: false };
  const walled = { ...domainOf(hills(utmGrid(50, 40)), undefined, context), open };
  assert.ok((await fillTerrain(walled, context)).every((height) => height === Infinity));
  const terrain = { ...walled, outlets: new Uint8Array(2000).fill(1, 777, 778) };
  assertSameValues(await fillTerrain(terrain, context), priorityFlood(terrain));
  assertDrains(terrain, await drain(terrain, context));
});

Deno.test("a router follows changing heights, and Rho8, between any open edges", () =>
  forAwkwardDems(({ dem, seaLevel }) => {
    const whole = domainOf(dem, seaLevel, context);
    const letters = ["nsew", "nse", "nsw", "n", "se", "w"][dem.values.length % 6];
    const terrain = { ...whole, open: edgesNamed(letters, dem.grid, whole.open) };
    if (!dem.values.some((_, cell) => isOutlet(terrain, cell))) return;
    return withRouter(terrain, context, async (router) => {
      const { heights } = router;
      for (let step = 0; step < 2; step++) {
        assertDrains({ ...terrain, heights }, await router.route(context, step));
        heights.forEach((height, cell) => heights[cell] = Math.floor(-height / 30));
      }
    });
  }, 200));
