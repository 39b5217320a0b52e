import type { Context } from "../../core/context.ts";
import type { Feature, GeometryKind, Layer } from "../../vector/layer.ts";
import { chartGrid } from "../../mesh/chart.ts";
import type { Grid } from "../../raster/grid.ts";
import type { Surface } from "../../raster/raster.ts";
import { onGrid } from "../../mesh/interpolation.ts";
import type { Snapshot } from "../surface/snapshot.ts";
import { type ModelDomain, sidesOf } from "../model_domain.ts";
import type { World } from "../world.ts";

/** A world at one moment, ready to be drawn. */
export interface Scene extends ModelDomain, Snapshot {
  readonly world: World;
  /** Metres above the sea, at each node. */
  readonly surface: Float32Array;
}

export function layerOf(
  { chart }: ModelDomain,
  name: string,
  geometryKind: GeometryKind,
  contents: Pick<Layer, "fields" | "style"> & { readonly features: readonly Feature[] },
): Layer {
  return { name, geometryKind, crs: chart.crs, ...contents };
}

/** A grid over the whole domain with about this many cells for each node. */
export function gridWith(domain: ModelDomain, cellsPerNode: number): Grid {
  const [across, down] = domain.chart.isGlobe ? [2, 1] : sidesOf(domain.shape);
  const height = Math.ceil(Math.sqrt(cellsPerNode * domain.mesh.size * down / across));
  return chartGrid(domain.chart, Math.max(1, Math.round(height * across / down)), height);
}

export async function rasterOf(
  { mesh, chart }: ModelDomain,
  values: Float32Array,
  grid: Grid,
  context: Context,
): Promise<Surface> {
  return { grid, values: await onGrid(mesh, values, chart, grid, context) };
}

export function rounded(value: number, digits = 0): number {
  return Number(value.toFixed(digits)) + 0;
}
