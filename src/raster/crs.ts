/** The figure of a planet. */
export interface Ellipsoid {
  /** The equatorial radius in metres. */
  readonly radius: number;
  /** The flattening; 0 for a sphere. */
  readonly flattening: number;
}

/** How the coordinates of a CRS relate to metres on the ground. */
export type CrsGeometry =
  | { readonly kind: "geographic"; readonly ellipsoid: Ellipsoid; readonly degreesPerUnit: number }
  | { readonly kind: "projected"; readonly metresPerUnit: number }
  | {
    /** Projections whose scale changes with the row alone, and by too much to ignore. */
    readonly kind: "mercator" | "web-mercator" | "equirectangular";
    readonly ellipsoid: Ellipsoid;
    readonly metresPerUnit: number;
    /** The east-west scale at the equator. */
    readonly scale: number;
    /** The y of the equator, in the CRS's unit. */
    readonly equatorY: number;
  };

/** The GeoTIFF tags 34735 to 34737, verbatim. */
export interface GeoTiffKeys {
  /** GeoKeyDirectory. */
  readonly directory: readonly number[];
  /** GeoDoubleParams. */
  readonly doubles?: readonly number[];
  /** GeoAsciiParams. */
  readonly ascii?: string;
}

/** A coordinate reference system, defined just as its source defined it. Plain data. */
export interface Crs {
  /** What the coordinates measure. */
  readonly geometry: CrsGeometry;
  /** The EPSG code, only where the source named one. */
  readonly epsg?: number;
  /** The definition as well-known text. */
  readonly wkt?: string;
  /** The definition as GeoTIFF keys. */
  readonly geoTiffKeys?: GeoTiffKeys;
}

/** Takes a point from one CRS to another, x (or longitude) first. NaN where there is no image. */
export type PointTransform = (x: number, y: number) => [number, number];

export const WGS84_ELLIPSOID: Ellipsoid = { radius: 6378137, flattening: 1 / 298.257223563 };

export const WGS84: Crs = {
  epsg: 4326,
  geometry: { kind: "geographic", ellipsoid: WGS84_ELLIPSOID, degreesPerUnit: 1 },
};

/** Longitude and latitude on a sphere that is not the Earth. */
export function planetCrs(radius: number): Crs {
  return {
    wkt: `GEOGCS["Planet",DATUM["Planet",SPHEROID["Planet",${radius},0]],` +
      `PRIMEM["Reference meridian",0],UNIT["degree",0.0174532925199433]]`,
    geometry: { kind: "geographic", ellipsoid: { radius, flattening: 0 }, degreesPerUnit: 1 },
  };
}

/** True where no transform is needed. Data without a CRS is taken to be in the other's. */
export function sameCrs(a: Crs | null, b: Crs | null): boolean {
  if (!a || !b || a === b) return true;
  if (a.epsg !== undefined && b.epsg !== undefined) return a.epsg === b.epsg;
  if (a.wkt !== undefined && a.wkt === b.wkt) return true;
  return a.geoTiffKeys !== undefined &&
    JSON.stringify(a.geoTiffKeys) === JSON.stringify(b.geoTiffKeys);
}
