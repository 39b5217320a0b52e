// How heights are shown in QGIS: tints, the sea where there is one, and a shading over them.
import type { RasterStyle } from "../core/style.ts";
import { cellToWorld, type Grid } from "../raster/grid.ts";
import { cellMetrics, meanCellSize, metresPerUnitAt } from "../raster/metrics.ts";
import { MAX_EXAGGERATION } from "./relief_look.ts";

// The relief against the side of a map on which slopes read well. Chosen by eye, from lidar to planets.
const WELL_SHADED = 0.075;

/** Adds the z factor of a hillshade. It depends on the range alone, so that tiles agree on it. */
export function withShading(style: RasterStyle, grid: Grid, metresPerUnit: number): RasterStyle {
  const [min, max] = [style.entries[0].value, style.entries.at(-1)!.value];
  const relief = (max - (max > 0 ? Math.max(0, min) : min)) * metresPerUnit;
  const side = meanCellSize(cellMetrics(grid)) * Math.sqrt(grid.width * grid.height);
  const exaggeration = Math.max(1, Math.min(MAX_EXAGGERATION, WELL_SHADED * side / relief));
  const [, y] = cellToWorld(grid, grid.width / 2, grid.height / 2);
  const [east, north] = metresPerUnitAt(grid.crs, y);
  const zFactor = exaggeration * metresPerUnit / Math.sqrt(east * north);
  return { ...style, zFactor: Number(zFactor.toPrecision(2)) };
}
