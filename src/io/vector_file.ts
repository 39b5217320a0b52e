// Reads and writes vector layers. Each format's code loads when it is first needed.
import { extname } from "node:path";
import { type Context, createContext, type RunOptions } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import type { Layer } from "../vector/layer.ts";
import type { Crs } from "../raster/crs.ts";
import { type AttributeTable, isAttributeTable } from "../table/table.ts";
import { parseCrs } from "./crs_lookup.ts";
import { exists, readBytes, touching } from "./file_errors.ts";
import { requireOwnPrj } from "./namesakes.ts";
import { requireReplaceable, type Staging, withStaging, type WriteOptions } from "./staging.ts";
import { checkLayer, checkTable } from "./vector/check_layer.ts";
import { featureTables, readGeoPackage } from "./vector/read_geopackage.ts";
import { chooseLayer, type LayerWish, type SourceLayer } from "./vector/source.ts";
import { headOf, isSqlite, reading } from "./vector/sqlite.ts";
import { checkGeoPackage, writeGeoPackage } from "./vector/write_geopackage.ts";

/** How to read a vector file. */
export interface ReadLayerOptions {
  /** Which layer of a file that has several. The path may also end in `|layername=…`. */
  layer?: string;
  /** The CRS of the coordinates, in place of what the file says: a code, WKT or PROJ text. */
  crs?: Crs | string;
}

const WRITTEN = [".gpkg", ".geojson", ".shp", ".fgb"];
const READ = /\.(geojson[ls]?|(topo)?json|shp|fgb|km[lz]|gml|gpx|dxf|tab|mif|shz|shp\.zip)$/i;

/** Reads a layer of a GeoPackage, GeoJSON, Shapefile, FlatGeobuf or other file that GDAL knows. */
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
  await withStaging((staging) => stageLayers(staging, path, [layer], options, context));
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
  if (layer !== undefined || READ.test(path)) return true;
  if (!/\.(gpkg|sqlite)$/i.test(path) || !isSqlite(await headOf(path))) return false;
  return await reading(path, (db) => featureTables(db).length > 0);
}

/** Refuses now what `stageLayers` would refuse later. */
export async function checkVectorTarget(
  path: string,
  layerNames: readonly string[],
  options: WriteOptions,
): Promise<void> {
  if (formatOf(path) === ".gpkg") await checkGeoPackage(path, layerNames, options);
  else requireReplaceable(path, options);
  requireOwnPrj(path);
}

/** Only a GeoPackage takes several layers, or a table. */
export async function stageLayers(
  staging: Staging,
  path: string,
  layers: readonly (Layer | AttributeTable)[],
  options: WriteOptions,
  context: Context,
): Promise<void> {
  const format = formatOf(path);
  for (const layer of layers) {
    if (format === ".gpkg" && isAttributeTable(layer)) checkTable(path, layer);
    else checkLayer(path, layer as Layer);
  }
  await touching("write", path, async () => {
    if (format !== ".gpkg") {
      requireReplaceable(path, options);
      const { stageSingleLayer } = await import("./vector/single_layer.ts");
      return await stageSingleLayer(staging, path, layers[0] as Layer, context);
    }
    const adding = await checkGeoPackage(path, layers.map(({ name }) => name), options);
    const staged = staging.pathFor(path);
    if (adding && !exists(staged)) await Deno.copyFile(path, staged);
    await writeGeoPackage(staged, path, layers, context);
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

/** QGIS's way to name a layer. */
function splitAddress(address: string): { path: string; layer?: string } {
  const [, path = address, layer] = /^(.+)\|layername=(.*)$/s.exec(address) ?? [];
  return { path, layer };
}

async function readSource(path: string, wish: LayerWish, context: Context): Promise<SourceLayer> {
  const head = await headOf(path);
  if (!head) throw new DataError(`Cannot read ${path}: the file is empty.`);
  let source: SourceLayer | undefined;
  if (isSqlite(head)) {
    source = await reading(path, (db) => readGeoPackage(db, path, wish, context));
  } else if (/^[\s\0\xef\xbb\xbf\xfe\xff]*\{/.test(head)) {
    const { readGeoJson } = await import("./vector/read_geojson.ts");
    source = readGeoJson(path, await readBytes(path), context);
    if (source) chooseLayer(path, [source], wish);
  }
  return source ?? (await import("./vector/through_gdal.ts")).readThroughGdal(path, wish, context);
}
