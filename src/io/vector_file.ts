// Reads and writes vector layers. Each format's code loads when it is first needed.
import { extname } from "node:path";
import { type Context, createContext, type RunOptions } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import type { Layer } from "../vector/layer.ts";
import type { Crs } from "../raster/crs.ts";
import { type AttributeTable, isAttributeTable } from "../table/table.ts";
import { parseCrs } from "./crs_lookup.ts";
import { readBytes, touching } from "./file_errors.ts";
import { reserveFile } from "./namesakes.ts";
import { type Staging, withStaging, type WriteOptions } from "./staging.ts";
import { checkLayer, checkTable } from "./vector/check_layer.ts";
import { reserveGeoPackage } from "./vector/geopackage_target.ts";
import { featureTables, readGeoPackage } from "./vector/read_geopackage.ts";
import { chooseLayer, type LayerWish, type SourceLayer, splitAddress } from "./vector/source.ts";
import { hasTable, headOf, isSqlite, reading, rows } from "./vector/sqlite.ts";
import { writeGeoPackage } from "./vector/write_geopackage.ts";

/** How to read a vector file. */
export interface ReadLayerOptions {
  /** Which layer of a file that has several. The path may also end in `|layername=…`. */
  layer?: string;
  /** The CRS of the coordinates, in place of what the file says: a code, WKT or PROJ text. */
  crs?: Crs | string;
}

const WRITTEN = [".gpkg", ".geojson", ".shp", ".fgb"];
const READ = /\.(geojson[ls]?|(topo)?json|shp|fgb|km[lz]|gml|gpx|dxf|tab|mif|shz|zip)$/i;

/** Reads a layer of a GeoPackage, GeoJSON, Shapefile, KMZ, ZIP or other file that GDAL knows. */
export async function readLayer(
  path: string,
  options: ReadLayerOptions & RunOptions = {},
): Promise<Layer> {
  return await loadLayer(path, options, createContext(options));
}

/**
 * Writes a layer as `.gpkg`, `.geojson`, `.shp` or `.fgb`. An existing GeoPackage keeps its other
 * layers. A failure leaves any old file whole.
 */
export async function writeLayer(
  path: string,
  layer: Layer,
  options: WriteOptions & RunOptions = {},
): Promise<void> {
  const context = createContext(options);
  await withStaging(options, (staging) => stageLayers(staging, path, [layer], context));
}

export async function loadLayer(
  address: string,
  options: ReadLayerOptions & LayerWish,
  context: Context,
): Promise<Layer> {
  const { path, layer = options.layer } = splitAddress(address), { purpose } = options;
  const crs = typeof options.crs === "string" ? await parseCrs(options.crs) : options.crs;
  const source = await readSource(path, { layer, purpose }, context);
  const { toLayer } = await import("./vector/to_layer.ts");
  return await toLayer(path, source, { crs, wanted: purpose?.geometryKind }, context);
}

/** Tells the polygons of a mask from its raster. A GeoPackage can hold either. */
export async function isVectorFile(address: string): Promise<boolean> {
  const { path, layer } = splitAddress(address);
  if (READ.test(path)) return !/\.hgt\.zip$/i.test(path);
  if (!/\.(gpkg|sqlite)$/i.test(path) || !isSqlite(await headOf(path))) return layer !== undefined;
  return await reading(path, (db) => {
    if (layer === undefined) return featureTables(db).length > 0;
    return !hasTable(db, "gpkg_tile_matrix_set") ||
      !rows(db, "SELECT 1 FROM gpkg_tile_matrix_set WHERE table_name = ?", layer).length;
  });
}

/** Refuses now what `stageLayers` would refuse later. Returns where to write. */
export async function reserveLayers(
  staging: Staging,
  path: string,
  names: readonly string[],
): Promise<string> {
  if (formatOf(path) !== ".gpkg") return reserveFile(staging, path);
  const entries = names.map((name) => ({ name, dataType: "features" }));
  return await reserveGeoPackage(staging, path, entries);
}

/** Only a GeoPackage takes several layers, or a table. */
export async function stageLayers(
  staging: Staging,
  path: string,
  layers: readonly (Layer | AttributeTable)[],
  context: Context,
): Promise<void> {
  const format = formatOf(path);
  for (const layer of layers) {
    if (format === ".gpkg" && isAttributeTable(layer)) checkTable(path, layer);
    else checkLayer(path, layer as Layer);
  }
  await touching("write", path, async () => {
    const staged = await reserveLayers(staging, path, layers.map(({ name }) => name));
    if (format === ".gpkg") return await writeGeoPackage(staged, path, layers, context);
    const { stageSingleLayer } = await import("./vector/single_layer.ts");
    await stageSingleLayer(staging, path, layers[0] as Layer, context);
  });
  await context.progress(1);
}

function formatOf(path: string): string {
  const extension = extname(path).toLowerCase();
  if (WRITTEN.includes(extension)) return extension;
  throw new ParameterError(
    `Cannot write a vector layer as ${path}: its name must end in one of ${WRITTEN.join(", ")}.`,
  );
}

async function readSource(path: string, wish: LayerWish, context: Context): Promise<SourceLayer> {
  const head = await headOf(path);
  if (!head) throw new DataError(`Cannot read ${path}: the file is empty.`);
  const gdal = () => import("./vector/through_gdal.ts");
  if (head.startsWith("PK\x03\x04") && !/\.(xls[xm]|ods|gdb\.zip)$/i.test(path)) {
    const { unpack } = await import("./vector/archive.ts");
    const inner = unpack(path, await readBytes(path), wish, context);
    return await (await gdal()).readThroughGdal(path, inner.wish, context, inner.files);
  }
  let source: SourceLayer | undefined;
  if (isSqlite(head)) {
    source = await reading(path, (db) => readGeoPackage(db, path, wish, context));
  } else if (/^[\s\0\xef\xbb\xbf\xfe\xff]*\{/.test(head)) {
    const { readGeoJson } = await import("./vector/read_geojson.ts");
    source = readGeoJson(path, await readBytes(path), context);
    if (source) chooseLayer(path, [source], wish);
  }
  return source ?? (await gdal()).readThroughGdal(path, wish, context);
}
