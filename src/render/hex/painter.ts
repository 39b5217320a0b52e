// The map itself, without its furniture, at one size of hex.
import type { Mark, Measure, Point } from "../../core/marks.ts";
import type { Position } from "../../vector/layer.ts";
import { boundsOf } from "../../vector/shapes.ts";
import { borderInk, INK, numberInk, PAPER, signMarks } from "./inks.ts";
import { numberingAt, numberWidth, placeLabels, placeScale, spreadPlaces } from "./labels.ts";
import { type Box, boxAround, type DrawnHex, type HexMap, overlap, type Route } from "./model.ts";
import { placeMarks } from "./place_signs.ts";
import { signOn, SIGNS } from "./signs.ts";

export interface Painter {
  /** What shows in a window, or everything. Both are in points from the map's top left. */
  paint(window?: Box): Mark[];
  /** What had to be left out, in sentences. */
  readonly problems: readonly string[];
}

// Points from flat to flat, below which a sign is a blot, and a border only darkens the map.
const LEAST_SIGNED = 11, LEAST_BORDERED = 7;
const RIVER = "#2a6cb0", RIVER_BANK = "#d5e9f5", ROAD = "#7a2e1a", VERGE = "#f8efd9";
const COAST = "#24425e";

export function riverMarks(paths: readonly (readonly Point[])[], width: number): [Mark, Mark] {
  return [
    { kind: "lines", paths, stroke: RIVER_BANK, width: 1.3 * width + 0.45 },
    { kind: "lines", paths, stroke: RIVER, width },
  ];
}

export function roadMarks(paths: readonly (readonly Point[])[], width: number): Mark[] {
  return [
    { kind: "lines", paths, stroke: VERGE, width: 2.1 * width },
    { kind: "lines", paths, stroke: ROAD, width, dash: [2.6 * width, 2.2 * width] },
  ];
}

/** `hex` is in points from flat to flat. */
export function painterOf(given: HexMap, hex: number, measure: Measure): Painter {
  const map = { ...given, places: spreadPlaces(given, hex) };
  const numbering = numberingAt(map, hex, numberWidth(map, measure));
  const { labels, unplaced, hiddenNumbers, hiddenSigns } = placeLabels(
    map,
    hex,
    numbering,
    measure,
  );
  const scaled = ([x, y]: Point): Point => [x * hex, y * hex];
  const boxOf = (paths: readonly (readonly Point[])[]): Box =>
    boundsOf(paths as Position[][]).map((side, at) =>
      (side + (at < 2 ? -0.1 : 0.1)) * hex
    ) as never;
  const located = <T>(items: readonly T[], pathsOf: (item: T) => readonly (readonly Point[])[]) => {
    const boxes = items.map((item) => boxOf(pathsOf(item)));
    return (window: Box): T[] => items.filter((_, at) => overlap(window, boxes[at]));
  };
  const hexesIn = located([...map.hexes.keys()], (at) => map.hexes[at].rings);
  const [riversIn, roadsIn] = [map.rivers, map.roads].map((it) =>
    located(it, ({ line }) => [line])
  );
  const coastIn = located(map.coast, (side) => [side]);
  const figures = new Map<string, Mark[]>();
  const figure = (key: string, make: () => Mark[]): Mark[] =>
    figures.get(key) ?? figures.set(key, make()).get(key)!;
  const lineOf = ({ line }: Route): Point[] => thinned(line.map(scaled));
  const ringsOf = (members: readonly number[]): Point[][] =>
    members.flatMap((at) => map.hexes[at].rings.map((ring) => ring.map(scaled)));
  const signOf = ({ biome, landform }: DrawnHex): string => signOn(landform, biome.sign);
  const isWater = (at: number): boolean => SIGNS[map.hexes[at].biome.sign].water ?? false;

  function paint(window: Box = [-Infinity, -Infinity, Infinity, Infinity]): Mark[] {
    const shown = hexesIn(window);
    const patches = [...Map.groupBy(shown, (at) => map.hexes[at].biome)]
      .map(([{ color }, members]) => ({ color, members, paths: ringsOf(members) }));
    const fills = (water: boolean): Mark[] =>
      patches.filter(({ members }) => isWater(members[0]) === water)
        .map(({ color, paths }) => ({ kind: "rings", paths, fill: color }));
    const within = (marks: Mark[]): Mark[] =>
      marks.length ? [{ kind: "group", marks, clip: patches.flatMap(({ paths }) => paths) }] : [];

    const rivers = [...Map.groupBy(riversIn(window), ({ weight }) => Math.round(12 * weight))]
      .map(([step, routes]) => riverMarks(routes.map(lineOf), hex * (0.028 + 0.005 * step)));
    const roads = roadsIn(window).map(lineOf), size = scaled([map.width, map.height]);
    const borders = patches.map(({ color, paths }): Mark => (
      {
        kind: "rings",
        paths,
        stroke: borderInk(color),
        width: Math.max(Math.min(0.45, hex / 45), hex / 70),
      }
    ));
    const coast = coastIn(window).map((side) => side.map(scaled));
    return [
      ...fills(false),
      ...within([
        ...map.relief ? [{ kind: "image", href: map.relief, size } as const] : [],
        ...[0, 1].flatMap((layer) => rivers.map((marks) => marks[layer])),
      ]),
      // Over the rivers, which so end at the shore of the hexes.
      ...fills(true),
      ...hex < LEAST_BORDERED ? [] : borders,
      { kind: "lines", paths: coast, stroke: COAST, width: Math.max(0.4, hex / 30) },
      ...hex < LEAST_SIGNED ? [] : patches.flatMap(({ color, members }) => signs(color, members)),
      ...within(roads.length ? roadMarks(roads, Math.max(0.5, hex / 30)) : []),
      ...patches.flatMap(({ color, members }) => numbers(color, members)),
      ...places(window),
    ];
  }

  function signs(color: string, members: readonly number[]): Mark[] {
    // A sign takes the room between the number and the foot of the hex.
    const top = numbering ? Math.min(0.3, numbering.rise / hex - 0.06) : 0.3;
    const scale = Math.min(1.05, (top + 0.37) / 0.58), drop = numbering ? (0.41 - top) / 2 : 0;
    const kept = members.filter((at) => !hiddenSigns.has(at)).map((at) => map.hexes[at]);
    return [...Map.groupBy(kept, signOf)].filter(([sign]) => sign !== "none")
      .map(([sign, hexes]) => ({
        kind: "stamp",
        marks: figure(sign + color, () => signMarks(sign, color, scale * hex / 100)),
        scale: scale * hex / 100,
        at: hexes.map(({ centre: [x, y] }) => scaled([x, y + drop])),
      }));
  }

  function numbers(color: string, members: readonly number[]): Mark[] {
    if (!numbering) return [];
    const lettering = { size: numbering.size, color: numberInk(color), anchor: "middle" } as const;
    const kept = members.filter((at) => !hiddenNumbers.has(at)).map((at) => map.hexes[at]);
    return [...Map.groupBy(kept.filter(({ label }) => label), ({ crossed }) => crossed)]
      .map(([crossed, hexes]) => ({
        kind: "text",
        items: hexes.map((
          { label, centre: [x, y] },
        ) => [label, [x * hex, y * hex - numbering.rise]]),
        ...lettering,
        halo: crossed ? color : undefined,
      }));
  }

  function places(window: Box): Mark[] {
    const shown = map.places.filter(({ at }) => overlap(window, boxAround(scaled(at), hex + 5)));
    const names = labels.filter(({ box }) => overlap(window, box));
    const paths = labels.flatMap(({ leader }) => leader ? [leader] : []);
    return [
      { kind: "lines", paths, stroke: PAPER, width: Math.max(1.5, hex / 22) },
      { kind: "lines", paths, stroke: INK, width: Math.max(0.5, hex / 60) },
      ...[...Map.groupBy(shown, ({ kind }) => kind)].reverse().map(([kind, members]): Mark => ({
        kind: "stamp",
        marks: figure(kind, () => placeMarks(kind)),
        scale: placeScale(hex),
        at: members.map(({ at }) => scaled(at)),
      })),
      ...names.map(({ lines: items, size }): Mark => (
        { kind: "text", items, size, color: INK, halo: PAPER, bold: true, anchor: "middle" }
      )),
    ];
  }

  const problems = [];
  if (map.numbered && !numbering) {
    problems.push("The hexes are too small for their numbers, which are left out.");
  }
  if (unplaced.length) {
    const more = unplaced.length > 8 ? `, and ${unplaced.length - 8} more` : "";
    problems.push(`There is no room for the name of ${unplaced.slice(0, 8).join(", ")}${more}.`);
  }
  return { paint, problems };
}

/** Without the vertices that are too close together to show. */
function thinned(line: readonly Point[]): Point[] {
  const kept = [line[0]];
  for (const point of line.slice(1, -1)) {
    const last = kept[kept.length - 1];
    if (Math.abs(point[0] - last[0]) + Math.abs(point[1] - last[1]) > 0.5) kept.push(point);
  }
  return [...kept, line[line.length - 1]];
}
