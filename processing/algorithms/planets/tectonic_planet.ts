import { chartGrid } from "../../../src/mesh/chart.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { runTectonics } from "./tectonic_run.ts";
import {
  PLATE_LAYER,
  TECTONIC_OUTPUTS,
  TECTONIC_PARAMETERS,
  TECTONIC_REPORT,
} from "./tectonic_spec.ts";

const spec = {
  id: "tectonic-planet",
  group: "planets",
  label: "Tectonic planet",
  help: "Grows a whole planet from moving plates.\n\n" +
    "Sea floor sinks at trenches and is born at ridges; continents collide, crumple and break " +
    "up. The layers are in longitude and latitude, on a sphere of the planet's radius.",
  tiling: "global",
  parameters: {
    ...TECTONIC_PARAMETERS,
    radius: {
      kind: "number",
      unit: "m",
      min: 10000,
      max: 30000000,
      default: 6371000,
      advanced: true,
      label: "Radius",
      help: "Of the planet. One under 1,975 km is a scale model of a planet of that size.",
    },
    width: {
      kind: "integer",
      unit: "cells",
      min: 8,
      max: 65536,
      optional: true,
      advanced: true,
      label: "Width",
      help:
        "Of the rasters, which are half as high. Unset, 2,048 at level 7, and doubled by each " +
        "level.",
    },
    plateLayer: {
      ...PLATE_LAYER,
      help: "Polygons with pole_lat, pole_lon and rate (°/Myr, anticlockwise), and optionally " +
        "name and density (kg/m³: 2,700 makes continent, 3,000 sea floor).",
    },
  },
  outputs: TECTONIC_OUTPUTS,
  report: TECTONIC_REPORT,
} as const;

/** @internal */
type Declaration = typeof spec;

/** Grows a whole planet from moving plates. */
export const tectonicPlanet: Algorithm<Declaration> = defineAlgorithm(
  spec,
  ({ radius, width, ...args }, context) =>
    runTectonics({ kind: "planet", level: args.level, radius }, args, ({ chart, shape }) => {
      const cols = width ?? 16 * 2 ** shape.level;
      return chartGrid(chart, cols, Math.round(cols / 2));
    }, context),
);
