// Decides which hexes a map has, from the area and the sizes that the user gave.
import type { Context } from "../core/context.ts";
import { DataError, ParameterError, ResourceError } from "../core/errors.ts";
import { groundPath, narrowestBounds, ringArea } from "../vector/ground_shapes.ts";
import { boundsOf } from "../vector/shapes.ts";
import type { Position } from "../vector/layer.ts";
import { worldWidth } from "../vector/reproject.ts";
import type { Crs } from "../raster/crs.ts";
import type { Bounds } from "../raster/grid.ts";
import { type GroundPlane, groundPlane } from "../raster/ground_plane.ts";
import { latitudeOf, metresPerUnitAt } from "../raster/metrics.ts";
import { buildHexGrid, type HexGrid } from "./hex_grid.ts";
import {
  coveringLattice,
  HEX_AREA,
  hexesAlong,
  hexesInside,
  type HexLattice,
  latticeSpan,
  type Orientation,
} from "./hex_lattice.ts";

export interface HexRequest {
  readonly crs: Crs | null;
  readonly orientation: Orientation;
  readonly rows?: number;
  readonly cols?: number;
  /** Metres, flat to flat. */
  readonly size?: number;
  /** The lower left corner, where there is no area. */
  readonly origin?: Position;
  /** Polygons to cover. */
  readonly area?: readonly Position[][][];
  /** The memory that the whole run needs for each hex. */
  readonly bytesPerHex: number;
}

const USUAL = { rows: 20, cols: 30, size: 10000 } as const;
const USUAL_HEXES = 700;
const BYTES_PER_SLOT = 13;
const MAX_SLOTS = 2 ** 29;
// Features live on the JavaScript heap, which ends at 4 GiB however much memory there is.
const MAX_HEXES = 3_000_000;
// A hex that an edge only grazes is not needed to cover it.
const GRAZE = 1e-9;
// In planet radii from the middle. There, equal-area hexes are 5% and 25% out of shape.
const FAIR_REACH = 0.61, MAX_REACH = 1.2;

export function layOutHexes(request: HexRequest, context: Context): HexGrid {
  return request.area ? coverArea(request, request.area, context) : fromOrigin(request, context);
}

/** Refuses a map that cannot fit, before anything is allocated for it. */
export function requireRoom(
  hexes: number,
  { rows, cols }: Pick<HexLattice, "rows" | "cols">,
  bytesPerHex: number,
  context: Context,
): void {
  // The first toLocaleString of a process takes longer than laying out 10,000 hexes.
  const [count, most] = [Math.round(hexes), MAX_HEXES]
    .map((it) => `${it}`.replace(/(?<=^\d+)(?=(\d{3})+$)/g, ","));
  const what = `A map of ${count} hexes (${cols} columns, ${rows} rows)`;
  if (hexes > MAX_HEXES || rows * cols > MAX_SLOTS) {
    throw new ResourceError(
      `${what} is too large: a map holds ${most} hexes, in ${MAX_SLOTS} columns × rows. ` +
        "Ask for fewer, or raise hex-size, which is in metres in every CRS.",
    );
  }
  context.requireMemory(hexes * bytesPerHex + rows * cols * BYTES_PER_SLOT, what);
}

/** The ground under polygons, with their rings on it. */
export function groundUnder(
  polygons: readonly Position[][][],
  crs: Crs | null,
): { plane: GroundPlane; polygons: Position[][][]; bounds: Bounds } {
  const mapBounds = narrowestBounds(polygons.flat(), crs);
  requireOnPlanet(crs, mapBounds);
  const plane = groundPlane(crs, mapBounds);
  const ground = polygons.map((rings) => rings.map((ring) => groundPath(ring, plane, crs)));
  const bounds = boundsOf(ground.flat());
  if (bounds.some(Number.isNaN)) throw tooWide();
  return { plane, polygons: ground, bounds };
}

export function polygonArea([shell = [], ...holes]: readonly Position[][]): number {
  return holes.reduce((area, hole) => area - Math.abs(ringArea(hole)), Math.abs(ringArea(shell)));
}

function fromOrigin(request: HexRequest, context: Context): HexGrid {
  const { crs, orientation, origin: [x, y] = [0, 0], size = USUAL.size } = request;
  const rows = request.rows ?? request.cols ?? USUAL.rows;
  const cols = request.cols ?? request.rows ?? USUAL.cols;
  requireRoom(rows * cols, { rows, cols }, request.bytesPerHex, context);
  requireOnPlanet(crs, [x, y, x, y]);
  const [width, height] = latticeSpan({ rows, cols, size, orientation });
  const [perX, perY] = metresPerUnitAt(crs, y);
  let plane = groundPlane(crs, [x, y, x + width / perX, y + height / perY]);
  // Where the scale varies, the middle of the map is found by trial.
  for (let pass = 0; pass < 8 && plane.curvature; pass++) {
    const [left, bottom] = plane.toGround(x, y);
    const [middleX, middleY] = plane.toMap(left + width / 2, bottom + height / 2);
    if (Number.isNaN(middleX + middleY)) throw tooWide();
    plane = groundPlane(crs, [x, y, 2 * middleX - x, 2 * middleY - y]);
  }
  const [left, bottom] = plane.toGround(x, y);
  const lattice = { rows, cols, size, orientation, left, top: bottom + height };
  const used = new Uint8Array(rows * cols).fill(1);
  return checked(buildHexGrid({ crs, plane, lattice }, used), context);
}

function coverArea(request: HexRequest, area: readonly Position[][][], context: Context): HexGrid {
  const { crs, rows, cols, orientation } = request;
  const exact = rows !== undefined && cols !== undefined;
  if (request.size !== undefined && !exact && (rows ?? cols) !== undefined) {
    throw new ParameterError(
      `Over an area, give hex-size or ${rows ? "rows" : "cols"}, not both: each sets the other.`,
    );
  }
  const { plane, polygons, bounds } = groundUnder(area, crs);
  const [west, south, east, north] = bounds, box = (east - west) * (north - south);
  if (!(box > 0)) throw new DataError("The area to cover has no width or no height.");
  const covered = Math.min(box, polygons.reduce((sum, rings) => sum + polygonArea(rings), 0));
  const size = request.size ??
    ((rows ?? cols) === undefined ? usualSize(Math.max(covered, box / 20)) : undefined);

  // The sides of hexes are straight in the CRS, and so bow a little on the ground.
  const rough = coveringLattice(bounds, { rows, cols, size, orientation }).size;
  const bow = Math.min(0.05 * rough, plane.curvature * rough ** 2 / 24);
  const lattice = coveringLattice(
    [west - bow, south - bow, east + bow, north + bow],
    { rows, cols, size, orientation },
  );
  const slots = lattice.rows * lattice.cols, fills = exact || covered > box * (1 - GRAZE);
  const estimate = fills ? slots : covered / (HEX_AREA * lattice.size ** 2);
  requireRoom(estimate, lattice, request.bytesPerHex, context);

  const used = new Uint8Array(slots).fill(fills ? 1 : 0);
  const use = (slot: number): void => void (used[slot] = 1);
  for (const rings of fills ? [] : polygons) {
    hexesInside(lattice, rings, use);
    for (const ring of rings) hexesAlong(lattice, ring, 2 * bow / lattice.size - GRAZE, use);
  }
  requireRoom(used.reduce((sum, one) => sum + one, 0), lattice, request.bytesPerHex, context);
  return checked(buildHexGrid({ crs, plane, lattice }, used), context);
}

/** A round size that cuts an area into about a page of hexes. */
function usualSize(area: number): number {
  const exact = Math.sqrt(area / (USUAL_HEXES * HEX_AREA));
  const decade = 10 ** Math.floor(Math.log10(exact));
  const miss = (step: number): number => Math.abs(Math.log(step * decade / exact));
  const step = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10].reduce((a, b) => miss(b) < miss(a) ? b : a);
  return Number((step * decade).toPrecision(2));
}

export function requireOnPlanet(crs: Crs | null, [, south, , north]: Bounds): void {
  if (crs?.geometry.kind !== "geographic") return;
  const reach = Math.max(-south, north) * crs.geometry.degreesPerUnit;
  if (reach <= 91) return;
  throw new ParameterError(
    `The map would reach latitude ${reach}°, beyond the pole. ` +
      "Are its coordinates in metres while the CRS is in degrees?",
  );
}

/** Refuses hexes that the curve of the planet would tear, and warns of those that it bends. */
function checked(grid: HexGrid, context: Context): HexGrid {
  const { crs, plane, points, corners } = grid;
  if (!crs || crs.geometry.kind === "projected") return grid;
  let reach = 0;
  for (let at = 0; at < corners.length; at++) {
    const point = 4 * corners[at], first = 4 * corners[at - at % 6];
    const aroundPole = !(Math.abs(points[point] - points[first]) < worldWidth(crs) / 8) ||
      !(Math.abs(latitudeOf(crs, points[point + 1])!) < 90);
    if (aroundPole) throw tooWide();
    reach = Math.max(reach, Math.hypot(points[point + 2], points[point + 3]));
  }
  reach *= plane.curvature ? 1 / crs.geometry.ellipsoid.radius : 0;
  if (reach > MAX_REACH) throw tooWide();
  if (reach > FAIR_REACH) {
    const stretch = Math.round(100 / Math.sqrt(1 - reach * reach / 4) - 100);
    context.warn(
      "The map spans so much of the planet that its outer hexes, though true in area, " +
        `are up to ${stretch}% out of shape.`,
    );
  }
  return grid;
}

function tooWide(): ParameterError {
  return new ParameterError(
    "Hexes of one true size cannot cover so much of a planet, or a pole, in this CRS. " +
      "Choose a smaller extent, or set crs to a projection: EPSG:6933 for the whole world, " +
      "EPSG:6931 or EPSG:6932 for a pole.",
  );
}
