// Moves points, bounds and layers between CRSs. Coordinates are always x (or longitude) first.
import type { Converter } from "proj4";
import { DataError } from "../core/errors.ts";
import type { Layer } from "../vector/layer.ts";
import { transformGeometry, worldWidth } from "../vector/reproject.ts";
import { type Crs, type PointTransform, sameCrs } from "../raster/crs.ts";
import type { Bounds } from "../raster/grid.ts";
import { wktOf } from "./crs_lookup.ts";
import {
  degreesPerUnitOf,
  ellipsoidOf,
  findNode,
  horizontalPart,
  parseWkt,
  projectionOf,
  type WktNode,
} from "./wkt.ts";

/** Between a CRS and longitude and latitude, in degrees, on its own datum. */
interface Projection {
  forward: PointTransform;
  inverse: PointTransform;
}

const IDENTITY: PointTransform = (x, y) => [x, y];
// proj4 accepts many more, but misreads some variants without a word. These are tested against PROJ.
const PROJ4_METHODS =
  /^(transverse_mercator|mercator_1sp|lambert_conformal_conic_2sp|albers_conic_equal_area)$/;
const BOUNDS_STEPS = 32;

const transforms = new Map<string, PointTransform>();

/**
 * Between two datums of the Earth, PROJ chooses the shift. To or from a sphere or another planet,
 * longitude and latitude carry over as they are.
 */
export async function crsTransform(from: Crs | null, to: Crs | null): Promise<PointTransform> {
  if (!from || !to || sameCrs(from, to)) return IDENTITY;
  const [source, target] = [await horizontalCrs(from), await horizontalCrs(to)];
  if (source.text === target.text) return IDENTITY;
  const key = source.text + target.text;
  if (!transforms.has(key)) transforms.set(key, await createTransform(source, target));
  return transforms.get(key)!;
}

/** The layer in another CRS. Long edges gain vertices, and shapes stay whole across 180°. */
export async function reprojectLayer(layer: Layer, crs: Crs | null): Promise<Layer> {
  const transform = await crsTransform(layer.crs, crs);
  if (transform === IDENTITY || !crs) return { ...layer, crs: crs ?? layer.crs };
  const features = layer.features.flatMap((feature) => {
    const geometry = transformGeometry(feature.geometry, transform, crs);
    return geometry ? [{ ...feature, geometry }] : [];
  });
  if (layer.features.length && !features.length) throw outsideError(`The layer ${layer.name}`);
  return { ...layer, crs, features };
}

/** The bounds of a rectangle's image. Across 180° the eastern bound counts on past it. */
export async function reprojectBounds(
  bounds: Bounds,
  from: Crs | null,
  to: Crs | null,
): Promise<Bounds> {
  const transform = await crsTransform(from, to);
  if (transform === IDENTITY || !to) return bounds;
  const [left, bottom, right, top] = bounds, turn = worldWidth(to);
  const xs: number[] = [], ys: number[] = [];
  // The inside too, as a part of the outline may have no image; to and fro, so steps stay short.
  for (let row = 0; row <= BOUNDS_STEPS; row++) {
    for (let step = 0; step <= BOUNDS_STEPS; step++) {
      const across = (row % 2 ? BOUNDS_STEPS - step : step) / BOUNDS_STEPS;
      const [x, y] = transform(
        left + (right - left) * across,
        bottom + (top - bottom) * row / BOUNDS_STEPS,
      );
      if (Number.isNaN(x)) continue;
      xs.push(turn ? x - turn * Math.round((x - (xs.at(-1) ?? x)) / turn) : x);
      ys.push(y);
    }
  }
  if (!xs.length) throw outsideError(`The extent ${bounds.join(",")}`);
  let [west, east] = [Math.min(...xs), Math.max(...xs)];
  if (turn && to.geometry.kind === "geographic") {
    const back = await crsTransform(to, from);
    for (const pole of from?.geometry.kind === "projected" ? [-turn / 4, turn / 4] : []) {
      const [x, y] = back(0, pole);
      if (!(x > left && x < right && y > bottom && y < top)) continue;
      ys.push(pole);
      east = west + 2 * turn;
    }
    if (east - west > turn * 1.000001) [west, east] = [-turn / 2, turn / 2];
    if (west < -turn * 0.500001) [west, east] = [west + turn, east + turn];
  }
  return [west, Math.min(...ys), east, Math.max(...ys)];
}

function outsideError(what: string): DataError {
  return new DataError(
    `${what} cannot be reprojected: it lies outside the area that the CRSs cover. ` +
      "Is its CRS in degrees while its coordinates are in metres?",
  );
}

async function horizontalCrs(crs: Crs): Promise<WktNode> {
  return horizontalPart(parseWkt(await wktOf(crs))!);
}

async function createTransform(source: WktNode, target: WktNode): Promise<PointTransform> {
  const local = [source, target].find((crs) => !ellipsoidOf(crs));
  if (local) {
    throw new DataError(
      `The CRS "${local.values[0]}" is not tied to a planet, so nothing can be reprojected to ` +
        "or from it. Give every input the same CRS.",
    );
  }
  if (isEarth(source) && isEarth(target) && datumOf(source) !== datumOf(target)) {
    return await projTransform(source.text, target.text);
  }
  const { inverse } = await projection(source), { forward } = await projection(target);
  return (x, y) => {
    const [longitude, latitude] = inverse(x, y);
    return Math.abs(latitude) <= 90.000001 && Number.isFinite(longitude)
      ? forward(longitude, Math.max(-90, Math.min(90, latitude)))
      : [NaN, NaN];
  };
}

function isEarth(crs: WktNode): boolean {
  const { radius, flattening } = ellipsoidOf(crs)!;
  return flattening > 0 && Math.abs(radius / 6378137 - 1) < 0.001;
}

function datumOf(crs: WktNode): string {
  const [datum, figure, shift, meridian] = [/^(DATUM|ENSEMBLE)$/, /OID$/, /^TOWGS84$/, /^PRIMEM$/]
    .map((keyword) => findNode(crs, keyword)?.values);
  return [datum?.[0], figure?.slice(1), shift, meridian?.[1]].join();
}

async function projection(crs: WktNode): Promise<Projection> {
  const { radius, flattening } = ellipsoidOf(crs)!;
  const base = findNode(crs, /^GEOGCS$/);
  if (crs.keyword.startsWith("GEO")) {
    const north = degreesPerUnitOf(crs), east = /,\s*west\b/i.test(crs.text) ? -north : north;
    return { forward: (x, y) => [x / east, y / north], inverse: (x, y) => [x * east, y * north] };
  }
  const lonLat = base?.text.replace(/UNIT\[.*/s, `UNIT["degree",${Math.PI / 180}]]`) ??
    `+proj=longlat +a=${radius} +f=${flattening} +type=crs`;
  const plain = base && degreesPerUnitOf(base) === 1 && flattening > 0 &&
    !/,\s*(west|south)\b/i.test(crs.text) &&
    Number(findNode(crs, /^PRIMEM$/)?.values[1]) === 0;
  if (!plain || !PROJ4_METHODS.test(projectionOf(crs))) {
    return {
      forward: await projTransform(lonLat, crs.text),
      inverse: await projTransform(crs.text, lonLat),
    };
  }
  const { default: proj4 } = await import("proj4");
  let converter: Converter;
  try {
    converter = proj4(lonLat, crs.text);
  } catch (cause) {
    throw new DataError(`The definition of the CRS "${crs.values[0]}" is damaged.`, { cause });
  }
  const through = (way: "forward" | "inverse"): PointTransform => (x, y) => {
    const point = Number.isFinite(x + y) ? converter[way]({ x, y }) : undefined;
    return point && Number.isFinite(point.x + point.y) ? [point.x, point.y] : [NaN, NaN];
  };
  return { forward: through("forward"), inverse: through("inverse") };
}

async function projTransform(from: string, to: string): Promise<PointTransform> {
  const { loadGdal } = await import("./gdal.ts");
  return (await loadGdal()).transform(from, to);
}
