import type { Provenance } from "../core/provenance.ts";
import type { RasterStyle } from "../core/style.ts";
import type { Grid } from "./grid.ts";

/** The unit of heights. */
export type ZUnit = "m" | "ft" | "us-ft";

/** How values are stored in a file. */
export type DataType = "uint8" | "int16" | "uint16" | "int32" | "uint32" | "float32" | "float64";

/** From `start` up to, but without, `end`. Both are ISO 8601 dates with a time. */
export interface TimeSpan {
  /** Such as `"2000-01-01T00:00:00Z"`. */
  readonly start: string;
  /** The first instant that it does not hold. */
  readonly end: string;
}

/** One of several sets of values on a raster's grid, such as a month or a frame. */
export interface Band {
  /** Row by row, NaN for nodata. */
  readonly values: Float32Array | Float64Array;
  /** Its name in QGIS and GDAL. */
  readonly description: string;
  /** When QGIS's temporal controller shows it. */
  readonly time?: TimeSpan;
}

/** Values on a grid. */
export interface Raster {
  /** Where the cells lie. */
  readonly grid: Grid;
  /** Row by row, NaN for nodata. Float64 only where float32 would change a value. */
  readonly values: Float32Array | Float64Array;
  /** Every band, if it has several. The first holds `values`. */
  readonly bands?: readonly Band[];
  /** The unit of heights. Default: metres. */
  readonly zUnit?: ZUnit;
  /** The value that stands for nodata in a file. */
  readonly nodata?: number;
  /** The type to store. Default: that of `values`. */
  readonly dataType?: DataType;
  /** How it opens in QGIS. */
  readonly style?: RasterStyle;
  /** How it was made. */
  readonly provenance?: Provenance;
}

/** A raster as kernels take it. */
export interface Surface extends Raster {
  readonly values: Float32Array;
}

/** A quantity that is the same everywhere, or has a value for each cell of the DEM. */
export type Field = number | Float32Array;

export const METRES_PER_Z_UNIT: Readonly<Record<ZUnit, number>> = {
  "m": 1,
  "ft": 0.3048,
  "us-ft": 1200 / 3937,
};

/** Heights stay in their own unit, so parameters in metres are divided by this. */
export function metresPerHeightUnit({ zUnit = "m" }: Pick<Raster, "zUnit">): number {
  return METRES_PER_Z_UNIT[zUnit];
}

/** New heights for a DEM, in its place and unit. */
export function withHeights(dem: Raster, values: Float32Array): Surface {
  return { grid: dem.grid, values, zUnit: dem.zUnit, nodata: dem.nodata };
}

export function fieldAt(field: Field, cell: number): number {
  return typeof field === "number" ? field : field[cell];
}

/** The least and greatest value. With nothing but nodata, `min` is above `max`. */
export function valueRange(values: Float32Array | Float64Array): { min: number; max: number } {
  let min = Infinity, max = -Infinity;
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { min, max };
}
