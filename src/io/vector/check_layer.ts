// Scripts build layers by hand, so a layer is checked before a file is made of it.
import { DataError } from "../../core/errors.ts";
import type { AttributeType, AttributeValue, Geometry, Layer } from "../../vector/layer.ts";
import { kindOf, pathsOf } from "../../vector/shapes.ts";
import { unusedName } from "./attributes.ts";

const TYPES = /^(Multi)?(Point|LineString|Polygon)$/;
const ATTRIBUTE_TYPES = ["text", "integer", "real", "boolean", "datetime"];

export function checkLayer(path: string, layer: Layer): void {
  const refuse = (reason: string): never => {
    throw new DataError(`Cannot write ${path}: ${reason}.`);
  };
  if (
    !Array.isArray(layer?.features) || !layer.fields || typeof layer.name !== "string" ||
    !["point", "line", "polygon"].includes(layer.geometryKind)
  ) refuse("expected a layer, with a name, a geometryKind, fields and features");
  const names = Object.keys(layer.fields), types = Object.values(layer.fields);
  const unknown = types.findIndex((type) => !ATTRIBUTE_TYPES.includes(type));
  if (unknown >= 0) {
    refuse(`the type of the field ${names[unknown]} must be one of ${ATTRIBUTE_TYPES.join(", ")}`);
  }
  const twin = names.find((name, index) => unusedName(name, names.slice(0, index)) !== name);
  if (twin !== undefined && !/\.geojson$/i.test(path)) {
    refuse(`the field ${twin} differs from another only in case, which this format ignores`);
  }
  layer.features.forEach(({ geometry, properties }, index) => {
    if (!TYPES.test(geometry?.type) || kindOf(geometry) !== layer.geometryKind) {
      refuse(`feature ${index + 1} is a ${geometry?.type}, in a ${layer.geometryKind} layer`);
    }
    if (!isFinite(geometry)) refuse(`feature ${index + 1} lacks coordinates, or has a NaN for one`);
    for (let field = 0; field < names.length; field++) {
      const value = properties[names[field]];
      if (fits(value, types[field])) continue;
      refuse(
        `feature ${index + 1} has ${JSON.stringify(value)} in the ${types[field]} field ` +
          names[field],
      );
    }
  });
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
