// From the settings of river-erosion to the forces of one step. What is left unset is chosen in
// cells and in the DEM's own slopes, so that the same land looks the same at any scale.
import { ParameterError } from "../../core/errors.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import type { Field } from "../../raster/raster.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { streamKey } from "../../core/numeric/random.ts";
import { creep } from "../hillslope/diffusion.ts";
import { meanOf, scaled, USUAL_PRECIPITATION } from "../fields.ts";
import { forGradients, meanSlope, smoothness } from "../../raster/gradients.ts";
import type { Forces } from "./landscape.ts";

export interface RiverSettings {
  readonly duration?: number;
  readonly timeStep?: number;
  readonly erodibility?: Field;
  readonly areaExponent: number;
  readonly slopeExponent: number;
  readonly uplift: Field;
  readonly diffusivity?: number;
  readonly talusAngle?: Field;
  readonly deposition: number;
  readonly delta: number;
  readonly precipitation: Field;
  readonly routing: "d8" | "random";
  readonly seaLevel?: number;
  readonly seed: number;
  readonly mask?: Float32Array;
}

type Timed = RiverSettings & { readonly duration: number };

/** Of a field, its mean. */
export type Chosen =
  & Record<"duration" | "timeStep" | "steps" | "erodibility" | "diffusivity", number>
  & {
    meanTalusAngle: number;
  };

// The pace of a run is the cells by which a knickpoint climbs, in a year, a stream of this many.
const STREAM_CELLS = 100, USUAL_PACE = 1e-4, CELLS_PER_STEP = 0.4;
const USUAL_DURATION = 100_000, LEAST_SHARE = 0.2, SMOOTH = 0.75;
const FEWEST_STEPS = 20, MOST_CHOSEN_STEPS = 200, MOST_STEPS = 1e6;
// Against that pace: the creep of soil, the spreading of fresh sediment, and landslides.
const CREEP = 0.01, WASH = 2, SLIDE = 5;
// Against the DEM's usual slope: the talus slope, and the front of a delta.
const TALUS = 1.6, DELTA_FRONT = 0.1;
// Against the usual fall over one cell: sediment that hides the rock, and a lake that is shallow.
const COVER = 0.03, SHALLOW = 2;
// In cells: the reach of the surroundings that set a talus slope, and the half-width of a ridge.
const SURROUNDINGS = 4, RIDGE = 20;
const FLAT_LAND_SLOPE = 0.01, STEEPEST_USUAL_SLOPE = 0.5, RADIANS = Math.PI / 180;

export function planRivers(
  terrain: DemDomain,
  metresPerUnit: number,
  given: RiverSettings,
): { forces: Forces; chosen: Chosen } {
  const settings = { ...given, duration: given.duration ?? suitableDuration(terrain, given) };
  const { duration, areaExponent, slopeExponent, mask, deposition, precipitation, uplift } =
    settings;
  const size = meanCellSize(terrain.metrics), stream = (STREAM_CELLS * size * size) ** areaExponent;
  const slope = usualSlope(terrain, metresPerUnit, settings, stream);
  const pacePerK = stream * slope ** (slopeExponent - 1) / size;
  const wetness = (meanOf(precipitation) / USUAL_PRECIPITATION) ** areaExponent;
  const erodibility = settings.erodibility ?? rounded(USUAL_PACE / pacePerK);
  const pace = meanOf(erodibility) * pacePerK * wetness;
  const diffusivity = settings.diffusivity ?? rounded(CREEP * pace * size * size);
  const steps = stepCount(settings, pace), timeStep = steps > 0 ? duration / steps : 0;
  const talus = talusSlopes(terrain, metresPerUnit, settings, slope);
  const perUnit = metresPerUnit ** (slopeExponent - 1), fall = slope * size / metresPerUnit;
  const meanTalusAngle = talus === undefined
    ? 90
    : Math.atan(meanOf(talus) * metresPerUnit) / RADIANS;
  return {
    chosen: {
      duration,
      timeStep,
      steps,
      erodibility: meanOf(erodibility),
      diffusivity,
      meanTalusAngle,
    },
    forces: {
      law: {
        strength: scaled(erodibility, timeStep * perUnit, mask),
        areaExponent,
        slopeExponent,
        talus,
        slide: SLIDE * pacePerK * wetness / perUnit,
      },
      lift: scaled(uplift, timeStep / metresPerUnit, mask),
      sinks: typeof uplift === "number" ? uplift < 0 : uplift.some((rate) => rate < 0),
      spread: diffusivity * timeStep,
      wash: deposition > 0 ? WASH * pace * size * size * timeStep : 0,
      cover: COVER * fall,
      shallow: SHALLOW * fall,
      deposition,
      precipitation,
      deltaShare: settings.delta / 100,
      taper: DELTA_FRONT * slope / metresPerUnit,
      randomRouting: settings.routing === "random",
      key: streamKey(settings.seed, "rivers"),
      mask,
    },
  };
}

/** Where mountains are only a few cells wide, as on a continent, a full run would level them. */
function suitableDuration(
  { heights, width, outlets }: DemDomain,
  { uplift }: RiverSettings,
): number {
  if (meanOf(uplift) !== 0) return USUAL_DURATION;
  const share = (smoothness(heights, width, 2 * SURROUNDINGS, outlets) / SMOOTH) ** 2;
  return rounded(USUAL_DURATION * Math.max(LEAST_SHARE, Math.min(1, share)));
}

/** The mean slope of the DEM, or of the mountains that uplift will raise on it. */
function usualSlope(
  { heights, metrics, outlets }: DemDomain,
  metresPerUnit: number,
  { uplift, duration, erodibility, slopeExponent }: Timed,
  stream: number,
): number {
  const size = meanCellSize(metrics), rise = Math.max(0, meanOf(uplift));
  const steady = erodibility === undefined
    ? rise / (USUAL_PACE * size)
    : (rise / (meanOf(erodibility) * stream)) ** (1 / slopeExponent);
  const raised = Math.min(2 * steady, rise * duration / (RIDGE * size), STEEPEST_USUAL_SLOPE) || 0;
  return Math.max(meanSlope(heights, metrics, outlets) * metresPerUnit, raised) || FLAT_LAND_SLOPE;
}

/** In the DEM's unit for each metre. Land that is already rugged may stay so. */
function talusSlopes(
  { heights, metrics, outlets: sea }: DemDomain,
  metresPerUnit: number,
  { talusAngle, diffusivity }: RiverSettings,
  usual: number,
): Field | undefined {
  const slopeOf = (angle: number): number =>
    Math.fround(Math.tan(Math.fround(angle) * RADIANS) / metresPerUnit);
  if (typeof talusAngle === "number") return slopeOf(talusAngle);
  if (talusAngle) return talusAngle.map(slopeOf);
  if (diffusivity !== undefined) return undefined;
  const slopes = new Float64Array(heights.length).fill(NaN);
  forGradients(heights, metrics, sea, (slope, cell) => slopes[cell] = slope);
  const spread = (SURROUNDINGS * meanCellSize(metrics)) ** 2 / 4;
  for (const cut of [0, heights.length / metrics.area.length >> 1]) {
    creep({ heights: slopes, metrics }, { spread }, cut);
  }
  const least = usual / metresPerUnit;
  return new Float32Array(slopes).map((slope) => TALUS * (slope > least ? slope : least));
}

function stepCount({ duration, timeStep }: Timed, pace: number): number {
  if (duration === 0) return 0;
  if (timeStep === undefined) {
    const needed = Math.round(duration * pace / CELLS_PER_STEP);
    return Math.max(FEWEST_STEPS, Math.min(MOST_CHOSEN_STEPS, needed));
  }
  const steps = Math.ceil(duration / timeStep * (1 - 1e-12));
  if (steps <= MOST_STEPS) return steps;
  throw new ParameterError(
    `A duration of ${duration} yr at a time-step of ${timeStep} yr takes ${steps} steps; ` +
      `the most is ${MOST_STEPS}. Raise time-step: any length is stable.`,
  );
}

function rounded(value: number): number {
  return Number(value.toPrecision(2));
}
