// The polygons of a layer as one mesh, however they were drawn.
import earcut from "earcut";
import KDBush from "kdbush";
import { ringArea } from "../vector/ground_shapes.ts";
import type { Position } from "../vector/layer.ts";
import type { GroundPlane } from "../raster/ground_plane.ts";
import { type CellMesh, EAST, NORTH, POINT } from "./cell_mesh.ts";

/** Each cell is a list of polygons. Corners less than `snap` metres apart become one. */
export function polygonMesh(
  cells: readonly Position[][][][],
  plane: GroundPlane,
  snap: number,
): CellMesh {
  const { points, numbers } = weld(cells.flat(3), plane, snap);
  const ground = (point: number): Position => [
    points[POINT * point + EAST],
    points[POINT * point + NORTH],
  ];
  const areaOf = (...ring: number[]): number => ringArea(ring.map(ground));
  const triangles: number[] = [], firstTriangle = new Int32Array(cells.length + 1);

  function addFan(shell: number[]): boolean {
    const centre = points.length / POINT;
    for (let axis = 0; axis < POINT; axis++) {
      points.push(
        shell.reduce((sum, point) => sum + points[POINT * point + axis], 0) / shell.length,
      );
    }
    const fan = shell.map((point, at) => [centre, point, shell[(at + 1) % shell.length]]);
    if (!fan.every((triangle) => areaOf(...triangle) > 0)) {
      points.length -= POINT;
      return false;
    }
    triangles.push(...fan.flat());
    return true;
  }
  function addEars(rings: number[][]): void {
    let start = 0;
    const corners = rings.flat(), holes = rings.slice(0, -1).map((ring) => start += ring.length);
    const ears = earcut(corners.flatMap(ground), holes).map((at) => corners[at]);
    for (let at = 0; at < ears.length; at += 3) {
      const [a, b, c] = ears.slice(at, at + 3), area = areaOf(a, b, c);
      if (area) triangles.push(...area > 0 ? [a, b, c] : [a, c, b]);
    }
  }

  let next = 0;
  cells.forEach((polygons, cell) => {
    for (const polygon of polygons) {
      const [shell = [], ...holes] = polygon.map((ring) =>
        ring.map(() => numbers[next++]).filter((point, at, all) => point !== all.at(at - 1))
      );
      if (shell.length < 3) continue;
      if (ringArea(shell.map(ground)) < 0) shell.reverse();
      if (holes.length || shell.length > 12 || !addFan(shell)) {
        addEars([shell, ...holes.filter((hole) => hole.length > 2)]);
      }
    }
    firstTriangle[cell + 1] = triangles.length / 3;
  });
  return {
    points: Float64Array.from(points),
    triangles: Int32Array.from(triangles),
    firstTriangle,
  };
}

function weld(
  corners: readonly Position[],
  plane: GroundPlane,
  snap: number,
): { points: number[]; numbers: Int32Array } {
  const index = new KDBush(corners.length);
  for (const [x, y] of corners) index.add(...plane.toGround(x, y));
  index.finish();
  const points: number[] = [], numbers = new Int32Array(corners.length).fill(-1);
  corners.forEach(([x, y], corner) => {
    if (numbers[corner] >= 0) return;
    const [east, north] = plane.toGround(x, y);
    for (const near of index.within(east, north, snap)) {
      if (numbers[near] < 0) numbers[near] = points.length / POINT;
    }
    points.push(x, y, east, north);
  });
  return { points, numbers };
}
