// Between a `Crs` and the texts that name one. GDAL starts only for what cannot be read here.
import { DataError, messageOf, ParameterError } from "../core/errors.ts";
import type { Crs, GeoTiffKeys } from "../raster/crs.ts";
import { commonWkt } from "./crs_common.ts";
import type { Gdal } from "./gdal.ts";
import { epsgCodeOf, geometryOf, horizontalPart, parseWkt, type WktNode } from "./wkt.ts";

const EPSG = /^(?:EPSG\s*:+\s*|urn:ogc:def:crs:EPSG:[\d.]*:|https?:\S+\/EPSG\/[\d.]+\/)?(\d+)$/i;
const LONGITUDE_LATITUDE = /^(WGS ?84|(\S*[:/])?CRS:?84)$/i;
// Anything else GDAL would take for the name of a file, or guess at.
const DEFINITION = /^(\w+:+\w+(\+\d+)?$|urn:ogc:|\{|\w+\s*[[(])|\bproj=|\+init=/i;

async function gdal(): Promise<Gdal> {
  return await (await import("./gdal.ts")).loadGdal();
}

/** The CRS that a user typed: `EPSG:32611`, another authority's code, WKT 1 or 2, or PROJ text. */
export async function parseCrs(text: string): Promise<Crs> {
  try {
    return await crsFromDefinition(text);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const shown = text.length > 60 ? `${text.slice(0, 60)}…` : text;
    throw new ParameterError(
      `Cannot use "${shown}" as a CRS. ${messageOf(error)} ` +
        "Give a code such as EPSG:32611, WKT or a PROJ string.",
    );
  }
}

/** As `parseCrs`, for a definition that a file holds: a bad one is a `DataError`. */
export async function crsFromDefinition(definition: string): Promise<Crs> {
  const text = definition.trim();
  const code = LONGITUDE_LATITUDE.test(text) ? 4326 : Number(EPSG.exec(text)?.[1]) || undefined;
  if (!code && !DEFINITION.test(text)) throw new DataError("Unknown CRS.");
  const root = await normalized(code ? commonWkt(code) ?? `EPSG:${code}` : text);
  const epsg = epsgCodeOf(root) ?? epsgCodeOf(horizontalPart(root));
  return { ...epsg && { epsg }, wkt: root.text, geometry: geometryOf(root) };
}

const definitions = new WeakMap<Crs, string>();

/** The definition as WKT 1 in GDAL's dialect, or as WKT 2 where that cannot express it. */
export async function wktOf(crs: Crs): Promise<string> {
  let wkt = definitions.get(crs);
  if (wkt) return wkt;
  const text = crs.wkt ??
    (crs.epsg === undefined ? undefined : commonWkt(crs.epsg) ?? `EPSG:${crs.epsg}`) ??
    (crs.geoTiffKeys && await wktOfKeys(crs.geoTiffKeys));
  if (!text) throw new DataError("The CRS has no usable definition. Name it with --crs.");
  definitions.set(crs, wkt = (await normalized(text)).text);
  return wkt;
}

async function normalized(text: string): Promise<WktNode> {
  const root = parseWkt(text);
  const plain = root && /^(PROJCS|GEOGCS|COMPD_CS|LOCAL_CS)$/.test(root.keyword);
  // Esri's dialect has other names for datums, projections and parameters.
  if (plain && !/DATUM\["D_|"(Central_Meridian|False_Easting)"/.test(text)) return root;
  return parseWkt((await gdal()).wkt(text))!;
}

/** GDAL interprets them in a TIFF of one pixel. */
async function wktOfKeys(keys: GeoTiffKeys): Promise<string | undefined> {
  return (await gdal()).using(
    { "crs.tif": (await import("./tiff/georeference.ts")).pixelWith(keys) },
    "raster",
    (tiff) => tiff.info<{ coordinateSystem?: { wkt: string } }>().coordinateSystem?.wkt,
    { failure: "Cannot read the CRS's GeoTIFF keys" },
  );
}
