import type { Context } from "../../../src/core/context.ts";
import { DataError } from "../../../src/core/errors.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import { cellCentre, type Grid } from "../../../src/raster/grid.ts";
import { meanCellSize } from "../../../src/raster/metrics.ts";
import type { Raster, Surface } from "../../../src/raster/raster.ts";
import { type AccumulatedFlow, accumulateTerrain } from "../../../src/flow/accumulation.ts";
import { describeArea, surveyLand, usualRiverArea } from "../../../src/hydrology/land.ts";
import { outlines } from "../../../src/hydrology/outlines.ts";
import { requireRoomForShapes } from "../../../src/hydrology/shape_budget.ts";
import {
  distinctOutlets,
  type PlacedOutlet,
  placeOutlets,
  snapOutlet,
} from "../../../src/hydrology/watersheds/snap.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import {
  findMouths,
  labelUpstream,
  nestWatersheds,
} from "../../../src/hydrology/watersheds/watersheds.ts";
import { basinLayerStyle, basinRasterStyle } from "../../../src/render/water_styles.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";

const SNAP_CELLS = 5;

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
    snapDistance: {
      kind: "number",
      unit: "m",
      min: 0,
      optional: true,
      advanced: true,
      label: "Snap distance",
      help: "How far an outlet may move; 0 keeps it in its cell. Unset, it is five cells.",
    },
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
        "total_area (with the basins upstream), and outlet_x and outlet_y after snapping.",
    },
  },
  report: {
    basins: { label: "Basins" },
    largestArea: { label: "Largest catchment", unit: "m²" },
    minArea: { label: "Area threshold", unit: "m²" },
    snapDistance: { label: "Snap distance", unit: "m" },
  },
} as const;

/** Each basin's outlet cell and id, and each cell's index among them, or -1. */
interface Basins {
  readonly cells: readonly number[];
  readonly ids: readonly number[];
  readonly indices: Int32Array;
}

/** @internal */
type Declaration = typeof spec;

/** Divides the land into the basins that drain to each river mouth, or to given points. */
export const watersheds: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, outlets, seaLevel, smooth, ...given }, context) => {
    const points = outlets && await pointsOn(dem.grid, outlets);
    const terrain = domainOf(dem, seaLevel, context), { metrics } = terrain;
    const land = surveyLand(terrain, seaLevel, context);
    const distance = given.snapDistance ??
      (points ? Number((SNAP_CELLS * meanCellSize(metrics)).toPrecision(2)) : 0);
    // What drains less than the circle searched is a hillside, however small the DEM.
    const hillside = Number((Math.PI * distance ** 2).toPrecision(2));
    const minArea = given.minArea ?? (points ? Math.max(hillside, usualRiverArea(land)) : 0);
    const runoff = { perRow: metrics.area, weight: 1 };
    const flow = await accumulateTerrain(terrain, runoff, context.part(0, 0.8));
    const ends = points?.map((it) => snapOutlet(it, terrain, flow.totals, { distance, minArea })) ??
      findMouths(flow, terrain.outlets, minArea);
    const { cells, ids } = points
      ? distinctOutlets(ends, context)
      : { cells: ends, ids: ends.map((_, index) => index + 1) };
    if (cells.length === 0) context.warn(`No basin on land is ${describeArea(minArea)} or larger.`);
    const basins = { cells, ids, indices: await labelUpstream(flow, cells, context.part(0.8, 1)) };
    const largestArea = cells.reduce((most, cell) => Math.max(most, flow.totals[cell]), 0);
    return {
      outputs: {
        output: () => basinRaster(basins, dem),
        polygons: () => basinLayer(basins, flow, dem.grid, smooth, context),
      },
      report: { basins: cells.length, largestArea, minArea, snapDistance: distance },
    };
  },
);

async function pointsOn(grid: Grid, outlets: Layer): Promise<PlacedOutlet[]> {
  const { reprojectLayer } = await import("../../../src/io/crs_transform.ts");
  const moved = await reprojectLayer(outlets, grid.crs);
  if (moved.features.length === outlets.features.length) return placeOutlets(moved, grid);
  const lost = outlets.features.findIndex((it, at) =>
    it.properties !== moved.features[at]?.properties
  );
  throw new DataError(`Outlet ${lost + 1} is outside the DEM: its place is not in the DEM's CRS.`);
}

function basinRaster({ ids, indices }: Basins, { grid, values: heights }: Surface): Raster {
  const values = new (ids.length > 2 ** 24 ? Float64Array : Float32Array)(indices.length);
  for (let cell = 0; cell < values.length; cell++) {
    values[cell] = indices[cell] >= 0 ? ids[indices[cell]] : Number.isNaN(heights[cell]) ? NaN : 0;
  }
  return { grid, values, dataType: "int32", style: basinRasterStyle(ids) };
}

function basinLayer(
  { cells, ids, indices }: Basins,
  flow: AccumulatedFlow,
  grid: Grid,
  smooth: boolean,
  context: Context,
): Layer {
  requireRoomForShapes("basins", cells.length, 0, context);
  const { next, areas } = nestWatersheds(flow, cells, indices);
  const attributes = cells.map((cell, index) => {
    const [x, y] = cellCentre(grid, cell);
    return {
      id: ids[index],
      next_id: ids[next[index]] ?? null,
      area: areas[index],
      total_area: flow.totals[cell],
      outlet_x: x,
      outlet_y: y,
    };
  });
  return {
    name: "basins",
    geometryKind: "polygon",
    crs: grid.crs,
    fields: {
      id: "integer",
      next_id: "integer",
      area: "real",
      total_area: "real",
      outlet_x: "real",
      outlet_y: "real",
    },
    features: outlines("basins", { indices, attributes }, grid, smooth, context),
    style: basinLayerStyle(ids),
  };
}
