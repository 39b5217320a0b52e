// Turns checked arguments into what kernels take: float32 heights, and fields on the DEM's grid.
import { scanCells } from "../../src/compute/cells.ts";
import type { Context } from "../../src/core/context.ts";
import { DataError, ParameterError } from "../../src/core/errors.ts";
import { float32Text } from "../../src/core/numeric/float32.ts";
import type { Table } from "../../src/table/table.ts";
import type { Layer } from "../../src/vector/layer.ts";
import { type Crs, sameCrs } from "../../src/raster/crs.ts";
import { describeSize, type Grid, sameGrid } from "../../src/raster/grid.ts";
import { bandsOf, withBands } from "../../src/raster/bands.ts";
import type { Band, Raster, Surface } from "../../src/raster/raster.ts";
import { resample, type Resampling } from "../../src/raster/resample.ts";
import { closedField } from "./fields.ts";
import { kebabCase } from "./names.ts";
import { isLayer, isRaster } from "./parameters.ts";
import type { ParameterSpec, Spec } from "./spec.ts";
import type { Extent, FileContents } from "./values.ts";

// Beyond these, float32 overflows in a kernel. The first is past any height in millimetres, and the
// second past any planet's area in m².
const HIGHEST = 1e9, LARGEST = 1e19;

export async function resolveArguments(
  spec: Spec,
  checked: Readonly<Record<string, unknown>>,
  context: Context,
): Promise<Record<string, unknown>> {
  const first = Object.values(checked).find(isRaster);
  if (first && spec.bytesPerCell) {
    const what = `${spec.id} on ${describeSize(first.grid)}`;
    context.requireMemory(first.values.length * spec.bytesPerCell, what);
  }
  const dem = mainRaster(checked);
  if (checked.extent && !checked.crs && !dem) warnOfBareDegrees(checked.extent as Extent, context);
  const resolved: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(checked)) {
    if (isRaster(value)) requireCells(kebabCase(name), value, spec.parameters[name]);
    if (isRaster(value) && (value.bands?.length ?? 1) > 1 && !("bands" in spec.parameters[name])) {
      context.warn(`${kebabCase(name)} has ${value.bands!.length} bands. The first is used.`);
    }
    resolved[name] = await resolveValue(
      kebabCase(name),
      spec.parameters[name],
      value,
      dem,
      context,
    );
  }
  return resolved;
}

/** The raster on whose grid the others are put. */
export function mainRaster(checked: Readonly<Record<string, unknown>>): Raster | undefined {
  return [checked.dem, ...Object.values(checked)].find(isRaster);
}

async function resolveValue(
  name: string,
  parameter: ParameterSpec,
  value: unknown,
  dem: Raster | undefined,
  context: Context,
): Promise<unknown> {
  const grid = dem?.grid;
  switch (parameter.kind) {
    case "raster": {
      const { bands: _, ...raster } = value as Raster;
      if (parameter.bands) {
        const one = { ...parameter, bands: undefined }, bands: Band[] = [];
        let like = raster;
        for (const band of bandsOf(value as Raster)) {
          const given = { ...raster, values: band.values };
          requireCells(name, given, parameter);
          like = await resolveValue(name, one, given, dem, context) as Surface;
          bands.push({ ...band, values: like.values });
        }
        return withBands(like, bands);
      }
      if (!parameter.align || !grid) return asSurface(raster);
      return {
        ...raster,
        grid,
        values: await alignTo(grid, raster, name, parameter.align, context),
      };
    }
    case "field":
    case "mask": {
      if (isLayer(value)) return polygonMask(name, value, grid!);
      if (!isRaster(value)) return value;
      const values = await alignTo(grid!, value, name, "bilinear", context);
      return closedField(name, values, parameter, dem!, context);
    }
    case "number":
      // Far above zero it may mean "no limit"; as far below, it can only be a mistake.
      if ((value as number) >= -LARGEST) return value;
      throw new ParameterError(`${name} must be at least ${-LARGEST}; found ${value}.`);
    case "crs":
      return await resolveCrs(value as Crs | string);
    case "extent": {
      const { bounds, crs } = value as Omit<Extent, "crs"> & { crs?: Crs | string };
      if (bounds.some((end) => Math.abs(end) > LARGEST)) {
        throw new ParameterError(`${name} lies beyond any map; found ${bounds}.`);
      }
      return { bounds, crs: crs ? await resolveCrs(crs) : undefined };
    }
    case "table":
      return typeof value === "string" ? value : { ...value as Table, warn: context.warn };
    case "file":
      if (value instanceof Uint8Array) return value;
      return (await (value as FileContents).encode(parameter.extensions[0])).bytes;
    default:
      return value;
  }
}

/** The values of a raster on another grid; NaN where it has none. `name` is its parameter. */
export async function alignTo(
  grid: Grid,
  raster: Raster,
  name: string,
  method: Resampling,
  context: Context,
): Promise<Float32Array> {
  if (sameGrid(grid, raster.grid)) return asSurface(raster).values;
  const toSource = sameCrs(grid.crs, raster.grid.crs)
    ? undefined
    : await (await import("../../src/io/crs_transform.ts")).crsTransform(grid.crs, raster.grid.crs);
  const values = resample(raster, grid, method, toSource);
  if (values.every(Number.isNaN)) throw noOverlap(name);
  context.warn(resampledNote(name, method));
  return values;
}

export function noOverlap(name: string): DataError {
  return new DataError(`${name} does not overlap the DEM. Check its extent and its CRS.`);
}

export function resampledNote(name: string, method: Resampling): string {
  return `${name} is on another grid than the DEM, and was resampled onto it (${method}).`;
}

async function polygonMask(name: string, layer: Layer, grid: Grid): Promise<Float32Array> {
  const { reprojectLayer } = await import("../../src/io/crs_transform.ts");
  const { polygonCoverage } = await import("../../src/vector/rasterize.ts");
  const weights = polygonCoverage(await reprojectLayer(layer, grid.crs), grid);
  if (weights.some((weight) => weight > 0)) return weights;
  throw noOverlap(name);
}

function warnOfBareDegrees({ bounds, crs }: Extent, context: Context): void {
  if (crs || bounds.some((value, at) => Math.abs(value) > (at % 2 ? 90 : 360))) return;
  context.warn(
    "extent has no CRS, so it is taken as metres. If it is in degrees, end it with [EPSG:4326].",
  );
}

async function resolveCrs(crs: Crs | string): Promise<Crs> {
  if (typeof crs !== "string") return crs;
  return await (await import("../../src/io/crs_lookup.ts")).parseCrs(crs);
}

function asSurface(raster: Raster): Surface {
  const { values } = raster;
  return { ...raster, values: values instanceof Float32Array ? values : new Float32Array(values) };
}

function requireCells(name: string, { grid, values }: Raster, parameter: ParameterSpec): void {
  if (values.length !== grid.width * grid.height) {
    throw new DataError(`${name} has ${values.length} values for ${describeSize(grid)}.`);
  }
  requireHeights(name, scanCells(values), "anyContent" in parameter);
}

export function requireHeights(
  name: string,
  { min, max }: { min: number; max: number },
  anyContent = false,
): void {
  if (min > max) throw new DataError(`${name} holds nothing but nodata.`);
  const limit = name === "dem" && !anyContent ? HIGHEST : LARGEST;
  const extreme = [min, max].find((value) => !(Math.abs(value) <= limit));
  if (extreme === undefined) return;
  throw new DataError(
    Number.isFinite(extreme)
      ? `${name} holds the value ${float32Text(extreme)}. Declare it with --nodata.`
      : `${name} holds the value ${extreme}. Set such cells to nodata.`,
  );
}
