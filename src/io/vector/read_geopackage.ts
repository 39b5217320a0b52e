// Reads a layer of a GeoPackage (OGC 12-128).
import type { DatabaseSync } from "node:sqlite";
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import type { AttributeType, AttributeValue } from "../../vector/layer.ts";
import { chooseLayer, kindNamed, type LayerEntry, type LayerWish } from "./source.ts";
import type { SourceFeature, SourceLayer } from "./source.ts";
import { hasTable, quoted, rows } from "./sqlite.ts";
import { CurvedGeometry, decodeGeometry } from "./wkb.ts";

interface FeatureTable extends LayerEntry {
  readonly column: string;
  readonly srsId: number;
}

// A position takes 16 bytes in a blob, and about four times that as an array.
const MEMORY_PER_BLOB_BYTE = 5;
const MEMORY_PER_FEATURE = 400;

export function featureTables(db: DatabaseSync): FeatureTable[] {
  if (!hasTable(db, "gpkg_geometry_columns")) return [];
  return rows<FeatureTable & { type: string }>(
    db,
    `SELECT table_name AS name, column_name AS column, geometry_type_name AS type, srs_id AS srsId
     FROM gpkg_geometry_columns ORDER BY rowid`,
  ).map((table) => ({ ...table, geometryKind: kindNamed(table.type) }));
}

/** Undefined for what GDAL must read: another kind of database, or a layer with curves. */
export async function readGeoPackage(
  db: DatabaseSync,
  path: string,
  wish: LayerWish,
  context: Context,
): Promise<SourceLayer | undefined> {
  if (!hasTable(db, "gpkg_contents")) return undefined;
  const table = chooseLayer(path, featureTables(db), wish);
  const fields = fieldsOf(db, table);
  if (Object.keys(fields).some(isGarbled)) {
    throw new DataError(`Cannot read ${path}: its field names are in an unknown encoding.`);
  }
  try {
    const features = await readFeatures(db, table, fields, context);
    if (features.some(({ properties }) => Object.values(properties).some(isGarbled))) {
      context.warn(`Some letters in ${path} are in an unknown encoding, and were read as \ufffd.`);
    }
    const { name, geometryKind } = table;
    return { name, geometryKind, crs: definitionOf(db, table.srsId), fields, features };
  } catch (error) {
    if (error instanceof CurvedGeometry) return undefined;
    if (!(error instanceof RangeError)) throw error;
    throw new DataError(`Cannot read ${path}: a shape of the layer ${table.name} is damaged.`);
  }
}

function isGarbled(value: AttributeValue): boolean {
  return typeof value === "string" && value.includes("\ufffd");
}

function fieldsOf(db: DatabaseSync, table: FeatureTable): Record<string, AttributeType> {
  type Column = { name: string; type: string; pk: number };
  const columns = rows<Column>(db, "SELECT * FROM pragma_table_info(?)", table.name)
    .filter(({ name, type, pk }) =>
      !(pk && /INT/i.test(type)) && !/^BLOB/i.test(type) &&
      name.toLowerCase() !== table.column.toLowerCase()
    );
  return Object.fromEntries(columns.map(({ name, type }) => [name, typeNamed(type)]));
}

function typeNamed(type: string): AttributeType {
  if (/^BOOL/i.test(type)) return "boolean";
  if (/^DATE/i.test(type)) return "datetime";
  if (/INT/i.test(type)) return "integer";
  return /^(REAL|FLOAT|DOUBLE|NUM)/i.test(type) ? "real" : "text";
}

async function readFeatures(
  db: DatabaseSync,
  table: FeatureTable,
  fields: Record<string, AttributeType>,
  context: Context,
): Promise<SourceFeature[]> {
  const from = `FROM ${quoted(table.name)}`, shape = quoted(table.column);
  const [{ count, bytes }] = rows<{ count: number; bytes: number }>(
    db,
    `SELECT count(*) AS count, total(length(${shape})) AS bytes ${from}`,
  );
  context.requireMemory(
    count * MEMORY_PER_FEATURE + bytes * MEMORY_PER_BLOB_BYTE,
    `The layer ${table.name}, of ${count.toLocaleString("en")} features,`,
  );
  const names = Object.keys(fields);
  const query = db.prepare(`SELECT ${[shape, ...names.map(quoted)].join()} ${from}`);
  (query as unknown as { setReturnArrays(on: boolean): void }).setReturnArrays(true);
  query.setReadBigInts(true); // Otherwise one integer past 2⁵³ fails the whole query.
  const features: SourceFeature[] = [];
  for (const row of query.iterate() as Iterable<unknown> as Iterable<unknown[]>) {
    features.push({
      geometries: row[0] instanceof Uint8Array ? decodeGeometry(row[0]) : [],
      properties: Object.fromEntries(
        names.map((name, index) => [name, valueOf(row[index + 1], fields[name])]),
      ),
    });
    if (features.length % 4096 === 0) await context.progress(features.length / count);
  }
  return features;
}

function valueOf(stored: unknown, type: AttributeType): AttributeValue {
  if (stored === null || stored instanceof Uint8Array) return null;
  if (type === "text" || type === "datetime") return String(stored);
  // SQLite lets any column hold text.
  const number = stored === "" ? NaN : Number(stored);
  return Number.isNaN(number) ? null : type === "boolean" ? number !== 0 : number;
}

function definitionOf(db: DatabaseSync, srsId: number): string | null {
  const [row] = rows<Record<string, string>>(
    db,
    "SELECT * FROM gpkg_spatial_ref_sys WHERE srs_id = ?",
    srsId,
  );
  if (!row || srsId <= 0 || /^Undefined/i.test(row.srs_name)) return null;
  const wkt = [row.definition, row.definition_12_063].find((text) => text?.includes("["));
  const code = row.organization.toUpperCase() === "EPSG" && row.organization_coordsys_id;
  // The code counts, but a definition that carries it spares looking it up.
  if (code && !new RegExp(`"EPSG", ?"?${code}"?\\]\\]$`).test(wkt ?? "")) return `EPSG:${code}`;
  return wkt ?? null;
}
