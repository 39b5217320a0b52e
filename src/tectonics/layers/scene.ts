import type { Context } from "../../core/context.ts";
import type { Feature, GeometryKind, Layer } from "../../vector/layer.ts";
import { chartGrid, sampleGrid } from "../../mesh/chart.ts";
import { spline } from "../../raster/cubic.ts";
import type { Grid } from "../../raster/grid.ts";
import type { Surface } from "../../raster/raster.ts";
import { type Sampler, smoothSampler } from "../../mesh/values.ts";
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
  const smooth = smoothSampler(mesh, values);
  const sample = chart.isGlobe ? sparing(smooth, mesh.spacing / 2, grid.width) : smooth;
  return { grid, values: await sampleGrid(chart, grid, sample, context) };
}

/** Parallels shrink towards a pole. Where places are closer than `step`, a spline fills in most. */
function sparing(sample: Sampler, step: number, width: number): Sampler {
  const spots = new Float64Array(3 * width), known = new Float32Array(width);
  return (places, into) => {
    const apart = Math.hypot(places[3] - places[0], places[4] - places[1]);
    let stride = 1;
    while (2 * stride * apart <= step && width % (2 * stride) === 0 && width >= 32 * stride) {
      stride *= 2;
    }
    if (stride === 1) return sample(places, into);
    const count = width / stride;
    for (let at = 0; at < count; at++) {
      for (let axis = 0; axis < 3; axis++) spots[3 * at + axis] = places[3 * at * stride + axis];
    }
    sample(spots, known.subarray(0, count));
    for (let at = 0; at < count; at++) {
      const a = known[(at + count - 1) % count], b = known[at];
      const c = known[(at + 1) % count], d = known[(at + 2) % count];
      for (let part = 0; part < stride; part++) {
        into[at * stride + part] = spline(a, b, c, d, part / stride);
      }
    }
  };
}

export function rounded(value: number, digits = 0): number {
  return Number(value.toFixed(digits)) + 0;
}
