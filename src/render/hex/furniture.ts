// What stands around a map: its title, legend, scale and north arrow. All sizes are in points.
import {
  boxRing,
  type Mark,
  type Measure,
  type Point,
  shifted,
  textAt,
  wrapText,
} from "../../core/marks.ts";
import { MILE } from "../../core/units.ts";
import { borderInk, INK, PAPER, signMarks } from "./inks.ts";
import type { Biome, DistanceUnit, HexMap } from "./model.ts";
import { riverMarks, roadMarks } from "./painter.ts";
import { PLACE_SIGNS, placeMarks } from "./place_signs.ts";
import { SIGNS } from "./signs.ts";

/** Marks whose top left is at 0, 0. */
export interface Block {
  readonly width: number;
  readonly height: number;
  readonly marks: readonly Mark[];
}

export const SCALE_BLOCK = { width: 132, height: 40 } as const;
export const CAPTION = { size: 7, color: "#4d4741" } as const;
const ENTRY = { size: 8, color: INK } as const;
const SWATCH = 17, ROW = 19.5, LINE = 9, TEXT_LEFT = 25, LONGEST_NAME = 105, GUTTER = 10;
const BAR = 92, LANDFORM_COLOR = "#e6e1d6";

export function titleBlock(title: string | undefined, room: number, measure: Measure): Block {
  if (!title) return { width: 0, height: 0, marks: [] };
  const size = Math.max(13, Math.min(22, room / measure(title, 1, true) - 0.01));
  const lines = wrapText(title, room, (text) => measure(text, size, true));
  const items = lines.map((line, row) => [line, [0, size * (0.85 + 1.2 * row)]] as const);
  const marks = [{ kind: "text", items, size, color: INK, bold: true } as const];
  const width = Math.max(...lines.map((line) => measure(line, size, true)));
  return { width, height: size * 1.2 * lines.length + 5, marks };
}

export function biomesOn({ hexes }: HexMap): Biome[] {
  const order = Object.keys(SIGNS);
  return [...new Set(hexes.map(({ biome }) => biome))].sort((a, b) =>
    order.indexOf(a.sign) - order.indexOf(b.sign) || a.name.localeCompare(b.name, "en")
  );
}

export function legendEntries(map: HexMap, measure: Measure): Block[] {
  const widthOf = (text: string): number => measure(text, ENTRY.size);
  const entry = (name: string, swatch: Mark[]): Block => {
    const lines = wrapText(name[0].toUpperCase() + name.slice(1), LONGEST_NAME, widthOf);
    const height = Math.max(ROW, LINE * lines.length + 3), top = (height - LINE * lines.length) / 2;
    const items = lines.map((line, row) => [line, [TEXT_LEFT, top + LINE * row + 7.3]] as const);
    return {
      width: TEXT_LEFT + Math.max(...lines.map(widthOf)),
      height,
      marks: [shifted([10, height / 2], swatch), { kind: "text", items, ...ENTRY }],
    };
  };
  const stamp = (marks: Mark[], scale: number): Mark => (
    { kind: "stamp", marks, scale, at: [[0, 0]] }
  );
  // A pointy hex is taller than it is wide, and would touch the next row's.
  const swatch = map.orientation === "flat" ? SWATCH : 0.9 * SWATCH;
  const ring = [0, 1, 2, 3, 4, 5].map((corner): Point => {
    const angle = Math.PI / 3 * (corner + (map.orientation === "flat" ? 0 : 0.5));
    return [swatch / Math.sqrt(3) * Math.cos(angle), swatch / Math.sqrt(3) * Math.sin(angle)];
  });
  const hex = ({ name, color, sign }: Biome): Block =>
    entry(name, [
      { kind: "rings", paths: [ring], fill: color, stroke: borderInk(color), width: 0.4 },
      stamp(signMarks(sign, color, swatch / 80), swatch / 80),
    ]);
  const landforms = new Set(map.hexes.flatMap(({ landform }) => landform ?? []));
  const bend: Point[][] = [[[-9, 2], [-4, -1.5], [3, 1.5], [9, -2]]];
  return [
    ...biomesOn(map).filter(({ name }) => name).map(hex),
    ...[...landforms].sort().map((sign) => hex({ name: sign, sign, color: LANDFORM_COLOR })),
    ...map.rivers.length ? [entry("River", riverMarks(bend, 1.2))] : [],
    ...map.roads.length ? [entry("Road", roadMarks(bend, 1))] : [],
    ...Object.keys(PLACE_SIGNS).filter((kind) => map.places.some((place) => place.kind === kind))
      .map((kind) => entry(kind, [stamp(placeMarks(kind), 0.3)])),
  ];
}

/** Down the first column, and then the next. */
export function inColumns(entries: readonly Block[], height: number): Block[] {
  const columns: { width: number; height: number; marks: Mark[] }[] = [];
  for (const entry of entries) {
    if (!columns.length || columns.at(-1)!.height + entry.height > height + 0.01) {
      columns.push({ width: 0, height: 0, marks: [] });
    }
    const column = columns.at(-1)!;
    column.marks.push(shifted([0, column.height], entry.marks));
    column.width = Math.max(column.width, entry.width + GUTTER);
    column.height += entry.height;
  }
  return columns;
}

export function inRow(blocks: readonly Block[]): Block {
  let width = 0;
  const marks = blocks.map((block) =>
    shifted([(width += block.width) - block.width, 0], block.marks)
  );
  return { width, height: Math.max(0, ...blocks.map(({ height }) => height)), marks };
}

/** The lowest legend that is no wider than `room`, or else one column. */
export function legendAcross(entries: readonly Block[], room: number): Block {
  for (let height = 2 * ROW;; height += ROW) {
    const columns = inColumns(entries, height), legend = inRow(columns);
    if (legend.width <= room || columns.length <= 1) return legend;
  }
}

/** Miles where a hex is a round number of them, and none of kilometres. */
export function likelyUnit(hexSize: number): DistanceUnit {
  const isRound = (value: number): boolean =>
    Math.abs(value / Number(value.toPrecision(2)) - 1) < 5e-4;
  const inFeet = hexSize < MILE / 4 && isRound(hexSize / 0.3048);
  return (isRound(hexSize / MILE) || inFeet) && !isRound(hexSize) ? "mi" : "km";
}

/** The unit in which to state distances on a map of such hexes. */
export function unitOf(
  { hexSize, distanceUnit }: Pick<HexMap, "hexSize" | "distanceUnit">,
): { metres: number; symbol: string; name(count: number): string } {
  const [metres, symbol, one, many] = distanceUnit === "km"
    ? hexSize >= 999.5 ? [1000, "km"] : [1, "m"]
    : hexSize >= 0.249 * MILE
    ? [MILE, "mi", "mile", "miles"]
    : [0.3048, "ft", "foot", "feet"];
  return { metres, symbol, name: (count) => (count === 1 ? one : many) ?? symbol };
}

/** "1 hex = 6 miles". */
export function scaleText(map: HexMap): string {
  const { metres, name } = unitOf(map), count = Number((map.hexSize / metres).toPrecision(3));
  return `1 hex = ${count.toLocaleString("en", { maximumSignificantDigits: 3 })} ${name(count)}`;
}

/** The scale in words, over a bar that is true for hexes of `hex` points, and the north arrow. */
export function scaleBlock(map: HexMap, hex: number): Block {
  const unit = unitOf(map), perPoint = map.hexSize / unit.metres / hex;
  const decade = 10 ** Math.floor(Math.log10(BAR * perPoint));
  const [step, parts] = [[8, 4], [6, 3], [5, 5], [4, 4], [3, 3], [2, 4], [1.5, 3], [1, 4]]
    .find(([step]) => step * decade <= BAR * perPoint * (1 + 1e-9))!;
  const length = step * decade / perPoint, count = Number((step * decade).toPrecision(2));
  const pieces = Array.from({ length: parts }, (_, part): Mark => ({
    kind: "rings",
    paths: [boxRing(part * length / parts, 20, length / parts, 3.5)],
    fill: part % 2 ? PAPER : INK,
    stroke: INK,
    width: 0.5,
  }));
  const end = `${count.toLocaleString("en", { maximumSignificantDigits: 2 })} ${unit.name(count)}`;
  return {
    ...SCALE_BLOCK,
    marks: [
      textAt(scaleText(map), [0, 13], { size: 9, color: INK, bold: true }),
      ...pieces,
      textAt("0", [0, 32], CAPTION),
      textAt(end, [length, 32], { ...CAPTION, anchor: "end" }),
      shifted([SCALE_BLOCK.width - 14, 25], northArrow(map.north)),
    ],
  };
}

function northArrow(north: number): Mark[] {
  const cos = Math.cos(north), sin = Math.sin(north);
  const turned = ([x, y]: Point): Point => [x * cos - y * sin, x * sin + y * cos];
  const half = (side: number, fill: string): Mark => ({
    kind: "rings",
    paths: [([[0, -13], [5 * side, 10], [0, 5]] as Point[]).map(turned)],
    fill,
    stroke: INK,
    width: 0.6,
  });
  const [x, y] = turned([0, -19]);
  const letter = textAt("N", [x, y + 3], { size: 9, color: INK, bold: true, anchor: "middle" });
  return [half(-1, INK), half(1, PAPER), letter];
}
