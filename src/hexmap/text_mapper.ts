// A map in the language of Alex Schroeder's Text Mapper. It brings its own colours and signs.
import type { Mark, Point } from "../core/marks.ts";
import type { RecoveredLattice } from "../mesh/hex_recovery.ts";
import { biomesOn } from "../render/hex/furniture.ts";
import { opaque, signMarks } from "../render/hex/inks.ts";
import type { HexMap, Route } from "../render/hex/model.ts";
import { placeMarks } from "../render/hex/place_signs.ts";
import { signOn } from "../render/hex/signs.ts";
import { marksSvg } from "../render/marks_svg.ts";
import { stepsAlong } from "./overlays.ts";

// Its hexes are 173 units from flat to flat.
const SIGN_SCALE = 1.6;
// Words that begin its other kinds of line.
const RESERVED = ["default", "text", "glow", "label", "license", "other", "url", "include"];

/** Its hexes are flat-topped, with odd columns higher: pointy ones are turned to the left. */
export function textMapper(map: HexMap, lattice: RecoveredLattice): string {
  const across = Math.ceil(map.width) + 1, isFlat = map.orientation === "flat";
  const cells = map.hexes.map((_, hex) => {
    const [col, row] = lattice.cellOf(hex), lane = isFlat ? col : row;
    const [x, y] = lattice.centreOf(hex);
    return { lane, halves: Math.round(2 * (isFlat ? y : across - x)) };
  });
  const top = cells.reduce((least, { halves }) => Math.min(least, halves), Infinity);
  const skipped = (cells[0].lane + cells[0].halves - top) & 1;
  const places = cells.map(({ lane, halves }) => [lane + skipped + 1, ((halves - top) >> 1) + 1]);
  const isLarge = places.some((place) => Math.max(...place) > 99);
  const coordinates = places.map((place) =>
    place.map((it) => `${it}`.padStart(2, "0")).join(isLarge ? "." : "") + (isLarge ? ".00" : "")
  );

  const taken = new Set([...RESERVED, "river", "road"]), definitions: string[] = [];
  const types = new Map<string, string>();
  const typeOf = (key: string, wish: string, define: () => string): string => {
    if (types.has(key)) return types.get(key)!;
    const stem = wish.normalize("NFD").toLowerCase().replace(/\p{M}/gu, "").match(/[a-z]+/g)?.join(
      "-",
    );
    let type = stem ?? "terrain";
    for (let count = 2; taken.has(type); count++) type = `${stem ?? "terrain"}-${count}`;
    taken.add(type), types.set(key, type), definitions.push(`${type} ${define()}`);
    return type;
  };
  const figure = (marks: Mark[]): string =>
    `xml ${marksSvg([{ kind: "group", scale: SIGN_SCALE, marks }]).replaceAll("\n", "")}`;
  const grounds = new Map(
    biomesOn(map).map((biome) => [
      biome,
      typeOf(`biome ${biome.name}`, biome.name, () => `attributes fill="${opaque(biome.color)}"`),
    ]),
  );
  const placesIn = Map.groupBy(map.places, ({ hex }) => hex);
  const hexLines = map.hexes.map(({ biome, landform }, hex) => {
    const own = placesIn.get(hex) ?? [], sign = signOn(landform, biome.sign), kind = own[0]?.kind;
    const mark = kind ? typeOf(kind, kind, () => figure(placeMarks(kind))) : sign !== "none" &&
      typeOf(sign + biome.color, `${sign}-sign`, () => figure(signMarks(sign, biome.color)));
    const names = own.map(({ name }) => name).filter(Boolean).join(", ");
    return [coordinates[hex], grounds.get(biome), mark, names && `"${plainText(names)}"`]
      .filter(Boolean).join(" ");
  });
  const routeLines = (routes: readonly Route[], type: string): string[] =>
    routes.flatMap(({ line }) => hexRuns(line, lattice))
      .map((run) => `${run.map((hex) => coordinates[hex]).join("-")} ${type}`);
  return [
    ...hexLines.sort(),
    ...new Set([...routeLines(map.rivers, "river"), ...routeLines(map.roads, "road")]),
    "",
    ...definitions,
    'default attributes fill="none" stroke="#26221e" stroke-opacity="0.5" stroke-width="3"',
    'river path attributes fill="none" stroke="#2a6cb0" stroke-width="9"',
    'road path attributes fill="none" stroke="#7a2e1a" stroke-width="6" stroke-dasharray="16 10"',
    `text font-size="20pt" dy="15px" font-family="sans-serif"${map.numbered ? "" : ' opacity="0"'}`,
    'glow fill="none" stroke="white" stroke-width="5pt"',
    'label font-size="20pt" dy="5px" font-family="sans-serif" font-weight="bold"',
    "",
  ].join("\n");
}

/** The hexes that a line passes, in one run for each stretch that stays on the map. */
function hexRuns(line: readonly Point[], { hexAt }: RecoveredLattice): number[][] {
  const runs: number[][] = [[]];
  for (const point of stepsAlong(line)) {
    const hex = hexAt(point), run = runs[runs.length - 1];
    if (hex < 0) run.length && runs.push([]);
    else if (run.at(-2) === hex) run.pop();
    else if (run.at(-1) !== hex) run.push(hex);
  }
  return runs.filter((run) => run.length > 1);
}

/** Text Mapper copies a label into its SVG as it is. */
function plainText(text: string): string {
  return text.replace(/[&<>"“”=]/g, (mark) => `&#${mark.codePointAt(0)};`);
}
