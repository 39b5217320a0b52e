// The starting crust is a mosaic of terranes, each made of smaller ones. A terrane belongs to the
// nearest of the next larger size, which makes every border ragged at every scale. The mosaic
// depends on the seed and the place alone, so a finer mesh only adds smaller terranes.
import type { Mesh } from "../../mesh/mesh.ts";
import type { Space } from "../../mesh/space.ts";
import type { Vector } from "../../mesh/vector.ts";
import { hash, randomAt, streamKey } from "../../core/numeric/random.ts";

export interface Terrane {
  readonly id: number;
  /** 0 for the largest; each rank is half as wide as the one before. */
  readonly rank: number;
  readonly centre: Vector;
  readonly parent?: Terrane;
}

const LARGEST = 3200;
const FEWEST_RANKS = 5;
const CACHE_SIZE = 4096;

export function terraneWidth(rank: number): number {
  return LARGEST / 2 ** rank;
}

/** The terrane of a given rank that a smaller one is part of. */
export function ancestor(terrane: Terrane, rank: number): Terrane {
  while (terrane.rank > rank) terrane = terrane.parent!;
  return terrane;
}

/** One of a terrane's own numbers, from 0 to 1. */
export function trait(terrane: Terrane, which: number): number {
  return randomAt(terrane.id, which);
}

export class Mosaic {
  /** The rank of the smallest terranes that the mesh can show. */
  readonly finest: number;
  readonly #space: Space;
  readonly #key: number;
  readonly #cache: (Terrane | undefined)[][] = [];
  /** For each rank, how many boxes span the space in x, y and z. Each box holds one centre. */
  readonly #counts: number[][] = [];

  constructor({ space, spacing }: Mesh, seed: number) {
    this.finest = Math.max(FEWEST_RANKS - 1, Math.floor(Math.log2(LARGEST / spacing / 1.3)));
    this.#space = space;
    this.#key = streamKey(seed, "terranes");
    for (let rank = 0; rank <= this.finest; rank++) {
      this.#cache.push(new Array(CACHE_SIZE).fill(undefined));
      this.#counts.push(space.box.map((side) => Math.ceil(side / terraneWidth(rank))));
    }
  }

  at(point: Vector, rank: number = this.finest): Terrane {
    const space = this.#space, { box, wraps } = space, counts = this.#counts[rank];
    const x = point[0] / box[0] * counts[0], y = point[1] / box[1] * counts[1];
    const z = wraps ? 0.5 : point[2] / box[2] * counts[2], layers = wraps ? 0 : 1;
    const col = Math.floor(x), row = Math.floor(y), layer = Math.floor(z);
    let least = Infinity, id = 0, bestX = 0, bestY = 0, bestZ = 0;
    for (let a = 0; a < 3; a++) {
      const i = col + nearFirst(a), gapX = gap(x, i);
      for (let b = 0; b < 3; b++) {
        const j = row + nearFirst(b), gapY = gapX + gap(y, j);
        for (let c = 0; c <= 2 * layers && gapY < least; c++) {
          const k = layer + nearFirst(c);
          if (gapY + gap(z, k) >= least) continue;
          const bits = wraps
            ? hash(this.#key + rank, (i + counts[0]) % counts[0], (j + counts[1]) % counts[1])
            : hash(this.#key + rank, i, j * 8192 + k);
          const u = i + (bits & 1023) / 1024, v = j + (bits >> 10 & 1023) / 1024;
          const w = wraps ? z : k + (bits >> 20 & 1023) / 1024;
          const distance = (u - x) * (u - x) + (v - y) * (v - y) + (w - z) * (w - z);
          if (distance < least) least = distance, id = bits | 0, bestX = u, bestY = v, bestZ = w;
        }
      }
    }
    const cache = this.#cache[rank], slot = id & CACHE_SIZE - 1, known = cache[slot];
    if (known?.id === id) return known;
    const centre = space.settle([
      bestX * box[0] / counts[0],
      bestY * box[1] / counts[1],
      bestZ * box[2] / counts[2],
    ]);
    const parent = rank > 0 ? this.at(centre, rank - 1) : undefined;
    return cache[slot] = { id, rank, centre, parent };
  }
}

function nearFirst(index: number): number {
  return index === 2 ? -1 : index;
}

/** The squared distance from a coordinate to the box that starts at `start`. */
function gap(at: number, start: number): number {
  const distance = Math.max(0, start - at, at - start - 1);
  return distance * distance;
}
