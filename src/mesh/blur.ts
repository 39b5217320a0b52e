import { flatMesh } from "./flat_mesh.ts";
import { icosphere, icosphereSize } from "./icosphere.ts";
import { onMesh } from "./interpolation.ts";
import type { Mesh } from "./mesh.ts";
import { smooth } from "./values.ts";

/** A mesh of the same space with larger cells, and the one of them that each node lies in. */
interface Coarse {
  readonly mesh: Mesh;
  readonly cells: Int32Array;
}

// In squared spacings: the variance that a pass of `smooth` adds, and the way to a mesh and back.
const PASS = 0.375, TRANSFER = 0.15;
const coarser = new WeakMap<Mesh, Coarse[]>();

/**
 * The values under a Gaussian blur whose standard deviation is `length`. A wide one is made on a
 * coarser mesh, so its cost does not grow with its width.
 */
export function blurred(mesh: Mesh, values: Float32Array, length: number): Float32Array {
  const level = Math.max(2, Math.ceil(Math.log2(Math.sqrt(mesh.space.area / 8.66) / length)));
  if (icosphereSize(level) > mesh.size / 8) {
    const copy = values.slice();
    smooth(mesh, copy, (length / mesh.spacing) ** 2 / PASS);
    return copy;
  }
  const { mesh: coarse, cells } = coarseMesh(mesh, level), { areas } = mesh;
  const means = new Float32Array(coarse.size), weights = new Float32Array(coarse.size);
  for (let node = 0; node < mesh.size; node++) {
    means[cells[node]] += areas[node] * values[node];
    weights[cells[node]] += areas[node];
  }
  for (let cell = 0; cell < coarse.size; cell++) means[cell] /= weights[cell] || 1;
  smooth(coarse, means, ((length / coarse.spacing) ** 2 - TRANSFER) / PASS);
  return onMesh(coarse, means, mesh, cells);
}

function coarseMesh(fine: Mesh, level: number): Coarse {
  if (!coarser.has(fine)) coarser.set(fine, []);
  const known = coarser.get(fine)!, { box, wraps } = fine.space;
  if (known[level]) return known[level];
  const mesh = wraps
    ? flatMesh(icosphereSize(level), box[0], box[1])
    : icosphere(level, box[0] / 2);
  const cells = new Int32Array(fine.size);
  for (let node = 0; node < fine.size; node++) cells[node] = mesh.cellOf(fine.points, 3 * node);
  return known[level] = { mesh, cells };
}
