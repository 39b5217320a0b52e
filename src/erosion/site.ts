import type { Context } from "../core/context.ts";
import { ParameterError } from "../core/errors.ts";
import { type DemDomain, domainOf } from "../flow/domain.ts";
import { edgesNamed } from "../flow/edges.ts";
import { warnOfSeaFloor } from "../flow/sea/guess.ts";
import type { Grid } from "../raster/grid.ts";
import { metresPerHeightUnit, type Surface } from "../raster/raster.ts";

/** A DEM as a run finds it. Its `outlets` are the sea. */
export interface Site extends DemDomain {
  readonly grid: Grid;
  /** Of heights. */
  readonly metresPerUnit: number;
  /** From 0 (protected) to 1. */
  readonly mask?: Float32Array;
}

export interface SiteSettings {
  /** Metres. */
  readonly seaLevel?: number;
  /** Letters of the compass. */
  readonly openEdges?: string;
  readonly mask?: Float32Array;
}

export function siteOf(dem: Surface, settings: SiteSettings, context: Context): Site {
  const { seaLevel, openEdges = "nsew", mask } = settings, { grid, values } = dem;
  warnOfSeaFloor(dem, seaLevel, context);
  const domain = domainOf(dem, seaLevel, context), open = edgesNamed(openEdges, grid, domain.open);
  if (!Object.values(open).includes(true) && !domain.outlets && !values.includes(NaN)) {
    throw new ParameterError(
      `With open-edges "${openEdges}" and no sea, water has no way out. Open an edge, or give a ` +
        "sea-level.",
    );
  }
  return { ...domain, open, grid, mask, metresPerUnit: metresPerHeightUnit(dem) };
}
