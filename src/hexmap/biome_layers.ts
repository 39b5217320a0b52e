// Hexes and regions as layers that open coloured by biome.
import type { Crs } from "../raster/crs.ts";
import { type Feature, feature, type Layer } from "../vector/layer.ts";
import type { HexSign, LayerStyle } from "../core/style.ts";
import { fittingColor, signMarks } from "../render/hex/inks.ts";
import { PLAIN_COLORS, SIGN_WORDS, signOn, SIGNS } from "../render/hex/signs.ts";
import { marksSvg } from "../render/marks_svg.ts";
import type { Biome } from "./roll_table.ts";
import type { Zoning } from "./zones.ts";

export const HEX_OUTLINE = "#2b2f3366";

/** The biomes that are in use, in the order of `all`. */
export function legendOf(all: readonly Biome[], used: Iterable<Biome>): Biome[] {
  const present = new Set(used);
  return all.filter((biome) => present.has(biome));
}

export function biomeStyle(legend: readonly Biome[]): LayerStyle {
  const entries = legend.map(({ name, color }) => ({ value: name, color }));
  return {
    color: "#d9d9d9",
    outline: HEX_OUTLINE,
    size: 0.2,
    categories: { field: "biome", entries },
  };
}

/** Signs and numbers as in print, and a form in which to choose another of the `biomes`. */
export function hexStyle(
  biomes: readonly Biome[],
  size: number,
  fields: Layer["fields"],
): LayerStyle {
  const icon = (sign: string, color: string): string =>
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -50 100 100">${
      marksSvg(signMarks(sign, color))
    }</svg>`;
  const taken = new Set(biomes.map(({ color }) => color));
  const field = (name: string): string | undefined =>
    Object.keys(fields).find((it) => it.toLowerCase() === name);
  const landforms = field("landform") ? ["hills", "mountains"] : [];
  const signOf = (name: string, color: string): HexSign => ({
    name,
    color,
    svg: icon(name, color),
    landforms: Object.fromEntries(landforms.map((form) => [form, icon(signOn(form, name), color)])),
  });
  return {
    ...biomeStyle(biomes),
    labelField: field("label"),
    hexes: {
      size,
      signs: biomes.map(({ sign, color }) => signOf(sign, color)),
      spareSigns: Object.keys(SIGNS).map((sign) => signOf(sign, fittingColor("", sign, taken))),
      signWords: SIGN_WORDS,
      plainColors: PLAIN_COLORS,
      landformField: field("landform"),
      notesField: field("notes"),
    },
  };
}

/** `describe` gives a region's attributes besides its number, which counts from 1. */
export function regionLayer(
  { zones, borders }: Zoning,
  crs: Crs | null,
  style: LayerStyle,
  fields: Layer["fields"],
  describe: (zone: number) => Feature["properties"],
): Layer {
  return {
    name: "regions",
    geometryKind: "polygon",
    crs,
    fields: { region: "integer", ...fields },
    features: zones.map((_, zone) =>
      feature(
        { type: "Polygon", coordinates: borders.rings(zone) },
        { region: zone + 1, ...describe(zone) },
      )
    ),
    style,
  };
}

export function biomeCounts(
  legend: readonly Biome[],
  hexes: readonly (Biome | undefined)[],
): Record<string, number> {
  const counts = new Map<Biome | undefined, number>();
  for (const biome of hexes) counts.set(biome, (counts.get(biome) ?? 0) + 1);
  return Object.fromEntries(legend.map((biome) => [biome.name, counts.get(biome)!]));
}
