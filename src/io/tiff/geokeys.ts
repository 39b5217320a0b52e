// GeoTIFF keys (OGC GeoTIFF 1.1) to and from a CRS, for the cases that need no CRS database.
import {
  type Crs,
  type CrsGeometry,
  type Ellipsoid,
  type GeoTiffKeys,
  planetCrs,
  WGS84_ELLIPSOID,
} from "../../raster/crs.ts";
import { type NamedKeys, namedKeys } from "./directory.ts";
import { TAG } from "./tags.ts";

// The keys that are written.
const KEY = {
  modelType: 1024,
  rasterType: 1025,
  geographicCrs: 2048,
  geographicCitation: 2049,
  datum: 2050,
  angularUnit: 2054,
  ellipsoid: 2056,
  semiMajor: 2057,
  semiMinor: 2058,
  meridianLongitude: 2061,
  projectedCrs: 3072,
  linearUnit: 3076,
} as const;

const PROJECTED = 1, GEOGRAPHIC = 2, PIXEL_IS_AREA = 1, PIXEL_IS_POINT = 2, USER_DEFINED = 32767;
const METRE = 9001, FOOT = 9002, US_FOOT = 9003, DEGREE = 9102;
const METRES_PER_UNIT = new Map([[METRE, 1], [FOOT, 0.3048], [US_FOOT, 1200 / 3937]]);
const GRS80: Ellipsoid = { radius: 6378137, flattening: 1 / 298.257222101 };
const ELLIPSOIDS = new Map([[4326, WGS84_ELLIPSOID], [4269, GRS80], [4258, GRS80]]);
const WEB_MERCATOR: CrsGeometry = {
  kind: "web-mercator",
  ellipsoid: WGS84_ELLIPSOID,
  metresPerUnit: 1,
  scale: 1,
  equatorY: 0,
};
const PLANET_CITATION =
  "GCS Name = Planet|Datum = Planet|Ellipsoid = Planet|Primem = Reference meridian|";

// Mercator and equirectangular, whose scale changes with the row: as methods, then as EPSG codes.
const CYLINDRICAL_METHODS = [7, 17];
// deno-fmt-ignore
const CYLINDRICAL_CODES = [
  2934, 3000, 3001, 3002, 3349, 3388, 3395, 3752, 3785, 3786, 3832, 3857, 3994, 4087, 4088, 5329,
  5330, 5331, 5641, 21100, 25700, 32662, 32663,
];
// The EPSG codes of vertical CRSs in feet. GeoTIFF 1.1 leaves out the unit where a code implies it.
const VERTICAL_IN_FEET = [5614, 6130, 6131, 6132, 8050, 8051, 8228, 8897];
const VERTICAL_IN_US_FEET = [5702, 6358, 6359, 6360, 8052, 8053];

/** False for keys that say no more than how pixels are anchored. */
export function definesCrs(keys: GeoTiffKeys): boolean {
  return Object.keys(namedKeys(keys))
    .some((name) =>
      /^(GTModelType|GTCitation|GeographicType|ProjectedCSType|ProjLinearUnits)/.test(name)
    );
}

/** Undefined where only GDAL can tell. */
export function crsOfKeys(keys: GeoTiffKeys): Crs | undefined {
  const named = namedKeys(keys), model = named.GTModelTypeGeoKey;
  const geometry = model === PROJECTED
    ? projectedGeometry(named)
    : model === GEOGRAPHIC
    ? geographicGeometry(named)
    : undefined;
  if (!geometry) return undefined;
  if (geometry.kind === "geographic") {
    const planet = planetCrs(geometry.ellipsoid.radius);
    if (named.GeogCitationGeoKey === PLANET_CITATION) {
      if (geometry.ellipsoid.flattening === 0) return { ...planet, geoTiffKeys: keys };
    }
  }
  const epsg = codeOf(
    model === PROJECTED ? named.ProjectedCSTypeGeoKey : named.GeographicTypeGeoKey,
  );
  return { geometry, ...epsg && { epsg }, geoTiffKeys: keys };
}

/** Undefined where only GDAL can tell. */
export function keysOfCrs({ geoTiffKeys, epsg, wkt, geometry }: Crs): GeoTiffKeys | undefined {
  if (geoTiffKeys) return geoTiffKeys;
  if (/^\s*COMP/i.test(wkt ?? "")) return undefined;
  if (geometry.kind !== "geographic") {
    const unit = [...METRES_PER_UNIT].find(([, size]) => near(size, geometry.metresPerUnit))?.[0];
    if (!epsg || epsg >= USER_DEFINED || !unit) return undefined;
    return buildKeys(PROJECTED, [[KEY.projectedCrs, epsg], [KEY.linearUnit, unit]]);
  }
  if (epsg) {
    return ELLIPSOIDS.has(epsg) ? buildKeys(GEOGRAPHIC, [[KEY.geographicCrs, epsg]]) : undefined;
  }
  const { radius } = geometry.ellipsoid;
  if (wkt !== planetCrs(radius).wkt) return undefined;
  return buildKeys(GEOGRAPHIC, [
    [KEY.geographicCrs, USER_DEFINED],
    [KEY.geographicCitation, PLANET_CITATION],
    [KEY.datum, USER_DEFINED],
    [KEY.angularUnit, DEGREE],
    [KEY.ellipsoid, USER_DEFINED],
    [KEY.semiMajor, [radius]],
    [KEY.semiMinor, [radius]],
    [KEY.meridianLongitude, [0]],
  ]);
}

export function isPixelPoint(keys: GeoTiffKeys | undefined): boolean {
  return namedKeys(keys).GTRasterTypeGeoKey === PIXEL_IS_POINT;
}

export function asPixelArea(keys: GeoTiffKeys): GeoTiffKeys {
  const at = keys.directory.findIndex((key, at) => at % 4 === 0 && key === KEY.rasterType);
  if (at < 0 || at + 3 >= keys.directory.length) return keys;
  return { ...keys, directory: keys.directory.with(at + 3, PIXEL_IS_AREA) };
}

/** The unit of the vertical CRS, if the keys have one. */
export function verticalUnitOf(keys: GeoTiffKeys | undefined): string | undefined {
  const { VerticalCSTypeGeoKey: code, VerticalUnitsGeoKey: unit } = namedKeys(keys);
  if (unit === FOOT || VERTICAL_IN_FEET.includes(code ?? 0) && !unit) return "ft";
  if (unit === US_FOOT || VERTICAL_IN_US_FEET.includes(code ?? 0) && !unit) return "us-ft";
  return code || unit === METRE ? "m" : undefined;
}

function projectedGeometry(named: NamedKeys): CrsGeometry | undefined {
  const code = codeOf(named.ProjectedCSTypeGeoKey), method = codeOf(named.ProjCoordTransGeoKey);
  const unit = named.ProjLinearUnitsGeoKey ?? (code && isUtm(code) ? METRE : 0);
  const citations = `${named.GTCitationGeoKey}${named.PCSCitationGeoKey}`;
  // Other programs hide a whole definition, or a unit, in a citation.
  if (/PE String|IMAGINE|Units = /i.test(citations)) return undefined;
  if (code === 3857 && !method && (unit || METRE) === METRE) return WEB_MERCATOR;
  // With both, the method overrides the code.
  if (!code === !method) return undefined;
  if (code ? CYLINDRICAL_CODES.includes(code) : CYLINDRICAL_METHODS.includes(method!)) {
    return undefined;
  }
  if (code && isUtm(code) && unit !== METRE) return undefined;
  const metresPerUnit = unit === USER_DEFINED
    ? named.ProjLinearUnitSizeGeoKey
    : METRES_PER_UNIT.get(unit);
  return metresPerUnit > 0 ? { kind: "projected", metresPerUnit } : undefined;
}

function geographicGeometry(named: NamedKeys): CrsGeometry | undefined {
  const known = ELLIPSOIDS.get(codeOf(named.GeographicTypeGeoKey) ?? 0);
  if ((named.GeogAngularUnitsGeoKey ?? (known && DEGREE)) !== DEGREE) return undefined;
  if (known) return { kind: "geographic", ellipsoid: known, degreesPerUnit: 1 };
  const radius = named.GeogSemiMajorAxisGeoKey, polar = named.GeogSemiMinorAxisGeoKey;
  const inverse = named.GeogInvFlatteningGeoKey;
  if (!(radius > 0) || (!polar && inverse === undefined)) return undefined;
  const flattening = inverse ? 1 / inverse : polar ? 1 - polar / radius : 0;
  return { kind: "geographic", ellipsoid: { radius, flattening }, degreesPerUnit: 1 };
}

/** The UTM zones on WGS 84, NAD83 and ETRS89. */
function isUtm(code: number): boolean {
  return [[32601, 32660], [32701, 32760], [26901, 26923], [25828, 25838]]
    .some(([first, last]) => code >= first && code <= last);
}

function near(a: number, b: number): boolean {
  return Math.abs(a / b - 1) < 1e-12;
}

function codeOf(key: number | undefined): number | undefined {
  return key && key < USER_DEFINED ? key : undefined;
}

/** A value is a code, a text, or a real number in brackets. Keys must come in rising order. */
function buildKeys(model: number, entries: [number, number | string | [number]][]): GeoTiffKeys {
  const directory = [1, 1, 0, entries.length + 2], doubles: number[] = [];
  directory.push(KEY.modelType, 0, 1, model, KEY.rasterType, 0, 1, PIXEL_IS_AREA);
  let ascii = "";
  for (const [key, value] of entries) {
    if (typeof value === "number") directory.push(key, 0, 1, value);
    else if (typeof value === "string") {
      directory.push(key, TAG.geoAscii, value.length + 1, ascii.length);
      ascii += `${value}|`;
    } else directory.push(key, TAG.geoDoubles, 1, doubles.push(value[0]) - 1);
  }
  return { directory, ...doubles.length && { doubles }, ...ascii && { ascii } };
}
