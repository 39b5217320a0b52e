// The tables in which a GeoPackage (OGC 12-128r15, version 1.2) describes its layers.
import type { DatabaseSync } from "node:sqlite";
import type { Layer } from "../../vector/layer.ts";
import { type Crs, WGS84 } from "../../raster/crs.ts";
import { wktOf } from "../crs_lookup.ts";
import { layerQml } from "../qml.ts";
import { provenanceItems } from "../raster/metadata.ts";
import { parseWkt } from "../wkt.ts";
import { element, writeXml } from "../xml.ts";
import { hasTable, quoted, rows } from "./sqlite.ts";

/** Every date in the file, so that equal runs write equal bytes. */
export const EPOCH = "1970-01-01T00:00:00.000Z";

const NOW = "(strftime('%Y-%m-%dT%H:%M:%fZ','now'))";
const FIRST_CUSTOM_SRS = 100000;
const UNDEFINED_SRS = -1;
const UNDEFINED = "undefined";
const WKT2_COLUMN = "definition_12_063";
// Where a file has that column, the standard wants it filled for EPSG:4326.
const WGS84_WKT2 = 'GEODCRS["WGS 84",DATUM["World Geodetic System 1984",ELLIPSOID["WGS 84",' +
  '6378137,298.257223563]],CS[ellipsoidal,2],AXIS["latitude",north],AXIS["longitude",east],' +
  'ANGLEUNIT["degree",0.0174532925199433],ID["EPSG",4326]]';

const TABLES = {
  gpkg_spatial_ref_sys: `srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY,
    organization TEXT NOT NULL, organization_coordsys_id INTEGER NOT NULL,
    definition TEXT NOT NULL, description TEXT`,
  gpkg_contents: `table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL,
    identifier TEXT UNIQUE, description TEXT DEFAULT '',
    last_change DATETIME NOT NULL DEFAULT ${NOW},
    min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE,
    srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id)`,
  gpkg_geometry_columns: `table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name),
    column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
    srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),
    z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name)`,
  gpkg_extensions: `table_name TEXT, column_name TEXT, extension_name TEXT NOT NULL,
    definition TEXT NOT NULL, scope TEXT NOT NULL,
    UNIQUE (table_name, column_name, extension_name)`,
  gpkg_metadata: `id INTEGER PRIMARY KEY NOT NULL, md_scope TEXT NOT NULL DEFAULT 'dataset',
    md_standard_uri TEXT NOT NULL, mime_type TEXT NOT NULL DEFAULT 'text/xml',
    metadata TEXT NOT NULL DEFAULT ''`,
  gpkg_metadata_reference: `reference_scope TEXT NOT NULL, table_name TEXT, column_name TEXT,
    row_id_value INTEGER, timestamp DATETIME NOT NULL DEFAULT ${NOW},
    md_file_id INTEGER NOT NULL REFERENCES gpkg_metadata(id),
    md_parent_id INTEGER REFERENCES gpkg_metadata(id)`,
  // QGIS's own.
  layer_styles: `id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, f_table_catalog TEXT(256),
    f_table_schema TEXT(256), f_table_name TEXT(256), f_geometry_column TEXT(256),
    styleName TEXT(30), styleQML TEXT, styleSLD TEXT, useAsDefault BOOLEAN, description TEXT,
    owner TEXT(30), ui TEXT(30), update_time DATETIME DEFAULT ${NOW}`,
};

export type Row = Record<string, string | number | null>;

/** A row of `gpkg_spatial_ref_sys`. */
export interface Srs {
  readonly srs_name: string;
  readonly srs_id: number;
  readonly organization: string;
  readonly organization_coordsys_id: number;
  /** WKT 1, or "undefined". */
  readonly definition: string;
  /** WKT 2, or "undefined". */
  readonly definition_12_063?: string;
}

/** Leaves out the columns that an older version of the table lacks. Returns the row's number. */
export function insert(db: DatabaseSync, table: string, row: Row): number {
  const columns = columnsOf(db, table).filter((name) => name in row);
  const sql = `INSERT INTO ${table} (${columns.map(quoted)}) VALUES (${columns.map(() => "?")})`;
  return Number(db.prepare(sql).run(...columns.map((name) => row[name])).lastInsertRowid);
}

function columnsOf(db: DatabaseSync, table: string): string[] {
  return rows<{ name: string }>(db, "SELECT name FROM pragma_table_info(?)", table)
    .map(({ name }) => name);
}

/** True if the table had to be made. */
function ensure(db: DatabaseSync, table: keyof typeof TABLES): boolean {
  if (hasTable(db, table)) return false;
  db.exec(`CREATE TABLE ${table} (${TABLES[table]})`);
  return true;
}

export async function ensureCoreTables(db: DatabaseSync): Promise<void> {
  if (ensure(db, "gpkg_spatial_ref_sys")) {
    db.exec(`PRAGMA application_id = 0x47504B47; PRAGMA user_version = 10200;
      INSERT INTO gpkg_spatial_ref_sys VALUES
        ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),
        ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL)`);
    await srsIdOf(db, WGS84);
  }
  ensure(db, "gpkg_contents");
  ensure(db, "gpkg_geometry_columns");
}

/** The id of a CRS in the file, which gains a row for it if it has none. */
export async function srsIdOf(db: DatabaseSync, crs: Crs | null): Promise<number> {
  if (!crs) return UNDEFINED_SRS;
  const wkt = await wktOf(crs), root = parseWkt(wkt)!, { epsg } = crs;
  return addSrs(db, {
    srs_name: root.values[0] ?? "Unnamed",
    srs_id: epsg ?? FIRST_CUSTOM_SRS,
    organization: epsg ? "EPSG" : "NONE",
    organization_coordsys_id: epsg ?? FIRST_CUSTOM_SRS,
    ...root.keyword.endsWith("CS")
      ? { definition: wkt }
      : { definition: UNDEFINED, definition_12_063: wkt },
  });
}

/** The id of the row that defines the same CRS, which is added if there is none. */
export function addSrs(db: DatabaseSync, srs: Srs): number {
  const table = "gpkg_spatial_ref_sys", known = rows<Srs & Row>(db, `SELECT * FROM ${table}`);
  const keyOf = (row: Srs): string | number | undefined => {
    if (row.srs_id <= 0) return row.srs_id;
    if (/^EPSG$/i.test(row.organization)) return row.organization_coordsys_id;
    return row.definition === UNDEFINED ? row.definition_12_063 : row.definition;
  };
  const same = known.find((row) => keyOf(row) === keyOf(srs) && !row.epoch);
  if (same) return same.srs_id;
  const { definition_12_063 = UNDEFINED } = srs;
  const needsWkt2 = srs.definition === UNDEFINED && definition_12_063 !== UNDEFINED;
  if (needsWkt2 && !columnsOf(db, table).includes(WKT2_COLUMN)) {
    // The standard allows it no default, and SQLite adds such a column only to an empty table.
    db.exec(`DELETE FROM ${table}; ALTER TABLE ${table} ADD ${WKT2_COLUMN} TEXT NOT NULL`);
    for (const row of known) {
      insert(db, table, { ...row, [WKT2_COLUMN]: row.srs_id === 4326 ? WGS84_WKT2 : UNDEFINED });
    }
    addExtension(db, "crs_wkt", table, WKT2_COLUMN);
  }
  const ids = known.map((row) => row.srs_id);
  const id = ids.includes(srs.srs_id) ? Math.max(FIRST_CUSTOM_SRS - 1, ...ids) + 1 : srs.srs_id;
  const code = srs.organization === "NONE" ? id : srs.organization_coordsys_id;
  insert(db, table, { ...srs, definition_12_063, srs_id: id, organization_coordsys_id: code });
  return id;
}

export function addExtension(
  db: DatabaseSync,
  name: "metadata" | "rtree" | "crs_wkt",
  table: string,
  column: string | null = null,
): void {
  ensure(db, "gpkg_extensions");
  insert(db, "gpkg_extensions", {
    table_name: table,
    column_name: column,
    extension_name: name === "rtree" ? "gpkg_rtree_index" : `gpkg_${name}`,
    definition: `http://www.geopackage.org/spec120/#extension_${name}`,
    scope: name === "rtree" ? "write-only" : "read-write",
  });
}

/** In the form that GDAL shows as the layer's metadata. */
export function addProvenance(
  db: DatabaseSync,
  { name, provenance }: Pick<Layer, "name" | "provenance">,
): void {
  if (!provenance) return;
  for (const table of ["gpkg_metadata", "gpkg_metadata_reference"] as const) {
    if (ensure(db, table)) addExtension(db, "metadata", table);
  }
  const items = Object.entries(provenanceItems(provenance))
    .map(([key, value]) => element("MDI", { key }, value));
  const id = insert(db, "gpkg_metadata", {
    md_standard_uri: "http://gdal.org",
    metadata: writeXml(element("GDALMultiDomainMetadata", {}, [element("Metadata", {}, items)])),
  });
  insert(db, "gpkg_metadata_reference", {
    reference_scope: "table",
    table_name: name,
    timestamp: EPOCH,
    md_file_id: id,
  });
}

export function addStyle(db: DatabaseSync, layer: Layer, geometryColumn: string): void {
  if (!layer.style) return;
  if (ensure(db, "layer_styles")) {
    insert(db, "gpkg_contents", {
      table_name: "layer_styles",
      data_type: "attributes",
      identifier: "layer_styles",
      last_change: EPOCH,
      srs_id: 0,
    });
  }
  insert(db, "layer_styles", {
    f_table_catalog: "",
    f_table_schema: "",
    f_table_name: layer.name,
    f_geometry_column: geometryColumn,
    styleName: layer.name,
    styleQML: layerQml(layer),
    useAsDefault: 1,
    update_time: EPOCH,
  });
}

/** Removes a layer, table or raster with its index, styles and metadata. */
export function dropLayer(db: DatabaseSync, name: string): void {
  const isIt = "= ?1 COLLATE NOCASE";
  const remove = (table: string, where: string): void => {
    if (hasTable(db, table)) db.prepare(`DELETE FROM ${table} WHERE ${where}`).run(name);
  };
  const shapes = hasTable(db, "gpkg_geometry_columns")
    ? rows<Row>(db, `SELECT * FROM gpkg_geometry_columns WHERE table_name ${isIt}`, name)
    : [];
  for (const table of [name, ...shapes.map((row) => `rtree_${name}_${row.column_name}`)]) {
    db.exec(`DROP TABLE IF EXISTS ${quoted(table)}`);
  }
  if (hasTable(db, "gpkg_metadata_reference")) {
    const used = "SELECT md_file_id FROM gpkg_metadata_reference WHERE";
    remove(
      "gpkg_metadata",
      `id IN (${used} table_name ${isIt} EXCEPT ${used} NOT coalesce(table_name, '') ${isIt})`,
    );
  }
  remove("layer_styles", `f_table_name ${isIt}`);
  remove("gpkg_2d_gridded_coverage_ancillary", `tile_matrix_set_name ${isIt}`);
  remove("gpkg_2d_gridded_tile_ancillary", `tpudt_name ${isIt}`);
  const lists = "metadata_reference data_columns extensions ogr_contents geometry_columns " +
    "tile_matrix tile_matrix_set contents";
  for (const list of lists.split(" ")) remove(`gpkg_${list}`, `table_name ${isIt}`);
}
