// From a coarse DEM to the grid of a closer look at it.
import { DataError } from "../../core/errors.ts";
import type { Crs, PointTransform } from "../../raster/crs.ts";
import { createCubicSampler } from "../../raster/cubic.ts";
import {
  type Bounds,
  cellToWorld,
  type Grid,
  gridBounds,
  locate,
  windowGrid,
} from "../../raster/grid.ts";
import { cellMetrics, metresPerUnitAt } from "../../raster/metrics.ts";
import { type Surface, valueRange } from "../../raster/raster.ts";
import { averaged, rescaledGrid, type Size } from "../../raster/rescale.ts";
import { createSampler } from "../../raster/resample.ts";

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

export interface Zoomed {
  readonly smooth: Surface;
  /** The DEM's cells under the fine grid, NaN where it covers too little of one. */
  readonly coarse: Float32Array;
  readonly size: Size;
  /** For each fine cell, its column and row among those. */
  readonly places: Float32Array;
}

/** A sea that is flat at `seaHeight` would lose half a cell to the land, so its shore is drawn apart. */
export function zoomInto(
  dem: Surface,
  grid: Grid,
  toDem: PointTransform,
  seaHeight = -Infinity,
): Zoomed {
  const cells = grid.width * grid.height,
    { width, height } = dem.grid,
    { wraps } = cellMetrics(dem.grid);
  const cubic = createCubicSampler(dem, { bounded: true }), nearest = createSampler(dem, "nearest");
  const wetness = valueRange(dem.values).min === Math.fround(seaHeight)
    ? createSampler({
      ...dem,
      values: dem.values.map((height) => Number(height <= Math.fround(seaHeight))),
    })
    : () => 0;
  const values = new Float32Array(cells), places = new Float32Array(2 * cells);
  const [middle] = locate(
    dem.grid,
    ...toDem(...cellToWorld(grid, grid.width / 2, grid.height / 2)),
  );
  const first = wraps ? Math.floor(middle - width / 2) : 0;
  let left = Infinity, right = -Infinity, top = Infinity, bottom = -Infinity;
  for (let cell = 0; cell < cells; cell++) {
    const [x, y] = toDem(
      ...cellToWorld(grid, cell % grid.width + 0.5, Math.floor(cell / grid.width) + 0.5),
    );
    values[cell] = Number.isNaN(nearest(x, y))
      ? NaN
      : wetness(x, y) > 0.5
      ? seaHeight
      : cubic(x, y);
    if (Number.isNaN(values[cell])) continue;
    const [across, row] = locate(dem.grid, x, y),
      col = wraps ? (across - first + 2 * width) % width : across;
    places[2 * cell] = col, places[2 * cell + 1] = row;
    left = Math.min(left, Math.floor(col)),
      right = Math.max(right, Math.min(width - 1, Math.floor(col)));
    top = Math.min(top, Math.floor(row)),
      bottom = Math.max(bottom, Math.min(height - 1, Math.floor(row)));
  }
  if (left > right) throw new DataError("extent does not overlap the DEM. Check it and its CRS.");
  const size = { width: right - left + 1, height: bottom - top + 1 };
  const coarse = new Float32Array(size.width * size.height).map((_, at) =>
    dem
      .values[
        (top + Math.floor(at / size.width)) * width +
        (first + left + at % size.width + width) % width
      ]
  );
  for (let cell = 0; cell < cells; cell++) places[2 * cell] -= left, places[2 * cell + 1] -= top;
  forgetHalfCovered(coarse, size, places, grid, values);
  return { smooth: { grid, values, zUnit: dem.zUnit, nodata: dem.nodata }, coarse, size, places };
}

/** A coarse cell that the fine grid's edge cuts through says nothing of the mean of its part. */
function forgetHalfCovered(
  coarse: Float32Array,
  size: Size,
  places: Float32Array,
  { width, height }: Grid,
  values: Float32Array,
): void {
  const counts = new Int32Array(coarse.length), onEdge = new Uint8Array(coarse.length);
  for (let cell = 0; cell < values.length; cell++) {
    if (Number.isNaN(values[cell])) continue;
    const owner = (places[2 * cell + 1] | 0) * size.width + (places[2 * cell] | 0);
    counts[owner]++;
    if (cell < width || cell >= width * (height - 1) || (cell + 1) % width < 2) onEdge[owner] = 1;
  }
  const usual = counts.filter((count, owner) => count > 0 && !onEdge[owner]).sort();
  const full = usual[usual.length >> 1] ?? Infinity;
  counts.forEach((count, owner) => onEdge[owner] && count < 0.9 * full && (coarse[owner] = NaN));
}
