// Connected patches of equally labelled points, with the slivers among them merged away.
import { UnionFind } from "../core/numeric/union_find.ts";
import { EAST, type FineMesh, nextCorner, NORTH, POINT, triangleArea } from "./cell_mesh.ts";

export interface MeshRegions {
  /** The region of each point. */
  readonly regionOf: Int32Array;
  /** The label of each region. */
  readonly labels: readonly number[];
}

export interface SliverRule {
  /** In m². */
  readonly leastArea: number;
  /** Twice the area over the perimeter: the width of a strip, or the radius of a disc. */
  readonly leastWidth: number;
  /** A sliver joins the neighbour with the greatest product of this and their common border. */
  likeness(label: number, other: number): number;
}

interface Patch {
  readonly label: number;
  area: number;
  rim: number;
  readonly borders: Map<Patch, number>;
  mergedInto?: Patch;
}

// A line across even triangles cuts 4√3/π edges in the length of one, and each has two sides.
const BORDER_PER_CUT = Math.PI / (8 * Math.sqrt(3));

/** No two regions that touch have the same label. */
export function findRegions(mesh: FineMesh, labels: Int32Array, rule: SliverRule): MeshRegions {
  const { patchOf, patches } = connectedPatches(mesh, labels);
  measure(mesh, patchOf, patches);
  const isSliver = ({ area, rim, borders, mergedInto }: Patch): boolean => {
    if (mergedInto || !borders.size) return false;
    const perimeter = borders.values().reduce((sum, length) => sum + length, rim);
    return area < rule.leastArea || 2 * area < rule.leastWidth * perimeter;
  };
  for (let slivers = patches; (slivers = patches.filter(isSliver)).length;) {
    for (const sliver of slivers.sort((a, b) => a.area - b.area)) {
      if (isSliver(sliver)) mergeSliver(sliver, rule);
    }
  }

  const kept = patches.filter((patch) => !patch.mergedInto);
  const numbers = new Map(kept.map((patch, number) => [patch, number]));
  const regionOfPatch = patches.map((patch) => {
    while (patch.mergedInto) patch = patch.mergedInto;
    return numbers.get(patch)!;
  });
  for (let point = 0; point < patchOf.length; point++) {
    patchOf[point] = regionOfPatch[patchOf[point]];
  }
  return { regionOf: patchOf, labels: kept.map(({ label }) => label) };
}

function connectedPatches(
  { triangles }: FineMesh,
  labels: Int32Array,
): { patchOf: Int32Array; patches: Patch[] } {
  const sets = new UnionFind(labels.length);
  for (let at = 0; at < triangles.length; at += 3) {
    const a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
    if (labels[a] === labels[b]) sets.union(a, b);
    if (labels[c] === labels[a]) sets.union(a, c);
    else if (labels[c] === labels[b]) sets.union(b, c);
  }
  const patchOf = new Int32Array(labels.length), patches: Patch[] = [];
  for (let point = 0; point < labels.length; point++) {
    const first = sets.find(point);
    patchOf[point] = first < point
      ? patchOf[first]
      : patches.push({ label: labels[point], area: 0, rim: 0, borders: new Map() }) - 1;
  }
  return { patchOf, patches };
}

function measure(mesh: FineMesh, patchOf: Int32Array, patches: readonly Patch[]): void {
  const { points, triangles, rim } = mesh, areas = new Float64Array(patches.length);
  const length = (a: number, b: number): number =>
    Math.hypot(
      points[POINT * a + EAST] - points[POINT * b + EAST],
      points[POINT * a + NORTH] - points[POINT * b + NORTH],
    );
  for (let triangle = 0; triangle < triangles.length / 3; triangle++) {
    const third = triangleArea(mesh, triangle, EAST) / 3, at = 3 * triangle;
    const patch = patchOf[triangles[at]];
    if (patch === patchOf[triangles[at + 1]] && patch === patchOf[triangles[at + 2]]) {
      areas[patch] = areas[patch] + third + third + third;
      continue;
    }
    for (let corner = at; corner < at + 3; corner++) {
      const a = triangles[corner], b = triangles[nextCorner(corner)];
      areas[patchOf[a]] += third;
      if (patchOf[a] === patchOf[b]) continue;
      addBorder(patches[patchOf[a]], patches[patchOf[b]], BORDER_PER_CUT * length(a, b));
    }
  }
  patches.forEach((patch, index) => patch.area = areas[index]);
  for (let at = 0; at < rim.length; at += 2) {
    patches[patchOf[rim[at]]].rim += length(rim[at], rim[at + 1]);
  }
}

function addBorder(a: Patch, b: Patch, length: number): void {
  const total = (a.borders.get(b) ?? 0) + length;
  a.borders.set(b, total);
  b.borders.set(a, total);
}

function mergeSliver(sliver: Patch, { likeness }: SliverRule): void {
  const neighbours = [...sliver.borders.keys()];
  const pull = (other: Patch): number =>
    sliver.borders.get(other)! * likeness(sliver.label, other.label);
  let host = neighbours.reduce((best, other) => pull(other) > pull(best) ? other : best);
  absorb(host, sliver);
  for (const other of neighbours) {
    if (other.mergedInto || other === host || other.label !== host.label) continue;
    // The one with more borders stays, so that each is moved only a few times.
    const [large, small] = other.borders.size > host.borders.size ? [other, host] : [host, other];
    absorb(host = large, small);
  }
}

function absorb(host: Patch, patch: Patch): void {
  patch.mergedInto = host;
  host.area += patch.area;
  host.rim += patch.rim;
  for (const [other, length] of patch.borders) {
    other.borders.delete(patch);
    if (other !== host) addBorder(host, other, length);
  }
}
