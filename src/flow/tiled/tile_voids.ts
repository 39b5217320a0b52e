// Bodies of nodata, tile by tile: the pieces in each, joined across borders.
import { UnionFind } from "../../core/numeric/union_find.ts";
import type { Window } from "../../raster/grid.ts";
import type { Tiling } from "../../raster/tiling.ts";
import { nodataBodies, type NodataBody } from "../voids.ts";
import { forTouchingSlots, markRun } from "./rims.ts";

export interface Pieces {
  readonly bodies: readonly NodataBody[];
  /** The piece in each slot of the rim, or -1. */
  readonly rim: Int32Array;
}

export function piecesIn(values: Float32Array, window: Window, weights: Float64Array): Pieces {
  const { width, height } = window, rim = new Int32Array(2 * (width + height)).fill(-1);
  const bodies = nodataBodies(
    values,
    window,
    weights,
    (body, row, first, last) => markRun(rim, window, body, row, first, last),
  );
  return { bodies, rim };
}

/** The whole bodies, and for each piece of each tile, the one that it belongs to. */
export function joinPieces(
  tiling: Tiling,
  tiles: readonly Pieces[],
): { bodies: NodataBody[]; owners: NodataBody[][] } {
  let count = 0;
  const starts = tiles.map(({ bodies }) => (count += bodies.length) - bodies.length);
  const sets = new UnionFind(count), wholes = new Map<number, NodataBody>();
  tiles.forEach(({ rim }, tile) =>
    forTouchingSlots(tiling, tile, (slot, other, otherSlot) => {
      const across = tiles[other].rim[otherSlot];
      if (rim[slot] >= 0 && across >= 0) {
        sets.union(starts[tile] + rim[slot], starts[other] + across);
      }
    })
  );
  tiles.flatMap(({ bodies }) => bodies).forEach((piece, at) => {
    const whole = wholes.get(sets.find(at));
    wholes.set(sets.find(at), whole ? merged(whole, piece) : piece);
  });
  const owners = tiles.map(({ bodies }, tile) =>
    bodies.map((_, at) => wholes.get(sets.find(starts[tile] + at))!)
  );
  return { bodies: [...wholes.values()], owners };
}

function merged(
  { box: a, seed, weight }: NodataBody,
  { box: b, ...other }: NodataBody,
): NodataBody {
  const col = Math.min(a.col, b.col), row = Math.min(a.row, b.row);
  const width = Math.max(a.col + a.width, b.col + b.width) - col;
  const height = Math.max(a.row + a.height, b.row + b.height) - row;
  return { box: { col, row, width, height }, seed, weight: weight + other.weight };
}
