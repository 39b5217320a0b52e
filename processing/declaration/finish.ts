// What every output gets after its algorithm made it: provenance, a style, and exact old values.
import { scanCells } from "../../src/compute/cells.ts";
import { bandsOf } from "../../src/raster/bands.ts";
import { metresPerHeightUnit, type Raster } from "../../src/raster/raster.ts";
import type { Provenance } from "../../src/core/provenance.ts";
import type { RasterStyle } from "../../src/core/style.ts";
import { withShading } from "../../src/render/height_style.ts";
import { rasterStyle, type RasterStyleName } from "../../src/render/raster_styles.ts";
import { VERSION } from "../../src/core/version.ts";
import type { Crs } from "../../src/raster/crs.ts";
import { isRaster, isRecord, takesData } from "./parameters.ts";
import { type Loaded, mainRasterName, READ_OPTIONS, readFlagName } from "./read_options.ts";
import type { OutputSpec, ParameterSpec, Spec } from "./spec.ts";
import type { OutputValue, ReportValues } from "./values.ts";

/** A figure reported under a parameter's name is the value that the algorithm chose for it. */
export function provenanceOf(
  spec: Spec,
  checked: Readonly<Record<string, unknown>>,
  report: ReportValues,
): Provenance {
  const parameters: Record<string, unknown> = {}, main = mainRasterName(spec, checked);
  for (const [name, parameter] of Object.entries(spec.parameters)) {
    const { recorded = { unless: [] } } = spec.report[name] ?? {};
    const isChosen = recorded && recorded.unless.every((other) => checked[other] === undefined);
    const value = checked[name] ?? (isChosen ? report[name] : undefined);
    if (value === undefined || parameter.kind === "folder") continue;
    const path = parameters[name] = recordable(parameter, value);
    for (const [option, given] of Object.entries((value as Loaded).readWith ?? {})) {
      if (name === main && option in READ_OPTIONS) parameters[readFlagName(spec, option)] = given;
      else {parameters[name] = {
          path,
          ...isRecord(parameters[name]) && parameters[name],
          [option]: given,
        };}
    }
  }
  return { algorithm: spec.id, version: VERSION, parameters };
}

function recordable(parameter: ParameterSpec, value: unknown): unknown {
  if (!isRecord(value)) return value;
  if (takesData(parameter)) return `(${isRaster(value) ? "raster" : parameter.kind})`;
  if (parameter.kind !== "extent") return crsText(value);
  return value.crs ? `${value.bounds} [${crsText(value.crs)}]` : value.bounds;
}

function crsText(crs: unknown): string {
  if (typeof crs === "string") return crs;
  const { epsg, wkt } = crs as Crs;
  return epsg === undefined ? wkt ?? "(crs)" : `EPSG:${epsg}`;
}

export function finishOutput(
  output: OutputSpec,
  value: OutputValue,
  checked: Readonly<Record<string, unknown>>,
  provenance: Provenance,
): OutputValue {
  if (output.kind === "file") return value;
  // An output that was copied from an input is not read from that file.
  const { readWith: _, ...made } = value as OutputValue & Loaded;
  if (output.kind !== "raster") return { ...made, provenance };
  const raster = made as Raster;
  const original = output.edits === undefined ? undefined : checked[output.edits];
  const values = isRaster(original) && original.values.length === raster.values.length
    ? keepUnchanged(raster.values, original.values)
    : raster.values;
  const style = output.style
    ? styleOf(output.style, { ...raster, provenance }, () => rangeOfBands({ ...raster, values }))
    : raster.style;
  return { ...raster, values, style, provenance };
}

/** The declared style, unless the raster has one of its own. Heights are shaded either way. */
export function styleOf(
  name: RasterStyleName,
  raster: Pick<Raster, "grid" | "zUnit" | "style" | "provenance">,
  range: () => { min: number; max: number },
): RasterStyle {
  const unit = metresPerHeightUnit(raster), level = raster.provenance?.parameters.seaLevel;
  const style = raster.style ??
    rasterStyle(name, range(), unit, typeof level === "number" ? level / unit : undefined);
  return name === "elevation" ? withShading(style, raster.grid, unit) : style;
}

/** One legend serves every band, so that a colour means the same in each. */
function rangeOfBands(raster: Raster): { min: number; max: number } {
  const ranges = bandsOf(raster).map(({ values }) => scanCells(values));
  return {
    min: Math.min(...ranges.map(({ min }) => min)),
    max: Math.max(...ranges.map(({ max }) => max)),
  };
}

/** Kernels work in float32; a float64 cell that they left alone gets all its digits back. */
export function keepUnchanged(
  edited: Raster["values"],
  original: Raster["values"],
): Raster["values"] {
  if (original instanceof Float32Array || edited instanceof Float64Array) return edited;
  return original.map((value, cell) => edited[cell] === Math.fround(value) ? value : edited[cell]);
}
