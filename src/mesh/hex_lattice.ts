// Rows and columns of hexes on a plane of metres, and which of them a shape touches.
//
// The work is done in lanes: the straight columns of flat hexes, or the rows of pointy ones. Odd
// lanes are shifted by half a hex. Across the lanes a step is half an edge, and along them half a
// hex, so that every corner and centre lies at whole steps.
import type { Position } from "../vector/layer.ts";
import type { Bounds } from "../raster/grid.ts";

export type Orientation = "flat" | "pointy";

/** A hex is named by its slot: `row * cols + col`, from the top left. */
export interface HexLattice {
  readonly rows: number;
  readonly cols: number;
  /** Flat to flat. */
  readonly size: number;
  readonly orientation: Orientation;
  readonly left: number;
  readonly top: number;
}

type Shape = Omit<HexLattice, "left" | "top">;

/** The area of a hex that is 1 from flat to flat. */
export const HEX_AREA = Math.sqrt(3) / 2;
const HALF_EDGE = 1 / Math.sqrt(12);
const CORNER_STEPS = [[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]] as const;

/** Steps across and along the lanes from a centre to its corners, anticlockwise on the map. */
export function cornerSteps(orientation: Orientation): (readonly [number, number])[] {
  return orientation === "flat" ? CORNER_STEPS.toReversed() : [...CORNER_STEPS];
}

/** A pair given as (x, y) in the order (across, along), or the other way round. */
export function inLanes<T>(orientation: Orientation, x: T, y: T): [T, T] {
  return orientation === "flat" ? [x, y] : [y, x];
}

export function centreSteps({ cols, orientation }: HexLattice, slot: number): [number, number] {
  const col = slot % cols, row = (slot - col) / cols, flat = orientation === "flat";
  const lane = flat ? col : row;
  return [2 + 3 * lane, 1 + 2 * (flat ? row : col) + (lane & 1)];
}

export function stepsToGround(lattice: HexLattice, across: number, along: number): Position {
  const { size, left, top } = lattice, p = across * HALF_EDGE * size, s = along * size / 2;
  return lattice.orientation === "flat" ? [left + p, top - s] : [left + s, top - p];
}

/** The width and height of the box around all the hexes. */
export function latticeSpan({ rows, cols, size, orientation }: Shape): [number, number] {
  const [lanes, length] = inLanes(orientation, cols, rows);
  const along = (length + (lanes > 1 ? 0.5 : 0)) * size;
  return inLanes(orientation, (3 * lanes + 1) * HALF_EDGE * size, along);
}

/** The fewest hexes that cover a box without a notch, given their size or their number. */
export function coveringLattice(
  [west, south, east, north]: Bounds,
  request: Partial<Shape> & Pick<Shape, "orientation">,
): HexLattice {
  const { orientation } = request;
  const [across, along] = inLanes(orientation, east - west, north - south);
  let [lanes, length] = inLanes(orientation, request.cols, request.rows);
  const size = request.size ?? Math.max(
    lanes ? across / ((3 * lanes - 1) * HALF_EDGE) : 0,
    length ? along / (length - 0.5) : 0,
  );
  lanes ??= Math.max(1, Math.ceil((across / (size * HALF_EDGE) + 1) / 3 - 1e-9));
  length ??= Math.max(1, Math.ceil(along / size + 0.5 - 1e-9));
  const [cols, rows] = inLanes(orientation, lanes, length);
  const shape = { rows, cols, size, orientation }, [width, height] = latticeSpan(shape);
  return { ...shape, left: (west + east - width) / 2, top: (south + north + height) / 2 };
}

/** Visits each hex that a path enters. `growth` is the share by which hexes count as larger. */
export function hexesAlong(
  lattice: HexLattice,
  path: readonly Position[],
  growth: number,
  visit: (slot: number) => void,
): void {
  const [lanes, length] = inLanes(lattice.orientation, lattice.cols, lattice.rows);
  const steps = path.map((point) => groundToSteps(lattice, point)), reach = 1 + growth;
  for (let at = 1; at < steps.length; at++) {
    const [p0, s0] = steps[at - 1], [p1, s1] = steps[at];
    const firstLane = Math.max(0, Math.ceil((Math.min(p0, p1) - 2 - 2 * reach) / 3));
    const lastLane = Math.min(lanes - 1, Math.floor((Math.max(p0, p1) - 2 + 2 * reach) / 3));
    for (let lane = firstLane; lane <= lastLane; lane++) {
      const p = 2 + 3 * lane, offset = 1 + (lane & 1);
      const [enter, leave] = within(p0 - p, p1 - p, 2 * reach)
        .map((share) => s0 + (s1 - s0) * Math.max(0, Math.min(1, share)) - offset);
      const first = Math.max(0, Math.ceil((Math.min(enter, leave) - reach) / 2));
      const last = Math.min(length - 1, Math.floor((Math.max(enter, leave) + reach) / 2));
      for (let place = first; place <= last; place++) {
        const s = offset + 2 * place;
        if (crossesHex(p0 - p, s0 - s, p1 - p, s1 - s, reach)) visit(slotOf(lattice, lane, place));
      }
    }
  }
}

/** Visits each hex whose centre lies within a polygon, by the even-odd rule. */
export function hexesInside(
  lattice: HexLattice,
  rings: readonly (readonly Position[])[],
  visit: (slot: number) => void,
): void {
  const [lanes, length] = inLanes(lattice.orientation, lattice.cols, lattice.rows);
  const cuts = new Map<number, number[]>();
  for (const ring of rings) {
    const steps = ring.map((point) => groundToSteps(lattice, point));
    steps.forEach(([p1, s1], index) => {
      const [p0, s0] = steps.at(index - 1)!;
      const end = Math.min(lanes, Math.ceil((Math.max(p0, p1) - 2) / 3));
      for (let lane = Math.max(0, Math.ceil((Math.min(p0, p1) - 2) / 3)); lane < end; lane++) {
        if (!cuts.has(lane)) cuts.set(lane, []);
        cuts.get(lane)!.push(s0 + (s1 - s0) * (2 + 3 * lane - p0) / (p1 - p0));
      }
    });
  }
  for (const [lane, along] of cuts) {
    const places = along.map((s) => Math.ceil((s - 1 - (lane & 1)) / 2)).sort((a, b) => a - b);
    for (let at = 1; at < places.length; at += 2) {
      const end = Math.min(length, places[at]);
      for (let place = Math.max(0, places[at - 1]); place < end; place++) {
        visit(slotOf(lattice, lane, place));
      }
    }
  }
}

function slotOf({ cols, orientation }: HexLattice, lane: number, place: number): number {
  return orientation === "flat" ? place * cols + lane : lane * cols + place;
}

function groundToSteps({ size, left, top, orientation }: HexLattice, [x, y]: Position): Position {
  const [p, s] = inLanes(orientation, x - left, top - y);
  return [p / (HALF_EDGE * size), 2 * s / size];
}

/** A hex is where three bands overlap. The ends are in steps from its centre. */
function crossesHex(p0: number, s0: number, p1: number, s1: number, reach: number): boolean {
  const a = within(s0, s1, reach);
  const b = within(s0 + p0, s1 + p1, 2 * reach), c = within(s0 - p0, s1 - p1, 2 * reach);
  return Math.max(0, a[0], b[0], c[0]) <= Math.min(1, a[1], b[1], c[1]);
}

/** The part of the way from `from` to `to` that lies within ±`limit`. */
function within(from: number, to: number, limit: number): [number, number] {
  if (from === to) return Math.abs(from) <= limit ? [0, 1] : [Infinity, -Infinity];
  const a = (-limit - from) / (to - from), b = (limit - from) / (to - from);
  return a < b ? [a, b] : [b, a];
}
