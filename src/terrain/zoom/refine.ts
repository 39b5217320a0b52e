// Invents the detail of a coarse DEM. Each stage doubles the cells, roughens them, lets rivers cut
// into them, and gives the land back its old heights, which lifts ridges between the new valleys.
import type { Context } from "../../core/context.ts";
import type { Grid } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize } from "../../raster/metrics.ts";
import { metresPerHeightUnit, type Surface, valueRange } from "../../raster/raster.ts";
import { averaged, fillGaps, rescaledGrid, type Size, splined } from "../../raster/rescale.ts";
import { breachTerrain } from "../../flow/depressions/breach.ts";
import { domainOf } from "../../flow/domain.ts";
import { randomAt, streamKey } from "../../core/numeric/random.ts";
import { slumpBanks } from "../../erosion/hillslope/banks.ts";
import {
  type Footprints,
  forceMeans,
  holdMeans,
  type Limit,
  nestedFootprints,
} from "./block_means.ts";
import { forGradients, meanSlope } from "../../raster/gradients.ts";
import { erodeByRivers } from "../../erosion/fluvial/river_erosion.ts";
import { degreesOf } from "../../raster/slope_survey.ts";

export interface Refinement {
  /** The coarse DEM, interpolated onto the fine grid. */
  readonly smooth: Surface;
  readonly footprints: Footprints;
  /** Fine cells across a coarse one. */
  readonly zoom: number;
  readonly roughness: number;
  /** Metres. */
  readonly seaLevel?: number;
  readonly seed: number;
}

// Against the local fall over one cell: the bumps that rivers start from, on land and under the sea.
const BUMPS = 0.5, SEA_BUMPS = 0.25;
// Against the mean slope, that which even plains count as having.
const PLAINS = 0.25;
// Years of river-erosion in a stage, at its usual pace, and the rounds in which they pass.
const YEARS = 35_000, ROUNDS = 2, STEPS = 5;
// Against the slopes of the coarse DEM: where new ones slide, and how that grows with each halving.
const TALUS = 0.85, STEEPENING = 1.15;
// The most that a dam is cut to drain what lies behind it, as a share of the relief.
const DEEPEST_CUT = 0.1;
const BANK_SLOPE = 1.4;
// How far the mean of a coarse cell may stray, as a share of the relief.
const SLACK = 0.008;

export async function refine(refinement: Refinement, context: Context): Promise<Float32Array> {
  const { smooth, footprints, zoom, roughness, seaLevel } = refinement, { grid } = smooth;
  const level = seaLevel === undefined
    ? -Infinity
    : Math.fround(seaLevel / metresPerHeightUnit(smooth));
  const { min, max } = valueRange(smooth.values), quiet = { ...context, warn(): void {} };
  // A sea that is stored as a flat at its own level has no floor to shape.
  const flatSea = valueRange(footprints.coarse).min >= level;
  const guide = smooth.values.slice();
  holdMeans(guide, footprints, 4, shoreOf(smooth.values, level, flatSea));
  fillGaps(guide, grid);

  const stages = Math.max(1, Math.round(Math.log2(zoom)));
  const shrunk = (by: number): Grid =>
    rescaledGrid(grid, { width: Math.ceil(grid.width / by), height: Math.ceil(grid.height / by) });
  const base = shrunk(zoom), baseHeights = averaged(guide, grid, base);
  const ruggedness = ruggednessOf({ ...smooth, grid: base, values: baseHeights }, level);
  let from: Size = base, heights = baseHeights;
  for (let stage = 1; stage <= stages; stage++) {
    const part = quiet.part(
      0.85 * (stage > 1 ? 4 ** (stage - 1 - stages) : 0),
      0.85 * 4 ** (stage - stages),
    );
    const finer = shrunk(zoom ** (1 - stage / stages)), dem = { ...smooth, grid: finer };
    // Only what earlier stages added is carried up; the rest comes afresh from the guide.
    const outline = averaged(guide, grid, finer), before = averaged(guide, grid, from);
    const detail = splined(
      heights.map((height, cell) => height - before[cell]),
      from,
      finer,
      false,
    );
    heights = outline.map((height, cell) =>
      flatSea && height <= level ? level : height + detail[cell]
    );
    roughen(
      { ...dem, values: heights },
      level,
      flatSea,
      roughness,
      streamKey(refinement.seed, `bumps ${stage}`),
    );
    const limit = shoreOf(heights.slice(), level, flatSea),
      nested = nestedFootprints(baseHeights, base, finer);
    const gain = TALUS * STEEPENING ** (Math.log2(zoom) * stage / stages) * Math.sqrt(roughness);
    const talusAngle = splined(ruggedness, base, finer, false).map((slope) =>
      degreesOf(gain * Math.max(0, slope))
    );
    for (let round = 0; round < ROUNDS && roughness > 0; round++) {
      const rivers = { ...riverSettings(refinement, stage * ROUNDS + round), talusAngle };
      const quietPart = { ...part.part(round / ROUNDS, (round + 1) / ROUNDS), warn: quiet.warn };
      heights = (await erodeByRivers({ ...dem, values: heights }, rivers, () =>
        false, quietPart)).heights;
      holdMeans(heights, nested, 3, limit);
    }
    from = finer;
  }

  heights = heights.map((height, cell) => Number.isNaN(smooth.values[cell]) ? NaN : height);
  const limit = shoreOf(heights.slice(), level, flatSea), dem = { ...smooth, values: heights };
  for (const [index, widen] of [true, true, false].entries()) {
    holdMeans(heights, footprints, 4, limit);
    forceMeans(heights, footprints, SLACK * (max - min), limit);
    const part = { ...context.part(0.85 + 0.05 * index, 0.9 + 0.05 * index), warn: quiet.warn };
    await openDams(dem, seaLevel, DEEPEST_CUT * (max - Math.max(min, level)), widen, part);
  }
  return heights;
}

function riverSettings(
  { roughness, seaLevel, seed }: Refinement,
  round: number,
): Parameters<typeof erodeByRivers>[1] {
  const duration = roughness * YEARS / ROUNDS;
  return {
    duration,
    timeStep: duration / STEPS,
    areaExponent: 0.5,
    slopeExponent: 1,
    uplift: 0,
    deposition: 0.3,
    delta: 0,
    precipitation: 1000,
    routing: "random",
    seaLevel,
    seed: streamKey(seed, `rivers ${round}`),
  };
}

/** Keeps each cell on the side of the shore on which it is in `sides`. */
function shoreOf(
  sides: Float32Array,
  level: number,
  flatSea: boolean,
): Limit {
  if (level === -Infinity) return (_, wanted) => wanted;
  return (cell, wanted) => {
    const side = sides[cell];
    if (side > level) return Math.max(wanted, Math.min(side, level + 0.01 + (side - level) / 32));
    return flatSea ? level : Math.min(wanted, level);
  };
}

/** The slope around each cell, in metres for each metre. Valley floors get that of their sides. */
function ruggednessOf(dem: Surface, level: number): Float32Array {
  const { grid, values } = dem,
    metrics = cellMetrics(grid),
    slopes = new Float32Array(values.length);
  const land = values.map((height) => Math.max(height, level)), unit = metresPerHeightUnit(dem);
  forGradients(land, metrics, undefined, (slope, cell) => slopes[cell] = slope);
  const wide = { width: Math.ceil(grid.width / 3), height: Math.ceil(grid.height / 3) };
  const least = PLAINS * meanSlope(land, metrics);
  return splined(averaged(slopes, grid, wide), wide, grid, false).map((slope) =>
    unit * Math.max(least, slope)
  );
}

function roughen(
  { grid, values }: Surface,
  level: number,
  flatSea: boolean,
  roughness: number,
  key: number,
): void {
  const metrics = cellMetrics(grid),
    size = meanCellSize(metrics),
    slopes = new Float32Array(values.length);
  forGradients(values, metrics, undefined, (slope, cell) => slopes[cell] = slope);
  const least = PLAINS *
    meanSlope(values, metrics, Uint8Array.from(values, (height) => Number(height <= level)));
  for (let cell = 0; cell < values.length; cell++) {
    const wet = values[cell] <= level, bump = randomAt(key, cell) - randomAt(key, cell, 1);
    if (wet && flatSea) continue;
    // Low coasts stay low, and do not break up into a speckle of ponds.
    const fall = Math.min(
      size * Math.max(slopes[cell], wet ? 0 : least),
      size * slopes[cell] + Math.abs(values[cell] - level),
    );
    values[cell] += roughness * (wet ? SEA_BUMPS : BUMPS) * fall * bump;
  }
}

/** Cuts through what dams a valley, in place. A deeper basin stays a lake. */
async function openDams(
  dem: Surface,
  seaLevel: number | undefined,
  deepest: number,
  widen: boolean,
  context: Context,
): Promise<void> {
  const terrain = domainOf(dem, seaLevel, context),
    { heights, metrics, outlets: sea, seaHeight = -Infinity } = terrain;
  const graded = await breachTerrain(terrain, Math.max(0, deepest), context);
  const cuts = heights.map((height, cell) =>
    height > seaHeight && graded[cell] > seaHeight ? Math.max(0, height - graded[cell]) : 0
  );
  const slope = BANK_SLOPE * meanSlope(heights, metrics, sea);
  cuts.forEach((cut, cell) => cut > 0 && (heights[cell] = graded[cell]));
  if (widen) slumpBanks(terrain, cuts, slope);
}
