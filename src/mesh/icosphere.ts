// A subdivided icosahedron, as ten diamonds of two faces each and the two poles.
import type { Mesh } from "./mesh.ts";
import { direction, sphere } from "./space.ts";
import { triangulatedMesh } from "./triangles.ts";
import { scaled, type Vector } from "./vector.ts";

// Turned so that no edge between cells lies along 180°.
const FIRST_LONGITUDE = 0.1;

export function icosphereSize(level: number): number {
  return 10 * 4 ** level + 2;
}

/** Cells are hexagons but for twelve pentagons. Nodes with near numbers lie near each other. */
export function icosphere(level: number, radius: number): Mesh {
  const side = 2 ** level, stride = side + 1;
  const diamonds = Array.from({ length: 10 }, (_, diamond) => diamondNodes(diamond, side));
  const points = new Float64Array(3 * icosphereSize(level));
  diamonds.forEach((nodes, diamond) => {
    const corners = [0, side, side * stride, side * stride + side];
    cornersOf(diamond).forEach((corner, index) => {
      points.set(scaled(corner, radius), 3 * nodes[corners[index]]);
    });
    subdivide(points, nodes, side, radius);
  });
  return triangulatedMesh(sphere(radius), points, (visit) => {
    for (const nodes of diamonds) {
      for (let i = 0; i < side; i++) {
        for (let at = i * stride; at < i * stride + side; at++) {
          visit(nodes[at], nodes[at + stride], nodes[at + stride + 1]);
          visit(nodes[at], nodes[at + stride + 1], nodes[at + 1]);
        }
      }
    }
  }, (a, b, c) => triangleArea(points, 3 * a, 3 * b, 3 * c, radius));
}

/** West, north, south and east. Diamonds 0 to 4 touch the north pole. */
function cornersOf(diamond: number): Vector[] {
  const ring = (tenths: number): Vector =>
    direction(FIRST_LONGITUDE + tenths % 10 * Math.PI / 5, Math.atan(tenths % 2 ? -0.5 : 0.5));
  const west = 2 * (diamond % 5);
  return diamond < 5
    ? [ring(west), [0, 0, 1], ring(west + 1), ring(west + 2)]
    : [ring(west + 1), ring(west + 2), [0, 0, -1], ring(west + 3)];
}

/** The nodes of a diamond, with i running south-east and j north-east. Its far edges are others'. */
function diamondNodes(diamond: number, side: number): Int32Array {
  const poles = 10 * side * side;
  function nodeOf(diamond: number, i: number, j: number): number {
    if (i < side && j < side) return diamond * side * side + 2 * spreadBits(i) + spreadBits(j);
    const next = (diamond + 1) % 5;
    if (diamond < 5) {
      if (j < side) return nodeOf(diamond + 5, 0, j);
      return i === 0 ? poles : nodeOf(next, 0, side - i);
    }
    if (i < side) return nodeOf(next, i, 0);
    return j === 0 ? poles + 1 : nodeOf(next + 5, side - j, 0);
  }
  const nodes = new Int32Array((side + 1) ** 2);
  for (let i = 0, at = 0; i <= side; i++) {
    for (let j = 0; j <= side; j++) nodes[at++] = nodeOf(diamond, i, j);
  }
  return nodes;
}

/** Puts a zero between the bits, for Morton order. */
function spreadBits(value: number): number {
  value = (value | value << 8) & 0x00ff00ff;
  value = (value | value << 4) & 0x0f0f0f0f;
  value = (value | value << 2) & 0x33333333;
  return (value | value << 1) & 0x55555555;
}

function subdivide(points: Float64Array, nodes: Int32Array, side: number, radius: number): void {
  for (let step = side / 2; step >= 1; step /= 2) {
    for (let i = 0; i <= side; i += step) {
      for (let j = 0; j <= side; j += step) {
        const at = i * (side + 1) + j, reach = (i & step) * (side + 1) + (j & step);
        if (reach === 0) continue;
        const a = 3 * nodes[at - reach], b = 3 * nodes[at + reach], middle = 3 * nodes[at];
        const x = points[a] + points[b], y = points[a + 1] + points[b + 1];
        const z = points[a + 2] + points[b + 2], scale = radius / Math.sqrt(x * x + y * y + z * z);
        points[middle] = x * scale, points[middle + 1] = y * scale, points[middle + 2] = z * scale;
      }
    }
  }
}

// The solid angle of Van Oosterom and Strackee 1983.
function triangleArea(p: Float64Array, a: number, b: number, c: number, radius: number): number {
  const volume = p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]) +
    p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]) + p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c]);
  let dots = radius * radius;
  for (let k = 0; k < 3; k++) dots += p[a + k] * (p[b + k] + p[c + k]) + p[b + k] * p[c + k];
  return 2 * radius * radius * Math.atan(volume / (radius * dots));
}
