import {
  basinLayer,
  basinRaster,
  findBasins,
  snappedLayer,
} from "../../../src/hydrology/watersheds/basins.ts";
import { catchmentLayer } from "../../../src/hydrology/watersheds/catchments.ts";
import {
  basinLayerStyle,
  basinRasterStyle,
  CATCHMENT_STYLE,
  OUTLET_STYLE,
} from "../../../src/render/water_styles.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";
import { AREA_FIELD, gaugesOf, SNAP_DISTANCE } from "./common.ts";

const spec = {
  id: "watersheds",
  group: "water",
  label: "Watersheds",
  help: "Divides the land into the basins that drain to each river mouth, or to given points.\n\n" +
    "Without outlets, basins are numbered from the largest down. With them, each takes the " +
    "number of its point and holds the land that reaches no other point first.",
  tiling: "global",
  bytesPerCell: 28,
  parameters: {
    dem: DEM,
    outlets: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Outlets",
      help: "Points, each of which is snapped to the nearest river. Unset, every place where " +
        "water leaves the land is an outlet.",
    },
    minArea: {
      kind: "number",
      unit: "m²",
      min: 0,
      optional: true,
      label: "Smallest basin",
      help: "Without outlets, smaller basins are left out; unset, none is. With outlets, it is " +
        "the catchment of the smallest river to snap to; unset, it is chosen to suit the DEM.",
    },
    seaLevel: SEA_LEVEL,
    areaField: AREA_FIELD,
    values: {
      kind: "raster",
      align: "bilinear",
      optional: true,
      label: "Values to average",
      help: "A raster, such as rainfall, whose mean each catchment gets. Its nodata is left out.",
    },
    snapDistance: SNAP_DISTANCE,
    smooth: {
      kind: "boolean",
      default: false,
      advanced: true,
      label: "Smooth",
      help: "Round the cells' steps off the polygons. The attributes are the same either way.",
    },
  },
  outputs: {
    output: {
      kind: "raster",
      label: "Basins",
      help: "The id of each cell's basin, from 1; 0 for the sea and for land in no basin.",
    },
    polygons: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      label: "Basin polygons",
      help: "A polygon for each basin: id, next_id (the basin downstream), area (m²), " +
        "total_area (with the basins upstream), and outlet_x and outlet_y after snapping. " +
        "In each layer, the attributes of the outlet follow.",
    },
    catchments: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      label: "Catchments",
      help: "All the land above each outlet, so one may lie within another: id, next_id, area " +
        "(m²), mean_height and relief (m), mean_slope (°), longest_river (m, from the farthest " +
        "divide) and mean_value.",
    },
    snapped: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Snapped outlets",
      help: "Each outlet on its river: id, the distance that it moved (m) and total_area (m²).",
    },
  },
  report: {
    basins: { label: "Basins" },
    largestArea: { label: "Largest catchment", unit: "m²" },
    minArea: { label: "Area threshold", unit: "m²" },
    snapDistance: { label: "Snap distance", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Divides the land into the basins that drain to each river mouth, or to given points. */
export const watersheds: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const basins = await findBasins(args.dem, await gaugesOf(args), args, context);
    const { ids, largestArea, minArea, snapDistance } = basins, { smooth } = args;
    if (args.values && !context.wants("catchments")) {
      context.warn("values is not used: its means go into catchments, which was not asked for.");
    }
    return {
      outputs: {
        output: () => ({ ...basinRaster(basins), style: basinRasterStyle(ids) }),
        polygons: () => ({ ...basinLayer(basins, smooth, context), style: basinLayerStyle(ids) }),
        catchments: async () => ({
          ...await catchmentLayer(basins, { values: args.values?.values, smooth }, context),
          style: CATCHMENT_STYLE,
        }),
        snapped: () => ({ ...snappedLayer(basins, context), style: OUTLET_STYLE }),
      },
      report: { basins: ids.length, largestArea, minArea, snapDistance },
    };
  },
);
