// A page with a map of classes over relief, and their legend.
import type { Drawing } from "../raster/picture.ts";
import type { Surface } from "../raster/raster.ts";
import type { LegendEntry } from "../core/style.ts";
import { colorize } from "./color.ts";
import { applyLight, hillshade } from "./relief.ts";
import { LEVEL_LIGHT } from "./shading.ts";
import { drawSheet, type Embed } from "./sheet.ts";
import type { View } from "./view.ts";

export interface ClassMap {
  readonly title: string;
  readonly view: View;
  /** On the view's grid. */
  readonly classes: Float32Array;
  readonly legend: readonly LegendEntry[];
  /** Heights above the sea on the view's grid. */
  readonly ground: Surface;
  readonly water: Uint8Array;
}

const LAND_CONTRAST = 0.8, SEA_FLOOR_SHARE = 0.25;

/** The legend lists only the classes that the map shows. */
export function classMap(map: ClassMap, embed: Embed): Drawing {
  const { title, view: { grid, metresPerPixel }, classes, legend, ground, water } = map;
  const rgba = colorize(classes, { kind: "classes", entries: legend });
  const light = hillshade(ground).map((value, cell) =>
    water[cell] ? LEVEL_LIGHT + SEA_FLOOR_SHARE * (value - LEVEL_LIGHT) : value
  );
  applyLight(rgba, light, LAND_CONTRAST);
  const shown = new Set(classes);
  const bitmap = { kind: "bitmap", width: grid.width, height: grid.height, rgba } as const;
  const key = legend.filter(({ value }) => shown.has(value));
  return drawSheet([{ title, bitmap, metresPerPixel, key }], embed);
}
