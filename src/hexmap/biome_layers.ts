// Hexes and regions as layers that open coloured by biome.
import type { Crs } from "../raster/crs.ts";
import { type Feature, feature, type Layer } from "../vector/layer.ts";
import type { LayerStyle } from "../core/style.ts";
import type { Biome } from "./roll_table.ts";
import type { Zoning } from "./zones.ts";

export const HEX_OUTLINE = "#2b2f3366";

/** The biomes that are in use, in the order of `all`. */
export function legendOf(all: readonly Biome[], used: Iterable<Biome>): Biome[] {
  const present = new Set(used);
  return all.filter((biome) => present.has(biome));
}

export function biomeStyle(legend: readonly Biome[], labelField?: string): LayerStyle {
  const entries = legend.map(({ name, color }) => ({ value: name, color }));
  return {
    color: "#d9d9d9",
    outline: HEX_OUTLINE,
    size: 0.2,
    categories: { field: "biome", entries },
    labelField,
  };
}

/** `describe` gives a region's attributes besides its number, which counts from 1. */
export function regionLayer(
  { zones, borders }: Zoning,
  crs: Crs | null,
  legend: readonly Biome[],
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
    style: biomeStyle(legend),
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
