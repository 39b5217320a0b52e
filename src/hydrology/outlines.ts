import type { Context } from "../core/context.ts";
import { type Feature, feature } from "../vector/layer.ts";
import { polygonize } from "../vector/polygonize.ts";
import type { Grid } from "../raster/grid.ts";
import { requireRoomForShapes } from "./shape_budget.ts";

/** Parts of a grid. Each cell holds the index of its part's attributes, or -1. */
export interface Regions<Attributes> {
  readonly indices: Int32Array;
  readonly attributes: readonly Attributes[];
}

/** A polygon for each region. `what` is their name in the plural. */
export function outlines(
  what: string,
  { indices, attributes }: Regions<Feature["properties"]>,
  grid: Grid,
  smooth: boolean,
  context: Context,
): Feature[] {
  let sides = 0;
  for (let cell = 1; cell < indices.length; cell++) {
    if (indices[cell] !== indices[cell - 1]) sides++;
  }
  requireRoomForShapes(what, attributes.length, (smooth ? 6 : 3) * sides, context);
  const shapes = polygonize(indices, grid, { smooth });
  return Array.from(shapes, ([index, shape]) => feature(shape, attributes[index]));
}
