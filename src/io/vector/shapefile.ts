// What a Shapefile's dBASE table cannot hold, or leaves unsaid.
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import type { AttributeType, AttributeValue, Layer } from "../../vector/layer.ts";
import type { LayerStyle } from "../../core/style.ts";
import { readBytes } from "../file_errors.ts";
import { findBeside } from "../raster/sidecars.ts";
import { cut, storedValue, unusedName } from "./attributes.ts";

/** The table's date is fixed, so that equal runs write equal bytes. */
export const SHAPEFILE_OPTIONS = [
  "ENCODING=UTF-8",
  "DBF_DATE_LAST_UPDATE=1970-01-01",
  "RESIZE=YES",
];

const LANGUAGE_BYTE = 29;
// "Whatever the computer that wrote this was set to."
const LOCAL_LANGUAGE = 87;
const NAME_BYTES = 10;
const TEXT_BYTES = 254;
const MAX_FIELDS = 255;
// Numbers are written in 24 characters with at most 15 decimals.
const SMALLEST = 1e-9, LARGEST = 1e23;
// A dBASE date has no time of day.
const STORED_AS: Partial<Record<AttributeType, AttributeType>> = { datetime: "text" };

/**
 * GDAL's open options. It would pass on the bytes of a table that names no encoding. `unpacked`
 * holds the parts, if they came in an archive.
 */
export async function shapefileOpenOptions(
  path: string,
  unpacked: Readonly<Record<string, Uint8Array>> | undefined,
  context: Context,
): Promise<string[]> {
  const find = (suffix: string): string | undefined =>
    unpacked ? Object.keys(unpacked).find((it) => it.endsWith(suffix)) : findBeside(path, [suffix]);
  if (!find(".shx")) {
    throw new DataError(`Cannot read ${path}: its .shx file is missing. Copy all of its parts.`);
  }
  const table = find(".dbf");
  if (!table) context.warn(`${path} has no .dbf file beside it, and so no attributes.`);
  if (!table || find(".cpg")) return [];
  const bytes = unpacked?.[table] ?? await readBytes(table), language = bytes[LANGUAGE_BYTE];
  if (language && language !== LOCAL_LANGUAGE) return [];
  // Of the header, only the names of the fields are text.
  const records = bytes[8] + 256 * bytes[9];
  const text = bytes.map((byte, at) =>
    at >= records || (at >= 32 && at % 32 < NAME_BYTES && at - at % 32 + 32 < records)
      ? byte || 32
      : 32
  );
  const encoding = (await import("../text.ts")).encodingOf(text);
  if (encoding !== "UTF-8") {
    context.warn(`${path} names no encoding in a .cpg file, and was read as ${encoding}.`);
  }
  return [`ENCODING=${encoding}`];
}

export function fitToShapefile(path: string, layer: Layer, context: Context): Layer {
  const columns = Object.entries(layer.fields), names = shortNames(Object.keys(layer.fields));
  const advice = "A .gpkg has no such limit.";
  if (columns.length > MAX_FIELDS) {
    throw new DataError(`Cannot write ${path}: a Shapefile holds ${MAX_FIELDS} fields. ${advice}`);
  }
  const renamed = [...names].filter(([long, short]) => long !== short);
  if (renamed.length) {
    const list = renamed.map(([long, short]) => `${long} is ${short}`).join(", ");
    context.warn(`A Shapefile's field names hold ${NAME_BYTES} bytes, so in ${path} ${list}.`);
  }

  function fitted(value: AttributeValue, field: string): AttributeValue {
    if (typeof value === "string") {
      const short = cut(value, TEXT_BYTES);
      if (short !== value) {
        context.warn(`In ${path}, text in ${field} was cut to ${TEXT_BYTES} bytes. ${advice}`);
      }
      return short;
    }
    const size = typeof value === "number" ? Math.abs(value) : 0;
    if (size >= (layer.fields[field] === "integer" ? 1e17 : LARGEST)) {
      throw new DataError(`Cannot write ${path}: ${value} in ${field} is too large. ${advice}`);
    }
    if (size > 0 && size < SMALLEST) {
      context.warn(`In ${path}, tiny values of ${field} were rounded to 15 decimals. ${advice}`);
    }
    return value;
  }

  return {
    ...layer,
    fields: Object.fromEntries(
      columns.map(([name, type]) => [names.get(name), STORED_AS[type] ?? type]),
    ),
    features: layer.features.map((feature) => ({
      ...feature,
      properties: Object.fromEntries(columns.map(([name, type]) => [
        names.get(name),
        fitted(storedValue(feature.properties[name], type), name),
      ])),
    })),
    style: layer.style && withFieldNames(layer.style, names),
  };
}

/** Names that fit are never the ones to change. */
function shortNames(fields: string[]): Map<string, string> {
  const names = new Map(fields.filter((name) => cut(name, NAME_BYTES) === name).map((n) => [n, n]));
  for (const name of fields) {
    if (!names.has(name)) names.set(name, unusedName(name, [...names.values()], NAME_BYTES));
  }
  return names;
}

function withFieldNames(style: LayerStyle, names: Map<string, string>): LayerStyle {
  const rename = (key: string, value: string): string =>
    /^field$|Field$/.test(key) ? names.get(value) ?? value : value;
  return JSON.parse(JSON.stringify(style), rename);
}
