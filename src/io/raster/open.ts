// Opens one band of any raster file, and applies the user's options to what the file says.
import { sharedArray } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { DataError, FileError, ParameterError } from "../../core/errors.ts";
import type { Crs } from "../../raster/crs.ts";
import { describeSize, type Grid, gridBounds, type Window } from "../../raster/grid.ts";
import { type Band, type DataType, METRES_PER_Z_UNIT, type ZUnit } from "../../raster/raster.ts";
import { touching } from "../file_errors.ts";
import { openBytes, readRange } from "../tiff/byte_source.ts";
import { splitAddress } from "../vector/source.ts";
import { explained, folderError, refuseForeign, refuseHeightsAsColours } from "./foreign.ts";
import { plainTransform, zUnitNamed } from "./metadata.ts";
import { type BandSource, fitsFloat32, type ValueRule, type Values, voidRange } from "./source.ts";

/** How to understand a raster file. */
export interface ReadRasterOptions {
  /** The band, counted from 1. Default: 1. */
  band?: number;
  /** A stored value that means nodata, besides any that the file declares. */
  nodata?: number;
  /** The unit of the heights. Default: what the file says, else metres. */
  zUnit?: ZUnit;
  /** The side of a cell, for an image that has no place on the map. Default: 1. */
  cellSize?: number;
  /** What the file's values are multiplied by: for an image, the height of one grey level. */
  zScale?: number;
  /** The CRS, in place of the file's: an EPSG code such as "EPSG:32611", WKT or a PROJ string. */
  crs?: string | Crs;
}

/** A raster whose header has been read, and whose cells are read on demand. */
export interface OpenRaster {
  readonly grid: Grid;
  readonly zUnit: ZUnit | undefined;
  readonly nodata: number | undefined;
  /** The integer type that holds the values unchanged, if the file has one. */
  readonly dataType: DataType | undefined;
  /** Whether `readWindow` may give a `Float64Array`, as it does where float32 would round. */
  readonly mayBeWide: boolean;
  /** The strips or tiles that are decoded whole: windows on their edges decode nothing twice. */
  readonly block: BandSource["block"];
  /** How many bands the file has. */
  readonly bandCount: number;
  /** What the file says of this one. */
  readonly band: Omit<Band, "values">;
  /** The files that hold its cells. */
  readonly files: readonly string[];
  /** The cells of a window inside the grid, in a shared array. One call at a time. */
  readWindow(window: Window, context?: Context): Promise<Values>;
  /** As `readWindow`, into the start of a shared array. A `Float32Array` rounds wider values. */
  readInto(window: Window, target: Values, context?: Context): Promise<void>;
  close(): void;
}

const INTEGER_TYPES: Readonly<Record<string, DataType>> = {
  uint8: "uint8",
  int8: "int16",
  int16: "int16",
  uint16: "uint16",
  int32: "int32",
  uint32: "uint32",
};
const TIFF_SIGNATURES = ["II*\0", "MM\0*", "II+\0", "MM\0+"];
const OTHER_LENGTHS: Readonly<Record<string, number>> = { cm: 0.01, dm: 0.1, km: 1000 };

export async function openRaster(
  address: string,
  options: ReadRasterOptions,
  context: Context,
): Promise<OpenRaster> {
  const { path, layer } = splitAddress(address);
  checkOptions(options);
  const givenCrs = typeof options.crs === "string"
    ? await (await import("../crs_lookup.ts")).parseCrs(options.crs)
    : options.crs;
  const source = await openBand(path, options.band ?? 1, !givenCrs, layer);
  try {
    if (
      options.band === undefined && [3, 4].includes(source.bands) && source.storedType === "uint8"
    ) {
      await checkColours(path, source, context.part(0, 0), layer);
    }
    const grid = gridOf(path, source, givenCrs ?? source.crs ?? null, options, context);
    const zUnit = options.zUnit ?? zUnitOf(path, source, grid, options, context);
    if (options.band === undefined && source.bands > 2) {
      context.warn(`${path} has ${source.bands} bands. The first is used; --band picks another.`);
    }
    const rule = ruleOf(source, options);
    const unscaled = rule.scale === 1 && rule.offset === 0;
    // Reports no progress of its own, but still yields and notices a cancellation.
    const silent = context.part(0, 0);
    return {
      grid,
      zUnit,
      nodata: options.nodata ?? source.nodata,
      dataType: unscaled ? INTEGER_TYPES[source.storedType] : undefined,
      mayBeWide: rule.exact,
      block: source.block,
      bandCount: source.bands,
      band: { description: source.description ?? "", ...source.time && { time: source.time } },
      files: [path, ...source.parts ?? []],
      async readWindow(window, given = silent): Promise<Values> {
        const values = await readWindow(path, source, window, rule, given);
        if (rule.metInfinity?.[0]) {
          context.warn(`${path} has infinite cells. They count as nodata.`);
        }
        return values;
      },
      async readInto(window, target, given = silent): Promise<void> {
        requireInside(path, source, window);
        const cells = window.width * window.height;
        if (!(target.buffer instanceof SharedArrayBuffer) || target.length < cells) {
          throw new RangeError(`readInto needs a shared array of at least ${cells} cells.`);
        }
        await source.read(window, target, { ...rule, exact: false }, given);
      },
      close: () => source.close(),
    };
  } catch (error) {
    source.close();
    throw error;
  }
}

async function openBand(
  path: string,
  band: number,
  wantsCrs: boolean,
  layer?: string,
): Promise<BandSource> {
  const { isFile, isDirectory, size } = await touching("read", path, () => Deno.statSync(path));
  if (isDirectory) throw folderError(path);
  if (!isFile) throw new FileError(`Cannot read ${path}: it is not a file.`);
  if (size === 0) throw new DataError(`${path} is empty; expected a raster.`);
  const bytes = openBytes(path);
  let source: BandSource | undefined, vrt: string | undefined;
  try {
    const head = String.fromCharCode(...readRange(bytes, 0, Math.min(size, 256)));
    if (TIFF_SIGNATURES.includes(head.slice(0, 4))) {
      const { openGeoTiff } = await import("../tiff/open_geotiff.ts");
      source = await openGeoTiff(bytes, band, wantsCrs);
    } else if (head.includes("<VRTDataset")) {
      vrt = new TextDecoder().decode(readRange(bytes, 0, size));
    } else refuseForeign(path, head);
  } finally {
    if (!source) bytes.close();
  }
  if (vrt) {
    const { openMosaic } = await import("./open_mosaic.ts");
    source = await openMosaic(path, vrt, band, wantsCrs, (...patch) => openBand(...patch, false));
  }
  return source ??
    (await import("./open_other.ts")).openOther(path, band, wantsCrs, layer).catch((error) =>
      Promise.reject(explained(error, path, size))
    );
}

async function checkColours(
  path: string,
  red: BandSource,
  context: Context,
  layer?: string,
): Promise<void> {
  const green = await openBand(path, 2, false, layer);
  const row = { col: 0, row: red.height >> 1, width: Math.min(red.width, 4096), height: 1 };
  const read = (band: BandSource) => readWindow(path, band, row, ruleOf(band, {}), context);
  try {
    refuseHeightsAsColours(path, await read(red), await read(green));
  } finally {
    green.close();
  }
}

function requireInside(path: string, source: BandSource, window: Window): void {
  const { col, row, width, height } = window;
  const inside = col >= 0 && row >= 0 && width > 0 && height > 0 && col + width <= source.width &&
    row + height <= source.height;
  if (!inside) throw new RangeError(`The window ${JSON.stringify(window)} is not inside ${path}.`);
}

async function readWindow(
  path: string,
  source: BandSource,
  window: Window,
  rule: ValueRule,
  context: Context,
): Promise<Values> {
  requireInside(path, source, window);
  const { width, height } = window;
  const what = `${path}, at ${describeSize(window)},`;
  context.requireMemory(4 * width * height, what);
  const narrow = sharedArray(Float32Array, width * height);
  if (await source.read(window, narrow, rule, context)) return narrow;
  context.requireMemory(8 * width * height, what);
  const wide = sharedArray(Float64Array, width * height);
  await source.read(window, wide, { ...rule, exact: false }, context);
  return wide;
}

function ruleOf(source: BandSource, { nodata, zScale = 1 }: ReadRasterOptions): ValueRule {
  const { storedType } = source;
  // Adding −0 keeps the sign of a zero.
  const scale = (source.scale ?? 1) * zScale, offset = (source.offset ?? 0) * zScale || -0;
  // Float32 tells all 16-bit levels apart, unless the offset dwarfs them.
  const fits = fitsFloat32(storedType) &&
    (storedType.startsWith("float") || Math.abs(offset / scale) < 2 ** 20);
  return {
    voids: [...voidRange(source.nodata, storedType), ...voidRange(nodata, storedType)],
    scale,
    offset,
    missing: source.nodata ?? 0,
    exact: !fits,
    metInfinity: Math.abs(source.nodata ?? 0) === Infinity ? undefined : sharedArray(Uint8Array, 1),
  };
}

function gridOf(
  path: string,
  { width, height, transform, hasControlPoints }: BandSource,
  crs: Crs | null,
  { cellSize }: ReadRasterOptions,
  context: Context,
): Grid {
  if (!transform) {
    if (hasControlPoints && cellSize === undefined) {
      throw new DataError(
        `${path} is placed by control points, not on a regular grid. Warp it first (gdalwarp).`,
      );
    }
    if (cellSize === undefined) {
      context.warn(
        `${path} has no CRS and no cell size, so cells count as 1 m. Set them with --cell-size.`,
      );
    }
    // Degrees without a place would put the image at an arbitrary latitude.
    const usable = crs?.geometry.kind === "projected" ? crs : null;
    return { width, height, transform: plainTransform(cellSize), crs: usable };
  }
  const [, a, b, , d, e] = transform;
  if (!transform.every(Number.isFinite) || a * e === b * d) {
    throw new DataError(`${path} has cells of no size: its transform is ${transform.join(", ")}.`);
  }
  if (cellSize !== undefined) context.warn(`${path} has its own cell size; --cell-size is unused.`);
  const grid = { width, height, transform, crs };
  if (!crs) {
    const likeDegrees = Math.abs(a) < 0.01 && gridBounds(grid).every((end) => Math.abs(end) <= 361);
    context.warn(
      `${path} has no CRS, so its coordinates count as metres.` +
        (likeDegrees ? " They look like degrees: if they are, assign it EPSG:4326." : ""),
    );
  }
  return grid;
}

function zUnitOf(
  path: string,
  { unit }: BandSource,
  { crs }: Grid,
  { zScale }: ReadRasterOptions,
  context: Context,
): ZUnit | undefined {
  const vertical = /\bVERT_?CR?S\[.*?UNIT\["([^"]*)"/s.exec(crs?.wkt ?? "")?.[1];
  const declared = zUnitNamed(unit) ?? zUnitNamed(vertical);
  if (declared) return declared;
  const metres = OTHER_LENGTHS[unit?.toLowerCase() ?? ""];
  if (metres && zScale === undefined) {
    context.warn(`${path} is in ${unit}. If it holds heights, pass --z-scale ${metres}.`);
  }
  if (crs && "metresPerUnit" in crs.geometry && Math.abs(crs.geometry.metresPerUnit - 0.3) < 0.01) {
    context.warn(
      `The CRS of ${path} is in feet, but its heights have no unit and count as metres. ` +
        "If they are feet too, pass --z-unit ft or --z-unit us-ft.",
    );
  }
}

function checkOptions({ band, nodata, zUnit, cellSize, zScale }: ReadRasterOptions): void {
  const checks: [string, unknown, boolean, string][] = [
    ["band", band, Number.isInteger(band) && band! > 0, "a whole number, at least 1"],
    ["nodata", nodata, typeof nodata === "number", "a number"],
    ["z-unit", zUnit, Object.hasOwn(METRES_PER_Z_UNIT, zUnit ?? ""), "one of m, ft, us-ft"],
    ["cell-size", cellSize, Number.isFinite(cellSize) && cellSize! > 0, "a number above 0"],
    ["z-scale", zScale, Number.isFinite(zScale) && zScale !== 0, "a number other than 0"],
  ];
  for (const [name, value, valid, expected] of checks) {
    if (value === undefined || valid) continue;
    throw new ParameterError(`${name} must be ${expected}; found ${value}.`);
  }
}
