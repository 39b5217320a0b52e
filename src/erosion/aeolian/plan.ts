// The scales of wind-erosion, which all follow the wavelength.
import type { Context } from "../../core/context.ts";
import { meanSlope } from "../../raster/gradients.ts";
import type { Grid } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize, metresPerUnitAt } from "../../raster/metrics.ts";
import { type Field, metresPerHeightUnit, type Surface } from "../../raster/raster.ts";
import type { Site } from "../site.ts";

export interface WindSettings {
  /** Metres, as is the next. */
  readonly sand?: Field;
  readonly wavelength: number;
  /** The percentage of a plain that dunes cover, if `sand` is unset. */
  readonly sandCover: number;
  /** Degrees clockwise from north, where the wind comes from. */
  readonly windDirection: number;
  readonly secondWind?: number;
  /** From 0 to 1. */
  readonly vegetation: Field;
  readonly seed: number;
}

/** A unit vector on the ground, along a grid's rows and down its columns. */
export type Heading = readonly [x: number, y: number];

export interface WindPlan extends Pick<WindSettings, "wavelength" | "vegetation" | "seed"> {
  /** Metres. */
  readonly sand: Field;
  /** Of a full dune, in the DEM's unit. */
  readonly height: number;
  /** The rise of a dune in the DEM's unit, for each metre of a true dune's. */
  readonly vertical: number;
  /** The slope of a slip face, in the same unit. */
  readonly repose: number;
  /** Where the winds blow to. They take turns, and the first blows last. */
  readonly winds: readonly Heading[];
  /** Across the crests. */
  readonly normal: Heading;
}

/** How far the wind moves a full dune in a run, in wavelengths. */
export const TRAVEL = 1.5;
// A dune's wavelength against its height, and the most of each in metres: by eye on the Taklamakan.
const ASPECT = 20, LONGEST = 2500, TALLEST = 200;
// By default so many dunes fit across the map, unless each would have fewer cells than this.
const DUNES = 16, USUAL_CELLS = 12, FEWEST_CELLS = 8;
// On land of this mean slope twice as many do, so that they fit its valleys.
const RUGGED = 0.2;
// Against their height, the least sand that keeps barchans alive. On less they are lower.
const THINNEST = 0.09;
const RADIANS = Math.PI / 180;
/** The slope at which dry sand comes to rest. */
export const REPOSE: number = Math.tan(32 * RADIANS);

export function planWind({ grid, metresPerUnit }: Site, given: WindSettings): WindPlan {
  const { wavelength, windDirection, secondWind = windDirection } = given;
  const metres = Math.min(TALLEST, wavelength / ASPECT);
  const [first, second] = [windDirection, secondWind].map((from) => headingOf(grid, from));
  const sand = given.sand ?? rounded(metres / 2 * (given.sandCover / 100) ** 1.5);
  const height = (Math.min(metres, usualDepth(sand) / THINNEST) || metres) / metresPerUnit;
  // Crests turn to where most sand crosses them (Rubin and Hunter 1987).
  const sign = first[0] * second[0] + first[1] * second[1] < -1e-9 ? -1 : 1;
  return {
    ...given,
    sand,
    height,
    vertical: height * ASPECT / wavelength,
    repose: REPOSE * metres * ASPECT / wavelength / metresPerUnit,
    winds: given.secondWind === undefined ? [first] : [first, second],
    normal: unit(first[0] + sign * second[0], first[1] + sign * second[1]),
  };
}

/** The depth at which most of the sand lies. */
function usualDepth(sand: Field): number {
  if (typeof sand === "number") return rounded(sand);
  let sum = 0, squares = 0;
  for (const depth of sand) sum += depth, squares += depth * depth;
  return rounded(squares / sum);
}

function headingOf({ transform: t, crs, height }: Grid, from: number): Heading {
  const [perX, perY] = metresPerUnitAt(crs, t[3] + t[5] * height / 2);
  const east = -Math.sin(from * RADIANS), north = -Math.cos(from * RADIANS);
  const along = (x: number, y: number): number => {
    const axis = unit(x * perX, y * perY);
    return axis[0] * east + axis[1] * north;
  };
  return unit(along(t[1], t[4]), along(t[2], t[5]));
}

function unit(x: number, y: number): Heading {
  return [x / Math.hypot(x, y), y / Math.hypot(x, y)];
}

export function wavelengthOn(dem: Surface, sand?: Field): number {
  const { grid, values } = dem, metrics = cellMetrics(grid), size = meanCellSize(metrics);
  const rugged = Math.min(1, meanSlope(values, metrics) * metresPerHeightUnit(dem) / RUGGED);
  const side = size * Math.sqrt(grid.width * grid.height) / (1 + rugged);
  const fed = sand && usualDepth(sand) / THINNEST * ASPECT || Infinity;
  return rounded(Math.max(Math.min(LONGEST, side / DUNES, fed), USUAL_CELLS * size));
}

export function warnOfCoarseCells(grid: Grid, given: number | undefined, { warn }: Context): void {
  const size = rounded(meanCellSize(cellMetrics(grid))), wavelength = given ?? LONGEST;
  if (FEWEST_CELLS * size <= wavelength) return;
  warn(
    `Cells of ${size} m are too coarse for dunes ${wavelength} m apart, so ` +
      (given ? "they will hardly show" : "dunes are made larger than life") +
      `. Cells of ${
        rounded(wavelength / USUAL_CELLS)
      } m or less would do; refine-terrain makes them.`,
  );
}

function rounded(value: number): number {
  return Number(value.toPrecision(2));
}
