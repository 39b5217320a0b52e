import type { Context } from "../core/context.ts";
import { type CellMetrics, cellMetrics, coversPlanet } from "../raster/metrics.ts";
import { stepLengths } from "../raster/neighbours.ts";
import { type Surface, valueRange } from "../raster/raster.ts";
import { type OpenEdges, openEdges } from "./edges.ts";
import { type Lattice, latticeOf } from "./lattice.ts";
import { connectedSea, seaHeight } from "./sea/connected.ts";

/** What routing needs, as plain arrays. Cells on an open edge or beside nodata are outlets. */
export interface FlowDomain extends Lattice {
  /** NaN for nodata. */
  readonly heights: Float32Array;
  readonly open: OpenEdges;
  /** Not 0 for each further outlet, such as the sea. */
  readonly outlets?: Uint8Array;
  /** From `stepLengths`. */
  readonly steps: Float64Array;
}

/** The terrain of a DEM. Its `outlets` are the sea. */
export interface DemDomain extends FlowDomain {
  readonly metrics: CellMetrics;
  /** The level of the sea in the DEM's unit, if there is any sea. */
  readonly seaHeight?: number;
}

/** Without any sea. */
export function dryDomainOf({ grid, values }: Surface, metrics: CellMetrics): DemDomain {
  const open = openEdges(grid, metrics), steps = stepLengths(metrics);
  return { ...latticeOf(grid, metrics), heights: values, open, steps, metrics };
}

/** `seaLevel` is in metres. */
export function domainOf(
  dem: Surface,
  seaLevel: number | undefined,
  context: Pick<Context, "warn">,
): DemDomain {
  const { grid, values } = dem, metrics = cellMetrics(grid);
  const dry = dryDomainOf(dem, metrics);
  const level = seaHeight(dem, metrics, seaLevel);
  if (level === undefined) return dry;
  const sea = connectedSea(dem, metrics, level);
  if (sea.includes(1)) return { ...dry, outlets: sea, seaHeight: level };

  const noSea = `There is no sea at a sea-level of ${seaLevel ?? 0} m`;
  if (!coversPlanet(grid, metrics) || values.includes(NaN)) {
    if (seaLevel !== undefined) context.warn(`${noSea}; water leaves only at edges and nodata.`);
    return dry;
  }
  context.warn(`${noSea}, so all the planet's water runs to its lowest point.`);
  const { min } = valueRange(values);
  return { ...dry, outlets: connectedSea(dem, metrics, min), seaHeight: min };
}
