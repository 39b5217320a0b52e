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

export function insert(
  db: DatabaseSync,
  table: string,
  row: Record<string, string | number | null>,
): number {
  const columns = Object.keys(row);
  const sql = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => "?").join()})`;
  return Number(db.prepare(sql).run(...Object.values(row)).lastInsertRowid);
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
  const definition = await wktOf(crs), { epsg } = crs;
  const known = rows<Record<string, string | number>>(db, "SELECT * FROM gpkg_spatial_ref_sys");
  const same = known.find((row) =>
    epsg
      ? /^EPSG$/i.test(`${row.organization}`) && row.organization_coordsys_id === epsg
      : row.definition === definition
  );
  if (same) return Number(same.srs_id);
  const ids = known.map((row) => Number(row.srs_id));
  const id = epsg && !ids.includes(epsg) ? epsg : Math.max(FIRST_CUSTOM_SRS - 1, ...ids) + 1;
  return insert(db, "gpkg_spatial_ref_sys", {
    srs_name: parseWkt(definition)?.values[0] ?? "Unnamed",
    srs_id: id,
    organization: epsg ? "EPSG" : "NONE",
    organization_coordsys_id: epsg ?? id,
    definition,
    ..."definition_12_063" in (known[0] ?? {}) && { definition_12_063: "undefined" },
  });
}

export function addExtension(
  db: DatabaseSync,
  name: "metadata" | "rtree",
  table: string,
  column: string | null = null,
): void {
  ensure(db, "gpkg_extensions");
  insert(db, "gpkg_extensions", {
    table_name: table,
    column_name: column,
    extension_name: name === "rtree" ? "gpkg_rtree_index" : "gpkg_metadata",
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

/** The layers of features, and the tables that have no geometry. */
export function layerNames(db: DatabaseSync): string[] {
  const sql = "SELECT table_name FROM gpkg_contents WHERE data_type IN ('features', 'attributes')";
  return rows<{ table_name: string }>(db, sql).map((row) => row.table_name);
}

/** Removes a layer or table with its index, styles and metadata. */
export function dropLayer(db: DatabaseSync, name: string): void {
  const isIt = "= ?1 COLLATE NOCASE";
  const remove = (table: string, where: string): void => {
    if (hasTable(db, table)) db.prepare(`DELETE FROM ${table} WHERE ${where}`).run(name);
  };
  const [old] = rows<{ column_name: string }>(
    db,
    `SELECT column_name FROM gpkg_geometry_columns WHERE table_name ${isIt}`,
    name,
  );
  if (!old && !hasTable(db, name)) return;
  db.exec(`DROP TABLE IF EXISTS ${quoted(name)}`);
  if (old) db.exec(`DROP TABLE IF EXISTS ${quoted(`rtree_${name}_${old.column_name}`)}`);
  if (hasTable(db, "gpkg_metadata_reference")) {
    const used = "SELECT md_file_id FROM gpkg_metadata_reference WHERE";
    remove(
      "gpkg_metadata",
      `id IN (${used} table_name ${isIt} EXCEPT ${used} NOT coalesce(table_name, '') ${isIt})`,
    );
  }
  remove("layer_styles", `f_table_name ${isIt}`);
  const lists = "metadata_reference data_columns extensions ogr_contents geometry_columns contents";
  for (const list of lists.split(" ")) remove(`gpkg_${list}`, `table_name ${isIt}`);
}
