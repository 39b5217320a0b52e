import type { Grid } from "../../../src/raster/grid.ts";
import { requestedGrid } from "../../../src/terrain/new_grid.ts";
import {
  generateNoise,
  noiseReport,
  noiseSettings,
} from "../../../src/terrain/noise/noise_terrain.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import type { Resolved } from "../../declaration/values.ts";
import { PRESET, SEED } from "../common.ts";
import { boundsIn } from "../reproject.ts";

const spec = {
  id: "noise-terrain",
  group: "terrain",
  label: "Noise terrain",
  help: "Makes hills, ridges or an island from noise, ready to be eroded.\n\n" +
    "Height depends only on the place and the settings: the same seed gives the same land at " +
    "any cell size, and neighbouring extents join.",
  tiling: "local",
  parameters: {
    preset: {
      ...PRESET,
      presets: {
        "rounded-domes": { label: "Rounded domes", values: { kind: "billowy", octaves: 5 } },
        "mountain-ridges": { label: "Mountain ridges", values: { kind: "ridged" } },
        "hilly-island": { label: "Hilly island", values: { island: true } },
        "craggy-island": { label: "Craggy island", values: { kind: "ridged", island: true } },
      },
    },
    width: {
      kind: "integer",
      unit: "cells",
      min: 1,
      max: 1000000,
      optional: true,
      advanced: true,
      usual: [128, 4096],
      label: "Width",
      help: "Columns. Unset, it follows from the extent or the height, or is 512.",
    },
    height: {
      kind: "integer",
      unit: "cells",
      min: 1,
      max: 1000000,
      optional: true,
      advanced: true,
      usual: [128, 4096],
      label: "Height",
      help: "Rows. Unset, it follows from the extent or the width, or is 512.",
    },
    extent: {
      kind: "extent",
      optional: true,
      label: "Extent",
      help: "The area to cover. Unset, the lower left corner is the origin of the CRS.",
    },
    like: {
      kind: "raster",
      optional: true,
      advanced: true,
      label: "Same grid as",
      help: "A raster whose cells and CRS to use, in place of a size and an extent.",
    },
    cellSize: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      label: "Cell size",
      help: "Metres on the ground, in any CRS; adjusted so that whole cells fill an extent. " +
        "Unset, it is 30, or what cuts an extent into 512 cells.",
    },
    crs: {
      kind: "crs",
      optional: true,
      advanced: true,
      label: "CRS",
      help: "Unset, it is that of the extent. With no extent either it is EPSG:32631, whose " +
        "origin lies in open sea.",
    },
    kind: {
      kind: "choice",
      choices: ["smooth", "ridged", "billowy"],
      default: "smooth",
      advanced: true,
      label: "Kind",
      help: "Rolling hills, sharp crests, or rounded domes with creases between them.",
    },
    wavelength: {
      kind: "number",
      unit: "m",
      min: 0.001,
      optional: true,
      label: "Distance between hills",
      help: "The distance from one large hill to the next. Unset, it is 10 km on maps from 2 to " +
        "200 km across, and is fitted to other maps and to islands.",
    },
    octaves: {
      kind: "integer",
      unit: "",
      min: 1,
      max: 24,
      optional: true,
      advanced: true,
      usual: [1, 12],
      label: "Layers of detail",
      help:
        "Layers of detail, each half as wide as the last. Unset, as many as the cells can show.",
    },
    relief: {
      kind: "number",
      unit: "m",
      above: 0,
      max: 1000000,
      optional: true,
      label: "Relief",
      help: "Heights lie between 0 and this, and seldom reach either. Unset, it suits the " +
        "wavelength: 2,000 m at 10 km.",
    },
    island: {
      kind: "boolean",
      default: false,
      label: "Island",
      help: "Sinks the edges of the map below 0, the level of the sea.",
    },
    seed: SEED,
  },
  outputs: {
    output: { kind: "raster", style: "elevation", label: "Terrain", help: "Heights in metres." },
  },
  report: {
    width: { label: "Width", unit: "cells" },
    height: { label: "Height", unit: "cells" },
    wavelength: { label: "Distance between hills", unit: "m" },
    octaves: { label: "Layers of detail", unit: "" },
    relief: { label: "Relief", unit: "m" },
    meanCellSize: { label: "Mean cell size", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Makes hills, ridges or an island from noise, ready to be eroded. */
export const noiseTerrain: Algorithm<Declaration> = defineAlgorithm(spec, async (args, context) => {
  const full = await noiseGrid(args), settings = noiseSettings(full, args);
  const report = noiseReport(full, settings, context), grid = context.draft.grid(full);
  const values = await generateNoise(grid, settings, context);
  return { outputs: { output: () => ({ grid, values, zUnit: "m" }) }, report };
}, () => import("./noise_terrain_tiles.ts"));

export function noiseGrid(args: Resolved<Declaration>): Promise<Grid> {
  return requestedGrid(args, boundsIn);
}
