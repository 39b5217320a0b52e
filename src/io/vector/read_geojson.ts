// Reads GeoJSON (RFC 7946), with the `crs` member of its 2008 edition.
import { basename, extname } from "node:path";
import type { Context } from "../../core/context.ts";
import { DataError, messageOf, ResourceError } from "../../core/errors.ts";
import type { AttributeType, AttributeValue, Geometry, Position } from "../../vector/layer.ts";
import { decodeText } from "../text.ts";
import { fits } from "./check_layer.ts";
import { kindNamed, type SourceLayer } from "./source.ts";

type Json = Readonly<Record<string, unknown>>;

export const GEOJSON_MEMBER_VERSION = 1;

// Lists around a position, for each type.
const DEPTHS = new Map(Object.entries({
  Point: 0,
  MultiPoint: 1,
  LineString: 1,
  MultiLineString: 2,
  Polygon: 2,
  MultiPolygon: 3,
}));
const LONGEST_STRING = 2 ** 29 - 24;
const MEMORY_PER_BYTE = 8;

/** Undefined for JSON of another kind, such as TopoJSON, Esri's, or a feature on each line. */
export function readGeoJson(
  path: string,
  bytes: Uint8Array,
  context: Context,
): SourceLayer | undefined {
  if (bytes.length > LONGEST_STRING) {
    throw new ResourceError(`${path} is over 512 MiB as text. Convert it to a GeoPackage.`);
  }
  context.requireMemory(bytes.length * MEMORY_PER_BYTE, path);
  const text = decodeText(bytes);
  let root: Json;
  try {
    root = JSON.parse(text);
  } catch (error) {
    if (/^\W*\{.*"Feature".*\}\s*\n\W*\{/.test(text)) return undefined;
    throw new DataError(`Cannot read ${path}: it is not valid JSON. ${messageOf(error)}.`);
  }
  const items = itemsOf(root);
  if (!items) return undefined;

  const own = (root.terrarill ?? {}) as { geometry?: string; fields?: Json };
  const fields = fieldsOf(items, own.fields ?? {}, text);
  const names = Object.keys(fields);
  const features = items.map((item, index) => ({
    geometries: geometriesOf(item.geometry, () => {
      throw new DataError(`Cannot read ${path}: the geometry of feature ${index + 1} is damaged.`);
    }),
    properties: Object.fromEntries(
      names.map((name) => [name, valueOf(propertyOf(item, name), fields[name])]),
    ),
  }));
  return {
    name: typeof root.name === "string" && root.name ? root.name : basename(path, extname(path)),
    geometryKind: kindNamed(String(own.geometry)),
    crs: crsOf(root),
    fields,
    features,
  };
}

function itemsOf(root: Json | null): Json[] | undefined {
  const type = String(root?.type);
  if (type === "Feature") return [root!];
  if (DEPTHS.has(type) || type === "GeometryCollection") return [{ geometry: root }];
  if (type !== "FeatureCollection" || !Array.isArray(root!.features)) return undefined;
  return root!.features.map((item) => DEPTHS.has(item?.type) ? { geometry: item } : item ?? {});
}

function crsOf({ crs }: Json): string | null {
  if (crs === null) return null;
  if (crs === undefined) return "EPSG:4326";
  if (typeof crs === "string") return crs;
  const { name, urn, code, href } = ((crs as Json).properties ?? {}) as Json;
  return String(name ?? urn ?? code ?? href);
}

function geometriesOf(value: unknown, fail: () => never): Geometry[] {
  if (value === null || value === undefined) return [];
  const { type, coordinates, geometries } = value as Json;
  const list = (of: unknown): unknown[] => Array.isArray(of) ? of : fail();
  if (type === "GeometryCollection") return list(geometries).flatMap((g) => geometriesOf(g, fail));
  const nested = (of: unknown, depth: number): unknown[] => {
    const items = list(of);
    if (depth) return items.map((item) => nested(item, depth - 1)).filter(({ length }) => length);
    if (typeof items[0] !== "number" || typeof items[1] !== "number") fail();
    return items.length === 2 ? items : [items[0], items[1]] as Position;
  };
  const depth = DEPTHS.get(String(type)) ?? fail();
  const flat = list(coordinates).length ? nested(coordinates, depth) : [];
  return flat.length ? [{ type, coordinates: flat } as Geometry] : [];
}

function propertyOf(item: Json, name: string): unknown {
  const properties = (item.properties ?? {}) as Json;
  if (Object.hasOwn(properties, name)) return properties[name];
  return name === "id" ? item.id ?? null : null;
}

/** A declared type counts while the values still fit it: the file may have been edited since. */
function fieldsOf(items: Json[], declared: Json, text: string): Record<string, AttributeType> {
  const names = new Set<string>(items.length ? [] : Object.keys(declared));
  // As in GDAL, a feature's id is an attribute if it is text, and else a row number.
  if (items.some(({ id }) => typeof id === "string")) names.add("id");
  for (const { properties } of items) for (const name in properties as Json) names.add(name);
  return Object.fromEntries([...names].map((name) => {
    const values = items.map((item) => propertyOf(item, name) as AttributeValue);
    const allFit = (type: AttributeType): boolean => values.every((value) => fits(value, type));
    const wish = (["text", "integer", "real", "boolean", "datetime"] as const)
      .find((type) => type === declared[name]);
    if (wish && allFit(wish)) return [name, wish];
    if (values.every((value) => value === null)) return [name, "text"];
    const type = (["integer", "real", "boolean"] as const).find(allFit) ?? "text";
    const written = new RegExp(`${RegExp.escape(JSON.stringify(name))}\\s*:\\s*-?\\d+[.eE]`);
    return [name, type === "integer" && written.test(text) ? "real" : type];
  }));
}

function valueOf(value: unknown, type: AttributeType): AttributeValue {
  if (value === null || type !== "text" || typeof value === "string") {
    return value as AttributeValue;
  }
  return JSON.stringify(value);
}
