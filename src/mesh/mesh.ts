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

/** Any graph whose nodes cover a surface, each linked to those around it. */
export class Mesh implements Graph {
  readonly size: number;
  readonly points: Float64Array;
  readonly first: Int32Array;
  readonly links: Int32Array;
  readonly areas: Float64Array;
  /** The usual distance between neighbours. */
  readonly spacing: number;
  readonly #wraps: boolean;
  readonly #width: number;
  readonly #height: number;
  readonly #patches: SpacePatches;
  readonly #nodeInPatch: Int32Array;
  /** A node whose squared distance is below this is surely the nearest. */
  readonly #surelyNearest: number;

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
    this.#patches = space.patches(2 * this.size);
    this.#nodeInPatch = this.#indexPatches();
    this.#surelyNearest = this.#shortestSquaredLink() / 4;
  }

  point(node: number): Vector {
    return vectorAt(this.points, 3 * node);
  }

  neighbours(node: number): Int32Array {
    return this.links.subarray(this.first[node], this.first[node + 1]);
  }

  /** The shortest form of a difference in x. */
  shortX(dx: number): number {
    return this.#wraps ? dx - this.#width * Math.floor(dx / this.#width + 0.5) : dx;
  }

  shortY(dy: number): number {
    return this.#wraps ? dy - this.#height * Math.floor(dy / this.#height + 0.5) : dy;
  }

  squaredDistance(node: number, x: number, y: number, z: number): number {
    const points = this.points, at = 3 * node;
    let dx = points[at] - x, dy = points[at + 1] - y;
    if (this.#wraps) dx = this.shortX(dx), dy = this.shortY(dy);
    const dz = points[at + 2] - z;
    return dx * dx + dy * dy + dz * dz;
  }

  /** Walks downhill in distance, which on a Delaunay graph ends at the nearest node. */
  nearest(x: number, y: number, z: number): number {
    const { first, links } = this;
    let best = this.#nodeInPatch[this.#patches.at(x, y, z)];
    let least = this.squaredDistance(best, x, y, z);
    for (let node = -1; node !== best && least >= this.#surelyNearest;) {
      node = best;
      for (let link = first[node], end = first[node + 1]; link < end; link++) {
        const distance = this.squaredDistance(links[link], x, y, z);
        if (distance < least) {
          least = distance;
          best = links[link];
        }
      }
    }
    return best;
  }

  nodeAt(point: Vector): number {
    return this.nearest(point[0], point[1], point[2]);
  }

  #shortestSquaredLink(): number {
    const { first, links, points } = this;
    let least = Infinity;
    for (let node = 0; node < this.size; node++) {
      const x = points[3 * node], y = points[3 * node + 1], z = points[3 * node + 2];
      for (let link = first[node]; link < first[node + 1]; link++) {
        least = Math.min(least, this.squaredDistance(links[link], x, y, z));
      }
    }
    return least;
  }

  #indexPatches(): Int32Array {
    const { points } = this, nodes = new Int32Array(this.#patches.count).fill(-1);
    for (let node = 0; node < this.size; node++) {
      nodes[this.#patches.at(points[3 * node], points[3 * node + 1], points[3 * node + 2])] = node;
    }
    let known = 0;
    return nodes.map((node) => node < 0 ? known : known = node);
  }
}

/** The distance between the centres of hexagons of a given area. */
export function hexagonSpacing(area: number): number {
  return Math.sqrt(area * 2 / Math.sqrt(3));
}
