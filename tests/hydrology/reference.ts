// Slow and plain: what the fast code is checked against.
import fc from "fast-check";
import { worldToCell } from "../../src/raster/grid.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { COL_STEP, ROW_STEP } from "../../src/raster/neighbours.ts";
import { domainOf } from "../../src/flow/domain.ts";
import { MinHeap } from "../../src/core/numeric/heap.ts";
import { randomSequence } from "../../src/core/numeric/random.ts";
import { assert } from "../support/assert.ts";
import { degreeGrid, hills, rasterOf, utmGrid } from "../support/terrain.ts";

/** The cell one step away, or -1 beyond the grid. */
export function neighbour({ width, height, wraps }, cell, direction) {
  const row = Math.floor(cell / width) + ROW_STEP[direction];
  let col = cell % width + COL_STEP[direction];
  if (wraps) col = (col + width) % width;
  return row < 0 || row >= height || col < 0 || col >= width ? -1 : row * width + col;
}

export function neighbours(terrain, cell) {
  return COL_STEP.map((_, direction) => neighbour(terrain, cell, direction)).filter((n) => n >= 0);
}

export function isOutlet(terrain, cell) {
  const { width, height, heights, open, outlets } = terrain;
  const row = Math.floor(cell / width), col = cell % width;
  if (Number.isNaN(heights[cell])) return false;
  return Boolean(outlets?.[cell]) || (open.firstRow && row === 0) ||
    (open.lastRow && row === height - 1) || (open.firstCol && col === 0) ||
    (open.lastCol && col === width - 1) ||
    neighbours(terrain, cell).some((other) => Number.isNaN(heights[other]));
}

/** The textbook priority flood: every cell passes through one heap. */
export function priorityFlood(terrain) {
  const filled = terrain.heights.slice(), seen = new Uint8Array(filled.length);
  const heap = new MinHeap();
  for (let cell = 0; cell < filled.length; cell++) {
    if (Number.isNaN(filled[cell])) seen[cell] = 1;
    if (!isOutlet(terrain, cell)) continue;
    seen[cell] = 1;
    heap.push(cell, filled[cell]);
  }
  while (heap.size > 0) {
    const cell = heap.pop();
    for (let direction = 0; direction < 8; direction++) {
      const other = neighbour(terrain, cell, direction);
      if (other < 0 || seen[other]) continue;
      seen[other] = 1;
      filled[other] = Math.max(filled[other], filled[cell]);
      heap.push(other, filled[other]);
    }
  }
  return filled;
}

export function planetGrid(width, height) {
  return {
    ...degreeGrid(width, height, 0, 90, 1),
    transform: [0, 360 / width, 0, 90, 0, -180 / height],
  };
}

const GRIDS = {
  utm: utmGrid,
  planet: planetGrid,
  belt: (width, height) => ({
    ...planetGrid(width, height),
    transform: [-180, 360 / width, 0, 90, 0, -100 / height],
  }),
};

/** Small DEMs of every awkward kind, with a sea level or none. */
export const awkwardDems = fc.record({
  width: fc.integer({ min: 1, max: 40 }),
  height: fc.integer({ min: 1, max: 40 }),
  place: fc.constantFrom("utm", "utm", "planet", "belt"),
  roughness: fc.constantFrom(0, 0.1, 1),
  levels: fc.constantFrom(1, 2, 4, 20, 1e6),
  holes: fc.constantFrom(0, 0, 0.01, 0.2),
  seaLevel: fc.constantFrom(undefined, undefined, 30),
  seed: fc.nat(),
}, { noNullPrototype: true }).map(({ seaLevel, ...recipe }) => ({
  dem: awkwardDem(recipe),
  seaLevel,
}));

export function awkwardDem({ width, height, place, roughness, levels, holes, seed }) {
  const grid = GRIDS[place](width, height), random = randomSequence(seed, "awkward");
  const smooth = hills(grid, seed, 1).values;
  return rasterOf(grid, (col, row) => {
    if (random() < holes && col + row > 0) return NaN;
    const z = smooth[row * width + col] * (1 - roughness) + random() * roughness;
    return Math.floor(z * levels) * 100 / levels;
  });
}

export function forAwkwardDems(check, numRuns = 150) {
  return fc.assert(fc.asyncProperty(awkwardDems, check), { numRuns, seed: 4, endOnFailure: true });
}

/** The cell that holds a position. */
export function cellAt(grid, [x, y]) {
  const [col, row] = worldToCell(grid, x, y);
  return Math.floor(row) * grid.width + Math.floor(col);
}

export function sum(values) {
  return values.reduce((total, value) => Number.isNaN(value) ? total : total + value, 0);
}

/** The area of each cell; NaN for nodata. */
export function cellAreas({ grid, values }) {
  const { area } = cellMetrics(grid);
  return Float64Array.from(values, (z, cell) => z * 0 + area[Math.floor(cell / grid.width)]);
}

export function terrainFor(dem, seaLevel) {
  return domainOf(dem, seaLevel, { warn() {} });
}

/** Every cell but an outlet has a strictly lower neighbour. */
export function assertNoPitOrFlat(terrain, heights) {
  heights.forEach((height, cell) => {
    assert.equal(Number.isNaN(height), Number.isNaN(terrain.heights[cell]));
    if (Number.isNaN(height) || isOutlet(terrain, cell)) return;
    assert.ok(neighbours(terrain, cell).some((other) => heights[other] < height), `cell ${cell}`);
  });
}

/** A valley that falls to the east along a winding floor, with a dam at column 60. */
export function dammedValley() {
  const floorRow = (col) => 20 + Math.round(8 * Math.sin(col / 8));
  const dem = rasterOf(utmGrid(80, 41), (col, row) => {
    const ground = 100 - col / 4 + 3 * Math.abs(row - floorRow(col));
    return col === 60 ? ground + 12 : ground;
  });
  return { dem, floorRow };
}

/** Checks how reaches join, end and fall. Returns the cells under them. */
/** In the carved DEM, a river may rise only where water stands on it. */
export function assertNetwork(terrain, { features }, carved, filled = terrain.heights) {
  const { grid, values } = carved,
    channel = new Set(),
    donors = Map.groupBy(
      features.map(({ properties }) => properties),
      ({ next_id }) => next_id,
    );
  const verticesOf = ({ geometry: { type, coordinates } }) =>
    type === "LineString"
      ? coordinates
      : coordinates.flatMap((part, at) =>
        part.slice(at === 0 ? 0 : 1, at === coordinates.length - 1 ? undefined : -1)
      );
  features.forEach((reach, index) => {
    const { id, next_id, strahler, area } = reach.properties, vertices = verticesOf(reach);
    const cells = vertices.map((vertex) => cellAt(grid, vertex));
    assert.equal(id, index + 1);
    if (next_id === null) assert.ok(isOutlet(terrain, cells.at(-1)));
    else {
      assert.ok(next_id < id);
      assert.deepEqual(vertices.at(-1), verticesOf(features[next_id - 1])[0]);
    }
    cells.slice(1).forEach((cell, at) => {
      assert.ok(neighbours(terrain, cells[at]).includes(cell));
      assert.ok(values[cell] < values[cells[at]] || filled[cells[at]] > terrain.heights[cells[at]]);
    });
    for (const cell of cells) channel.add(cell);
    const above = donors.get(id) ?? [],
      orders = above.map((it) => it.strahler).sort((a, b) => b - a);
    assert.notEqual(above.length, 1);
    assert.equal(strahler, above.length ? orders[0] + Number(orders[0] === orders[1]) : 1);
    assert.ok(area > sum(above.map((it) => it.area)));
  });
  return channel;
}
