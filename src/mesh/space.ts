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
  at(x: number, y: number, z: number): number;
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
    patches: cubeFaces,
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
      const index = (at: number, period: number, parts: number): number =>
        Math.min(parts - 1, within(at, period) / period * parts | 0);
      return {
        count: cols * rows,
        at: (x, y) => index(y, height, rows) * cols + index(x, width, cols),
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

function cubeFaces(count: number): SpacePatches {
  const side = Math.ceil(Math.sqrt(count / 6)), half = side / 2 - 1e-6;
  const onFace = (face: number, out: number, u: number, v: number): number => {
    const scale = half / Math.abs(out);
    return ((face + (out < 0 ? 1 : 0)) * side + (u * scale + half | 0)) * side +
      (v * scale + half | 0);
  };
  return {
    count: 6 * side * side,
    at(x: number, y: number, z: number): number {
      const ax = Math.abs(x), ay = Math.abs(y), az = Math.abs(z);
      if (ax >= ay && ax >= az) return onFace(0, x, y, z);
      return ay >= az ? onFace(2, y, x, z) : onFace(4, z, x, y);
    },
  };
}
