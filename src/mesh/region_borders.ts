// The borders between regions, by marching triangles. A border crosses each edge between two
// regions once, and three borders meet inside their triangle. So, wherever the crossings lie,
// the regions are valid polygons that tile the mesh.
import { ringArea } from "../vector/ground_shapes.ts";
import type { Position } from "../vector/layer.ts";
import { EAST, type FineMesh, nextCorner, POINT, triangleArea, X } from "./cell_mesh.ts";
import type { MeshRegions } from "./mesh_regions.ts";

/** How far from one point towards another the border lies; NaN where that is not known. */
export type CrossingRule = (from: number, to: number) => number;

interface Crossing {
  readonly from: number;
  readonly to: number;
  share: number;
  /** Free to move to where the border is smoothest. */
  readonly loose: boolean;
  readonly neighbours: Crossing[];
}

/** A vertex of an outline: a point of the mesh, a crossing, or the middle of three. */
type Node = number | Crossing | Crossing[];

const LEAST_SHARE = 1e-3;
const LEAST_LOOSE_SHARE = 0.05;
const SMOOTHING_PASSES = 12;

export class RegionBorders {
  readonly #mesh: FineMesh;
  readonly #regionOf: Int32Array;
  readonly #rule: CrossingRule;
  readonly #crossings = new Map<number, Crossing>();
  /** For each region, the node after each node, with the region on the left. */
  readonly #outlines: Map<Node, Node>[];

  constructor(mesh: FineMesh, { regionOf, labels }: MeshRegions, rule: CrossingRule) {
    this.#mesh = mesh, this.#regionOf = regionOf, this.#rule = rule;
    this.#outlines = labels.map(() => new Map());
    const { triangles, rim } = mesh;
    for (let at = 0; at < triangles.length; at += 3) {
      const a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
      if (regionOf[a] === regionOf[b]) {
        if (regionOf[a] !== regionOf[c]) this.#cutCorner(c, a, b);
      } else if (regionOf[b] === regionOf[c]) this.#cutCorner(a, b, c);
      else if (regionOf[c] === regionOf[a]) this.#cutCorner(b, c, a);
      else this.#addJunction([a, b, c]);
    }
    for (let at = 0; at < rim.length; at += 2) {
      const a = rim[at], b = rim[at + 1];
      if (regionOf[a] === regionOf[b]) this.#outlineAt(a).set(a, b);
      else {
        this.#outlineAt(a).set(a, this.#crossing(a, b));
        this.#outlineAt(b).set(this.#crossing(a, b), b);
      }
    }
    const loose = [...this.#crossings.values()].filter((it) => it.loose && it.neighbours[1]);
    for (let pass = 0; pass < SMOOTHING_PASSES; pass++) loose.forEach((it) => this.#straighten(it));
  }

  /** The shell and then the holes: on the map from axis `X`, on the ground from `EAST`. */
  rings(region: number, axis: number = X): Position[][] {
    const remaining = new Map(this.#outlines[region]), rings: Position[][] = [];
    for (let node of remaining.keys()) {
      const ring: Position[] = [];
      for (let next; (next = remaining.get(node)) !== undefined; node = next) {
        remaining.delete(node);
        const alongAnEdge = typeof node === "number" && node >= this.#mesh.coarsePoints;
        if (!alongAnEdge) ring.push(this.#position(node, axis));
      }
      ring.push([...ring[0]]);
      if (ringArea(ring) > 0) rings.unshift(ring);
      else rings.push(ring);
    }
    return rings;
  }

  /** The region that covers most of a cell, measured in the CRS as an overlay would. */
  largestIn(cell: number): number {
    const mesh = this.#mesh, { triangles, firstTriangle } = mesh, regionOf = this.#regionOf;
    const start = 3 * firstTriangle[cell], end = 3 * firstTriangle[cell + 1];
    let same = start, largest = regionOf[triangles[start]];
    while (same < end && regionOf[triangles[same]] === largest) same++;
    if (same === end) return largest;

    const areas = new Map<number, number>();
    const add = (point: number, area: number): void =>
      void areas.set(regionOf[point], (areas.get(regionOf[point]) ?? 0) + area);
    for (let at = start; at < end; at += 3) {
      const area = triangleArea(mesh, at / 3, X);
      let rest = area, restGoesTo = -1;
      for (let corner = at; corner < at + 3; corner++) {
        const a = triangles[corner], b = triangles[nextCorner(corner)];
        const c = triangles[nextCorner(nextCorner(corner))];
        if (regionOf[a] === regionOf[b] || regionOf[a] === regionOf[c]) restGoesTo = a;
        else {
          const tip = area * this.#share(a, b) * this.#share(a, c);
          add(a, tip);
          rest -= tip;
        }
      }
      if (restGoesTo >= 0) add(restGoesTo, rest);
      else for (let corner = at; corner < at + 3; corner++) add(triangles[corner], rest / 3);
    }
    for (const [region, area] of areas) if (area > areas.get(largest)!) largest = region;
    return largest;
  }

  #outlineAt(point: number): Map<Node, Node> {
    return this.#outlines[this.#regionOf[point]];
  }

  #cutCorner(tip: number, after: number, before: number): void {
    const start = this.#crossing(tip, after), end = this.#crossing(before, tip);
    this.#outlineAt(tip).set(start, end);
    this.#outlineAt(after).set(end, start);
    start.neighbours.push(end);
    end.neighbours.push(start);
  }

  #addJunction(corners: readonly number[]): void {
    const junction = corners.map((point, at) => this.#crossing(point, corners[(at + 1) % 3]));
    corners.forEach((point, at) =>
      this.#outlineAt(point).set(junction[at], junction).set(junction, junction[(at + 2) % 3])
    );
  }

  #crossing(a: number, b: number): Crossing {
    const from = Math.min(a, b), to = Math.max(a, b), key = from * this.#regionOf.length + to;
    let crossing = this.#crossings.get(key);
    if (!crossing) {
      const known = this.#rule(from, to), loose = Number.isNaN(known);
      const share = loose ? 0.5 : offTheEnds(known, LEAST_SHARE);
      this.#crossings.set(key, crossing = { from, to, share, loose, neighbours: [] });
    }
    return crossing;
  }

  #share(a: number, b: number): number {
    const { from, share } = this.#crossing(a, b);
    return from === a ? share : 1 - share;
  }

  /** Slides a crossing along its edge, towards the line between its neighbours. */
  #straighten(crossing: Crossing): void {
    const [a, b, from, to] = [...crossing.neighbours, crossing.from, crossing.to]
      .map((node) => this.#position(node, EAST));
    const [start, end] = [ringArea([a, b, from]), ringArea([a, b, to])];
    if (start === end) return;
    crossing.share = offTheEnds((crossing.share + start / (start - end)) / 2, LEAST_LOOSE_SHARE);
  }

  #position(node: Node, axis: number): Position {
    const { points } = this.#mesh;
    if (typeof node === "number") {
      return [points[POINT * node + axis], points[POINT * node + axis + 1]];
    }
    if (Array.isArray(node)) {
      const [a, b, c] = node.map((crossing) => this.#position(crossing, axis));
      return [(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3];
    }
    const from = POINT * node.from + axis, to = POINT * node.to + axis;
    return [
      points[from] + (points[to] - points[from]) * node.share,
      points[from + 1] + (points[to + 1] - points[from + 1]) * node.share,
    ];
  }
}

function offTheEnds(share: number, least: number): number {
  return Math.max(least, Math.min(1 - least, share));
}
