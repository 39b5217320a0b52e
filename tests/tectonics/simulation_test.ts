import { createContext } from "../../src/core/context.ts";
import { icosphere } from "../../src/mesh/icosphere.ts";
import { Mesh } from "../../src/mesh/mesh.ts";
import { sphere } from "../../src/mesh/space.ts";
import { norm, plus } from "../../src/mesh/vector.ts";
import { randomSequence } from "../../src/core/numeric/random.ts";
import { seaFloorDepth } from "../../src/tectonics/crust/crust.ts";
import { createPlates } from "../../src/tectonics/genesis.ts";
import { randomLayout } from "../../src/tectonics/plates/layout.ts";
import { simulate } from "../../src/tectonics/simulate.ts";
import { snapshotOf } from "../../src/tectonics/surface/snapshot.ts";
import { surfaceOf } from "../../src/tectonics/surface/surface.ts";
import { World } from "../../src/tectonics/world.ts";
import { assert, assertClose, assertSameValues } from "../support/assert.ts";

const RADIUS = 6371;
const SETTINGS = {
  plates: 10,
  givenPlates: false,
  timeStep: 2,
  landPercent: 30,
  impacts: 3,
  hotspots: 5,
};

async function grown(mesh, seed, duration, selective = true) {
  const world = new World(mesh, { ...SETTINGS, seed }), context = createContext();
  world.selective = selective;
  await createPlates(world, randomLayout(world), context);
  const areaBefore = crustArea(world);
  await simulate(world, duration, context);
  const heights = await surfaceOf(world, await snapshotOf(world, context), context);
  return { world, heights, areaBefore };
}

function crustArea({ plates, mesh }) {
  return plates.flatMap((plate) => plate.parcels()).reduce(
    (sum, node) => sum + mesh.areas[node],
    0,
  );
}

/** Random points, each linked to its nine nearest and to those that chose it. */
function irregularMesh(count) {
  const space = sphere(RADIUS), random = randomSequence(1, "graph");
  const points = Array.from({ length: count }, () => space.pointAt(random(), random()));
  const linked = points.map(() => new Set());
  points.forEach((point, node) => {
    const near = points.map((other, index) => [norm(plus(point, other, -1)), index])
      .filter(([away]) => away < 1800).sort((a, b) => a[0] - b[0]);
    for (const [, other] of near.slice(1, 10)) linked[node].add(other), linked[other].add(node);
  });
  let end = 0;
  const mesh = new Mesh(space, {
    points: Float64Array.from(points.flat()),
    first: Int32Array.from([0, ...linked.map(({ size }) => end += size)]),
    links: Int32Array.from(linked.flatMap((set) => [...set])),
    areas: new Float64Array(count),
  });
  for (let sample = 0; sample < 100 * count; sample++) {
    mesh.areas[mesh.nodeAt(space.pointAt(random(), random()))] += space.area / (100 * count);
  }
  return mesh;
}

Deno.test("an icosphere has 10·4ⁿ + 2 cells, twelve pentagons and the area of its sphere", () => {
  for (const level of [1, 3, 5]) {
    const { size, first, areas } = icosphere(level, RADIUS);
    const sides = Array.from({ length: size }, (_, node) => first[node + 1] - first[node]);
    assert.equal(size, 10 * 4 ** level + 2);
    assert.deepEqual(sides.filter((count) => count !== 6), Array(12).fill(5));
    assertClose(areas.reduce((a, b) => a + b) / (4 * Math.PI * RADIUS ** 2), 1, 1e-12);
  }
});

Deno.test("sea floor sinks with age as Stein and Stein found", () => {
  assert.equal(seaFloorDepth(0), 2600);
  assertClose(seaFloorDepth(50), 5035, 1);
});

Deno.test("selective updates equal full ones, and look at far fewer parcels", async () => {
  for (const seed of [1, 2]) {
    const mesh = icosphere(5, RADIUS);
    const [some, all] = [await grown(mesh, seed, 90), await grown(mesh, seed, 90, false)];
    assertSameValues(some.heights, all.heights);
    assert.deepEqual(some.world.history, all.world.history);
    assert.ok(some.world.examined < 0.4 * all.world.examined);
  }
});

for (
  const [name, mesh] of [["an icosphere", () => icosphere(5, RADIUS)], [
    "an irregular graph",
    () => irregularMesh(3000),
  ]]
) {
  Deno.test(`crust moves and balances on ${name}`, async () => {
    const { world, heights, areaBefore } = await grown(mesh(), 4, 120);
    const { made, destroyed } = world.history, { area } = world.mesh.space;
    assert.ok(made > 0.1 * area, `${made / area} of the surface was renewed`);
    assertClose((areaBefore + made - destroyed) / crustArea(world), 1, 1e-9);
    assertClose((made - destroyed) / area, 0, 0.03);
    const land = world.mesh.areas.reduce((sum, cell, node) => sum + cell * (heights[node] > 0), 0);
    assertClose(land / area, 0.3, 0.01);
    assert.ok(heights.every((height) => Math.abs(height) < 13000));
  });
}
