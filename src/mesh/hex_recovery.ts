// Finds the rows and columns of a layer of hexes from their shapes alone.
//
// From a hex in the middle, each hex places those around it with its own sides as the measure. So
// the grid may be turned, stretched, bent by a projection, drawn by hand or clipped at a border.
import type { Position } from "../vector/layer.ts";
import { ringArea } from "../vector/ground_shapes.ts";
import { centreIndex } from "./centre_index.ts";
import { HEX_AREA, inLanes, type Orientation } from "./hex_lattice.ts";

/** Axial coordinates: q counts lanes, and r runs along them. */
export type Axial = readonly [q: number, r: number];

/** A lattice of regular hexes on a sheet, whose unit is a hex from flat to flat, with y down. */
export interface RecoveredLattice {
  readonly orientation: Orientation;
  readonly width: number;
  readonly height: number;
  /** Whether the first lane starts half a hex later than the second. */
  readonly firstShifted: boolean;
  /** From 0 at the top left. */
  cellOf(hex: number): [col: number, row: number];
  centreOf(hex: number): Position;
  /** Neighbours share their corners to the bit. */
  ringOf(hex: number): Position[];
  /** Clockwise from north, or from north-east if pointy; −1 where there is none. */
  neighboursOf(hex: number): number[];
  /** The hex at a point of the sheet, or −1. */
  hexAt(point: Position): number;
  toSheet(ground: Position): Position;
  /** Undefined off the hexes. */
  toGround(point: Position): Position | undefined;
}

/** The centre of a hex on the ground, and the steps to the next in q and in r. */
interface Frame {
  readonly centre: Position;
  readonly q: Position;
  readonly r: Position;
}

interface Shape {
  readonly centre: Position;
  /** To the centres of its six neighbours, anticlockwise; unset if it is no whole hexagon. */
  readonly steps?: readonly Position[];
}

const HALF_EDGE = 1 / Math.sqrt(12);
// In hexes: how far a centre may lie from where its neighbour expects it.
const TOLERANCE = 0.25;
// The sine of the least turn that makes a corner.
const LEAST_TURN = 0.25;
const CORNERS = [[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]] as const;
const AROUND: Readonly<Record<Orientation, readonly Axial[]>> = {
  flat: [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]],
  pointy: [[-1, 1], [0, 1], [1, 0], [1, -1], [0, -1], [-1, 0]],
};

const minus = (a: Position, b: Position): Position => [a[0] - b[0], a[1] - b[1]];
const cross = (a: Position, b: Position): number => a[0] * b[1] - a[1] * b[0];
const length = ([x, y]: Position): number => Math.sqrt(x * x + y * y);
const keyOf = (q: number, r: number): number => q * 2 ** 24 + r;

/** `shells` are on the ground. Undefined if they are not hexes of one grid. */
export function recoverLattice(shells: readonly Position[][]): RecoveredLattice | undefined {
  const shapes = shells.map(shapeOf), areas = shells.map((shell) => Math.abs(ringArea(shell)));
  const sizes = Float64Array.from(areas.filter((_, hex) => shapes[hex].steps)).sort();
  const usual = sizes[sizes.length >> 1];
  // A clipped piece may have six corners too. Whole hexes in degrees shrink towards the pole.
  const isWhole = (hex: number): boolean => !!shapes[hex].steps && areas[hex] > 0.3 * usual;
  const whole = [...shapes.keys()].filter(isWhole);
  if (3 * whole.length < shapes.length) return undefined;
  const within = centreIndex(shapes.map(({ centre }) => centre), Math.sqrt(usual));
  const nearest = (among: readonly number[], to: Position): number =>
    among.reduce((a, b) =>
      length(minus(shapes[b].centre, to)) < length(minus(shapes[a].centre, to)) ? b : a
    );
  const middle = [0, 1].map((axis) =>
    shapes.reduce((sum, { centre }) => sum + centre[axis] / shapes.length, 0)
  ) as Position;
  const seed = nearest(whole, middle);
  const { orientation, frame } = firstFrame(shapes[seed]);
  const reach = 1.3 * Math.max(...shapes[seed].steps!.map(length));

  const frames: Frame[] = [], axials: Axial[] = [], queue = [seed], taken = new Set([0]);
  frames[seed] = frame, axials[seed] = [0, 0];
  const settle = (hex: number, from: number, [q, r]: Axial, own: Frame): void => {
    frames[hex] = own, axials[hex] = [axials[from][0] + q, axials[from][1] + r];
    taken.add(keyOf(...axials[hex]));
  };
  const placeWhole = (hex: number, from: number): boolean => {
    const { centre, steps = [] } = shapes[hex], known = frames[from];
    const exact = offsetIn(known, centre), offset = rounded(exact);
    const like = (step: Position): Position =>
      steps.reduce((a, b) => length(minus(b, step)) < length(minus(a, step)) ? b : a);
    settle(hex, from, offset, { centre, q: like(known.q), r: like(known.r) });
    queue.push(hex);
    return apart(exact, offset) < TOLERANCE;
  };
  for (let done = 0, island = 0; done < whole.length; done++) {
    if (done === queue.length) {
      while (frames[whole[island]]) island++;
      if (!placeWhole(whole[island], nearest(queue, shapes[whole[island]].centre))) {
        return undefined;
      }
    }
    const from = queue[done], [x, y] = frames[from].centre;
    for (const hex of within(x, y, reach)) {
      if (!frames[hex] && isWhole(hex) && !placeWhole(hex, from)) return undefined;
    }
  }
  // Large pieces first: a sliver lies near a border, and takes the side that is still free.
  const pieces = [...shapes.keys()].filter((hex) => !frames[hex]).sort((a, b) =>
    areas[b] - areas[a]
  );
  for (const hex of pieces) {
    const { centre } = shapes[hex],
      near = within(centre[0], centre[1], 3 * reach).filter(isWhole);
    const from = nearest(near.length ? near : whole, centre), known = frames[from];
    if (areas[hex] > 1.5 * Math.abs(cross(known.q, known.r))) return undefined;
    const exact = offsetIn(known, centre), [q, r] = rounded(exact);
    const [offset = [q, r] as const] = [[0, 0], ...AROUND.flat].map((
      [a, b],
    ): Axial => [q + a, r + b])
      .filter((it) =>
        apart(exact, it) < 0.7 &&
        !taken.has(keyOf(axials[from][0] + it[0], axials[from][1] + it[1]))
      )
      .sort((a, b) => apart(exact, a) - apart(exact, b));
    settle(hex, from, offset, { ...known, centre: pointIn(known, offset) });
  }
  const closest = (ground: Position): number => {
    for (const radius of [0.5 * reach, 3 * reach]) {
      const near = within(ground[0], ground[1], radius);
      if (near.length) return nearest(near, ground);
    }
    return seed;
  };
  return latticeOf(orientation, axials, frames, closest);
}

function latticeOf(
  orientation: Orientation,
  axials: readonly Axial[],
  frames: readonly Frame[],
  closest: (ground: Position) => number,
): RecoveredLattice {
  const byKey = new Map(axials.map(([q, r], hex) => [keyOf(q, r), hex]));
  // Across the lanes a step is half an edge, and along them half a hex.
  const range = (of: (axial: Axial) => number): number[] =>
    [Math.min, Math.max].map((pick) => axials.reduce((it, at) => pick(it, of(at)), of(axials[0])));
  const [firstLane, lastLane] = range(([q]) => q), [start, end] = range(([q, r]) => 2 * r + q);
  const steps = ([q, r]: Axial): Position => [2 + 3 * (q - firstLane), 1 + 2 * r + q - start];
  const onSheet = ([across, along]: Position): Position =>
    inLanes(orientation, across * HALF_EDGE, along / 2);
  const axialAt = ([x, y]: Position): Axial => {
    const [across, along] = inLanes(orientation, x, y),
      q = firstLane + (across / HALF_EDGE - 2) / 3;
    return [q, (2 * along - 1 + start - q) / 2];
  };
  const hexOf = ([q, r]: Axial): number => byKey.get(keyOf(q, r)) ?? -1;
  const [width, height] = onSheet([4 + 3 * (lastLane - firstLane), 2 + end - start]);
  return {
    orientation,
    width,
    height,
    firstShifted: ((firstLane - start) & 1) === 1,
    cellOf(hex): [number, number] {
      const [q, r] = axials[hex];
      return inLanes(orientation, q - firstLane, (2 * r + q - start) >> 1);
    },
    centreOf: (hex) => onSheet(steps(axials[hex])),
    ringOf(hex): Position[] {
      const [across, along] = steps(axials[hex]);
      return CORNERS.map(([p, s]) => onSheet([across + p, along + s]));
    },
    neighboursOf: (hex) =>
      AROUND[orientation].map(([q, r]) => hexOf([axials[hex][0] + q, axials[hex][1] + r])),
    hexAt: (point) => hexOf(rounded(axialAt(point))),
    toSheet(ground): Position {
      const hex = closest(ground), [q, r] = offsetIn(frames[hex], ground);
      return onSheet(steps([axials[hex][0] + q, axials[hex][1] + r]));
    },
    toGround(point): Position | undefined {
      const exact = axialAt(point), axial = rounded(exact), frame = frames[hexOf(axial)];
      return frame && pointIn(frame, [exact[0] - axial[0], exact[1] - axial[1]]);
    },
  };
}

/** The side that is nearest to level, or to upright, decides which way the hexes point. */
function firstFrame({ centre, steps = [] }: Shape): { orientation: Orientation; frame: Frame } {
  const towards = ([x, y]: Position): [at: number, cosine: number] => {
    const cosines = steps.map((step) => (step[0] * x + step[1] * y) / length(step));
    return [cosines.indexOf(Math.max(...cosines)), Math.max(...cosines)];
  };
  const [south, southward] = towards([0, -1]), [east, eastward] = towards([1, 0]);
  return southward >= eastward
    ? { orientation: "flat", frame: { centre, q: steps[(south + 1) % 6], r: steps[south] } }
    : { orientation: "pointy", frame: { centre, q: steps[(east + 5) % 6], r: steps[east] } };
}

function shapeOf(shell: readonly Position[]): Shape {
  const area = ringArea(shell), tiny = 0.02 * Math.sqrt(Math.abs(area) / HEX_AREA);
  const ring = (area < 0 ? shell.toReversed() : shell)
    .filter((point, at, all) => length(minus(point, all.at(at - 1)!)) > tiny / all.length);
  const corners = ring.filter((point, at) => {
    const before = minus(point, ring.at(at - 1)!),
      after = minus(ring[(at + 1) % ring.length], point);
    return Math.abs(cross(before, after)) > LEAST_TURN * length(before) * length(after);
  });
  const points = corners.length > 2 ? corners : shell, centre: Position = [0, 0];
  for (const [x, y] of points) centre[0] += x / points.length, centre[1] += y / points.length;
  if (corners.length !== 6) return { centre };
  const steps = corners.map((corner, at): Position => {
    const next = corners[(at + 1) % 6];
    return [corner[0] + next[0] - 2 * centre[0], corner[1] + next[1] - 2 * centre[1]];
  });
  // In a hexagon of a lattice, however stretched, each step is the sum of the two beside it.
  const isEven = steps.every((step, at) =>
    length(minus(minus(step, steps[(at + 1) % 6]), steps[(at + 5) % 6])) < 0.15 * length(step)
  );
  // And its corners lie opposite each other, unless it was clipped.
  const isCentred = corners.slice(0, 3).every((corner, at) =>
    length(minus(minus(corner, centre), minus(centre, corners[at + 3]))) < 0.1 * length(steps[at])
  );
  return isEven && isCentred ? { centre, steps } : { centre };
}

function offsetIn({ centre, q, r }: Frame, point: Position): Axial {
  const offset = minus(point, centre), area = cross(q, r);
  return [cross(offset, r) / area, cross(q, offset) / area];
}

function pointIn({ centre, q, r }: Frame, [a, b]: Axial): Position {
  return [centre[0] + a * q[0] + b * r[0], centre[1] + a * q[1] + b * r[1]];
}

/** In hexes. */
function apart(a: Axial, b: Axial): number {
  const q = a[0] - b[0], r = a[1] - b[1];
  return Math.sqrt(q * q + q * r + r * r);
}

/** The hex that holds a point, by rounding its cube coordinates. */
function rounded([q, r]: Axial): Axial {
  const a = Math.round(q), b = Math.round(r), c = Math.round(-q - r);
  const offQ = Math.abs(a - q), offR = Math.abs(b - r), offS = Math.abs(c + q + r);
  return offQ > offR && offQ > offS ? [-b - c, b] : offR > offS ? [a, -a - c] : [a, b];
}
