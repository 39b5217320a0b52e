// A flat sheet of true metres laid on one part of a map, whatever its CRS.
import type { Crs, PointTransform } from "./crs.ts";
import type { Bounds } from "./grid.ts";
import { type Curved, latitudeOf, metresPerUnitAt, radiansPerX } from "./metrics.ts";

export interface GroundPlane {
  /** To metres east and north of the middle. NaN on the far side of the planet. */
  readonly toGround: PointTransform;
  /** To the CRS. Longitudes count on past 180°, so that shapes stay whole. */
  readonly toMap: PointTransform;
  /** The longest step in the CRS whose image is as good as straight. */
  readonly straightStep: number;
  /** The most that a straight line of the CRS bends on the ground, in 1/m. */
  readonly curvature: number;
}

const RADIANS = Math.PI / 180;
// While the scale changes by less than this across the bounds, rows stay straight in the CRS.
const EVEN_SCALE = 0.005;
const FAR_SIDE = 2 * Math.PI / 3;
const STRAIGHT_ANGLE = 0.02 * RADIANS;

export function groundPlane(crs: Crs | null, [west, south, east, north]: Bounds): GroundPlane {
  const x0 = (west + east) / 2, y0 = (south + north) / 2;
  const [perX, perY] = metresPerUnitAt(crs, y0);
  const toMap: PointTransform = (u, v) => [x0 + u / perX, y0 + v / perY];
  if (!crs || crs.geometry.kind === "projected") {
    const toGround: PointTransform = (x, y) => [(x - x0) * perX, (y - y0) * perY];
    return { toGround, toMap, straightStep: Infinity, curvature: 0 };
  }
  const { geometry } = crs, radians = radiansPerX(geometry), turn = 2 * Math.PI / radians;
  const eastOf = (x: number): number => x - x0 - turn * Math.round((x - x0) / turn);
  const straightStep = STRAIGHT_ANGLE / radians;
  const even = [south, y0, north].every((y) =>
    Math.abs(metresPerUnitAt(crs, y)[0] / perX - 1) < EVEN_SCALE
  );
  if (even && (east - west) * radians < FAR_SIDE) {
    const toGround: PointTransform = (x, y) =>
      Math.abs(eastOf(x)) * radians > FAR_SIDE ? [NaN, NaN] : [eastOf(x) * perX, (y - y0) * perY];
    return { toGround, toMap, straightStep, curvature: 0 };
  }
  const latitudeAt = (y: number): number => latitudeOf(crs, y)! * RADIANS;
  const { forward, inverse } = azimuthalEqualArea(geometry, latitudeAt(y0));
  const poleward = Math.max(Math.abs(latitudeAt(south)), Math.abs(latitudeAt(north)));
  return {
    toGround: (x, y) => forward(eastOf(x) * radians, latitudeAt(y)),
    toMap(u, v): [number, number] {
      const [longitude, latitude] = inverse(u, v);
      return [x0 + longitude / radians, yAt(geometry, latitude)];
    },
    straightStep,
    curvature: 2 * (1 + Math.tan(poleward)) / geometry.ellipsoid.radius,
  };
}

function eccentricity({ ellipsoid: { flattening } }: Curved): number {
  return Math.sqrt(flattening * (2 - flattening));
}

function yAt(geometry: Curved, latitude: number): number {
  if (geometry.kind === "geographic") return latitude / radiansPerX(geometry);
  const e = geometry.kind === "mercator" ? eccentricity(geometry) : 0, sine = Math.sin(latitude);
  const north = geometry.kind === "equirectangular"
    ? latitude
    : geometry.scale * (Math.atanh(sine) - e * Math.atanh(e * sine));
  return geometry.equatorY + north * geometry.ellipsoid.radius / geometry.metresPerUnit;
}

/** Lambert's, in radians about longitude 0: Snyder 1987, Map Projections, chapter 24. */
function azimuthalEqualArea(
  geometry: Curved,
  middle: number,
): { forward: PointTransform; inverse: PointTransform } {
  const e = eccentricity(geometry), e2 = e * e, { radius } = geometry.ellipsoid;
  const q = (sine: number): number =>
    e ? (1 - e2) * (sine / (1 - e2 * sine * sine) + Math.atanh(e * sine) / e) : 2 * sine;
  const polar = q(1), authalic = radius * Math.sqrt(polar / 2);
  const cosineOf = (sine: number): number => Math.sqrt(Math.max(0, 1 - sine * sine));
  const sin0 = q(Math.sin(middle)) / polar, cos0 = cosineOf(sin0);
  const stretch = radius * Math.cos(middle) /
    (Math.sqrt(1 - e2 * Math.sin(middle) ** 2) * authalic * cos0);
  return {
    forward(longitude, latitude): [number, number] {
      const sin = q(Math.sin(latitude)) / polar, cos = cosineOf(sin);
      const toward = cos * Math.cos(longitude), nearness = sin0 * sin + cos0 * toward;
      if (nearness < Math.cos(FAR_SIDE)) return [NaN, NaN];
      const scale = authalic * Math.sqrt(2 / (1 + nearness));
      return [
        scale * stretch * cos * Math.sin(longitude),
        scale / stretch * (cos0 * sin - sin0 * toward),
      ];
    },
    inverse(east, north): [number, number] {
      const u = east / (stretch * authalic), v = north * stretch / authalic;
      const squared = u * u + v * v, cos = 1 - squared / 2, shrink = Math.sqrt(1 - squared / 4);
      const share = cos * sin0 + v * shrink * cos0;
      let sine = share;
      for (let pass = 0; e && pass < 3; pass++) {
        sine -= (q(sine) - share * polar) * (1 - e2 * sine * sine) ** 2 / (2 * (1 - e2));
      }
      return [Math.atan2(u * shrink, cos0 * cos - v * shrink * sin0), Math.asin(sine)];
    },
  };
}
