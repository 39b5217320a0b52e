// GeoTIFF keys (OGC GeoTIFF 1.1) to and from a CRS, for the cases that need no CRS database.
import {
  type Crs,
  type CrsGeometry,
  type Ellipsoid,
  type GeoTiffKeys,
  planetCrs,
  WGS84_ELLIPSOID,
} from "../../raster/crs.ts";
import type { Directory } from "./directory.ts";
import { TAG } from "./tags.ts";

const KEY = {
  modelType: 1024,
  rasterType: 1025,
  citation: 1026,
  geographicCrs: 2048,
  geographicCitation: 2049,
  datum: 2050,
  angularUnit: 2054,
  ellipsoid: 2056,
  semiMajor: 2057,
  semiMinor: 2058,
  inverseFlattening: 2059,
  meridianLongitude: 2061,
  projectedCrs: 3072,
  projectedCitation: 3073,
  method: 3075,
  linearUnit: 3076,
  linearUnitSize: 3077,
  verticalCrs: 4096,
  verticalUnit: 4099,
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

export function readKeys({ numbers, bytes }: Directory): GeoTiffKeys | undefined {
  const directory = numbers(TAG.geoKeys), doubles = numbers(TAG.geoDoubles);
  if (!directory || directory.length < 8) return undefined;
  const text = bytes(TAG.geoAscii);
  // One character for each byte, since the directory points into the text by bytes.
  const ascii = text && Array.from(text, (byte) => String.fromCharCode(byte)).join("");
  return {
    directory: [...directory],
    ...doubles && { doubles: [...doubles] },
    ...ascii && { ascii: ascii.replace(/\0$/, "") },
  };
}

/** False for keys that say no more than how pixels are anchored. */
export function definesCrs(keys: GeoTiffKeys): boolean {
  return [KEY.modelType, KEY.geographicCrs, KEY.projectedCrs, KEY.linearUnit, KEY.citation]
    .some((key) => entryOf(keys, key) !== undefined);
}

/** Undefined where only GDAL can tell. */
export function crsOfKeys(keys: GeoTiffKeys): Crs | undefined {
  const model = numberOf(keys, KEY.modelType);
  const geometry = model === PROJECTED
    ? projectedGeometry(keys)
    : model === GEOGRAPHIC
    ? geographicGeometry(keys)
    : undefined;
  if (!geometry) return undefined;
  if (geometry.kind === "geographic") {
    const planet = planetCrs(geometry.ellipsoid.radius);
    if (textOf(keys, KEY.geographicCitation) === PLANET_CITATION) {
      if (geometry.ellipsoid.flattening === 0) return { ...planet, geoTiffKeys: keys };
    }
  }
  const epsg = codeOf(keys, model === PROJECTED ? KEY.projectedCrs : KEY.geographicCrs);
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
  return keys !== undefined && numberOf(keys, KEY.rasterType) === PIXEL_IS_POINT;
}

export function asPixelArea(keys: GeoTiffKeys): GeoTiffKeys {
  const at = entryOf(keys, KEY.rasterType);
  if (at === undefined) return keys;
  return { ...keys, directory: keys.directory.with(at + 3, PIXEL_IS_AREA) };
}

/** The unit of the vertical CRS, if the keys have one. */
export function verticalUnitOf(keys: GeoTiffKeys): string | undefined {
  const code = numberOf(keys, KEY.verticalCrs), unit = numberOf(keys, KEY.verticalUnit);
  if (unit === FOOT || VERTICAL_IN_FEET.includes(code ?? 0) && !unit) return "ft";
  if (unit === US_FOOT || VERTICAL_IN_US_FEET.includes(code ?? 0) && !unit) return "us-ft";
  return code || unit === METRE ? "m" : undefined;
}

function projectedGeometry(keys: GeoTiffKeys): CrsGeometry | undefined {
  const code = codeOf(keys, KEY.projectedCrs), method = codeOf(keys, KEY.method);
  const unit = numberOf(keys, KEY.linearUnit) ?? (code && isUtm(code) ? METRE : 0);
  const citations = `${textOf(keys, KEY.citation)}${textOf(keys, KEY.projectedCitation)}`;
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
    ? numberOf(keys, KEY.linearUnitSize)
    : METRES_PER_UNIT.get(unit);
  return metresPerUnit ? { kind: "projected", metresPerUnit } : undefined;
}

function geographicGeometry(keys: GeoTiffKeys): CrsGeometry | undefined {
  const known = ELLIPSOIDS.get(codeOf(keys, KEY.geographicCrs) ?? 0);
  if ((numberOf(keys, KEY.angularUnit) ?? (known && DEGREE)) !== DEGREE) return undefined;
  if (known) return { kind: "geographic", ellipsoid: known, degreesPerUnit: 1 };
  const radius = numberOf(keys, KEY.semiMajor), polar = numberOf(keys, KEY.semiMinor);
  const inverse = numberOf(keys, KEY.inverseFlattening);
  if (!radius || (!polar && inverse === undefined)) return undefined;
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

function entryOf({ directory }: GeoTiffKeys, key: number): number | undefined {
  for (let at = 4; at + 3 < directory.length; at += 4) if (directory[at] === key) return at;
}

function numberOf(keys: GeoTiffKeys, key: number): number | undefined {
  const at = entryOf(keys, key);
  if (at === undefined) return undefined;
  const [location, , value] = keys.directory.slice(at + 1);
  return location === 0 ? value : location === TAG.geoDoubles ? keys.doubles?.[value] : undefined;
}

function codeOf(keys: GeoTiffKeys, key: number): number | undefined {
  const code = numberOf(keys, key);
  return code && code < USER_DEFINED ? code : undefined;
}

function textOf(keys: GeoTiffKeys, key: number): string {
  const at = entryOf(keys, key);
  if (at === undefined || keys.directory[at + 1] !== TAG.geoAscii) return "";
  const [count, from] = keys.directory.slice(at + 2);
  return keys.ascii?.slice(from, from + count - 1) ?? "";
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
