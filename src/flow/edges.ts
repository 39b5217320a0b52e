import { cellToWorld, type Grid } from "../raster/grid.ts";
import { type CellMetrics, latitudeOf } from "../raster/metrics.ts";

/** The sides of a grid over which water can leave it. */
export interface OpenEdges {
  readonly firstRow: boolean;
  readonly lastRow: boolean;
  /** The first and last columns. Where they are not open they are each other's neighbours. */
  readonly columns: boolean;
}

/** A grid that wraps has no edge to its east or west, nor at a pole that it reaches. */
export function openEdges(grid: Grid, { wraps }: Pick<CellMetrics, "wraps">): OpenEdges {
  const isPole = (row: number): boolean =>
    wraps && Math.abs(latitudeOf(grid.crs, cellToWorld(grid, 0, row)[1]) ?? 0) > 89.999999;
  return { firstRow: !isPole(-0.51), lastRow: !isPole(grid.height + 0.51), columns: !wraps };
}
