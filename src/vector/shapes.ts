// Looks at any geometry in one way.
import type { Bounds } from "../raster/grid.ts";
import type { Geometry, GeometryKind, Position } from "./layer.ts";

export function kindOf({ type }: Geometry): GeometryKind {
  return type.endsWith("Polygon") ? "polygon" : type.endsWith("Point") ? "point" : "line";
}

/** The rings of each part; none for points and lines. */
export function polygonsOf(geometry: Geometry): Position[][][] {
  if (geometry.type === "Polygon") return [geometry.coordinates];
  return geometry.type === "MultiPolygon" ? geometry.coordinates : [];
}

/** Every ring, line or run of points. */
export function pathsOf(geometry: Geometry): Position[][] {
  switch (geometry.type) {
    case "Point":
      return [[geometry.coordinates]];
    case "MultiPoint":
    case "LineString":
      return [geometry.coordinates];
    case "MultiPolygon":
      return geometry.coordinates.flat();
    default:
      return geometry.coordinates;
  }
}

/** With no positions, the least bounds are above the greatest. A NaN spreads to the bounds. */
export function boundsOf(paths: readonly (readonly Position[])[]): Bounds {
  let west = Infinity, south = Infinity, east = -Infinity, north = -Infinity;
  for (const path of paths) {
    for (const position of path) {
      west = Math.min(west, position[0]);
      east = Math.max(east, position[0]);
      south = Math.min(south, position[1]);
      north = Math.max(north, position[1]);
    }
  }
  return [west, south, east, north];
}
