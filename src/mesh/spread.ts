import type { Mesh } from "./mesh.ts";
import type { Vector } from "./vector.ts";

export interface Source {
  readonly node: number;
  /** Where distances are measured from: at the node, or close by. */
  readonly point: Vector;
  readonly reach: number;
}

/**
 * Finds the nearest source of every node within reach of one. Each node hands its source on to its
 * neighbours, so distances are straight lines and show nothing of the lattice.
 */
export class Spread {
  /** For each node reached, the index of its source; else -1. */
  readonly source: Int32Array;
  readonly distance: Float32Array;
  readonly #mesh: Mesh;
  readonly #queue: Int32Array;
  #reached = 0;

  constructor(mesh: Mesh) {
    this.#mesh = mesh;
    this.source = new Int32Array(mesh.size).fill(-1);
    this.distance = new Float32Array(mesh.size);
    this.#queue = new Int32Array(mesh.size);
  }

  /** The nodes reached, never crossing from one label to another. Valid until the next call. */
  from(sources: readonly Source[], labels: Uint8Array): Int32Array {
    // Each source's place and reach. Distances are squared until the end.
    const places = new Float64Array(4 * sources.length);
    this.#reached = this.#grow(places, labels, this.#begin(sources, places));
    this.#takeRoots();
    return this.#queue.subarray(0, this.#reached);
  }

  #begin(sources: readonly Source[], places: Float64Array): number {
    const queue = this.#queue, { source, distance } = this;
    for (let index = 0; index < this.#reached; index++) source[queue[index]] = -1;
    let count = 0;
    for (let index = 0; index < sources.length; index++) {
      const { node, point, reach } = sources[index], at = 4 * index;
      if (source[node] < 0) queue[count++] = node;
      source[node] = index;
      distance[node] = this.#mesh.squaredDistance(node, point[0], point[1], point[2]);
      places[at] = point[0], places[at + 1] = point[1], places[at + 2] = point[2];
      places[at + 3] = reach * reach;
    }
    return count;
  }

  #grow(places: Float64Array, labels: Uint8Array, count: number): number {
    const mesh = this.#mesh, { first, links, points } = mesh, { wraps } = mesh.space;
    const queue = this.#queue, { source, distance } = this;
    for (let head = 0; head < count; head++) {
      const node = queue[head], index = source[node], label = labels[node], at = 4 * index;
      const x = places[at], y = places[at + 1], z = places[at + 2], reach = places[at + 3];
      for (let link = first[node], end = first[node + 1]; link < end; link++) {
        const next = links[link], known = source[next];
        if (known === index || labels[next] !== label) continue;
        let dx = points[3 * next] - x, dy = points[3 * next + 1] - y;
        if (wraps) dx = mesh.shortX(dx), dy = mesh.shortY(dy);
        const dz = points[3 * next + 2] - z, away = dx * dx + dy * dy + dz * dz;
        if (away > reach) continue;
        if (known < 0) queue[count++] = next;
        else if (away >= distance[next]) continue;
        source[next] = index;
        distance[next] = away;
      }
    }
    return count;
  }

  #takeRoots(): void {
    const queue = this.#queue, { distance } = this;
    for (let at = 0; at < this.#reached; at++) distance[queue[at]] = Math.sqrt(distance[queue[at]]);
  }
}
