// Writes GeoJSON in the layer's own CRS, a feature on each line.
import type { Context } from "../../core/context.ts";
import type { AttributeType, AttributeValue, Layer } from "../../vector/layer.ts";
import type { Crs } from "../../raster/crs.ts";
import { wktOf } from "../crs_lookup.ts";
import { storedValue } from "./attributes.ts";
import { GEOJSON_MEMBER_VERSION } from "./read_geojson.ts";

const CHUNK_CHARACTERS = 1 << 20;

export async function writeGeoJson(staged: string, layer: Layer, context: Context): Promise<void> {
  const { name, fields, features, geometryKind: geometry, provenance } = layer;
  const head = JSON.stringify({
    type: "FeatureCollection",
    name,
    crs: await crsMember(layer.crs),
    terrarill: { version: GEOJSON_MEMBER_VERSION, geometry, fields, provenance },
  });
  const columns = Object.entries(fields);
  let text = `${head.slice(0, -1)},"features":[`;
  await Deno.writeTextFile(staged, "");
  for (const [index, { geometry: { type, coordinates }, properties }] of features.entries()) {
    const members = columns.map(([field, type]) =>
      `${JSON.stringify(field)}:${literal(storedValue(properties[field], type), type)}`
    );
    text += `${index ? "," : ""}\n{"type":"Feature","properties":{${members.join()}},` +
      `"geometry":${JSON.stringify({ type, coordinates })}}`;
    if (text.length < CHUNK_CHARACTERS) continue;
    await Deno.writeTextFile(staged, text, { append: true });
    await context.progress(index / features.length);
    text = "";
  }
  await Deno.writeTextFile(staged, `${text}\n]}\n`, { append: true });
}

/** Absent means WGS 84, and null unknown. GDAL takes a whole definition for a name. */
async function crsMember(crs: Crs | null): Promise<object | null | undefined> {
  if (!crs) return null;
  if (crs.epsg === 4326) return undefined;
  const name = crs.epsg ? `urn:ogc:def:crs:EPSG::${crs.epsg}` : await wktOf(crs);
  return { type: "name", properties: { name } };
}

/** Readers tell a real field from an integer one by its decimal point. */
function literal(value: AttributeValue, type: AttributeType): string {
  const text = JSON.stringify(value);
  return type === "real" && /^-?\d+$/.test(text) ? `${text}.0` : text;
}
