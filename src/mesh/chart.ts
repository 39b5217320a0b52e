// How a mesh's surface lies on a map.
import type { Context } from "../core/context.ts";
import type { Position } from "../vector/layer.ts";
import type { Crs } from "../raster/crs.ts";
import { type Bounds, cellToWorld, type Grid } from "../raster/grid.ts";
import { direction, type Space } from "./space.ts";
import type { Sampler } from "./values.ts";
import { scaled, type Vector } from "./vector.ts";

export interface Chart {
  readonly crs: Crs | null;
  /** What passes one side of these comes back at the other; on a globe, only east and west. */
  readonly bounds: Bounds;
  readonly isGlobe: boolean;
  toSpace(x: number, y: number): Vector;
  toMap(point: Vector): Position;
}

export const RADIANS = Math.PI / 180;

export function globeChart(radius: number, crs: Crs): Chart {
  return {
    crs,
    bounds: [-180, -90, 180, 90],
    isGlobe: true,
    toSpace: (x, y) => scaled(direction(x * RADIANS, y * RADIANS), radius),
    toMap: ([x, y, z]) => [Math.atan2(y, x) / RADIANS, Math.atan2(z, Math.hypot(x, y)) / RADIANS],
  };
}

export function flatChart(space: Space, bounds: Bounds, crs: Crs | null): Chart {
  const [west, south, east, north] = bounds;
  const perX = space.box[0] / (east - west), perY = space.box[1] / (north - south);
  return {
    crs,
    bounds,
    isGlobe: false,
    toSpace: (x, y) => [(x - west) * perX, (y - south) * perY, 0],
    toMap(point: Vector): Position {
      const [x, y] = space.settle(point);
      return [west + x / perX, south + y / perY];
    },
  };
}

/** A north-up grid over the whole chart. */
export function chartGrid({ bounds, crs }: Chart, width: number, height: number): Grid {
  const [west, south, east, north] = bounds;
  const transform = [west, (east - west) / width, 0, north, 0, (south - north) / height] as const;
  return { width, height, transform, crs };
}

/** The values of a function at the centres of the cells of a north-up grid. */
export async function sampleGrid(
  chart: Chart,
  grid: Grid,
  sample: Sampler,
  context: Context,
): Promise<Float32Array> {
  const { width, height } = grid, values = new Float32Array(width * height);
  const xs = Array.from({ length: width }, (_, col) => cellToWorld(grid, col + 0.5, 0)[0]);
  const equator = Float64Array.from(xs.flatMap((x) => chart.toSpace(x, 0)));
  const places = new Float64Array(3 * width);
  for (let row = 0; row < height; row++) {
    const y = cellToWorld(grid, 0, row + 0.5)[1], [, northing, z] = chart.toSpace(xs[0], y);
    const shrink = chart.isGlobe ? Math.cos(y * RADIANS) : 1;
    for (let at = 0; at < places.length; at += 3) {
      places[at] = shrink * equator[at];
      places[at + 1] = chart.isGlobe ? shrink * equator[at + 1] : northing;
      places[at + 2] = z;
    }
    sample(places, values.subarray(row * width, (row + 1) * width));
    await context.progress(row / height);
  }
  return values;
}
