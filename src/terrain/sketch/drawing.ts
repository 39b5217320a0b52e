// Reads a user's layers, which are sloppy: it mends what is clear and warns of the rest by feature.
import { nearestName } from "../../core/spelling.ts";
import { convert } from "../../core/units.ts";
import { nameKey } from "../../table/table_columns.ts";
import type { Feature, Layer, Position } from "../../vector/layer.ts";
import { pathsOf } from "../../vector/shapes.ts";

export const AREA_KINDS = [
  "plain",
  "hills",
  "plateau",
  "mountains",
  "volcano",
  "glaciated",
  "canyons",
  "dunes",
] as const;
export type AreaKind = typeof AREA_KINDS[number];

export const SKETCH_LAYERS = ["land", "ranges", "peaks", "areas", "rivers", "lakes"] as const;
export type SketchLayers = Partial<Record<typeof SKETCH_LAYERS[number], Layer>>;

/** One feature. Lengths are in metres, and places in the CRS of the terrain. */
export interface Shape {
  /** For messages: `ranges, feature 2 ("Spine")`. */
  readonly label: string;
  readonly feature: Feature;
  readonly paths: Position[][];
  /** Of a lake, its level. */
  readonly height?: number;
  readonly width?: number;
  readonly kind?: AreaKind;
}

export type Drawing = Record<typeof SKETCH_LAYERS[number], Shape[]>;

type Warn = (message: string) => void;

const HEIGHT = ["height", "heightm", "elevation", "elev", "ele", "altitude"];
const OTHER_KINDS: Record<string, AreaKind> = {
  plains: "plain",
  lowland: "plain",
  hill: "hills",
  mesa: "plateau",
  mountain: "mountains",
  glacier: "glaciated",
  glacial: "glaciated",
  fjords: "glaciated",
  canyon: "canyons",
  dune: "dunes",
  desert: "dunes",
  sand: "dunes",
};
// Metres: twice the height of Olympus Mons, and the Earth's radius.
const HIGHEST = 50_000, WIDEST = 6.4e6;

export function readDrawing(layers: SketchLayers, warn: Warn): Drawing {
  const read = (name: keyof SketchLayers): Shape[] =>
    (layers[name]?.features ?? []).flatMap((feature, index) => {
      const title = attribute(feature, ["name"]);
      const label = `${name}, feature ${index + 1}${title === undefined ? "" : ` ("${title}")`}`;
      const least = { point: 1, line: 2, polygon: 3 }[layers[name]!.geometryKind];
      const paths = pathsOf(feature.geometry).map(withoutDoubles).filter((path) =>
        path.length >= least
      );
      if (paths.length === 0) warn(`${label} has no shape to speak of, and is left out.`);
      if (paths.length === 0) return [];
      const length = (names: string[], most: number): number | undefined =>
        lengthOf(attribute(feature, names), `The ${names[0]} of ${label}`, most, warn);
      const hasHeight = name !== "land" && name !== "rivers";
      return [{
        ...{ label, feature, paths },
        height: hasHeight
          ? length(name === "lakes" ? ["level", ...HEIGHT] : HEIGHT, HIGHEST)
          : undefined,
        width: name === "ranges" ? length(["width", "widthm"], WIDEST) : undefined,
        kind: name === "areas"
          ? kindOf(attribute(feature, ["kind", "type"]), label, warn)
          : undefined,
      }];
    });
  return Object.fromEntries(SKETCH_LAYERS.map((name) => [name, read(name)])) as Drawing;
}

function withoutDoubles(path: Position[]): Position[] {
  return path.filter(([x, y], at) => at === 0 || x !== path[at - 1][0] || y !== path[at - 1][1]);
}

/** The first of these fields that has a value, however its name is capitalised. */
function attribute({ properties }: Feature, names: string[]): string | undefined {
  const values = new Map(Object.entries(properties).map(([key, it]) => [nameKey(key), it]));
  return names.map((name) => `${values.get(name) ?? ""}`.trim()).find(Boolean);
}

/** Reads 2500, "2,500", "2 500 m", "2,5 km" and "8000ft". */
function lengthOf(
  text: string | undefined,
  what: string,
  most: number,
  warn: Warn,
): number | undefined {
  if (text === undefined) return undefined;
  const [, digits = "", unit = ""] = /^([-+]?[\d\s.,'’]+)([a-z-]*)$/i.exec(text) ?? [];
  const plain = digits.replace(/[\s'’]/g, ""), inMetres = /^m?$/i.test(unit);
  // No one means 2.500 m by a mountain of two and a half metres, but 2.500 km is a decimal.
  const grouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain)
    ? plain.replaceAll(",", "")
    : inMetres && /^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(plain)
    ? plain.replaceAll(".", "")
    : plain;
  const metres = convert(Number(grouped.replace(",", ".") || NaN), unit || "m", "m");
  if (metres > 0 && metres <= most) return metres;
  warn(`${what} is "${text}", not a length from 0 to ${most} m. One that suits the map is used.`);
}

function kindOf(text: string | undefined, label: string, warn: Warn): AreaKind {
  const key = nameKey(text ?? "hills");
  const kind = AREA_KINDS.find((it) => it === key) ??
    (Object.hasOwn(OTHER_KINDS, key) ? OTHER_KINDS[key] : undefined);
  if (kind) return kind;
  warn(
    `The kind of ${label} is "${text}", so it becomes hills. Did you mean ` +
      `${nearestName(key, AREA_KINDS)}? The kinds are ${AREA_KINDS.join(", ")}.`,
  );
  return "hills";
}
