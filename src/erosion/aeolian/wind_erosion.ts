import type { Context } from "../../core/context.ts";
import type { Surface } from "../../raster/raster.ts";
import { meanOf, scaled } from "../fields.ts";
import { countedLedger, type Ledger } from "../ledger.ts";
import { type Site, siteOf, type SiteSettings } from "../site.ts";
import { settle } from "./avalanches.ts";
import { driftSand } from "./model.ts";
import { planWind, REPOSE, type WindSettings } from "./plan.ts";
import { closedCells, keptShares, Surroundings } from "./surroundings.ts";

export interface WindResult {
  readonly heights: Float32Array;
  readonly sand: Float32Array;
  readonly ledger: Ledger;
  /** Metres. Of a field, its mean. */
  readonly meanSand: number;
}

// Dry sand starts to slide at about this slope, and stops at `REPOSE`.
const STEEPEST = Math.tan(33.5 * Math.PI / 180);

export async function erodeByWind(
  dem: Surface,
  settings: WindSettings & SiteSettings,
  context: Context,
): Promise<WindResult> {
  const site = siteOf(dem, settings, context), plan = planWind(site, settings);
  const { width, height, metresPerUnit, metrics: { dx, dy } } = site;
  const surroundings = new Surroundings(site, plan), { vegetation } = plan;
  const supply = {
    sand: surroundings.widened(scaled(plan.sand, 1 / metresPerUnit)),
    bare: surroundings.widened(
      typeof vegetation === "number" ? 1 - Math.fround(vegetation) : vegetation.map((it) => 1 - it),
    ),
    middle: [surroundings.left + width / 2, surroundings.top + height / 2] as const,
  };
  const drift = await driftSand(surroundings.terrain, supply, plan, context.part(0.02, 0.9));

  const closed = closedCells(site), shares = keptShares(site, closed, plan.wavelength);
  const laid = new Float32Array(closed.length), sand = new Float32Array(closed.length);
  const [, wasBeyond] = surroundings.split(supply.sand, shares, laid);
  const [, isBeyond] = surroundings.split(drift.sand, shares, sand);
  const slid = await settle(
    { width, height, wraps: site.wraps, dx, dy, closed, rock: shoreOf(site) },
    sand,
    { steepest: STEEPEST / metresPerUnit, repose: REPOSE / metresPerUnit },
    context.part(0.9, 1),
  );
  const heights = site.heights.map((rock, cell) => rock + sand[cell]);
  for (let cell = 0; cell < sand.length; cell++) sand[cell] = heights[cell] - site.heights[cell];
  const ledger = countedLedger(site, heights, drift.left + isBeyond - wasBeyond + slid, laid);
  if (ledger.addedVolume === 0) {
    context.warn(
      `Nothing changed: ${
        meanOf(plan.sand) === 0
          ? "there is no sand"
          : "no sand lies on land that the mask leaves open"
      }.`,
    );
  }
  return { heights, sand, ledger, meanSand: meanOf(plan.sand) };
}

/** The rock, with the sea as a level surface and nodata as a wall. */
function shoreOf({ heights, outlets, seaHeight }: Site): Float32Array {
  return heights.map((rock, cell) =>
    outlets?.[cell] ? seaHeight! : Number.isNaN(rock) ? Infinity : rock
  );
}
