// The settings of river-erosion that were left unset. They are chosen in cells and in the DEM's own
// slopes, so that the same land looks the same at any scale.
import { ParameterError } from "../../core/errors.ts";
import { meanSlope, smoothness } from "../../raster/gradients.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, valueRange } from "../../raster/raster.ts";
import { meanOf, USUAL_PRECIPITATION } from "../fields.ts";
import type { Site } from "../site.ts";
import { type Land, landOf, type Strata } from "../strata/strata.ts";
import { levelsFor } from "../pyramid.ts";

export interface RiverSettings {
  readonly duration?: number;
  readonly timeStep?: number;
  readonly levels?: number;
  readonly erodibility?: Field;
  readonly areaExponent: number;
  readonly slopeExponent: number;
  readonly uplift: Field;
  readonly diffusivity?: number;
  readonly landslides?: "on" | "off";
  readonly talusAngle?: Field;
  readonly deposition: number;
  readonly delta: number;
  readonly precipitation: Field;
  readonly routing: "d8" | "random";
  readonly seed: number;
  readonly strata?: Strata;
}

type Chosen = "duration" | "timeStep" | "levels" | "erodibility" | "diffusivity" | "landslides";

/** The rest follows from the settings alone, so that passing them back makes the same plan. */
export interface RiverPlan
  extends Required<Pick<RiverSettings, Chosen>>, Omit<RiverSettings, Chosen> {
  /** The steps on each level, the coarsest first. */
  readonly schedule: readonly number[];
  /** The cells by which a knickpoint climbs a small stream in a step. It is alike on all levels. */
  readonly pace: number;
  /** The mean slope of the mountains that uplift will raise. */
  readonly raisedSlope: number;
}

// A small stream drains this many cells. At the usual pace its knickpoints climb a cell in 10,000 yr.
const STREAM_CELLS = 100, USUAL_PACE = 1e-4;
const USUAL_DURATION = 100_000, LEAST_SHARE = 0.2, SMOOTH = 0.75, SMOOTHNESS_SPAN = 8;
// The rest were chosen by eye, on noise and on DEMs from 1 m to 9 km. These two are against the pace.
const CELLS_PER_STEP = 0.33, CREEP = 0.005;
// The smoothness over a level's cell at which the DEM's valleys still show on it.
const LEVEL_SMOOTH = 0.77;
// For one to four levels, their shares of the steps, from the finest up.
const LEVEL_SHARES = [[1], [1, 1], [1, 2, 2], [2, 5, 5, 3]];
// Cliffs need more of the steps on fine cells, and soft layers would be gone in the usual time.
const LAYERED_LEVELS = 3, LAYERED_SHARE = 0.6;
const FEWEST_STEPS = 20, MOST_CHOSEN_STEPS = 200, MOST_STEPS = 1e6;
// In cells: the half-width of a ridge.
const RIDGE = 20;
const FLAT_LAND_SLOPE = 0.01, STEEPEST_USUAL_SLOPE = 0.5;

export function planRivers(site: Site, given: RiverSettings): RiverPlan {
  const { areaExponent, slopeExponent } = given, size = meanCellSize(site.metrics);
  const duration = given.duration ?? suitableDuration(site, given);
  const stream = (STREAM_CELLS * size * size) ** areaExponent,
    rise = Math.max(0, meanOf(given.uplift));
  const raised = (steady: number): number =>
    Math.min(2 * steady, rise * duration / (RIDGE * size), STEEPEST_USUAL_SLOPE) || 0;
  // With n = 1 the pace does not depend on the slope.
  const present = slopeExponent === 1 ? 1 : usualSlope(site, 0);
  const pacePerK = (raisedSlope: number): number =>
    stream * Math.max(present, raisedSlope) ** (slopeExponent - 1) / size;

  const erodibility = given.erodibility ??
    rounded(USUAL_PACE / pacePerK(raised(rise / (USUAL_PACE * size))));
  const raisedSlope = raised((rise / (meanOf(erodibility) * stream)) ** (1 / slopeExponent));
  const wetness = (meanOf(given.precipitation) / USUAL_PRECIPITATION) ** areaExponent;
  const yearlyPace = meanOf(erodibility) * pacePerK(raisedSlope) * wetness;
  const steps = stepCount(duration, given.timeStep, yearlyPace);
  const timeStep = steps > 0 ? duration / steps : 1;
  const asWritten = given.timeStep !== undefined || given.diffusivity !== undefined;
  const most = given.strata ? LAYERED_LEVELS : Infinity;
  const wanted = given.levels ??
    (asWritten ? 1 : Math.min(most, suitableLevels(site, raisedSlope)));
  const levels = levelsFor(site, Math.min(steps, wanted));
  return {
    ...given,
    ...{ duration, timeStep, levels, erodibility, raisedSlope },
    diffusivity: given.diffusivity ?? rounded(CREEP * yearlyPace * size * size),
    landslides: given.landslides ??
      (given.talusAngle === undefined && given.diffusivity !== undefined ? "off" : "on"),
    schedule: scheduleOf(steps, levels),
    pace: yearlyPace * timeStep,
  };
}

/** The settings that cut as deep on cells `coarsening` times as wide. */
export function draftRivers(
  site: Site,
  given: RiverSettings,
  coarsening: number,
): Pick<RiverPlan, Chosen> {
  const { schedule, timeStep, erodibility, diffusivity, landslides, ...plan } = planRivers(
    site,
    given,
  );
  // A step cuts in proportion to its cell, unless uplift keeps the land up.
  const steps = schedule.reduce(
    (sum, own, level) => sum + own * Math.min(1, 2 ** (plan.levels - 1 - level) / coarsening),
    0,
  );
  const duration = meanOf(given.uplift) === 0 ? steps * timeStep : plan.duration;
  const levels = Math.max(1, plan.levels - Math.round(Math.log2(coarsening)));
  return { duration, timeStep, levels, erodibility, diffusivity, landslides };
}

/** The land above the sea, with the relief that uplift will give it if that is more. */
export function landToCut(site: Site, given: RiverSettings): Land {
  const { min, max } = valueRange(site.heights), { raisedSlope } = planRivers(site, given);
  const { top, relief } = landOf(
    { min: Math.max(min, site.seaHeight ?? min), max },
    site.metresPerUnit,
  );
  return { top, relief: Math.max(relief, 2 * RIDGE * raisedSlope * meanCellSize(site.metrics)) };
}

/** The mean slope of a site, in metres for each metre, unless `least` is more. */
export function usualSlope(
  { heights, metrics, outlets, metresPerUnit }: Site,
  least: number,
): number {
  return Math.max(meanSlope(heights, metrics, outlets) * metresPerUnit, least) || FLAT_LAND_SLOPE;
}

/** Where mountains are only a few cells wide, as on a continent, a full run would level them. */
function suitableDuration(
  { heights, width, outlets }: Site,
  { uplift, strata }: RiverSettings,
): number {
  if (meanOf(uplift) !== 0) return USUAL_DURATION;
  const share = (smoothness(heights, width, SMOOTHNESS_SPAN, outlets) / SMOOTH) ** 2;
  return rounded(
    USUAL_DURATION * Math.max(LEAST_SHARE, Math.min(strata ? LAYERED_SHARE : 1, share)),
  );
}

/** A level whose cells are as wide as the DEM's valleys would bury them. */
function suitableLevels(site: Site, raisedSlope: number): number {
  const { heights, width, outlets } = site;
  // What uplift will raise outweighs what is there.
  if (raisedSlope > 0 && usualSlope(site, 0) < raisedSlope) return LEVEL_SHARES.length;
  let levels = LEVEL_SHARES.length;
  while (levels > 1 && smoothness(heights, width, 2 ** (levels - 1), outlets) < LEVEL_SMOOTH) {
    levels--;
  }
  return levels;
}

function stepCount(duration: number, timeStep: number | undefined, pace: number): number {
  if (duration === 0) return 0;
  if (timeStep === undefined) {
    const needed = 10 * Math.round(duration * pace / CELLS_PER_STEP / 10);
    return Math.max(FEWEST_STEPS, Math.min(MOST_CHOSEN_STEPS, needed));
  }
  const steps = Math.ceil(duration / timeStep * (1 - 1e-12));
  if (steps <= MOST_STEPS) return steps;
  throw new ParameterError(
    `A duration of ${duration} yr at a time-step of ${timeStep} yr takes ${steps} steps; ` +
      `the most is ${MOST_STEPS}. Raise time-step: any length is stable.`,
  );
}

/** Shares the steps among the levels, at least one each. */
function scheduleOf(steps: number, levels: number): number[] {
  const shares = LEVEL_SHARES[levels - 1], total = shares.reduce((sum, share) => sum + share);
  let left = steps;
  const finer = shares.slice(0, -1).map((share, level) => {
    const own = Math.max(
      1,
      Math.min(left - (levels - 1 - level), Math.round(steps * share / total)),
    );
    left -= own;
    return own;
  });
  return [...finer, left].reverse();
}

function rounded(value: number): number {
  return Number(value.toPrecision(2));
}
