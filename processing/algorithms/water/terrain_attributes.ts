import type { Context } from "../../../src/core/context.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import {
  heightAboveRiver,
  type LocalAttribute,
  localAttribute,
  wetnessIndex,
} from "../../../src/hydrology/attributes.ts";
import { surveyLand, usualRiverArea } from "../../../src/hydrology/land.ts";
import { metresPerHeightUnit, type Raster } from "../../../src/raster/raster.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";
import { MIN_RIVER_AREA } from "./common.ts";

const spec = {
  id: "terrain-attributes",
  group: "water",
  label: "Terrain attributes",
  help: "Measures slope, aspect, curvature, wetness and height above the river.\n\n" +
    "All are true in metres on any CRS and with heights in any unit, so no scale is needed.",
  tiling: "local",
  bytesPerCell: 10,
  parameters: { dem: DEM, minArea: MIN_RIVER_AREA, seaLevel: SEA_LEVEL },
  outputs: {
    slope: { kind: "raster", style: "slope", label: "Slope", help: "In degrees from level." },
    aspect: {
      kind: "raster",
      style: "aspect",
      optional: true,
      label: "Aspect",
      help: "The way downhill, in degrees clockwise from the north of the CRS; −1 on level ground.",
    },
    curvature: {
      kind: "raster",
      style: "change",
      optional: true,
      label: "Curvature",
      help: "Minus the Laplacian, in 1/m: above 0 on crests, and below 0 in hollows.",
    },
    wetness: {
      kind: "raster",
      style: "wetness",
      optional: true,
      label: "Wetness index",
      help: "The logarithm of the area drained for each metre of contour, over the gradient.",
    },
    heightAboveRiver: {
      kind: "raster",
      style: "above-river",
      optional: true,
      label: "Height above the river",
      help: "Metres above the first river, or the sea, that a cell's water reaches. Low ground " +
        "floods first.",
    },
  },
  report: { minArea: { label: "Smallest catchment of a river", unit: "m²" } },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Measures slope, aspect, curvature, wetness and height above the river. */
export const terrainAttributes: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, seaLevel, ...given }, context) => {
    const { grid } = dem, metres = metresPerHeightUnit(dem);
    const terrain = domainOf(dem, seaLevel, context);
    const routes = context.wants("wetness") || context.wants("heightAboveRiver");
    const land = surveyLand(terrain, seaLevel, routes ? context : { ...context, warn() {} });
    const { minArea = usualRiverArea(land) } = given;
    const local = (name: LocalAttribute) => (part: Context) =>
      localAttribute(name, terrain, { grid, metres }, part);
    const measures = {
      slope: local("slope"),
      aspect: local("aspect"),
      curvature: local("curvature"),
      wetness: (part: Context) => wetnessIndex(terrain, metres, part),
      heightAboveRiver: (part: Context) => heightAboveRiver(terrain, { minArea, metres }, part),
    };
    const wanted = (Object.keys(measures) as (keyof typeof measures)[]).filter(context.wants);
    const outputs = {} as Record<keyof typeof measures, () => Raster>;
    for (const [index, name] of wanted.entries()) {
      const values = await measures[name](
        context.part(index / wanted.length, (index + 1) / wanted.length),
      );
      outputs[name] = () => ({ grid, values });
    }
    return { outputs, report: { minArea } };
  },
  () => import("./terrain_attributes_tiles.ts"),
);
