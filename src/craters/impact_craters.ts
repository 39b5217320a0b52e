// Craters on a DEM.
import type { Context } from "../core/context.ts";
import type { Position } from "../vector/layer.ts";
import { cellToWorld, type Grid, locate } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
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

/** An array of them, or a sequence too long to hold. */
export interface Impacts {
  readonly length: number;
  entries(): Iterable<[number, Impact]>;
}

/** Evenly by area, the largest first. Craters wider than D number as D⁻². */
export function randomImpacts(grid: Grid, count: number, largest: number, seed: number): Impacts {
  let total = 0;
  const areaUpTo = cellMetrics(grid).area.map((area) => total += area);
  function* entries(): Generator<[number, Impact]> {
    const random = randomSequence(seed, "craters");
    for (let rank = 0; rank < count; rank++) {
      const row = lowerBound(areaUpTo, total * random()) + random();
      const place = cellToWorld(grid, grid.width * random(), row);
      yield [rank, { place, diameter: largest / Math.sqrt(rank + 1) }];
    }
  }
  return { length: count, entries };
}

/** Later craters cut into earlier ones. `missed` counts those that reach no cell. */
export async function digCraters(
  dem: Surface,
  impacts: Impacts,
  complexDiameter: number,
  context: Context,
): Promise<{ heights: Float32Array; missed: number }> {
  const heights = dem.values.slice(), unit = metresPerHeightUnit(dem);
  const forCellsNear = cellSearch(dem.grid);
  let missed = 0;
  for (const [index, { place, diameter }] of impacts.entries()) {
    await context.progress(index / impacts.length);
    const crater = craterOf(diameter, complexDiameter);
    let sum = 0, weight = 0, reached = false;
    forCellsNear(place, crater.radius, (cell, _, area) => {
      if (!Number.isNaN(heights[cell])) sum += heights[cell] * area, weight += area;
    });
    forCellsNear(place, EJECTA_REACH * crater.radius, (cell, distance) => {
      const levelled = (sum / weight - heights[cell]) * craterErasure(crater, distance) || 0;
      heights[cell] += levelled + craterHeight(crater, distance) / unit;
      reached = true;
    });
    if (!reached) missed++;
  }
  return { heights, missed };
}

type Visit = (cell: number, distance: number, area: number) => void;

/** A function that visits the cells within `reach` metres of a place. */
function cellSearch(grid: Grid): (place: Position, reach: number, visit: Visit) => void {
  const { dx, dy, area, wraps } = cellMetrics(grid);
  const { width, height, crs } = grid, toSpace = placeOn(grid, 1);
  const radius = crs && crs.geometry.kind !== "projected" ? crs.geometry.ellipsoid.radius : 0;
  const centre = new Float64Array(3), at = new Float64Array(3);
  const leastDy = dy.slice(1, -1).reduce((a, b) => Math.min(a, b), dy[height >> 1]);
  return (place, reach, visit) => {
    toSpace(place[0], place[1], centre);
    const [middleCol, middleRow] = locate(grid, ...place);
    const rows = 1.05 * reach / leastDy + 1;
    const top = Math.max(0, Math.floor(middleRow - rows)),
      bottom = Math.min(height, middleRow + rows);
    let leastDx = Infinity;
    for (let row = top; row <= bottom && row < dx.length; row++) {
      leastDx = Math.min(leastDx, dx[row]);
    }
    const cols = 1.6 * reach / leastDx + 1;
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
  };
}
