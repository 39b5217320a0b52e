// The scales of meander-rivers, which all follow the width of the channel.
import type { Context } from "../../core/context.ts";
import { channelWidth, SECONDS_PER_YEAR } from "../../hydrology/rivers/discharge.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import type { Site } from "../site.ts";
import type { Courses } from "./courses.ts";

export interface MeanderSettings {
  readonly duration: number;
  /** Metres: of the largest river, and of the DEM's cells before any draft. */
  readonly width?: number;
  readonly cellSize: number;
  /** The height of the bluffs, in channel depths. */
  readonly incision: number;
  readonly seed: number;
}

export interface MeanderPlan extends MeanderSettings {
  readonly width: number;
  readonly steps: number;
}

// Banks then retreat by about a 200th of the width in a year.
const YEARS_A_STEP = 20;
// Against the side of the map, and against that of the catchment, a width whose bends can be seen.
const OF_MAP = 1 / 200, OF_CATCHMENT = 1 / 70;
// In cells: the least width that is chosen, and the least whose bends show.
const USUAL_CELLS = 2, FEWEST_CELLS = 1;
// Metres: about the widest meandering river.
const WIDEST = 1500;

export function planMeanders(
  site: Site,
  courses: Courses,
  given: MeanderSettings,
  { warn }: Context,
): MeanderPlan {
  const { cellSize } = given, { area } = courses;
  const side = meanCellSize(site.metrics) * Math.sqrt(site.heights.length);
  const legible = Math.min(OF_MAP * side, OF_CATCHMENT * Math.sqrt(area ?? Infinity), WIDEST);
  const natural = channelWidth((area ?? 0) / SECONDS_PER_YEAR);
  const asked = given.width ?? courses.width, wanted = asked ?? Math.max(legible, natural);
  const least = USUAL_CELLS * cellSize, isCoarse = (asked ?? WIDEST) < FEWEST_CELLS * cellSize;
  if (isCoarse) {
    warn(
      `Cells of ${rounded(cellSize)} m are too coarse for rivers ${rounded(asked ?? WIDEST)} m ` +
        `wide, so ${given.width ? "bends will hardly show" : "they are made larger than life"}. ` +
        `Cells of ${rounded((asked ?? WIDEST) / USUAL_CELLS)} m or less would do; ` +
        "refine-terrain makes them.",
    );
  }
  const width = given.width ?? (asked && !isCoarse ? asked : rounded(Math.max(wanted, least)));
  return { ...given, width, steps: Math.ceil(given.duration / YEARS_A_STEP) };
}

/** Metres, for a width in metres: 6 m at 200 m, and growing more slowly than the width. */
export function channelDepth(width: number): number {
  return 6 * (Math.min(width, WIDEST) / 200) ** 0.6;
}

function rounded(value: number): number {
  return Number(value.toPrecision(2));
}
