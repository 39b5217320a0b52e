// The connected sea, tile by tile: bodies of water are found in each, and joined across borders.
import type { Window } from "../../raster/grid.ts";
import type { OpenEdges } from "../edges.ts";
import { lowCells, recolour, SEA, UNVISITED } from "../sea/connected.ts";
import { UnionFind } from "../../core/numeric/union_find.ts";
import { forTouchingSlots, markRun, rimCells } from "./rims.ts";
import type { Tiling } from "../../raster/tiling.ts";

const MEASURED = 3;

/** The bodies that reach a tile's rim, and the largest that does not. */
export interface Bodies {
  /** The body in each slot of the rim, or -1. */
  readonly rim: Int32Array;
  /** For each body, its first cell in the tile and its weight. */
  readonly facts: Float64Array;
}

/** `weights` are those of the tile's rows. */
export function bodiesIn(
  values: Float32Array,
  { width, height }: Window,
  weights: Float64Array,
  level: number,
): Bodies {
  const states = lowCells(values, level), rim = new Int32Array(2 * (width + height)).fill(-1);
  const facts: number[] = [];
  let inner = [0, 0];
  for (let cell = 0; (cell = states.indexOf(UNVISITED, cell)) >= 0;) {
    const body = facts.length / 2;
    let onRim = false;
    const weight = recolour(
      states,
      width,
      { weights, wraps: false },
      cell,
      MEASURED,
      (row, first, last) => {
        if (markRun(rim, { width, height }, body, row, first, last)) onRim = true;
      },
    );
    if (onRim) facts.push(cell, weight);
    else if (weight > inner[1]) inner = [cell, weight];
  }
  return { rim, facts: Float64Array.from(inner[1] ? [...facts, ...inner] : facts) };
}

/** For each tile, a cell of each body that is sea. With no open edge, that is the largest body. */
export function seaSeeds(tiling: Tiling, tiles: readonly Bodies[], open: OpenEdges): number[][] {
  let count = 0;
  const starts = tiles.map(({ facts }) => (count += facts.length / 2) - facts.length / 2);
  const sets = new UnionFind(count), { grid } = tiling;
  tiles.forEach(({ rim }, tile) =>
    forTouchingSlots(tiling, tile, (slot, other, otherSlot) => {
      const body = rim[slot], across = tiles[other].rim[otherSlot];
      if (body >= 0 && across >= 0) sets.union(starts[tile] + body, starts[other] + across);
    })
  );
  const isSea = new Uint8Array(count), weights = new Float64Array(count);
  const firsts = new Float64Array(count).fill(Infinity);
  tiles.forEach(({ rim, facts }, tile) => {
    const window = tiling.window(tile);
    const placeOf = (cell: number): [number, number] => [
      window.col + cell % window.width,
      window.row + Math.floor(cell / window.width),
    ];
    rimCells(window).forEach((cell, slot) => {
      const [col, row] = placeOf(cell);
      const leaves = open.firstRow && row === 0 || open.lastRow && row === grid.height - 1 ||
        open.firstCol && col === 0 || open.lastCol && col === grid.width - 1;
      if (leaves && rim[slot] >= 0) isSea[sets.find(starts[tile] + rim[slot])] = 1;
    });
    for (let body = 0; body < facts.length / 2; body++) {
      const set = sets.find(starts[tile] + body), [col, row] = placeOf(facts[2 * body]);
      weights[set] += facts[2 * body + 1];
      firsts[set] = Math.min(firsts[set], row * grid.width + col);
    }
  });
  if (!Object.values(open).includes(true)) {
    const larger = (set: number, best: number): number =>
      weights[set] - weights[best] || firsts[best] - firsts[set];
    isSea[weights.reduce((best, _, set) => larger(set, best) > 0 ? set : best, 0)] = 1;
  }
  return tiles.map(({ facts }, tile) =>
    [...facts].filter((_, at) => at % 2 === 0 && isSea[sets.find(starts[tile] + at / 2)])
  );
}

/** 1 for each cell of a tile that its `seeds` connect to, nodata included. */
export function seaFrom(
  seeds: readonly number[],
  values: Float32Array,
  { width, height }: Window,
  level: number,
): Uint8Array {
  const states = lowCells(values, level),
    rows = { weights: new Float64Array(height), wraps: false };
  for (const seed of seeds) recolour(states, width, rows, seed, SEA);
  for (let cell = 0; cell < states.length; cell++) states[cell] = Number(states[cell] === SEA);
  return states;
}
