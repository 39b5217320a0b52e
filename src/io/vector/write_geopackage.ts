// Writes layers into a staged GeoPackage.
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import type { Context } from "../../core/context.ts";
import type { AttributeTable } from "../../table/table.ts";
import type { AttributeType, Layer } from "../../vector/layer.ts";
import { boundsOf, pathsOf } from "../../vector/shapes.ts";
import { storedValue, unusedName } from "./attributes.ts";
import * as schema from "./geopackage_schema.ts";
import { addSpatialIndex } from "./spatial_index.ts";
import { guarded, quoted, WRITING } from "./sqlite.ts";
import { GeometryEncoder } from "./wkb.ts";

const COLUMN_TYPES: Readonly<Record<AttributeType, string>> = {
  text: "TEXT",
  integer: "INTEGER",
  real: "REAL",
  boolean: "BOOLEAN",
  datetime: "DATETIME",
};
const GEOMETRY_TYPES = { point: "POINT", line: "LINESTRING", polygon: "POLYGON" };
// Many rows go in with one statement, since each call into SQLite is dear.
const VALUES_PER_INSERT = 1024;
// QGIS draws a smaller layer at once, with or without an index.
const INDEXED_FROM = 20_000;

/** `staged` is a scratch file, so it needs no journal. `path` is the name for messages. */
export function writeGeoPackage(
  staged: string,
  path: string,
  layers: readonly (Layer | AttributeTable)[],
  context: Context,
): Promise<void> {
  return guarded("write", path, async () => {
    using db = new DatabaseSync(staged, WRITING);
    db.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    await schema.ensureCoreTables(db);
    for (const [index, layer] of layers.entries()) {
      schema.dropLayer(db, layer.name);
      const part = context.part(index / layers.length, (index + 1) / layers.length);
      await ("features" in layer ? addLayer(db, layer, part) : addTable(db, layer, part));
    }
    db.exec("COMMIT");
  });
}

async function addLayer(db: DatabaseSync, layer: Layer, context: Context): Promise<void> {
  const { name, fields, features } = layer;
  const [key, column] = ["fid", "geom"].map((wish) => unusedName(wish, Object.keys(fields)));
  const multi = features.some(({ geometry }) => geometry.type.startsWith("Multi"));
  const type = (multi ? "MULTI" : "") + GEOMETRY_TYPES[layer.geometryKind];
  const columns = [
    `${quoted(key)} INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL`,
    `${quoted(column)} ${type}`,
    ...Object.entries(fields).map(([field, kind]) => `${quoted(field)} ${COLUMN_TYPES[kind]}`),
  ];
  db.exec(`CREATE TABLE ${quoted(name)} (${columns.join(", ")})`);

  const srsId = await schema.srsIdOf(db, layer.crs);
  const boxes = await insertFeatures(db, layer, new GeometryEncoder(srsId, multi), context);
  const extreme = (side: number, pick: (a: number, b: number) => number): number | null => {
    let found = boxes[side];
    for (let at = side; at < boxes.length; at += 4) found = pick(found, boxes[at]);
    return found ?? null;
  };
  schema.insert(db, "gpkg_contents", {
    table_name: name,
    data_type: "features",
    identifier: name,
    last_change: schema.EPOCH,
    min_x: extreme(0, Math.min),
    min_y: extreme(1, Math.min),
    max_x: extreme(2, Math.max),
    max_y: extreme(3, Math.max),
    srs_id: srsId,
  });
  db.prepare("INSERT INTO gpkg_geometry_columns VALUES (?, ?, ?, ?, 0, 0)")
    .run(name, column, type, srsId);
  if (features.length >= INDEXED_FROM) addSpatialIndex(db, { name, key, column }, boxes);
  schema.addProvenance(db, layer);
  schema.addStyle(db, layer, column);
}

async function addTable(db: DatabaseSync, table: AttributeTable, context: Context): Promise<void> {
  const { name, records } = table, fields = Object.entries(table.fields);
  const key = quoted(unusedName("fid", Object.keys(table.fields)));
  const columns = fields.map(([field, type]) => `${quoted(field)} ${COLUMN_TYPES[type]}`);
  db.exec(
    `CREATE TABLE ${quoted(name)} (${key} INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, ${columns})`,
  );
  const row = db.prepare(`INSERT INTO ${quoted(name)} VALUES (NULL${", ?".repeat(fields.length)})`);
  for (const [index, record] of records.entries()) {
    const values = fields.map(([field, type]) => storedValue(record[field], type));
    row.run(...values.map((value) => typeof value === "boolean" ? +value : value));
    if (index % VALUES_PER_INSERT === 0) await context.progress(index / records.length);
  }
  schema.insert(db, "gpkg_contents", {
    table_name: name,
    data_type: "attributes",
    identifier: name,
    last_change: schema.EPOCH,
  });
  schema.addProvenance(db, table);
}

/** Returns the bounds of each feature, four numbers for each. */
async function insertFeatures(
  db: DatabaseSync,
  { name, fields, features }: Layer,
  encoder: GeometryEncoder,
  context: Context,
): Promise<Float64Array> {
  const names = Object.keys(fields), types = Object.values(fields);
  const batch = Math.ceil(VALUES_PER_INSERT / (names.length + 1));
  const row = `(NULL, ?${", ?".repeat(names.length)})`;
  const prepare = (count: number) =>
    db.prepare(`INSERT INTO ${quoted(name)} VALUES ${new Array(count).fill(row).join()}`);
  const full = prepare(batch), boxes = new Float64Array(4 * features.length);
  for (let start = 0; start < features.length; start += batch) {
    const count = Math.min(batch, features.length - start), values: SQLInputValue[] = [];
    encoder.reuse();
    for (let index = start; index < start + count; index++) {
      const { geometry, properties } = features[index], bounds = boundsOf(pathsOf(geometry));
      for (let side = 0; side < 4; side++) boxes[4 * index + side] = bounds[side];
      values.push(encoder.encode(geometry, bounds));
      for (let field = 0; field < names.length; field++) {
        const value = storedValue(properties[names[field]], types[field]);
        values.push(typeof value === "boolean" ? +value : value);
      }
    }
    (count === batch ? full : prepare(count)).run(...values);
    await context.progress(start / features.length);
  }
  return boxes;
}
