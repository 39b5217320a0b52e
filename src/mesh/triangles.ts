import { Mesh } from "./mesh.ts";
import type { Space } from "./space.ts";

/** Calls `visit` with the corners of each triangle, anticlockwise. */
export type Triangles = (visit: (a: number, b: number, c: number) => void) => void;

/** The mesh of a closed triangulation. Each node's neighbours run anticlockwise around it. */
export function triangulatedMesh(
  space: Space,
  points: Float64Array,
  triangles: Triangles,
  areaOf: (a: number, b: number, c: number) => number,
): Mesh {
  const size = points.length / 3;
  const first = new Int32Array(size + 1), areas = new Float64Array(size);
  triangles((a, b, c) => {
    const third = areaOf(a, b, c) / 3;
    areas[a] += third, areas[b] += third, areas[c] += third;
    first[a + 1]++, first[b + 1]++, first[c + 1]++;
  });
  for (let node = 0; node < size; node++) first[node + 1] += first[node];

  const links = new Int32Array(first[size]), following = new Int32Array(first[size]);
  const free = first.slice();
  const addCorner = (node: number, from: number, to: number): void => {
    links[free[node]] = from;
    following[free[node]++] = to;
  };
  triangles((a, b, c) => {
    addCorner(a, b, c), addCorner(b, c, a), addCorner(c, a, b);
  });
  for (let node = 0; node < size; node++) {
    for (let link = first[node] + 1; link < first[node + 1]; link++) {
      const wanted = following[link - 1];
      let found = link;
      while (found < first[node + 1] && links[found] !== wanted) found++;
      const after = following[found];
      links[found] = links[link], following[found] = following[link];
      links[link] = wanted, following[link] = after;
    }
  }
  return new Mesh(space, { points, first, links, areas });
}
