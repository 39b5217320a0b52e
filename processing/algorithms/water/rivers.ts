import type { Layer } from "../../../src/vector/layer.ts";
import { metresPerHeightUnit, withHeights } from "../../../src/raster/raster.ts";
import { carveChannels } from "../../../src/hydrology/rivers/carve.ts";
import { balancedLakes } from "../../../src/hydrology/balance/lakes.ts";
import { balancedRivers } from "../../../src/hydrology/balance/rivers.ts";
import { findLakes, type Lakes } from "../../../src/hydrology/lakes.ts";
import { surveyLand, usualLakeArea, usualRiverArea } from "../../../src/hydrology/land.ts";
import { REACH_FIELDS, traceReaches } from "../../../src/hydrology/rivers/reaches.ts";
import { riverNetwork } from "../../../src/hydrology/rivers/river_network.ts";
import { drain } from "../../../src/flow/router.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import { riverStyle } from "../../../src/render/water_styles.ts";
import { seaOfDomain } from "../../../src/render/run_relief.ts";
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
  MIN_RIVER_AREA,
  WATER_BUDGET,
} from "./common.ts";

const spec = {
  id: "rivers",
  group: "water",
  label: "Rivers",
  help: "Traces a connected network of rivers from their sources to the sea.\n\n" +
    "Rivers do not stop at hollows: they cross them as lakes and go on from the lowest pass. " +
    "Each reach is drawn downstream and ends on the vertex where the next one starts.",
  tiling: "global",
  bytesPerCell: 32,
  parameters: {
    dem: DEM,
    minArea: MIN_RIVER_AREA,
    precipitation: {
      kind: "field",
      unit: "mm/yr",
      min: 0,
      default: 1000,
      label: "Precipitation",
      help: "Rain and snow, which set discharge and width; without evaporation, all of it runs " +
        "off. Where a raster is wetter " +
        "than its mean over the land, rivers start from smaller catchments; where drier, larger.",
    },
    evaporation: EVAPORATION,
    smooth: {
      kind: "boolean",
      default: true,
      label: "Smooth",
      help: "Round the cells' steps off rivers and shores. Each vertex stays in its own cell.",
    },
    seaLevel: SEA_LEVEL,
    carveDepth: {
      kind: "number",
      unit: "m",
      min: 0,
      max: 10000,
      default: 0,
      advanced: true,
      label: "Carve depth",
      help: "In the carved DEM, every river's bed lies at least this far below the terrain.",
    },
    minLakeArea: { ...MIN_LAKE_AREA, advanced: true },
    minLakeDepth: { ...MIN_LAKE_DEPTH, advanced: true },
  },
  outputs: {
    output: {
      kind: "vector",
      layer: "rivers",
      geometry: "line",
      label: "Rivers",
      help: "A line for each reach: id, next_id (empty at a mouth), strahler, length (m), and at " +
        "its lower end the area drained (m²), discharge (m³/s) and a typical width (m). " +
        "Then the top_height and bottom_height of its water (m), gradient (m/m), mouth_distance " +
        "(m, from its lower end) and main_stem, which the reaches of one river share.",
    },
    carved: {
      kind: "raster",
      style: "elevation",
      edits: "dem",
      optional: true,
      label: "Carved",
      help:
        "The DEM, cut down along the rivers so that each runs downhill. Lakes keep their level.",
    },
    lakes: { ...LAKES, optional: true },
    map: {
      kind: "picture",
      extensions: ["png", "svg"],
      optional: true,
      label: "Map",
      help: "A shaded relief with the rivers and lakes.",
    },
  },
  report: {
    reaches: { label: "Reaches" },
    length: { label: "Their length", unit: "m" },
    minArea: { label: "Smallest catchment", unit: "m²" },
    minLakeArea: { label: "Smallest lake", unit: "m²" },
    water: WATER_BUDGET,
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Traces a connected network of rivers from their sources to the sea. */
export const rivers: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, precipitation, evaporation, smooth, seaLevel, carveDepth, ...given }, context) => {
    const { grid } = dem, metresPerUnit = metresPerHeightUnit(dem);
    const terrain = domainOf(dem, seaLevel, context);
    const land = surveyLand(terrain, seaLevel, context, precipitation);
    const {
      minArea = usualRiverArea(land),
      minLakeArea = usualLakeArea(land, evaporation !== undefined),
    } = given;
    const drainage = await drain(terrain, context.part(0, 0.4));
    await warnOfVoids(terrain, drainage, context.part(0.4, 0.4));
    const rain = { precipitation, mean: land.mean, minArea };
    const balance = await balanceOf(
      terrain,
      drainage,
      { precipitation, evaporation },
      context.part(0.4, 0.55),
    );
    const network = balance
      ? await balancedRivers(terrain, balance, rain, context.part(0.55, 0.7))
      : await riverNetwork(terrain, drainage, rain, context.part(0.4, 0.7));
    const features = await traceReaches(
      network,
      terrain,
      { grid, smooth, metresPerUnit },
      context.part(0.7, 0.8),
    );
    const output: Layer = {
      name: "rivers",
      geometryKind: "line",
      crs: grid.crs,
      fields: REACH_FIELDS,
      features,
      style: riverStyle(features),
    };
    const limits = { minArea: minLakeArea, minDepth: given.minLakeDepth, metresPerUnit };
    let found: Lakes | undefined, lakes: Layer | undefined;
    const findOnce = async (): Promise<Lakes> =>
      found ??= balance
        ? balancedLakes(terrain, balance, limits, context)
        : await findLakes(terrain, drainage, limits, context.part(0.8, 1));
    const lakesOnce = async (): Promise<Layer> =>
      lakes ??= lakeLayer(await findOnce(), grid, { smooth, balanced: !!balance }, context);
    const length = features.reduce((sum, { properties }) => sum + Number(properties.length), 0);
    return {
      outputs: {
        output: () => output,
        carved: async () => {
          const { indices } = await findOnce(), depth = carveDepth / metresPerUnit;
          return withHeights(
            dem,
            carveChannels(network, dem.values, depth, (it) => indices[it] >= 0),
          );
        },
        lakes: lakesOnce,
        map: async () => {
          const { waterMap } = await import("../../../src/render/water_map.ts");
          const { pngDataUri } = await import("../../../src/io/picture_file.ts");
          const sea = seaOfDomain(terrain, metresPerUnit);
          return waterMap(dem, sea, { rivers: output, lakes: await lakesOnce() }, pngDataUri);
        },
      },
      report: {
        reaches: features.length,
        length,
        minArea,
        minLakeArea,
        water: { ...balance?.budget },
      },
    };
  },
);
