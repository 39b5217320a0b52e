// Raster files in and out. GeoTIFF is handled here; the other formats go through GDAL.
import { basename, extname } from "node:path";
import { type Context, createContext, type RunOptions } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import { describeSize, type Grid } from "../raster/grid.ts";
import type { Bitmap } from "../raster/picture.ts";
import type { Raster } from "../raster/raster.ts";
import { touching } from "./file_errors.ts";
import { outdateSidecars, reserveFile, stageNote } from "./namesakes.ts";
import { checkBands, loadBands } from "./raster/bands.ts";
import { openRaster, type ReadRasterOptions } from "./raster/open.ts";
import { readLegend } from "./raster/legend.ts";
import { CellCensus } from "./raster/suspects.ts";
import { type Staging, withStaging, type WriteOptions } from "./staging.ts";
import type { Compression } from "./tiff/tiff_writer.ts";

export { type OpenRaster, openRaster, type ReadRasterOptions } from "./raster/open.ts";
export type { Compression };

/** How to write a raster. */
export interface WriteRasterOptions extends WriteOptions {
  /** The compression of a GeoTIFF. Default: none. */
  compress?: Compression;
}

/** The formats that rasters can be written in, without dots, the default first. */
export const RASTER_EXTENSIONS: readonly string[] = [
  "tif",
  "tiff",
  "asc",
  "gpkg",
  "png",
  "hgt",
  "vrt",
];

/**
 * Reads one band of a GeoTIFF, ASCII grid, SRTM tile, VRT, PNG or GeoPackage. With `allBands`, it
 * reads every band into `bands`.
 */
export async function readRaster(
  path: string,
  options: ReadRasterOptions & RunOptions & { allBands?: boolean } = {},
): Promise<Raster> {
  return await (options.allBands ? loadBands : loadRaster)(path, options, createContext(options));
}

/** Writes a raster in the format that its extension names. A failure leaves any old file whole. */
export async function writeRaster(
  path: string,
  raster: Raster,
  options: WriteRasterOptions & RunOptions = {},
): Promise<void> {
  const context = createContext(options);
  await withStaging(options, (staging) => stageRaster(staging, path, raster, options, context));
}

/** `admit` sees the grid before any cell is read, and may refuse it. */
export async function loadRaster(
  path: string,
  options: ReadRasterOptions,
  context: Context,
  admit?: (grid: Grid) => void,
): Promise<Raster> {
  const { grid, zUnit, nodata, dataType, readWindow, close } = await openRaster(
    path,
    options,
    context,
  );
  try {
    admit?.(grid);
    const values = await readWindow(
      { col: 0, row: 0, width: grid.width, height: grid.height },
      context,
    );
    const census = new CellCensus();
    census.add(values);
    census.report(path, context);
    const style = await readLegend(path);
    return { grid, values, zUnit, nodata, dataType, ...style && { style } };
  } finally {
    close();
  }
}

/** Refuses now what `stageRaster` would refuse later. Returns where to write. */
export async function reserveRaster(
  staging: Staging,
  path: string,
  hasBands = false,
): Promise<string> {
  if (hasBands && !isGeoTiffPath(path)) {
    throw new ParameterError(`Cannot write several bands as ${path}: its name must end in .tif.`);
  }
  const extension = extname(path);
  if (!RASTER_EXTENSIONS.includes(extension.slice(1).toLowerCase())) {
    const known = RASTER_EXTENSIONS.map((extension) => `.${extension}`).join(", ");
    throw new ParameterError(
      `Cannot write a raster as ${path}: its name must end in one of ${known}.`,
    );
  }
  if (extension.toLowerCase() !== ".gpkg") return reserveFile(staging, path);
  const { reserveGeoPackage } = await import("./vector/geopackage_target.ts");
  outdateSidecars(staging, path);
  const entry = { name: basename(path, extension), dataType: "2d-gridded-coverage" };
  return await reserveGeoPackage(staging, path, [entry]);
}

export function isGeoTiffPath(path: string): boolean {
  return /\.tiff?$/i.test(path);
}

export async function stageRaster(
  staging: Staging,
  path: string,
  raster: Raster,
  options: WriteRasterOptions,
  context: Context,
): Promise<void> {
  if (raster?.values?.length !== raster?.grid?.width * raster?.grid?.height) {
    const found = raster?.values && raster.grid
      ? `${raster.values.length} values for ${describeSize(raster.grid)}`
      : "no grid and values";
    throw new DataError(`Cannot write ${path}: expected a raster; found ${found}.`);
  }
  checkBands(path, raster);
  await touching("write", path, async () => {
    const staged = await stageCompanions(staging, path, raster, context);
    if (isGeoTiffPath(path)) {
      const { writeGeoTiff } = await import("./tiff/write_geotiff.ts");
      await writeGeoTiff(staged, raster, options.compress ?? "none", context);
    } else {
      const { writeOther } = await import("./raster/write_other.ts");
      await writeOther(staged, path, raster, options.compress ?? "none", context);
    }
  });
}

/** Writes a colour GeoTIFF, or a PNG with a world file and its CRS. */
export async function stageBitmap(
  staging: Staging,
  path: string,
  bitmap: Bitmap,
  { compress = "none" }: WriteRasterOptions,
  context: Context,
): Promise<void> {
  if (!isGeoTiffPath(path) && !/\.png$/i.test(path)) {
    throw new ParameterError(
      `Cannot write a picture as ${path}: its name must end in .png or .tif.`,
    );
  }
  await touching("write", path, async () => {
    const staged = await stageCompanions(staging, path, {}, context);
    if (isGeoTiffPath(path)) {
      const { writeColourGeoTiff } = await import("./tiff/write_geotiff.ts");
      await writeColourGeoTiff(staged, bitmap, compress, context);
    } else await (await import("./raster/write_png.ts")).writeColourPng(staged, bitmap);
  });
}

/** Stages the style, outdates the sidecars of an older file, and returns where to write. */
export async function stageCompanions(
  staging: Staging,
  path: string,
  look: Pick<Raster, "style" | "bands">,
  context: Context,
): Promise<string> {
  const staged = await reserveRaster(staging, path, (look.bands?.length ?? 1) > 1);
  if (look.style || look.bands?.some(({ time }) => time)) {
    const { rasterQml } = await import("./qml.ts");
    await stageNote(staging, path, ".qml", rasterQml(look), context);
  }
  return staged;
}
