// Values that pass every check one by one can still overflow together. No such result is given out.
import { scanCells } from "../../src/compute/cells.ts";
import { ParameterError } from "../../src/core/errors.ts";
import { bandsOf } from "../../src/raster/bands.ts";
import type { Raster } from "../../src/raster/raster.ts";
import { kebabCase } from "./names.ts";
import { isRaster } from "./parameters.ts";
import type { Spec } from "./spec.ts";
import type { ReportValues } from "./values.ts";

export function requireFiniteReport({ id }: Spec, report: ReportValues): void {
  for (const [name, figure] of Object.entries(report)) {
    if (figure === Infinity || figure === -Infinity) throw overflow(id, name);
  }
}

/**
 * No cell is infinite, and an edit of a raster has no nodata that the raster had not. Other rasters
 * may have nodata of their own, unless a figure that is NaN shows it to be an accident.
 */
export function requireFiniteCells(
  { id, outputs }: Spec,
  name: string,
  raster: Raster,
  checked: Readonly<Record<string, unknown>>,
  report: ReportValues,
): void {
  const output = outputs[name], isBroken = Object.values(report).includes(NaN);
  const original = "edits" in output ? checked[output.edits!] : isBroken && checked.dem;
  for (const { values } of bandsOf(raster)) {
    const { min, max, holes } = scanCells(values);
    const isLost = holes && isRaster(original) && hasNewHoles(values, original.values);
    if (isLost || min === -Infinity || max === Infinity) throw overflow(id, name);
  }
}

export function overflow(id: string, name: string): ParameterError {
  return new ParameterError(
    `${id} cannot compute ${kebabCase(name)}: its numbers overflow. ` +
      "Look for a parameter or a height of the wrong magnitude or unit.",
  );
}

function hasNewHoles(values: Raster["values"], original: Raster["values"]): boolean {
  if (values.length !== original.length) return false;
  for (let cell = 0; cell < values.length; cell++) {
    if (Number.isNaN(values[cell]) && !Number.isNaN(original[cell])) return true;
  }
  return false;
}
