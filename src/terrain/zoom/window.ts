// From a coarse DEM to the grid of a closer look at it.
import type { Crs } from "../../raster/crs.ts";
import { type Bounds, type Grid, gridBounds, windowGrid } from "../../raster/grid.ts";
import { cellMetrics, metresPerUnitAt } from "../../raster/metrics.ts";
import type { Surface } from "../../raster/raster.ts";
import { averaged, rescaledGrid } from "../../raster/rescale.ts";

// Metres. A wider DEM is not refined whole, for no one projection is true on all of it.
const WIDEST = 5e6;
// The share of a planet's circumference that a chosen region spans.
const REGION = 1 / 22;

/** All of a DEM, or if it spans much of a planet, its most mountainous coast. */
export function suitableBounds(dem: Surface, seaHeight: number): Bounds {
  const { grid } = dem, bounds = gridBounds(grid), geometry = grid.crs?.geometry;
  const { dx, dy } = cellMetrics(grid), widest = dx.reduce((a, b) => Math.max(a, b));
  if (!geometry || geometry.kind === "projected") return bounds;
  const { radius } = geometry.ellipsoid;
  if (grid.width * widest < WIDEST * radius / 6371000) return bounds;
  const side = 2 * Math.PI * radius * REGION, shrink = Math.max(1, side / 16 / widest);
  const size = { width: Math.ceil(grid.width / shrink), height: Math.ceil(grid.height / shrink) };
  const small = rescaledGrid(grid, size), heights = averaged(dem.values, grid, size);
  let best = { score: -1, bounds };
  for (let row = 0; row < size.height; row += 2) {
    const source = Math.floor(row * grid.height / size.height);
    const height = Math.ceil(side / shrink / dy[source]),
      middle = Math.floor(source + height * shrink / 2);
    if (row + height > size.height || dx[middle] < 0.6 * widest) continue;
    const width = Math.min(size.width, Math.ceil(1.3 * side / shrink / dx[middle]));
    for (let col = 0; col + width <= size.width; col += 2) {
      let land = 0, rise = 0;
      for (let at = 0; at < width * height; at++) {
        const above = heights[(row + Math.floor(at / width)) * size.width + col + at % width] -
          seaHeight;
        if (above > 0) land += 1 / (width * height), rise += Math.sqrt(above) / (width * height);
      }
      const score = rise * Math.sqrt(Math.max(0.001, 1 - land));
      if (score > best.score) {
        best = { score, bounds: gridBounds(windowGrid(small, { col, row, width, height })) };
      }
    }
  }
  return best.bounds;
}

/** Lambert's azimuthal equal-area projection about a place, as a PROJ string. */
export function localProjection({ geometry }: Crs, longitude: number, latitude: number): string {
  if (geometry.kind === "projected") throw new Error("A projected CRS needs no local projection.");
  const { radius, flattening } = geometry.ellipsoid, east = (longitude + 540) % 360 - 180;
  const isWgs84 = radius === 6378137 && Math.abs(flattening - 1 / 298.257223563) < 1e-9;
  const figure = isWgs84 ? "+datum=WGS84" : `+a=${radius} +b=${radius * (1 - flattening)}`;
  return `+proj=laea +lat_0=${latitude.toFixed(4)} +lon_0=${east.toFixed(4)} ${figure} +units=m`;
}

/** The side of a square as large as the DEM's cells at a given y. */
export function cellSizeAt({ crs, transform: t }: Grid, y: number): number {
  const [perX, perY] = metresPerUnitAt(crs, y);
  return Math.sqrt(Math.abs(t[1] * t[5] - t[2] * t[4]) * perX * perY);
}

/** Metres: the longest side of any of the DEM's cells. */
export function longestSide(grid: Grid): number {
  const { dx, dy } = cellMetrics(grid);
  return dx.reduce((longest, x, row) => Math.max(longest, x, dy[row]), 0);
}

/** The level that a cell size shows. No extent enters, or two windows might show different ones. */
export function levelFor(source: Grid, cellSize: number): number {
  const halvings = Math.log2(longestSide(source) / cellSize);
  // The first levels add the most, so a coarse view looks one farther to agree with a fine one.
  return Math.max(1, Math.ceil(halvings - 0.4), Math.min(3, Math.ceil(halvings + 0.3)));
}

/** Widened to whole multiples of a step. */
export function snapped([west, south, east, north]: Bounds, step: number): Bounds {
  const down = (it: number): number => step * Math.floor(it / step);
  return [down(west), down(south), -down(-east), -down(-north)];
}
