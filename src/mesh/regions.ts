// Regions of a mesh: the nodes that share a label.
import type { Mesh } from "./mesh.ts";
import type { Vector } from "./vector.ts";

/** A neighbour with another label, or -1. */
export function foreignNeighbour(mesh: Mesh, labels: ArrayLike<number>, node: number): number {
  const { first, links } = mesh;
  for (let link = first[node]; link < first[node + 1]; link++) {
    if (labels[links[link]] !== labels[node]) return links[link];
  }
  return -1;
}

export function borderNodes(mesh: Mesh, labels: ArrayLike<number>): number[] {
  const nodes: number[] = [];
  for (let node = 0; node < mesh.size; node++) {
    if (foreignNeighbour(mesh, labels, node) >= 0) nodes.push(node);
  }
  return nodes;
}

/**
 * Where a region ends beside each of some border nodes, with the steps of the lattice smoothed
 * away. Each has six numbers: the unit vector out of the region, then the step to its edge. `slots`
 * is scratch, all zero before and after.
 */
export function edgesAt(
  mesh: Mesh,
  labels: Uint8Array,
  nodes: ArrayLike<number>,
  passes: number,
  slots: Int32Array,
): Float64Array {
  const { first, links, points } = mesh, count = nodes.length;
  let now = new Float64Array(6 * count), next = new Float64Array(6 * count);
  const drift = new Float64Array(3 * count), ends = new Int32Array(count), beside: number[] = [];
  for (let index = 0; index < count; index++) slots[nodes[index]] = index + 1;
  for (let index = 0; index < count; index++) {
    const node = nodes[index];
    let outside = 0;
    for (let link = first[node]; link < first[node + 1]; link++) {
      const other = links[link], foreign = labels[other] !== labels[node];
      if (foreign) outside++;
      else if (slots[other]) beside.push(6 * (slots[other] - 1));
      else continue;
      const sums = foreign ? now : drift, at = (foreign ? 6 : 3) * index;
      sums[at] += mesh.shortX(points[3 * other] - points[3 * node]);
      sums[at + 1] += mesh.shortY(points[3 * other + 1] - points[3 * node + 1]);
      sums[at + 2] += points[3 * other + 2] - points[3 * node + 2];
    }
    ends[index] = beside.length;
    for (let k = 6 * index; k < 6 * index + 3; k++) now[k + 3] = now[k] / (2 * outside);
  }
  for (let index = 0; index < count; index++) slots[nodes[index]] = 0;

  for (let pass = 0; pass < passes; pass++) {
    averageEdges(now, next, drift, ends, beside);
    [now, next] = [next, now];
  }
  for (let at = 0; at < now.length; at += 6) {
    const length = Math.sqrt(now[at] ** 2 + now[at + 1] ** 2 + now[at + 2] ** 2) || 1;
    now[at] /= length, now[at + 1] /= length, now[at + 2] /= length;
  }
  return now;
}

function averageEdges(
  now: Float64Array,
  next: Float64Array,
  drift: Float64Array,
  ends: Int32Array,
  beside: readonly number[],
): void {
  for (let index = 0, start = 0; index < ends.length; start = ends[index++]) {
    const end = ends[index], share = 1 / (end - start + 1), at = 6 * index;
    let a = now[at], b = now[at + 1], c = now[at + 2], x = now[at + 3] + drift[3 * index];
    let y = now[at + 4] + drift[3 * index + 1], z = now[at + 5] + drift[3 * index + 2];
    for (let other = start; other < end; other++) {
      const from = beside[other];
      a += now[from], b += now[from + 1], c += now[from + 2];
      x += now[from + 3], y += now[from + 4], z += now[from + 5];
    }
    next[at] = a * share, next[at + 1] = b * share, next[at + 2] = c * share;
    next[at + 3] = x * share, next[at + 4] = y * share, next[at + 5] = z * share;
  }
}

/** The place of one of the edges of `edgesAt`, which lies beside `node`. */
export function edgePoint(
  { points }: Mesh,
  edges: Float64Array,
  index: number,
  node: number,
): Vector {
  const at = 3 * node, step = 6 * index + 3;
  return [
    points[at] + edges[step],
    points[at + 1] + edges[step + 1],
    points[at + 2] + edges[step + 2],
  ];
}

/** The connected pieces that hold any of `starts`. `seen` is scratch, all zero before and after. */
export function piecesOf(
  mesh: Mesh,
  labels: Uint8Array,
  starts: ArrayLike<number>,
  seen: Int32Array,
): Int32Array[] {
  // Pages cost nothing until they are touched.
  const nodes = new Int32Array(mesh.size), pieces: Int32Array[] = [];
  let count = 0;
  for (let at = 0; at < starts.length; at++) {
    if (seen[starts[at]]) continue;
    nodes[count] = starts[at];
    pieces.push(nodes.subarray(count, count = listPiece(mesh, labels, nodes, count, seen)));
  }
  for (let at = 0; at < count; at++) seen[nodes[at]] = 0;
  return pieces;
}

/** Lists after `nodes[head]` the rest of its piece, and returns where that ends. */
function listPiece(
  { first, links }: Mesh,
  labels: Uint8Array,
  nodes: Int32Array,
  head: number,
  seen: Int32Array,
): number {
  const label = labels[nodes[head]];
  let count = head + 1;
  for (seen[nodes[head]] = 1; head < count; head++) {
    for (let link = first[nodes[head]], end = first[nodes[head] + 1]; link < end; link++) {
      const next = links[link];
      if (!seen[next] && labels[next] === label) seen[next] = 1, nodes[count++] = next;
    }
  }
  return count;
}

/** Gives each node labelled `blank` the label of the nearest other, and tells `onCopy` whose. */
export function fillBlanks(
  mesh: Mesh,
  labels: Uint8Array,
  blank: number,
  onCopy?: (from: number, to: number) => void,
): void {
  const queue = borderNodes(mesh, labels).filter((node) => labels[node] !== blank);
  for (const node of queue) {
    for (let link = mesh.first[node]; link < mesh.first[node + 1]; link++) {
      const next = mesh.links[link];
      if (labels[next] !== blank) continue;
      labels[next] = labels[node];
      onCopy?.(node, next);
      queue.push(next);
    }
  }
}
