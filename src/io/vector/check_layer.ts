// Scripts build layers by hand, so a layer is checked before a file is made of it.
import { DataError } from "../../core/errors.ts";
import { type AttributeTable, isAttributeTable } from "../../table/table.ts";
import type { AttributeType, AttributeValue, Geometry, Layer } from "../../vector/layer.ts";
import { kindOf, pathsOf } from "../../vector/shapes.ts";
import { unusedName } from "./attributes.ts";

const TYPES = /^(Multi)?(Point|LineString|Polygon)$/;
const ATTRIBUTE_TYPES = ["text", "integer", "real", "boolean", "datetime"];

export function checkLayer(path: string, layer: Layer): void {
  if (
    !Array.isArray(layer?.features) || !layer.fields || typeof layer.name !== "string" ||
    !["point", "line", "polygon"].includes(layer.geometryKind)
  ) refuse(path, "expected a layer, with a name, a geometryKind, fields and features");
  layer.features.forEach(({ geometry }, index) => {
    if (!TYPES.test(geometry?.type) || kindOf(geometry) !== layer.geometryKind) {
      refuse(path, `feature ${index + 1} is a ${geometry?.type}, in a ${layer.geometryKind} layer`);
    }
    if (!isFinite(geometry)) {
      refuse(path, `feature ${index + 1} lacks coordinates, or has a NaN for one`);
    }
  });
  const records = layer.features.map(({ properties }) => properties);
  checkAttributes(path, layer.fields, records, "feature");
}

export function checkTable(path: string, table: AttributeTable): void {
  if (!isAttributeTable(table) || Object.keys(table.fields).length === 0) {
    refuse(path, "expected a table, with a name, fields and records");
  }
  checkAttributes(path, table.fields, table.records, "record");
}

function checkAttributes(
  path: string,
  fields: AttributeTable["fields"],
  records: AttributeTable["records"],
  noun: string,
): void {
  const names = Object.keys(fields), types = Object.values(fields);
  const unknown = types.findIndex((type) => !ATTRIBUTE_TYPES.includes(type));
  if (unknown >= 0) {
    const known = ATTRIBUTE_TYPES.join(", ");
    refuse(path, `the type of the field ${names[unknown]} must be one of ${known}`);
  }
  const twin = names.find((name, index) => unusedName(name, names.slice(0, index)) !== name);
  if (twin !== undefined && !/\.geojson$/i.test(path)) {
    refuse(path, `the field ${twin} differs from another only in case, which this format ignores`);
  }
  records.forEach((record, index) => {
    for (let field = 0; field < names.length; field++) {
      const value = record[names[field]];
      if (fits(value, types[field])) continue;
      refuse(
        path,
        `${noun} ${index + 1} has ${JSON.stringify(value)} in the ${types[field]} field ` +
          names[field],
      );
    }
  });
}

function refuse(path: string, reason: string): never {
  throw new DataError(`Cannot write ${path}: ${reason}.`);
}

export function isFinite(geometry: Geometry): boolean {
  const paths = pathsOf(geometry);
  for (const path of paths) {
    for (const position of path) {
      if (!Number.isFinite(position[0] + position[1])) return false;
    }
  }
  return paths[0]?.length > 0;
}

export function fits(value: AttributeValue | undefined, type: AttributeType): boolean {
  if (value === null || value === undefined || type === "text") return true;
  if (type === "integer") return Number.isInteger(value) || Number.isNaN(value);
  if (type === "datetime") return typeof value === "string" && /^-?\d{4,}-\d\d-\d\d/.test(value);
  return type === "real" ? typeof value === "number" : typeof value === "boolean";
}
