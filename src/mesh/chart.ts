// How a mesh's surface lies on a map.
import type { Position } from "../vector/layer.ts";
import type { Crs } from "../raster/crs.ts";
import type { Bounds, Grid } from "../raster/grid.ts";
import { direction, type Space } from "./space.ts";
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
