// What every raster format gives the reader, and how its stored numbers become values.
import type { Context } from "../../core/context.ts";
import { ParameterError } from "../../core/errors.ts";
import type { Crs } from "../../raster/crs.ts";
import type { GeoTransform, Window } from "../../raster/grid.ts";
import type { TimeSpan } from "../../raster/raster.ts";

export type Values = Float32Array | Float64Array;

/** What a file or its sidecars say about one band. */
export interface BandFacts {
  readonly transform?: GeoTransform;
  readonly crs?: Crs;
  readonly nodata?: number;
  readonly scale?: number;
  readonly offset?: number;
  readonly unit?: string;
  readonly description?: string;
  readonly time?: TimeSpan;
}

/** One band of an open file. */
export interface BandSource extends BandFacts {
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  /** "int16", "float32" and so on. */
  readonly storedType: string;
  /** The strips or tiles that are decoded whole. */
  readonly block: Pick<Window, "width" | "height">;
  /** It is placed by ground control points in place of a transform. */
  readonly hasControlPoints: boolean;
  /** The files that a mosaic draws on. */
  readonly parts?: readonly string[];
  /** Fills a shared array. Gives up with false if `rule.exact` and a value does not fit. */
  read(window: Window, target: Values, rule: ValueRule, context: Context): Promise<boolean>;
  close(): void;
}

/** Plain data, so that threads can share it. */
export interface ValueRule {
  /** Two closed ranges of stored numbers that mean nodata; NaN where unused. */
  readonly voids: readonly [number, number, number, number];
  readonly scale: number;
  readonly offset: number;
  /** The stored number that a missing block stands for. */
  readonly missing: number;
  /** Report a value that the target would round. */
  readonly exact: boolean;
  /** A shared flag, set when an infinite number was made nodata. */
  readonly metInfinity?: Uint8Array;
}

const FLOAT32_MAX = 3.4028234663852886e38;
// GDAL takes floats this close, relative to their size, to be the nodata value.
const NODATA_TOLERANCE = 2 ** -21;

/** The stored numbers that a nodata value matches. */
export function voidRange(nodata: number | undefined, storedType: string): [number, number] {
  if (nodata === undefined || !Number.isFinite(nodata)) return [NaN, NaN];
  if (!storedType.startsWith("float")) return [nodata, nodata];
  // The ends of float32 are often written with six digits.
  const atEnd = Math.abs(Math.abs(nodata) / FLOAT32_MAX - 1) < 1e-5;
  const margin = Math.abs(nodata) * (atEnd ? 1e-5 : NODATA_TOLERANCE);
  return [nodata - margin, nodata + margin];
}

/** Converts `count` samples, `step` apart. False if `rule.exact` and the target rounded one. */
export function convertRow(
  samples: ArrayLike<number>,
  from: number,
  step: number,
  target: Values,
  to: number,
  count: number,
  { voids, scale, offset, exact, metInfinity }: ValueRule,
): boolean {
  const low = voids[0], high = voids[1], otherLow = voids[2], otherHigh = voids[3];
  for (const end = to + count; to < end; to++, from += step) {
    const stored = samples[from];
    const isVoid = stored - stored !== 0 || (stored <= high && stored >= low) ||
      (stored <= otherHigh && stored >= otherLow);
    if (isVoid) {
      target[to] = NaN;
      if (metInfinity && Math.abs(stored) === Infinity) metInfinity[0] = 1;
    } else {
      const value = stored * scale + offset;
      target[to] = value;
      if (exact && Math.fround(value) !== value) return false;
    }
  }
  return true;
}

/** Makes nodata of the cells whose mask or alpha sample is 0. */
export function maskRow(
  samples: ArrayLike<number>,
  from: number,
  step: number,
  target: Values,
  to: number,
  count: number,
): boolean {
  for (let i = 0; i < count; i++) if (samples[from + i * step] === 0) target[to + i] = NaN;
  return true;
}

/** Whether float32 holds every number of a stored type. */
export function fitsFloat32(storedType: string): boolean {
  return storedType === "float32" || Number(storedType.replace(/\D+/, "")) <= 16;
}

export function overlapOf(a: Window, b: Window): Window | undefined {
  const col = Math.max(a.col, b.col), row = Math.max(a.row, b.row);
  const width = Math.min(a.col + a.width, b.col + b.width) - col;
  const height = Math.min(a.row + a.height, b.row + b.height) - row;
  return width > 0 && height > 0 ? { col, row, width, height } : undefined;
}

export function requireBand(path: string, band: number, bands: number): void {
  if (band <= bands) return;
  throw new ParameterError(`band is ${band}, but ${path} has ${bands === 1 ? "one" : bands}.`);
}
