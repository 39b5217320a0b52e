import { DataError } from "../core/errors.ts";
import type { Crs, CrsGeometry, Ellipsoid } from "./crs.ts";
import { cellToWorld, type Grid } from "./grid.ts";

/** The true size of a grid's cells, in metres, for each row. */
export interface CellMetrics {
  /** A cell's extent along its row. */
  readonly dx: Float64Array;
  /** A cell's extent along its column. */
  readonly dy: Float64Array;
  readonly area: Float64Array;
  /** The grid spans 360°: its first and last columns are neighbours. */
  readonly wraps: boolean;
  /** Every row has the same sizes. */
  readonly uniform: boolean;
}

export type Curved = Exclude<CrsGeometry, { kind: "projected" }>;

const RADIANS = Math.PI / 180;
const PLAIN_METRES: CrsGeometry = { kind: "projected", metresPerUnit: 1 };

export function cellMetrics(grid: Grid): CellMetrics {
  const { width, height, transform: t } = grid;
  const geometry = grid.crs?.geometry ?? PLAIN_METRES;
  const dx = new Float64Array(height), dy = new Float64Array(height);
  const area = new Float64Array(height);
  const determinant = Math.abs(t[1] * t[5] - t[2] * t[4]);
  if (!(determinant > 0 && determinant < Infinity)) {
    throw new DataError(`The raster's cells have no size: its transform is ${t.join(", ")}.`);
  }
  const rotated = t[2] !== 0 || t[4] !== 0;

  for (let row = 0; row < height; row++) {
    const [, y] = cellToWorld(grid, width / 2, row + 0.5);
    if (geometry.kind !== "projected") requireOnPlanet(geometry, y, t[5]);
    if (geometry.kind === "projected" || rotated) {
      const [east, north] = metresPerUnitAt(grid.crs, y);
      dx[row] = Math.hypot(t[1] * east, t[4] * north);
      dy[row] = Math.hypot(t[2] * east, t[5] * north);
      area[row] = determinant * east * north;
    } else {
      // The exact band between the row's edges, so rows centred on a pole keep a size.
      const from = clampToPoles(latitudeAt(geometry, y - t[5] / 2));
      const to = clampToPoles(latitudeAt(geometry, y + t[5] / 2));
      const { ellipsoid } = geometry;
      area[row] = Math.abs(
        (bandArea(ellipsoid, to) - bandArea(ellipsoid, from)) * t[1] * radiansPerX(geometry),
      );
      dy[row] = meridianRadius(ellipsoid, (from + to) / 2) * Math.abs(to - from);
      dx[row] = area[row] / dy[row];
    }
  }
  if (geometry.kind === "projected") return { dx, dy, area, wraps: false, uniform: true };
  const step = Math.abs(t[1] * radiansPerX(geometry));
  const wraps = !rotated && Math.abs(width * step - 2 * Math.PI) < step / 2;
  return { dx, dy, area, wraps, uniform: false };
}

/** Metres on the ground in one unit of x and one of y, at a given y. */
export function metresPerUnitAt(crs: Crs | null, y: number): [number, number] {
  const geometry = crs?.geometry ?? PLAIN_METRES;
  if (geometry.kind === "projected") return [geometry.metresPerUnit, geometry.metresPerUnit];
  const { ellipsoid } = geometry;
  const latitude = clampToPoles(latitudeAt(geometry, y));
  const parallel = ellipsoid.radius * Math.cos(latitude) / Math.sqrt(squash(ellipsoid, latitude));
  const east = parallel * radiansPerX(geometry);
  const meridian = meridianRadius(ellipsoid, latitude);
  switch (geometry.kind) {
    case "geographic":
      return [east, meridian * radiansPerX(geometry)];
    case "mercator":
      return [east, east];
    case "web-mercator":
      return [east, meridian * Math.cos(latitude) * radiansPerX(geometry)];
    case "equirectangular":
      return [east, meridian * geometry.metresPerUnit / ellipsoid.radius];
  }
}

/** The latitude at a given y, in degrees; undefined where only a full reprojection can tell. */
export function latitudeOf(crs: Crs | null, y: number): number | undefined {
  if (!crs || crs.geometry.kind === "projected") return undefined;
  return clampToPoles(latitudeAt(crs.geometry, y)) / RADIANS;
}

/** The side of a square as large as the grid's mean cell. */
export function meanCellSize({ area }: CellMetrics): number {
  return Math.sqrt(area.reduce((sum, value) => sum + value, 0) / area.length);
}

/** True for a grid that wraps and reaches both poles, and so has no edge. */
export function coversPlanet(grid: Grid, metrics: CellMetrics): boolean {
  const reach = (row: number): number =>
    Math.abs(latitudeOf(grid.crs, cellToWorld(grid, 0, row)[1]) ?? 0);
  return metrics.wraps && Math.min(reach(-0.51), reach(grid.height + 0.51)) > 89.999999;
}

function requireOnPlanet(geometry: Curved, y: number, step: number): void {
  const edges = [y - step / 2, y + step / 2].map((edge) => latitudeAt(geometry, edge));
  if (Math.min(...edges) < Math.PI / 2 && Math.max(...edges) > -Math.PI / 2) return;
  throw new DataError(
    `The raster has a row at y = ${y}, which is beyond the pole in its CRS. ` +
      "Is the CRS in degrees while the coordinates are in metres?",
  );
}

export function radiansPerX(geometry: Curved): number {
  return geometry.kind === "geographic"
    ? geometry.degreesPerUnit * RADIANS
    : geometry.metresPerUnit / (geometry.ellipsoid.radius * geometry.scale);
}

// Inverse projections: Snyder 1987, Map Projections: A Working Manual, chapters 7 and 12.
function latitudeAt(geometry: Curved, y: number): number {
  if (geometry.kind === "geographic") return y * radiansPerX(geometry);
  const north = (y - geometry.equatorY) * geometry.metresPerUnit / geometry.ellipsoid.radius;
  if (geometry.kind === "equirectangular") return north;
  const isometric = north / geometry.scale;
  const e = geometry.kind === "mercator" ? Math.sqrt(eccentricitySquared(geometry.ellipsoid)) : 0;
  let sine = Math.tanh(isometric);
  for (let pass = 0; pass < 8; pass++) sine = Math.tanh(isometric + e * Math.atanh(e * sine));
  return Math.asin(sine);
}

function clampToPoles(latitude: number): number {
  return Math.max(-Math.PI / 2, Math.min(Math.PI / 2, latitude));
}

function eccentricitySquared({ flattening }: Ellipsoid): number {
  return flattening * (2 - flattening);
}

function squash(ellipsoid: Ellipsoid, latitude: number): number {
  return 1 - eccentricitySquared(ellipsoid) * Math.sin(latitude) ** 2;
}

function meridianRadius(ellipsoid: Ellipsoid, latitude: number): number {
  return ellipsoid.radius * (1 - eccentricitySquared(ellipsoid)) /
    squash(ellipsoid, latitude) ** 1.5;
}

/** The area between the equator and a latitude, for one radian of longitude. */
function bandArea(ellipsoid: Ellipsoid, latitude: number): number {
  const e2 = eccentricitySquared(ellipsoid), e = Math.sqrt(e2), sine = Math.sin(latitude);
  if (e === 0) return ellipsoid.radius ** 2 * sine;
  return ellipsoid.radius ** 2 * (1 - e2) / 2 *
    (sine / squash(ellipsoid, latitude) + Math.atanh(e * sine) / e);
}
