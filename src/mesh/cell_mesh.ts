// The cells of a map cut into triangles, so that what is traced on them follows their edges.
import { UnionFind } from "../core/numeric/union_find.ts";

/** Where the four numbers of a point lie: two in the CRS, and two in metres on the ground. */
export const X = 0, Y = 1, EAST = 2, NORTH = 3, POINT = 4;

export interface CellMesh {
  readonly points: Float64Array;
  /** Three points each, anticlockwise. */
  readonly triangles: Int32Array;
  /** The triangles of a cell run from its entry up to the next. */
  readonly firstTriangle: Int32Array;
}

export interface FineMesh extends CellMesh {
  /** The two ends of each edge that has the mesh on its left and nothing on its right. */
  readonly rim: Int32Array;
  /** The points before this one are those of the coarse mesh. */
  readonly coarsePoints: number;
}

/** Edges are numbered as their starts are in `triangles`. This is the number of the end. */
export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

/** The area of a triangle: on the map from axis `X`, on the ground from `EAST`. */
export function triangleArea(
  { points: p, triangles }: CellMesh,
  triangle: number,
  axis: number,
): number {
  const a = POINT * triangles[3 * triangle] + axis, b = POINT * triangles[3 * triangle + 1] + axis;
  const c = POINT * triangles[3 * triangle + 2] + axis;
  return ((p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[c] - p[a]) * (p[b + 1] - p[a + 1])) / 2;
}

/**
 * Cuts each edge into `cuts` parts, and so each triangle into its square. A cell's first triangle
 * still starts at the same place. Cells of different `groups` come apart, with a rim between them.
 */
export function refineMesh(coarse: CellMesh, cuts: number, groups?: Int32Array): FineMesh {
  const twins = twinEdges(coarse);
  const mesh = groups ? partGroups(coarse, twins, groups) : coarse;
  const count = mesh.triangles.length / 3, coarsePoints = mesh.points.length / POINT;
  let edges = 0;
  for (let edge = 0; edge < twins.length; edge++) if (twins[edge] < edge) edges++;
  const added = edges * (cuts - 1) + count * (cuts - 1) * (cuts - 2) / 2;
  const points = new Float64Array(POINT * (coarsePoints + added));
  points.set(mesh.points);
  let next = coarsePoints;
  const addBetween = (from: number, to: number, share: number): number => {
    for (let axis = 0; axis < POINT; axis++) {
      const start = points[POINT * from + axis];
      points[POINT * next + axis] = start + (points[POINT * to + axis] - start) * share;
    }
    return next++;
  };

  const firstOnEdge = new Int32Array(twins.length), rim: number[] = [];
  const onEdge = (edge: number, step: number): number => {
    if (step === 0) return mesh.triangles[edge];
    if (step === cuts) return mesh.triangles[nextCorner(edge)];
    const twin = twins[edge];
    return twin < edge ? firstOnEdge[edge] + step - 1 : firstOnEdge[twin] + cuts - step - 1;
  };
  for (let edge = 0; edge < twins.length; edge++) {
    if (twins[edge] > edge) continue;
    firstOnEdge[edge] = next;
    for (let step = 1; step < cuts; step++) {
      addBetween(onEdge(edge, 0), onEdge(edge, cuts), step / cuts);
    }
    for (let step = 0; twins[edge] < 0 && step < cuts; step++) {
      rim.push(onEdge(edge, step), onEdge(edge, step + 1));
    }
  }

  const triangles = new Int32Array(3 * count * cuts * cuts);
  let above = new Int32Array(cuts + 1), below = new Int32Array(cuts + 1);
  for (let edge = 0, at = 0; edge < twins.length; edge += 3) {
    above[0] = mesh.triangles[edge];
    for (let row = 1; row <= cuts; row++) {
      below[0] = onEdge(edge, row), below[row] = onEdge(edge + 2, cuts - row);
      for (let step = 1; step < row; step++) {
        below[step] = row === cuts
          ? onEdge(edge + 1, step)
          : addBetween(below[0], below[row], step / row);
      }
      for (let step = 0; step < row; step++) {
        triangles[at++] = above[step], triangles[at++] = below[step];
        triangles[at++] = below[step + 1];
        if (step === 0) continue;
        triangles[at++] = above[step - 1], triangles[at++] = below[step];
        triangles[at++] = above[step];
      }
      const spare = above;
      above = below, below = spare;
    }
  }
  const firstTriangle = mesh.firstTriangle.map((first) => first * cuts * cuts);
  return { points, triangles, firstTriangle, rim: Int32Array.from(rim), coarsePoints };
}

/** For each edge, the one that runs the other way; −1 on the rim. */
function twinEdges({ points, triangles }: CellMesh): Int32Array {
  const twins = new Int32Array(triangles.length).fill(-1);
  const latest = new Int32Array(points.length / POINT).fill(-1);
  const earlier = new Int32Array(triangles.length);
  for (let edge = 0; edge < triangles.length; edge++) {
    const from = triangles[edge];
    let other = latest[triangles[nextCorner(edge)]];
    while (other >= 0 && (twins[other] >= 0 || triangles[nextCorner(other)] !== from)) {
      other = earlier[other];
    }
    if (other >= 0) twins[edge] = other, twins[other] = edge;
    else earlier[edge] = latest[from], latest[from] = edge;
  }
  return twins;
}

/** Cuts the `twins` between groups, and gives each side points of its own. */
function partGroups(mesh: CellMesh, twins: Int32Array, groups: Int32Array): CellMesh {
  const { firstTriangle } = mesh, groupOf = new Int32Array(twins.length / 3);
  groups.forEach((group, cell) =>
    groupOf.fill(group, firstTriangle[cell], firstTriangle[cell + 1])
  );
  const sameCorner = new UnionFind(twins.length);
  twins.forEach((twin, edge) => {
    if (twin < 0 || groupOf[Math.floor(twin / 3)] !== groupOf[Math.floor(edge / 3)]) {
      twins[edge] = -1;
    } else sameCorner.union(edge, nextCorner(twin));
  });
  const triangles = new Int32Array(twins.length), sources: number[] = [];
  for (let corner = 0; corner < triangles.length; corner++) {
    const first = sameCorner.find(corner);
    triangles[corner] = first < corner
      ? triangles[first]
      : sources.push(mesh.triangles[corner]) - 1;
  }
  const points = new Float64Array(POINT * sources.length)
    .map((_, at) => mesh.points[POINT * sources[Math.floor(at / POINT)] + at % POINT]);
  return { points, triangles, firstTriangle };
}
