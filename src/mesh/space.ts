// The closed surfaces that a mesh can cover, and how rigid pieces of them move.
import { type Pose, rotation, shift } from "./pose.ts";
import { cross, dot, plus, scaled, unit, type Vector } from "./vector.ts";

export interface Space {
  readonly area: number;
  /** The sides of a box that holds it. */
  readonly box: Vector;
  /** x and y repeat with the sides of the box. */
  readonly wraps: boolean;
  /** Maps the unit square onto it, keeping areas in proportion. */
  pointAt(u: number, v: number): Vector;
  /** The point of the surface nearest to one off it. */
  settle(point: Vector): Vector;
  /** The shortest straight step from one point to another. */
  between(from: Vector, to: Vector): Vector;
  /** Unit vectors to the east and to the north. */
  compass(point: Vector): readonly [Vector, Vector];
  /** A motion is an angular velocity on a sphere and a velocity on a plane; both add linearly. */
  velocity(motion: Vector, point: Vector): Vector;
  /** The motion that gives `point` a velocity, and, where that is possible, a spin in radians. */
  motion(point: Vector, velocity: Vector, spin: number): Vector;
  travel(motion: Vector, time: number): Pose;
  /** Numbers small patches of the surface, about `count` of them. */
  patches(count: number): SpacePatches;
}

export interface SpacePatches {
  readonly count: number;
  /** That of the point which starts at `points[start]`. */
  at(points: Float64Array, start: number): number;
  /** They are numbered row by row, with this many in each. */
  readonly cols: number;
  /** Writes x, y and z of the middle of each patch in a row. */
  middles(row: number, into: Float64Array): void;
}

export function sphere(radius: number): Space {
  return {
    area: 4 * Math.PI * radius ** 2,
    box: [2 * radius, 2 * radius, 2 * radius],
    wraps: false,
    pointAt: (u, v) => scaled(direction(2 * Math.PI * u, Math.asin(2 * v - 1)), radius),
    settle: (point) => scaled(unit(point), radius),
    between: (from, to) => plus(to, from, -1),
    compass(point: Vector): readonly [Vector, Vector] {
      const east: Vector = point[0] || point[1] ? unit([-point[1], point[0], 0]) : [0, 1, 0];
      return [east, cross(unit(point), east)];
    },
    velocity: cross,
    motion: (point, velocity, spin) =>
      plus(scaled(cross(point, velocity), 1 / dot(point, point)), unit(point), spin),
    travel: (motion, time) => rotation(scaled(motion, time)),
    patches: (count) => cubeFaces(count, radius),
  };
}

/** A rectangle whose opposite edges meet. */
export function wrappedPlane(width: number, height: number): Space {
  const nearest = (step: number, period: number): number =>
    step - period * Math.round(step / period);
  const within = (at: number, period: number): number => at - period * Math.floor(at / period);
  return {
    area: width * height,
    box: [width, height, Math.min(width, height)],
    wraps: true,
    pointAt: (u, v) => [u * width, v * height, 0],
    settle: (point) => [within(point[0], width), within(point[1], height), 0],
    between: (from, to) => [nearest(to[0] - from[0], width), nearest(to[1] - from[1], height), 0],
    compass: () => [[1, 0, 0], [0, 1, 0]],
    velocity: (motion) => motion,
    motion: (_point, velocity) => velocity,
    travel: (motion, time) => shift(scaled(motion, time)),
    patches(count: number): SpacePatches {
      const cols = Math.ceil(Math.sqrt(count * width / height)), rows = Math.ceil(count / cols);
      return {
        count: cols * rows,
        cols,
        middles(row: number, into: Float64Array): void {
          for (let col = 0; col < cols; col++) {
            into[3 * col] = (col + 0.5) * width / cols;
            into[3 * col + 1] = (row + 0.5) * height / rows;
          }
        },
        at(points: Float64Array, start: number): number {
          const u = points[start] / width, v = points[start + 1] / height;
          return Math.min(rows - 1, (v - Math.floor(v)) * rows | 0) * cols +
            Math.min(cols - 1, (u - Math.floor(u)) * cols | 0);
        },
      };
    },
  };
}

/** The unit vector at a longitude and a latitude in radians. */
export function direction(longitude: number, latitude: number): Vector {
  const ring = Math.cos(latitude);
  return [ring * Math.cos(longitude), ring * Math.sin(longitude), Math.sin(latitude)];
}

/** The level unit vector at a point towards an azimuth in radians. */
export function heading(space: Space, point: Vector, azimuth: number): Vector {
  const [east, north] = space.compass(point);
  return plus(scaled(east, Math.sin(azimuth)), north, Math.cos(azimuth));
}

export function separation(space: Space, a: Vector, b: Vector): number {
  const step = space.between(a, b);
  return Math.sqrt(dot(step, step));
}

// With it, t·(1 + b − b·|t|) is close to 4/π·atan t.
const BULGE = 0.35;

/** The squares are drawn smaller towards the middle of a face, which evens out their areas. */
function cubeFaces(count: number, radius: number): SpacePatches {
  const side = Math.ceil(Math.sqrt(count / 6)), half = side / 2 - 1e-6;
  const tangents = Float64Array.from({ length: side }, (_, index) => {
    const at = (index + 0.5) / half - 1;
    return 2 * at / (1 + BULGE + Math.sqrt((1 + BULGE) ** 2 - 4 * BULGE * Math.abs(at)));
  });
  return {
    count: 6 * side * side,
    cols: side,
    middles(row: number, into: Float64Array): void {
      const face = Math.floor(row / side), axis = face >> 1, u = tangents[row % side];
      const first = axis === 0 ? 1 : 0, second = axis === 2 ? 1 : 2;
      for (let col = 0; col < side; col++) {
        const v = tangents[col], scale = radius / Math.sqrt(1 + u * u + v * v);
        into[3 * col + axis] = face & 1 ? -scale : scale;
        into[3 * col + first] = u * scale, into[3 * col + second] = v * scale;
      }
    },
    at(points: Float64Array, start: number): number {
      const x = points[start], y = points[start + 1], z = points[start + 2];
      let face = 0, out = x, u = y, v = z;
      if (Math.abs(y) > Math.abs(out)) face = 2, out = y, u = x;
      if (Math.abs(z) > Math.abs(out)) face = 4, out = z, u = x, v = y;
      const scale = 1 / Math.abs(out);
      u *= scale, v *= scale;
      const row = (u * (1 + BULGE - BULGE * Math.abs(u)) + 1) * half | 0;
      const col = (v * (1 + BULGE - BULGE * Math.abs(v)) + 1) * half | 0;
      return ((face + (out < 0 ? 1 : 0)) * side + row) * side + col;
    },
  };
}
