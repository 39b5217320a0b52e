import type { Crs } from "../raster/crs.ts";
import type { Provenance } from "../core/provenance.ts";
import type { LayerStyle } from "../core/style.ts";
import type { AttributeType, AttributeValue } from "../table/table.ts";

export type { AttributeType, AttributeValue };

/** `[x, y]` in the layer's CRS. */
export type Position = [number, number];

/** A shape, as in GeoJSON. Rings end on their first position; a polygon's first ring is its shell. */
export type Geometry =
  | { type: "Point"; coordinates: Position }
  | { type: "MultiPoint"; coordinates: Position[] }
  | { type: "LineString"; coordinates: Position[] }
  | { type: "MultiLineString"; coordinates: Position[][] }
  | { type: "Polygon"; coordinates: Position[][] }
  | { type: "MultiPolygon"; coordinates: Position[][][] };

/** What the features of a layer are. Each includes its multi-part form. */
export type GeometryKind = "point" | "line" | "polygon";

/** A shape with its attributes, as in GeoJSON. */
export interface Feature {
  /** As in GeoJSON. */
  type: "Feature";
  /** The shape. */
  geometry: Geometry;
  /** The attributes, by field name. */
  properties: Record<string, AttributeValue>;
}

/** Features of one kind in one CRS. */
export interface Layer {
  /** Its name in a GeoPackage. */
  readonly name: string;
  /** What its features are. */
  readonly geometryKind: GeometryKind;
  /** Null when unknown. */
  readonly crs: Crs | null;
  /** The type of each attribute, in column order. */
  readonly fields: Readonly<Record<string, AttributeType>>;
  /** The features. */
  readonly features: readonly Feature[];
  /** How it opens in QGIS. */
  readonly style?: LayerStyle;
  /** How it was made. */
  readonly provenance?: Provenance;
}

export function feature(geometry: Geometry, properties: Feature["properties"] = {}): Feature {
  return { type: "Feature", geometry, properties };
}
