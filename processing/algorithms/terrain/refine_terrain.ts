import { REACH_FIELDS } from "../../../src/hydrology/rivers/reaches.ts";
import { describeSize, wholeOf } from "../../../src/raster/grid.ts";
import { riverStyle } from "../../../src/render/water_styles.ts";
import { reachesOf } from "../../../src/terrain/zoom/network.ts";
import { refine, type Refined, zoomBytes } from "../../../src/terrain/zoom/refine.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEED } from "../common.ts";
import { MIN_RIVER_AREA } from "../water/common.ts";
import { checkGaps, gapsIn, zoomOf } from "./refine_view.ts";

const spec = {
  id: "refine-terrain",
  group: "terrain",
  label: "Refine terrain",
  help: "Zooms into a coarse DEM, and invents valleys and ridges that fit it.\n\n" +
    "The land depends only on the DEM, the seed and the place, so neighbouring extents join, and " +
    "a closer look shows the same valleys. Averaged back, the result is the coarse DEM again, " +
    "with its coasts and main rivers in place. The detail is believable, not true.",
  tiling: "local",
  parameters: {
    dem: DEM,
    extent: {
      kind: "extent",
      optional: true,
      label: "Extent",
      help: "The part to refine, in the DEM's CRS unless it names another. Unset, the whole DEM; " +
        "of a planet, its most mountainous coast.",
    },
    cellSize: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      label: "Cell size",
      help:
        "Of the result. Unset, it gives about a million cells, from 2 to 32 across each old one.",
    },
    preset: {
      ...PRESET,
      presets: {
        "smooth": { label: "Smooth, without new valleys", values: { roughness: 0 } },
        "gentle-slopes": { label: "Gentle slopes", values: { roughness: 0.6 } },
        "deep-valleys": { label: "Deep valleys", values: { roughness: 2 } },
      },
    },
    roughness: {
      kind: "number",
      unit: "",
      min: 0,
      max: 4,
      default: 1,
      label: "Roughness",
      help: "How deep the new valleys are. At 0 the terrain stays smooth, and only drains.",
    },
    seaLevel: {
      kind: "number",
      unit: "m",
      optional: true,
      label: "Sea level",
      help:
        "The height of the coast. Unset, it is 0 where over a hundredth of the DEM lies that low.",
    },
    coastRoughness: {
      kind: "number",
      unit: "m",
      min: 0,
      max: 1000000,
      optional: true,
      advanced: true,
      label: "Coast roughness",
      help: "How far the coast may move to gain bays, headlands and islets; 0 keeps it smooth. " +
        "Unset, one cell of the DEM.",
    },
    minArea: {
      ...MIN_RIVER_AREA,
      advanced: true,
      help: "In the network, a river starts where this much land drains through one cell. " +
        "Unset, that of 400 new cells.",
    },
    crs: {
      kind: "crs",
      optional: true,
      advanced: true,
      label: "CRS",
      help: "That of the result. Unset, a projected DEM keeps its own, and one in degrees or " +
        "Mercator gets an equal-area projection centred on the extent. " +
        "Give neighbouring extents the same one, and they share their cells.",
    },
    seed: SEED,
  },
  outputs: {
    output: {
      kind: "raster",
      style: "elevation",
      label: "Refined terrain",
      help: "The finer heights, in the DEM's unit.",
    },
    network: {
      kind: "vector",
      layer: "rivers",
      geometry: "line",
      optional: true,
      label: "River network",
      help: "The rivers, as rivers writes them. One that enters from outside has its whole " +
        "catchment in area, discharge and width; the other attributes count only the extent.",
    },
    drainageArea: {
      kind: "raster",
      style: "flow",
      optional: true,
      label: "Drainage area",
      help: "The catchment of each cell in m², with what lies beyond the extent; 0 at sea.",
    },
  },
  report: {
    width: { label: "Width", unit: "cells" },
    height: { label: "Height", unit: "cells" },
    cellSize: { label: "Cell size", unit: "m" },
    zoom: { label: "New cells across an old one" },
    coastRoughness: { label: "The coast may move by", unit: "m" },
    minArea: { label: "Smallest catchment", unit: "m²" },
    extent: { kind: "text", label: "Extent, in the DEM's CRS" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Zooms into a coarse DEM, and invents valleys and ridges that fit it. */
export const refineTerrain: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, ...request }, context) => {
    const zoom = await zoomOf(dem, request, context.draft), { view, view: { grid }, report } = zoom;
    const withRivers = context.wants("network") || context.wants("drainageArea");
    context.requireMemory(
      zoomBytes(dem.grid, grid, withRivers),
      `A refined terrain of ${describeSize(grid)}`,
    );
    const source = await zoom.route(context.part(0, 0.1));
    const refined = await refine(source, view, wholeOf(grid), withRivers, context.part(0.1, 0.95));
    checkGaps(gapsIn(refined.heights), zoom, request, context);
    const output = { grid, values: refined.heights, zUnit: dem.zUnit, nodata: dem.nodata };
    return {
      outputs: {
        output: () => output,
        drainageArea: () => ({ grid, values: refined.areas! }),
        network: async () => {
          const rivers = refined as Required<Refined>, part = context.part(0.95, 1);
          const features = await reachesOf(source, output, rivers, report.minArea, part);
          const layer = { name: "rivers", geometryKind: "line", crs: grid.crs } as const;
          return { ...layer, fields: REACH_FIELDS, features, style: riverStyle(features) };
        },
      },
      report,
    };
  },
  () => import("./refine_terrain_tiles.ts"),
);
