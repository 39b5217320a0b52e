// The checks of a field or a mask on the DEM's grid, and what its gaps take, whole or in tiles.
import type { Context } from "../../src/core/context.ts";
import { DataError } from "../../src/core/errors.ts";
import {
  type Backdrop,
  backdropOf,
  type BlockSum,
  blockSums,
  uniformBackdrop,
  withoutGaps,
} from "../../src/raster/gaps.ts";
import { type Grid, wholeOf, type Window } from "../../src/raster/grid.ts";
import { type Raster, valueRange } from "../../src/raster/raster.ts";
import { describeLimits, withinLimits } from "./parameters.ts";
import type { Measured, ParameterSpec } from "./spec.ts";

/** What one window tells of a field's gaps. Plain data. */
export interface GapSurvey {
  /** Gaps where the DEM has a value. */
  readonly open: number;
  readonly sums: readonly BlockSum[];
}

const MASK_LIMITS: Measured = { unit: "", min: 0, max: 1 };

/** The whole of a field or a mask, checked and without gaps. */
export function closedField(
  name: string,
  values: Float32Array,
  parameter: ParameterSpec,
  dem: Raster,
  context: Context,
): Float32Array {
  const { grid } = dem, whole = wholeOf(grid);
  requireWithin(name, values, parameter, whole);
  if (!values.includes(NaN)) return values;
  const survey = surveyGaps(values, dem.values, whole, grid);
  return withoutGaps(values, whole, gapFilling(name, parameter, [survey], grid, context));
}

/** `values` are those of a field or a mask, in a window of the DEM. */
export function requireWithin(
  name: string,
  values: Float32Array,
  parameter: ParameterSpec,
  window: Window,
): void {
  const { min, max } = valueRange(values),
    limits = parameter.kind === "field" ? parameter : MASK_LIMITS;
  if (min > max) return;
  // Float32 holds 0.1 as a little more than 0.1.
  const outside = [min, max].find((value) => !withinLimits(limits, Number(value.toPrecision(7))));
  if (outside === undefined) return;
  const cell = values.indexOf(outside), row = window.row + Math.floor(cell / window.width);
  throw new DataError(
    `${name} must be ${describeLimits(limits)} everywhere; found ${
      Number(outside.toPrecision(7))
    } ` +
      `at column ${window.col + cell % window.width}, row ${row} of the DEM.`,
  );
}

export function surveyGaps(
  values: Float32Array,
  heights: Raster["values"],
  window: Window,
  grid: Grid,
): GapSurvey {
  let open = 0;
  for (let cell = 0; cell < values.length; cell++) {
    if (Number.isNaN(values[cell]) && !Number.isNaN(heights[cell])) open++;
  }
  return { open, sums: blockSums(values, window, grid) };
}

/**
 * What the gaps take. A mask, and a field that is 0 unless given, are absent there; any other field
 * goes on as it is around them. Gaps under the DEM's own voids are filled only so that kernels
 * meet no NaN, and are not told.
 */
export function gapFilling(
  name: string,
  parameter: ParameterSpec,
  surveys: readonly GapSurvey[],
  grid: Grid,
  context: Context,
): Backdrop {
  if (parameter.kind !== "field") return uniformBackdrop(0);
  const open = surveys.reduce((sum, { open }) => sum + open, 0);
  const absent = open > 0 && parameter.default === 0;
  if (open > 0) {
    context.warn(
      `${name} has no value in ${open.toLocaleString("en")} of the DEM's cells. It is taken ` +
        (absent ? "as 0 there." : "from the cells around them."),
    );
  }
  return absent ? uniformBackdrop(0) : backdropOf(surveys.flatMap(({ sums }) => sums), grid);
}
