// Makes a layer of one kind of shape from whatever a file held, and says what was left out.
import type { Context } from "../../core/context.ts";
import { DataError, messageOf } from "../../core/errors.ts";
import type { Feature, Geometry, GeometryKind, Layer } from "../../vector/layer.ts";
import { boundsOf, kindOf, pathsOf, polygonsOf } from "../../vector/shapes.ts";
import type { Crs } from "../../raster/crs.ts";
import { crsFromDefinition } from "../crs_lookup.ts";
import { isFinite } from "./check_layer.ts";
import type { SourceLayer } from "./source.ts";

const KINDS = ["polygon", "line", "point"] as const;
const ASSIGN_CRS =
  "Assign the true CRS in QGIS, or give it as the file's crs in a script or recipe.";

/** `crs` overrides the file's, and `wanted` chooses among mixed shapes. */
export async function toLayer(
  path: string,
  source: SourceLayer,
  { crs, wanted }: { crs?: Crs; wanted?: GeometryKind },
  context: Context,
): Promise<Layer> {
  const present = new Set(source.features.flatMap(({ geometries }) => geometries.map(kindOf)));
  const geometryKind = [wanted, ...KINDS].find((kind) => kind && present.has(kind)) ??
    source.geometryKind ?? wanted ?? "polygon";
  if (present.size > 1) {
    context.warn(`${path} mixes kinds of shape; only its ${geometryKind}s were read.`);
  }
  const features: Feature[] = [];
  let shapeless = 0;
  source.features.forEach(({ geometries, properties }, index) => {
    if (!geometries.length) shapeless++;
    if (!geometries.every(isFinite)) {
      throw new DataError(`Cannot read ${path}: feature ${index + 1} has a damaged coordinate.`);
    }
    const parts = geometries.filter((geometry) => kindOf(geometry) === geometryKind);
    parts.forEach(closeRings);
    if (parts.length) features.push({ type: "Feature", geometry: joined(parts), properties });
  });
  if (shapeless) {
    const were = shapeless === 1 ? "feature without a shape was" : "features without a shape were";
    context.warn(`${path}: ${shapeless.toLocaleString("en")} ${were} left out.`);
  }
  const { name, fields } = source;
  const layer = { name, geometryKind, crs: crs ?? await crsOf(path, source), fields, features };
  requireOnPlanet(path, layer);
  if (!layer.crs && features.length) warnOfNoCrs(path, layer, context);
  return layer;
}

function closeRings(geometry: Geometry): void {
  for (const ring of polygonsOf(geometry).flat()) {
    const first = ring[0], last = ring[ring.length - 1];
    if (first && (first[0] !== last[0] || first[1] !== last[1])) ring.push([first[0], first[1]]);
  }
}

function joined(parts: Geometry[]): Geometry {
  if (parts.length === 1) return parts[0];
  const coordinates = parts.flatMap(({ type, coordinates }): unknown[] =>
    type.startsWith("Multi") ? coordinates : [coordinates]
  );
  return { type: parts[0].type.replace(/^(Multi)?/, "Multi"), coordinates } as Geometry;
}

async function crsOf(path: string, { crs }: SourceLayer): Promise<Crs | null> {
  try {
    return crs === null ? null : await crsFromDefinition(crs);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    throw new DataError(`Cannot read the CRS of ${path}. ${messageOf(error)} ${ASSIGN_CRS}`);
  }
}

/** GeoJSON that names no CRS is in degrees by rule, but people save metres in it too. */
function requireOnPlanet(path: string, { crs, features }: Layer): void {
  if (crs?.geometry.kind !== "geographic") return;
  const limit = 100 / crs.geometry.degreesPerUnit;
  for (const { geometry } of features) {
    const [, south, , north] = boundsOf(pathsOf(geometry));
    if (south >= -limit && north <= limit) continue;
    throw new DataError(
      `${path} is in degrees by its CRS, but has a latitude of ${north > limit ? north : south}. ` +
        `Are x and y swapped, or in metres? ${ASSIGN_CRS}`,
    );
  }
}

function warnOfNoCrs(path: string, { features }: Layer, context: Context): void {
  const likeDegrees = features.every(({ geometry }) =>
    boundsOf(pathsOf(geometry)).every((end, at) => Math.abs(end) <= (at % 2 ? 90 : 360))
  );
  context.warn(
    `${path} has no CRS, so its coordinates count as the DEM's, or else as metres.` +
      (likeDegrees ? " They look like degrees: if they are, assign it EPSG:4326." : ""),
  );
}
