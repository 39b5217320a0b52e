// Craters on a DEM.
import type { Context } from "../core/context.ts";
import type { Position } from "../vector/layer.ts";
import { cellToWorld, type Grid, locate } from "../raster/grid.ts";
import { type CellMetrics, cellMetrics } from "../raster/metrics.ts";
import { placeOn } from "../raster/place.ts";
import { metresPerHeightUnit, type Surface } from "../raster/raster.ts";
import { randomSequence } from "../core/numeric/random.ts";
import { lowerBound } from "../core/numeric/search.ts";
import { craterErasure, craterHeight, craterOf, EJECTA_REACH } from "./crater.ts";

export interface Impact {
  /** In the DEM's CRS. */
  readonly place: Position;
  readonly diameter: number;
}

/** Evenly by area, the largest first. Craters wider than D number as D⁻². */
export function randomImpacts(grid: Grid, count: number, largest: number, seed: number): Impact[] {
  const random = randomSequence(seed, "craters");
  let total = 0;
  const areaUpTo = cellMetrics(grid).area.map((area) => total += area);
  return Array.from({ length: count }, (_, rank) => {
    const row = lowerBound(areaUpTo, total * random()) + random();
    const place = cellToWorld(grid, grid.width * random(), row);
    return { place, diameter: largest / Math.sqrt(rank + 1) };
  });
}

/** Later craters cut into earlier ones. `missed` counts those that reach no cell. */
export async function digCraters(
  dem: Surface,
  impacts: readonly Impact[],
  complexDiameter: number,
  context: Context,
): Promise<{ heights: Float32Array; missed: number }> {
  const heights = dem.values.slice(), unit = metresPerHeightUnit(dem);
  const metrics = cellMetrics(dem.grid);
  let missed = 0;
  for (const [index, { place, diameter }] of impacts.entries()) {
    await context.progress(index / impacts.length);
    const crater = craterOf(diameter, complexDiameter);
    let sum = 0, weight = 0, reached = false;
    forCellsNear(dem.grid, metrics, place, crater.radius, (cell, _, area) => {
      if (!Number.isNaN(heights[cell])) sum += heights[cell] * area, weight += area;
    });
    forCellsNear(dem.grid, metrics, place, EJECTA_REACH * crater.radius, (cell, distance) => {
      const levelled = (sum / weight - heights[cell]) * craterErasure(crater, distance) || 0;
      heights[cell] += levelled + craterHeight(crater, distance) / unit;
      reached = true;
    });
    if (!reached) missed++;
  }
  return { heights, missed };
}

function forCellsNear(
  grid: Grid,
  { dx, dy, area, wraps }: CellMetrics,
  place: Position,
  reach: number,
  visit: (cell: number, distance: number, area: number) => void,
): void {
  const { width, height, crs } = grid, toSpace = placeOn(grid, 1);
  const radius = crs && crs.geometry.kind !== "projected" ? crs.geometry.ellipsoid.radius : 0;
  const centre = new Float64Array(3), at = new Float64Array(3);
  toSpace(place[0], place[1], centre);
  const [middleCol, middleRow] = locate(grid, ...place);
  const rows = 1.05 * reach / dy.slice(1, -1).reduce((a, b) => Math.min(a, b), dy[height >> 1]) + 1;
  const top = Math.max(0, Math.floor(middleRow - rows)),
    bottom = Math.min(height, middleRow + rows);
  const cols = 1.6 * reach / dx.slice(top, bottom + 1).reduce((a, b) => Math.min(a, b), Infinity) +
    1;
  const left = Math.floor(middleCol - cols), first = wraps ? left : Math.max(0, left);
  const end = Math.min(middleCol + cols, wraps ? first + width : width);
  for (let row = top; row < bottom; row++) {
    for (let step = first; step < end; step++) {
      const col = (step % width + width) % width;
      toSpace(...cellToWorld(grid, col + 0.5, row + 0.5), at);
      const chord = Math.hypot(at[0] - centre[0], at[1] - centre[1], at[2] - centre[2]);
      const distance = radius ? 2 * radius * Math.asin(chord / radius / 2) : chord;
      if (distance < reach) visit(row * width + col, distance, area[row]);
    }
  }
}
