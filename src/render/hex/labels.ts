// Where the numbers of hexes and the names of places go. Everything here is in points.
import { type Measure, type Point, wrapText } from "../../core/marks.ts";
import { centreIndex } from "../../mesh/centre_index.ts";
import { type Box, boxAround, type HexMap, overlap, type Place } from "./model.ts";
import { PLACE_REACH, PLACE_SIGNS } from "./place_signs.ts";

export const SMALLEST_TEXT = 6;
// Of PT Sans, as shares of its size.
const CAP_HEIGHT = 0.7, DIGIT_WIDTH = 0.545, LINE_HEIGHT = 1.1;

export interface Numbering {
  readonly size: number;
  /** From the centre of a hex up to the baseline. */
  readonly rise: number;
  readonly width: number;
}

export interface Label {
  readonly lines: readonly (readonly [string, Point])[];
  readonly size: number;
  readonly box: Box;
  /** To its place, if it had to stand off. */
  readonly leader?: readonly [Point, Point];
}

export interface Labelling {
  readonly labels: readonly Label[];
  /** Names for which there was no room. */
  readonly unplaced: readonly string[];
  /** The hexes whose number, or whose sign, gives way to a place or a name. */
  readonly hiddenNumbers: ReadonlySet<number>;
  readonly hiddenSigns: ReadonlySet<number>;
}

/** The width of the longest number at a size of 1. */
export function numberWidth({ hexes }: HexMap, measure: Measure): number {
  const widthOf = (label: string): number =>
    /^\d*$/.test(label) ? DIGIT_WIDTH * label.length : measure(label, 1);
  return hexes.reduce((most, { label }) => Math.max(most, widthOf(label)), 0);
}

/** As high in the hex as they fit; undefined if they would take the middle from the sign. */
export function numberingAt(map: HexMap, hex: number, unitWidth: number): Numbering | undefined {
  const size = Math.max(SMALLEST_TEXT, Math.min(0.17 * hex, 0.55 * hex / unitWidth));
  const width = size * unitWidth, half = (width / 2 + 0.2) / hex;
  const top = map.orientation === "flat"
    ? Math.min(0.5 - Math.max(0.04, 1 / hex), Math.sqrt(3) * (1 / Math.sqrt(3) - half))
    : (1 - half) / Math.sqrt(3) - 0.03;
  const rise = top * hex - CAP_HEIGHT * size;
  return map.numbered && half < 0.5 && rise > 0.16 * hex ? { size, rise, width } : undefined;
}

/** The scale of the signs of places, which stay legible on small hexes. */
export function placeScale(hex: number): number {
  return Math.max(0.2, hex / 100);
}

function rank({ kind }: Place): number {
  return Object.keys(PLACE_SIGNS).indexOf(kind);
}

/** The places of a hex whose signs would cover each other stand in a ring about its centre. */
export function spreadPlaces({ places, hexes }: HexMap, hex: number): Place[] {
  const apart = 1.8 * PLACE_REACH * placeScale(hex) / hex;
  const covers = (a: Place, b: Place): boolean =>
    a !== b && overlap(boxAround(a.at, 0.45 * apart), boxAround(b.at, 0.45 * apart));
  return [...Map.groupBy(places, (place) => place.hex)].flatMap(([at, group]) => {
    if (!group.some((a) => group.some((b) => covers(a, b)))) return group;
    const [x, y] = hexes[at].centre, turn = 2 * Math.PI / group.length;
    const radius = Math.min(0.4, 0.55 * apart / Math.sin(turn / 2));
    // The ring keeps their order, and is turned to move the first of them least.
    const bearing = ({ at }: Place): number => Math.atan2(y - at[1], x - at[0]);
    const ring = group.toSorted((a, b) => bearing(a) - bearing(b));
    return ring.map((place, step): Place => {
      const angle = bearing(ring[0]) + step * turn;
      return { ...place, at: [x - radius * Math.cos(angle), y - radius * Math.sin(angle)] };
    });
  });
}

// Below first, which keeps a name in the hex of its place and clear of the numbers.
const DIRECTIONS: readonly Point[] = [
  [0, 1],
  [1, 0],
  [-1, 0],
  [0, -1],
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];
// In sizes of the text. Those beyond the first get a leader.
const STAND_OFFS = [0, 1.2, 2.4, 4];

/** Greedy: great places first, each in the free spot that hides the fewest numbers. */
export function placeLabels(
  map: HexMap,
  hex: number,
  numbering: Numbering | undefined,
  measure: Measure,
): Labelling {
  const labels: Label[] = [], unplaced: string[] = [];
  const hiddenNumbers = new Set<number>(), hiddenSigns = new Set<number>();
  const labelling = { labels, unplaced, hiddenNumbers, hiddenSigns };
  if (!map.places.length) return labelling;

  const scaled = ([x, y]: Point): Point => [x * hex, y * hex];
  const centres = map.hexes.map(({ centre }) => scaled(centre)), within = centreIndex(centres, hex);
  const near = ([left, top, right, bottom]: Box): number[] =>
    within(
      (left + right) / 2,
      (top + bottom) / 2,
      hex + Math.hypot(right - left, bottom - top) / 2,
    );
  const numbersUnder = (box: Box): number[] =>
    near(box).filter((at) => {
      if (!numbering) return false;
      const [x, y] = centres[at], half = CAP_HEIGHT * numbering.size / 2;
      return overlap(box, boxAround([x, y - numbering.rise - half], numbering.width / 2, half));
    });
  const taken: Box[] = [];
  const take = (box: Box): void => {
    taken.push(box);
    for (const at of numbersUnder(box)) hiddenNumbers.add(at);
    for (const at of near(box)) {
      const [x, y] = centres[at];
      if (overlap(box, boxAround([x, y + 0.08 * hex], 0.2 * hex, 0.14 * hex))) hiddenSigns.add(at);
    }
  };
  const reach = 0.85 * PLACE_REACH * placeScale(hex);
  for (const { at } of map.places) take(boxAround(scaled(at), reach));

  for (const place of map.places.filter(({ name }) => name).sort((a, b) => rank(a) - rank(b))) {
    const size = Math.max(7, 0.21 * hex) * (rank(place) < 2 ? 1.2 : 1), at = scaled(place.at);
    const others = taken.filter((box) => overlap(box, boxAround(at, 24 * size + reach)));
    let best: Label | undefined, least = Infinity;
    for (const [order, label] of spotsFor(place.name, at, reach, size, measure).entries()) {
      const { box, leader } = label;
      if (box[0] < 0 || box[1] < 0 || box[2] > map.width * hex || box[3] > map.height * hex) {
        continue;
      }
      const cost = order / DIRECTIONS.length + (leader ? 4 : 0);
      if (cost >= least || others.some((other) => overlap(box, other))) continue;
      if (leader && stepsOf(leader).some((step) => others.some((it) => overlap(step, it)))) {
        continue;
      }
      const total = cost + numbersUnder(box).length;
      if (total < least) best = label, least = total;
    }
    if (!best) unplaced.push(place.name);
    else {
      labels.push(best);
      take(best.box);
      if (best.leader) taken.push(...stepsOf(best.leader));
    }
  }
  return labelling;
}

function spotsFor(name: string, at: Point, reach: number, size: number, measure: Measure): Label[] {
  const widthOf = (text: string): number => measure(text, size, true);
  const shapes = [11, 7].map((ems) => wrapText(name, ems * size, widthOf))
    .filter((lines, index) => !index || lines.join(" ") === name);
  return STAND_OFFS.flatMap((off) =>
    shapes.flatMap((lines) => {
      const across = Math.max(...lines.map(widthOf)) / 2 + 0.2 * size;
      const down = lines.length * LINE_HEIGHT * size / 2, gap = reach + 0.1 + off * size;
      return DIRECTIONS.map(([dx, dy]): Label => {
        const x = at[0] + dx * (gap + across), y = at[1] + dy * (gap + down);
        const towards = (far: number): Point => [at[0] + dx * far, at[1] + dy * far];
        return {
          size,
          box: boxAround([x, y], across, down),
          lines: lines.map((
            line,
            row,
          ) => [line, [x, y - down + (row * LINE_HEIGHT + 0.85) * size]]),
          leader: off ? [towards(reach + 0.6), towards(gap)] : undefined,
        };
      });
    })
  );
}

function stepsOf([from, to]: readonly [Point, Point]): Box[] {
  return Array.from({ length: 9 }, (_, step) => {
    const along = (axis: number): number => from[axis] + (to[axis] - from[axis]) * step / 8;
    return boxAround([along(0), along(1)], 0.4);
  });
}
