// Reprojection that loads proj4 only when the two CRSs differ.
import type { Layer } from "../../src/vector/layer.ts";
import { type Crs, type PointTransform, sameCrs } from "../../src/raster/crs.ts";
import type { Bounds } from "../../src/raster/grid.ts";

interface Located {
  readonly bounds: Bounds;
  readonly crs?: Crs | null;
}

export async function layerIn(layer: Layer, crs: Crs | null): Promise<Layer> {
  if (sameCrs(layer.crs, crs)) return layer;
  return await (await import("../../src/io/crs_transform.ts")).reprojectLayer(layer, crs);
}

export async function transformBetween(from: Crs | null, to: Crs | null): Promise<PointTransform> {
  if (sameCrs(from, to)) return (x, y) => [x, y];
  return await (await import("../../src/io/crs_transform.ts")).crsTransform(from, to);
}

export async function boundsIn(
  { bounds, crs: own = null }: Located,
  crs: Crs | null,
): Promise<Bounds> {
  if (sameCrs(own, crs)) return bounds;
  return await (await import("../../src/io/crs_transform.ts")).reprojectBounds(bounds, own, crs);
}
