import { metresPerHeightUnit } from "../../../src/raster/raster.ts";
import { balancedLakes } from "../../../src/hydrology/balance/lakes.ts";
import { findLakes, outletLayer } from "../../../src/hydrology/lakes.ts";
import { describeArea, surveyLand, usualLakeArea } from "../../../src/hydrology/land.ts";
import { drain } from "../../../src/flow/router.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import { OUTLET_STYLE } from "../../../src/render/water_styles.ts";
import { warnOfVoids } from "../../../src/hydrology/voids/warning.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";
import {
  balanceOf,
  EVAPORATION,
  lakeLayer,
  LAKES,
  MIN_LAKE_AREA,
  MIN_LAKE_DEPTH,
  WATER_BUDGET,
} from "./common.ts";

const spec = {
  id: "lakes",
  group: "water",
  label: "Lakes",
  help: "Outlines the lakes that form when every hollow fills until it overflows.\n\n" +
    "Each has one level and one outlet. With evaporation, a dry basin keeps only a salt " +
    "lake without an outlet, or none.",
  tiling: "global",
  bytesPerCell: 24,
  parameters: {
    dem: DEM,
    minArea: MIN_LAKE_AREA,
    minDepth: MIN_LAKE_DEPTH,
    seaLevel: SEA_LEVEL,
    evaporation: EVAPORATION,
    precipitation: {
      kind: "field",
      unit: "mm/yr",
      min: 0,
      default: 1000,
      label: "Precipitation",
      help: "The rain and snow that feed the lakes. It matters only with evaporation.",
    },
    smooth: {
      kind: "boolean",
      default: true,
      label: "Smooth",
      help: "Round the cells' steps off the shores. The attributes are the same either way.",
    },
  },
  outputs: {
    output: { ...LAKES, layer: "lakes" },
    outlets: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Outlets",
      help: "The point at which each lake overflows, with the lake's id and level.",
    },
  },
  report: {
    lakes: { label: "Lakes" },
    area: { label: "Their area", unit: "m²" },
    volume: { label: "Their volume", unit: "m³" },
    minArea: { label: "Smallest lake", unit: "m²" },
    water: WATER_BUDGET,
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Outlines the lakes that form when every hollow fills until it overflows. */
export const lakes: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, minArea, minDepth, seaLevel, smooth, ...weather }, context) => {
    const terrain = domainOf(dem, seaLevel, context);
    const land = surveyLand(terrain, seaLevel, context);
    minArea ??= usualLakeArea(land, weather.evaporation !== undefined);
    const limits = { minArea, minDepth, metresPerUnit: metresPerHeightUnit(dem) };
    const drainage = await drain(terrain, context.part(0, 0.7));
    await warnOfVoids(terrain, drainage, context.part(0.7, 0.7));
    const balance = await balanceOf(terrain, drainage, weather, context.part(0.7, 1));
    const found = balance
      ? balancedLakes(terrain, balance, limits, context)
      : await findLakes(terrain, drainage, limits, context.part(0.7, 1));
    const { attributes } = found;
    if (attributes.length === 0) {
      context.warn(
        `No ${balance ? "lake" : "hollow"} is at least ${
          describeArea(minArea)
        } large and ${minDepth} m deep.`,
      );
    }
    const sum = (field: "area" | "volume"): number =>
      attributes.reduce((total, lake) => total + lake[field], 0);
    return {
      outputs: {
        output: () => lakeLayer(found, dem.grid, { smooth, balanced: !!balance }, context),
        outlets: () => ({ ...outletLayer(found, dem.grid), style: OUTLET_STYLE }),
      },
      report: {
        lakes: attributes.length,
        area: sum("area"),
        volume: sum("volume"),
        minArea,
        water: { ...balance?.budget },
      },
    };
  },
);
