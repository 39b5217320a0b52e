import fc from "fast-check";
import { feature } from "../../src/vector/layer.ts";
import { polygonize } from "../../src/vector/polygonize.ts";
import { assert, assertClose } from "../support/assert.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { askGeos } from "../support/ogr.ts";

const NORTH_UP = [0, 1, 0, 0, 0, -1];
const TRANSFORMS = [NORTH_UP, [5e5, 30, 0, 4e6, 0, 30], [7, 0.8, 0.6, -3, 0.6, -0.8]];

function labelled(width, height, labelAt, transform = NORTH_UP) {
  const labels = new Float32Array(width * height)
    .map((_, cell) => labelAt(cell % width, Math.floor(cell / width)));
  return { labels, grid: { width, height, transform, crs: null } };
}

function signedArea(ring) {
  const [x0, y0] = ring[0];
  return ring.slice(1).reduce(
    (sum, [x, y], at) => sum + (ring[at][0] - x0) * (y - y0) - (x - x0) * (ring[at][1] - y0),
    0,
  ) / 2;
}

const areaOf = ({ coordinates }) => coordinates.flat().reduce((sum, r) => sum + signedArea(r), 0);

/** Speckle, or blobs with ragged edges; -1 is no label. */
function maps(least) {
  return fc.record({
    width: fc.integer({ min: 1, max: 28 }),
    height: fc.integer({ min: 1, max: 28 }),
    noise: fc.array(fc.nat(999), { minLength: 784, maxLength: 784 }),
    roughness: fc.constantFrom(0, 0.5, 1.2, 50),
    kinds: fc.integer({ min: 2, max: 4 }),
    transform: fc.constantFrom(...TRANSFORMS),
  }).map(({ width, height, noise, roughness, kinds, transform }) =>
    labelled(width, height, (col, row) => {
      const wave = Math.sin(col / 3 + noise[0]) + Math.sin(row / 4 + col * noise[1] / 3000);
      return Math.floor(2 + wave + roughness * noise[row * 28 + col] / 999) % kinds + least;
    }, transform)
  );
}

Deno.test("a hole that touches its shell by a corner is a ring of its own", () => {
  const cells = [1, 1, 1, 1, NaN, 1, 1, 1, -1];
  const { labels, grid } = labelled(3, 3, (col, row) => cells[3 * row + col]);
  const shapes = polygonize(labels, grid);
  assert.deepEqual([...shapes.keys()], [1]);
  assert.deepEqual(shapes.get(1).coordinates.map((rings) => rings.map(signedArea)), [[8, -1]]);
});

Deno.test("each label's area is that of its cells, with shells anticlockwise", () => {
  fc.assert(
    fc.property(maps(-1), ({ labels, grid }) => {
      const t = grid.transform, cell = Math.abs(t[1] * t[5] - t[2] * t[4]);
      const shapes = polygonize(labels, grid);
      assert.deepEqual([...shapes.keys()], [...new Set(labels)].filter((l) => l >= 0).sort());
      for (const [label, shape] of shapes) {
        assertClose(areaOf(shape) / cell, labels.filter((l) => l === label).length, 1e-6);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("every inner edge is shared, vertex for vertex, by two shapes", () => {
  fc.assert(
    fc.property(maps(0), fc.boolean(), ({ labels, grid }, smooth) => {
      const edges = new Map();
      for (
        const shape of polygonize(labels, { ...grid, transform: NORTH_UP }, { smooth }).values()
      ) {
        for (const ring of shape.coordinates.flat()) {
          ring.slice(1).forEach((to, at) => edges.set(`${ring[at]} ${to}`, [ring[at], to]));
        }
      }
      for (const [from, to] of edges.values()) {
        const onRim = (from[0] === to[0] && to[0] % grid.width === 0) ||
          (from[1] === to[1] && to[1] % grid.height === 0);
        assert.ok(onRim || edges.has(`${to} ${from}`), `nothing lies across ${from} to ${to}`);
      }
    }),
    { seed: 2, numRuns: 100 },
  );
});

Deno.test("a smoothed disc is round, and a smoothed slant is straight", () => {
  const disc = labelled(60, 60, (col, row) => +(Math.hypot(col - 29.8, row - 29.3) < 24));
  const [[ring]] = polygonize(disc.labels, disc.grid, { smooth: true }).get(1).coordinates;
  for (const [x, y] of ring) assertClose(Math.hypot(x - 30.3, y + 29.8), 24, 0.25, "radius");
  assertClose(signedArea(ring) / (Math.PI * 24 ** 2), 1, 0.005, "area");

  const slant = labelled(120, 30, (col, row) => +(row + 0.5 > 5 + (col + 0.5) / 7));
  const [[below]] = polygonize(slant.labels, slant.grid, { smooth: true }).get(1).coordinates;
  for (const [x, y] of below.filter(([x]) => x > 15 && x < 105)) assertClose(-y, 5 + x / 7, 0.1);
});

testNeeding(NEEDS_GDAL, "GEOS finds every shape valid, and no two overlapping", async () => {
  const features = fc.sample(maps(-1), { seed: 3, numRuns: 80 }).flatMap(({ labels, grid }, run) =>
    [false, true].flatMap((smooth) =>
      [...polygonize(labels, grid, { smooth }).values()]
        .map((shape) => feature(shape, { map: `${run} ${smooth}` }))
    )
  );
  const rows = await askGeos(
    features,
    `SELECT map, min(ST_IsValid(geometry)) AS valid,
     sum(ST_Area(geometry)) / ST_Area(ST_Union(geometry)) AS cover FROM t GROUP BY map`,
  );
  assert.ok(rows.length > 120);
  for (const { map, valid, cover } of rows) {
    assert.equal(valid, 1, `map ${map} is invalid`);
    assertClose(cover, 1, 1e-9, `the cover of map ${map}`);
  }
});
