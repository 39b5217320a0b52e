import type { Space, SpacePatches } from "./space.ts";
import { type Vector, vectorAt } from "./vector.ts";

export interface Graph {
  /** x, y and z of each node. */
  readonly points: Float64Array;
  /** The neighbours of `node` are `links[first[node]]` up to `links[first[node + 1]]`. */
  readonly first: Int32Array;
  readonly links: Int32Array;
  /** The area of each node's cell. */
  readonly areas: Float64Array;
}

// Enough that each node is the nearest to the middle of its own patch.
const PATCHES_PER_NODE = 3.5;
const PLACE = new Float64Array(3);

/** Any graph whose nodes cover a surface, each linked to those around it. */
export class Mesh implements Graph {
  readonly size: number;
  readonly points: Float64Array;
  readonly first: Int32Array;
  readonly links: Int32Array;
  readonly areas: Float64Array;
  // Numbers start as NaN: a field that has held `undefined` is slower to read ever after.
  /** The usual distance between neighbours. */
  readonly spacing: number = NaN;
  readonly #wraps: boolean;
  readonly #width: number = NaN;
  readonly #height: number = NaN;
  readonly #patches: SpacePatches;
  readonly #nodeInPatch: Int32Array;
  /** A node whose squared distance is below this is surely the nearest. */
  readonly #surelyNearest: number = NaN;

  constructor(readonly space: Space, graph: Graph) {
    this.points = graph.points;
    this.first = graph.first;
    this.links = graph.links;
    this.areas = graph.areas;
    this.size = graph.areas.length;
    this.spacing = hexagonSpacing(space.area / this.size);
    this.#wraps = space.wraps;
    this.#width = space.box[0];
    this.#height = space.box[1];
    this.#surelyNearest = this.#shortestSquaredLink() / 4;
    this.#patches = space.patches(PATCHES_PER_NODE * this.size);
    this.#nodeInPatch = this.#indexPatches();
  }

  point(node: number): Vector {
    return vectorAt(this.points, 3 * node);
  }

  neighbours(node: number): Int32Array {
    return this.links.subarray(this.first[node], this.first[node + 1]);
  }

  /** The shortest form of a difference in x. */
  shortX(dx: number): number {
    if (!this.#wraps || 2 * Math.abs(dx) < this.#width) return dx;
    return dx - this.#width * Math.floor(dx / this.#width + 0.5);
  }

  shortY(dy: number): number {
    if (!this.#wraps || 2 * Math.abs(dy) < this.#height) return dy;
    return dy - this.#height * Math.floor(dy / this.#height + 0.5);
  }

  squaredDistance(node: number, x: number, y: number, z: number): number {
    const points = this.points, at = 3 * node;
    let dx = points[at] - x, dy = points[at + 1] - y;
    if (this.#wraps) dx = this.shortX(dx), dy = this.shortY(dy);
    const dz = points[at + 2] - z;
    return dx * dx + dy * dy + dz * dz;
  }

  /**
   * The node whose cell holds the point at `places[at]`, if cells are made of whole patches. That is
   * the nearest or nearly so, for one look-up. Numbers that are passed singly would be allocated.
   */
  cellOf(places: Float64Array, at: number): number {
    return this.#nodeInPatch[this.#patches.at(places, at)];
  }

  /** Walks downhill in distance from `best`, which on a Delaunay graph ends at the nearest node. */
  nearestTo(places: Float64Array, at: number, best: number = this.cellOf(places, at)): number {
    const { first, links, points } = this, wraps = this.#wraps;
    const x = places[at], y = places[at + 1], z = places[at + 2];
    let least = this.squaredDistance(best, x, y, z);
    for (let node = -1; node !== best && least >= this.#surelyNearest;) {
      node = best;
      for (let link = first[node], end = first[node + 1]; link < end; link++) {
        const next = links[link], dz = points[3 * next + 2] - z;
        let dx = points[3 * next] - x, dy = points[3 * next + 1] - y;
        if (wraps) dx = this.shortX(dx), dy = this.shortY(dy);
        const distance = dx * dx + dy * dy + dz * dz;
        if (distance < least) least = distance, best = next;
      }
    }
    return best;
  }

  nodeAt(point: Vector): number {
    PLACE[0] = point[0], PLACE[1] = point[1], PLACE[2] = point[2];
    return this.nearestTo(PLACE, 0);
  }

  #shortestSquaredLink(): number {
    const { first, links, points } = this;
    let least = Infinity;
    for (let node = 0; node < this.size; node++) {
      const x = points[3 * node], y = points[3 * node + 1], z = points[3 * node + 2];
      for (let link = first[node]; link < first[node + 1]; link++) {
        if (links[link] > node) least = Math.min(least, this.squaredDistance(links[link], x, y, z));
      }
    }
    return least;
  }

  #indexPatches(): Int32Array {
    const patches = this.#patches, { count, cols } = patches;
    const nodes = new Int32Array(count), middles = new Float64Array(3 * cols);
    for (let row = 0; row < count / cols; row++) {
      patches.middles(row, middles);
      this.#indexRow(middles, nodes, row * cols);
    }
    return nodes;
  }

  #indexRow(middles: Float64Array, nodes: Int32Array, start: number): void {
    const cols = middles.length / 3;
    let node = nodes[Math.max(0, start - cols)];
    for (let col = 0; col < cols; col++) {
      node = nodes[start + col] = this.nearestTo(middles, 3 * col, node);
    }
  }
}

/** The distance between the centres of hexagons of a given area. */
export function hexagonSpacing(area: number): number {
  return Math.sqrt(area * 2 / Math.sqrt(3));
}
