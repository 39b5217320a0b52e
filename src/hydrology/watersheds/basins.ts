// Divides the land among outlets, and gives the parts as a raster and as layers.
import type { Context } from "../../core/context.ts";
import { type AccumulatedFlow, accumulateTerrain } from "../../flow/accumulation.ts";
import { type DemDomain, domainOf } from "../../flow/domain.ts";
import { cellCentre } from "../../raster/grid.ts";
import type { Raster, Surface } from "../../raster/raster.ts";
import { feature, type Layer } from "../../vector/layer.ts";
import { describeArea, surveyLand } from "../land.ts";
import { outlines } from "../outlines.ts";
import { requireRoomForShapes } from "../shape_budget.ts";
import { warnOfVoids } from "../voids/warning.ts";
import { type Gauges, withGaugeAttributes } from "./gauges.ts";
import { snapGauges, type Snapping, usualSnapping } from "./snap.ts";
import { findMouths, labelUpstream, nestWatersheds } from "./watersheds.ts";

export interface Basins extends Snapping {
  readonly dem: Surface;
  readonly terrain: DemDomain;
  readonly flow: AccumulatedFlow;
  readonly gauges?: Gauges;
  /** Of each basin: its outlet, its id, and the metres that its gauge moved. */
  readonly cells: readonly number[];
  readonly ids: readonly number[];
  readonly moves?: readonly number[];
  /** The index of each cell's basin, or -1. */
  readonly indices: Int32Array;
  readonly largestArea: number;
}

export async function findBasins(
  dem: Surface,
  gauges: Gauges | undefined,
  given: Partial<Snapping> & { readonly seaLevel?: number },
  context: Context,
): Promise<Basins> {
  const terrain = domainOf(dem, given.seaLevel, context);
  const land = surveyLand(terrain, given.seaLevel, context);
  const snapping = gauges
    ? usualSnapping(terrain, land, given)
    : { snapDistance: given.snapDistance ?? 0, minArea: given.minArea ?? 0 };
  const runoff = { perRow: terrain.metrics.area, weight: 1 };
  const flow = await accumulateTerrain(terrain, runoff, context.part(0, 0.8));
  await warnOfVoids(terrain, flow, context.part(0.8, 0.8));
  const snapped = gauges && snapGauges(gauges, terrain, flow.totals, snapping, context);
  const cells = snapped?.map(({ cell }) => cell) ??
    findMouths(flow, terrain.outlets, snapping.minArea);
  if (cells.length === 0) {
    context.warn(`No basin on land is ${describeArea(snapping.minArea)} or larger.`);
  }
  return {
    ...{ dem, terrain, flow, gauges, cells, ...snapping },
    ids: snapped?.map(({ id }) => id) ?? cells.map((_, index) => index + 1),
    moves: snapped?.map(({ moved }) => moved),
    indices: await labelUpstream(flow, cells, context.part(0.8, 1)),
    largestArea: cells.reduce((most, cell) => Math.max(most, flow.totals[cell]), 0),
  };
}

export function basinRaster({ ids, indices, dem: { grid, values: heights } }: Basins): Raster {
  const values = new (ids.length > 2 ** 24 ? Float64Array : Float32Array)(indices.length);
  for (let cell = 0; cell < values.length; cell++) {
    values[cell] = indices[cell] >= 0 ? ids[indices[cell]] : Number.isNaN(heights[cell]) ? NaN : 0;
  }
  return { grid, values, dataType: "int32" };
}

export function basinLayer(basins: Basins, smooth: boolean, context: Context): Layer {
  const { cells, ids, indices, flow, dem: { grid } } = basins;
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
  return withGaugeAttributes({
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
  }, basins.gauges);
}

export function snappedLayer(basins: Basins, context: Context): Layer {
  const { cells, ids, moves, flow, dem: { grid } } = basins;
  requireRoomForShapes("outlets", cells.length, cells.length, context);
  return withGaugeAttributes({
    name: "snapped",
    geometryKind: "point",
    crs: grid.crs,
    fields: { id: "integer", distance: "real", total_area: "real" },
    features: cells.map((cell, index) =>
      feature({ type: "Point", coordinates: cellCentre(grid, cell) }, {
        id: ids[index],
        distance: moves?.[index] ?? 0,
        total_area: flow.totals[cell],
      })
    ),
  }, basins.gauges);
}
