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

type Visitor = (a: number, b: number, c: number) => void;

const LEAST_SHARE = 1e-3;
const LEAST_LOOSE_SHARE = 0.05;
const SMOOTHING_PASSES = 12;

export class RegionBorders {
  readonly #mesh: FineMesh;
  readonly #regionOf: Int32Array;
  readonly #rule: CrossingRule;
  readonly #crossings = new Map<number, Crossing>();
  readonly #count: number;
  /** For each region, the node after each node, with the region on the left. Traced on demand. */
  #outlines?: Map<Node, Node>[];

  constructor(mesh: FineMesh, { regionOf, labels }: MeshRegions, rule: CrossingRule) {
    this.#mesh = mesh, this.#regionOf = regionOf, this.#rule = rule, this.#count = labels.length;
    this.#march((tip, after, before) => {
      if (!Number.isNaN(this.#known(tip, after) + this.#known(before, tip))) return;
      const start = this.#crossing(tip, after), end = this.#crossing(before, tip);
      start.neighbours.push(end);
      end.neighbours.push(start);
    });
    const loose = [...this.#crossings.values()].filter((it) => it.loose && it.neighbours[1]);
    for (let pass = 0; pass < SMOOTHING_PASSES; pass++) loose.forEach((it) => this.#straighten(it));
  }

  /** The shell and then the holes: on the map from axis `X`, on the ground from `EAST`. */
  rings(region: number, axis: number = X): Position[][] {
    this.#outlines ??= this.#trace();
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
    const first = regionOf[triangles[start]];
    let same = start;
    while (same < end && regionOf[triangles[same]] === first) same++;
    if (same === end) return first;

    const regions: number[] = [], areas: number[] = [];
    const add = (point: number, area: number): void => {
      const at = regions.indexOf(regionOf[point]);
      if (at >= 0) areas[at] += area;
      else regions.push(regionOf[point]), areas.push(area);
    };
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
    let largest = regions.indexOf(first);
    for (let at = 0; at < areas.length; at++) if (areas[at] > areas[largest]) largest = at;
    return regions[largest];
  }

  /** Visits the triangles of which one corner is cut off, and those where three regions meet. */
  #march(onCut: Visitor, onJunction?: Visitor): void {
    const { triangles } = this.#mesh, regionOf = this.#regionOf;
    for (let at = 0; at < triangles.length; at += 3) {
      const a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
      if (regionOf[a] === regionOf[b]) {
        if (regionOf[a] !== regionOf[c]) onCut(c, a, b);
      } else if (regionOf[b] === regionOf[c]) onCut(a, b, c);
      else if (regionOf[c] === regionOf[a]) onCut(b, c, a);
      else onJunction?.(a, b, c);
    }
  }

  #trace(): Map<Node, Node>[] {
    const { rim } = this.#mesh, regionOf = this.#regionOf;
    const outlines = Array.from({ length: this.#count }, () => new Map<Node, Node>());
    this.#march((tip, after, before) => {
      const start = this.#crossing(tip, after), end = this.#crossing(before, tip);
      outlines[regionOf[tip]].set(start, end);
      outlines[regionOf[after]].set(end, start);
    }, (...corners) => {
      const junction = corners.map((point, at) => this.#crossing(point, corners[(at + 1) % 3]));
      corners.forEach((point, at) =>
        outlines[regionOf[point]].set(junction[at], junction).set(junction, junction[(at + 2) % 3])
      );
    });
    for (let at = 0; at < rim.length; at += 2) {
      const a = rim[at], b = rim[at + 1];
      if (regionOf[a] === regionOf[b]) outlines[regionOf[a]].set(a, b);
      else {
        outlines[regionOf[a]].set(a, this.#crossing(a, b));
        outlines[regionOf[b]].set(this.#crossing(a, b), b);
      }
    }
    return outlines;
  }

  /** From the lower point of an edge, so that both of its triangles get the same bits. */
  #known(a: number, b: number): number {
    return offTheEnds(this.#rule(Math.min(a, b), Math.max(a, b)), LEAST_SHARE);
  }

  #crossing(a: number, b: number): Crossing {
    const from = Math.min(a, b), to = Math.max(a, b), key = from * this.#regionOf.length + to;
    let crossing = this.#crossings.get(key);
    if (!crossing) {
      const known = this.#known(a, b), loose = Number.isNaN(known), share = loose ? 0.5 : known;
      this.#crossings.set(key, crossing = { from, to, share, loose, neighbours: [] });
    }
    return crossing;
  }

  #share(a: number, b: number): number {
    const known = this.#known(a, b),
      share = Number.isNaN(known) ? this.#crossing(a, b).share : known;
    return a < b ? share : 1 - share;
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
