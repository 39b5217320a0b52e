// Copies the layers of one GeoPackage into another, with all that describes them.
import type { DatabaseSync, SQLInputValue } from "node:sqlite";
import { addSrs, dropLayer, insert, type Row, type Srs } from "./geopackage_schema.ts";
import { hasTable, quoted, rows } from "./sqlite.ts";

interface SchemaItem {
  readonly type: string;
  readonly name: string;
  readonly tbl_name: string;
  readonly sql: string;
}

// Tables whose rows are told apart by a number, which is given anew.
const NUMBERED = /^(layer_styles|gpkg_2d_gridded_\w+)$/;
// Copied by rules of their own, or (GDAL's counts of features) not needed.
const SPECIAL = /^gpkg_(spatial_ref_sys|metadata|ogr_contents)$/;

export function contentsOf(db: DatabaseSync): { name: string; dataType: string }[] {
  return rows(
    db,
    `SELECT table_name AS name, data_type AS dataType FROM gpkg_contents
     WHERE table_name != 'layer_styles'`,
  );
}

/** Layers of the same names are replaced. `to` must be in a transaction, and may be empty. */
export function copyLayers(from: DatabaseSync, to: DatabaseSync): void {
  const schema = rows<SchemaItem>(
    from,
    `SELECT * FROM sqlite_master WHERE sql NOT NULL
     AND name NOT IN ('sqlite_sequence', 'gpkg_ogr_contents') ORDER BY rowid`,
  );
  if (!hasTable(to, "gpkg_contents")) {
    for (const pragma of ["application_id", "user_version"]) {
      to.exec(`PRAGMA ${pragma} = ${rows<Row>(from, `PRAGMA ${pragma}`)[0][pragma]}`);
    }
  }
  for (const { name } of contentsOf(from)) dropLayer(to, name);
  const tables = schema.filter(({ type }) => type === "table"), made = new Set<string>();
  for (const { name, sql } of tables) {
    if (hasTable(to, name)) continue;
    to.exec(sql);
    made.add(name);
  }

  const all = (table: string): Row[] =>
    hasTable(from, table) ? rows<Row>(from, `SELECT * FROM ${quoted(table)}`) : [];
  const srsIds = new Map(
    all("gpkg_spatial_ref_sys").map((srs) => [srs.srs_id, addSrs(to, srs as unknown as Srs)]),
  );
  const metadataIds = new Map(
    all("gpkg_metadata").map(({ id, ...row }) => [id, insert(to, "gpkg_metadata", row)]),
  );
  for (const { name, sql } of tables) {
    // An R-tree's rows are those of the tables under it.
    if (SPECIAL.test(name) || sql.startsWith("CREATE VIRTUAL")) continue;
    if (!/^(gpkg_|layer_styles$)/.test(name)) {
      const shapes = all("gpkg_geometry_columns").find((row) => row.table_name === name);
      copyRows(from, to, name, shapes && srsIds.get(shapes.srs_id));
      continue;
    }
    for (const row of all(name)) {
      if (NUMBERED.test(name)) delete row.id;
      if ("srs_id" in row) row.srs_id = srsIds.get(row.srs_id) ?? null;
      if ("md_file_id" in row) row.md_file_id = metadataIds.get(row.md_file_id)!;
      describe(to, name, row);
    }
  }
  // Last, since an index's triggers call functions that only GDAL has.
  for (const { type, tbl_name, sql } of schema) {
    if (type !== "table" && made.has(tbl_name)) to.exec(sql);
  }
}

/** Adds a row to a table that all layers share, in the columns that this file's version has. */
function describe(db: DatabaseSync, table: string, row: Row): void {
  const has = (where: string, ...values: SQLInputValue[]): boolean =>
    rows(db, `SELECT 1 FROM ${table} WHERE ${where}`, ...values).length > 0;
  if (table === "gpkg_extensions") {
    const key = [row.table_name, row.column_name, row.extension_name];
    if (has("table_name IS ? AND column_name IS ? AND extension_name = ?", ...key)) return;
  } else if (table === "gpkg_contents") {
    if (has("table_name = ?", row.table_name)) return;
    // A layer that was renamed keeps its old name as its title, and titles are unique.
    if (has("identifier = ?", row.identifier)) row.identifier = null;
  }
  insert(db, table, row);
}

/** Each shape's header repeats the number of its CRS, which is `srsId` in the new file. */
function copyRows(from: DatabaseSync, to: DatabaseSync, table: string, srsId?: number): void {
  const query = from.prepare(`SELECT * FROM ${quoted(table)}`);
  query.setReadBigInts(true);
  (query as unknown as { setReturnArrays(on: boolean): void }).setReturnArrays(true);
  const columns = rows(from, "SELECT 1 FROM pragma_table_info(?)", table).map(() => "?");
  const add = to.prepare(`INSERT OR REPLACE INTO ${quoted(table)} VALUES (${columns.join()})`);
  for (const row of query.iterate() as Iterable<unknown> as Iterable<SQLInputValue[]>) {
    const shape = row[1];
    if (srsId !== undefined && shape instanceof Uint8Array) {
      for (let byte = 0; byte < 4; byte++) shape[4 + byte] = srsId >> 8 * byte;
    }
    add.run(...row);
  }
}
