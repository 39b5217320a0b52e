// A second die drop inside each patch of a hex map, with a roll on the patch's own list.
import type { Context } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import { boundsOf, polygonsOf } from "../vector/shapes.ts";
import type { Layer, Position } from "../vector/layer.ts";
import type { GroundPlane } from "../raster/ground_plane.ts";
import { type CellMesh, refineMesh } from "../mesh/cell_mesh.ts";
import { buildHexGrid, type HexGrid, hexMesh } from "../mesh/hex_grid.ts";
import { coveringLattice, HEX_AREA, hexesInside } from "../mesh/hex_lattice.ts";
import { groundUnder, polygonArea, requireRoom } from "../mesh/hex_layout.ts";
import { polygonMesh } from "../mesh/polygon_mesh.ts";
import { type Bands, diceBands } from "./bands.ts";
import { diceSurface } from "./dice_surface.ts";
import { cellZones, dropAll } from "./die_drop.ts";
import { cutsFor, findZones, type Zoning } from "./zones.ts";

/** The cells to carve: the user's own, or finer hexes. */
export interface Cells {
  readonly mesh: CellMesh;
  readonly plane: GroundPlane;
  /** Metres, flat to flat. */
  readonly size: number;
  /** For each cell, the feature of the user's layer in which it lies. */
  readonly sources: Int32Array;
  readonly finer?: HexGrid;
}

export interface Subdivision extends Zoning {
  readonly cellZones: Int32Array;
  /** For each zone, the group in which it lies. */
  readonly zoneGroups: Int32Array;
  readonly dice: number;
}

const HEXES_PER_DIE = 14, FACES = [1, 3] as const, POWER = 2.5;
// Corners drawn by hand that lie nearer than this share of a hex are one corner.
const SNAP = 0.02;
const BYTES_PER_HEX = 2500;

export function cellsOf(layer: Layer, hexSize: number | undefined, context: Context): Cells {
  const shapes = layer.features.map(({ geometry }) => polygonsOf(geometry));
  if (!shapes.length) throw new DataError("hexes has no polygons.");
  requireRoom(shapes.length, { rows: 1, cols: shapes.length }, BYTES_PER_HEX, context);
  const { plane, polygons, bounds } = groundUnder(shapes.flat(), layer.crs);
  const areas = Float64Array.from(polygons, polygonArea).sort();
  const size = Math.sqrt(areas[areas.length >> 1] / HEX_AREA);
  if (!(size > 0)) throw new DataError("The polygons of hexes have no area.");
  if (hexSize === undefined) {
    const mesh = polygonMesh(shapes, plane, SNAP * size);
    const empty = shapes.findIndex((_, at) =>
      mesh.firstTriangle[at] === mesh.firstTriangle[at + 1]
    );
    if (empty >= 0) {
      throw new DataError(`hexes, polygon ${empty + 1}: it has next to no area. Delete it.`);
    }
    return { mesh, plane, size, sources: Int32Array.from(shapes.keys()) };
  }
  if (hexSize > 1.05 * size) {
    throw new ParameterError(
      `hex-size must be at most that of the hexes, ${size.toPrecision(4)} m; found ${hexSize}.`,
    );
  }
  const orientation = isFlat(polygons[0][0]) ? "flat" : "pointy";
  const lattice = coveringLattice(bounds, { size: hexSize, orientation });
  const count = areas.reduce((sum, area) => sum + area) / (HEX_AREA * hexSize ** 2);
  requireRoom(count, lattice, BYTES_PER_HEX, context);
  const owners = new Int32Array(lattice.rows * lattice.cols).fill(-1);
  let next = 0;
  shapes.forEach((parts, source) => {
    for (const rings of polygons.slice(next, next += parts.length)) {
      hexesInside(lattice, rings, (slot) => owners[slot] = source);
    }
  });
  const used = Uint8Array.from(owners, (source) => +(source >= 0));
  const finer = buildHexGrid({ crs: layer.crs, plane, lattice }, used);
  const sources = finer.slots.map((slot) => owners[slot]);
  return { mesh: hexMesh(finer), plane, size: hexSize, sources, finer };
}

/** No zone spans two of the `groups`, which hold a number for each cell. */
export async function subdivide(
  { mesh: coarse, size }: Cells,
  groups: Int32Array,
  { dice: asked, seed }: { readonly dice?: number; readonly seed: number },
  context: Context,
): Promise<Subdivision> {
  const count = Math.ceil(Math.min(groups.length / HEXES_PER_DIE, 8 * Math.sqrt(groups.length)));
  const drop = { count, separation: size, relax: 0, faces: FACES, seed };
  const first = await dropAll(coarse, drop, asked, "first sub-biome", context.part(0, 0.05));
  const second = await dropAll(coarse, drop, asked, "second sub-biome", context.part(0.05, 0.1));
  const cuts = cutsFor(groups.length, first.length), mesh = refineMesh(coarse, cuts, groups);
  const bands: Bands[] = [];
  for (const [index, dice] of [first, second].entries()) {
    const part = context.part(0.1 + 0.3 * index, 0.4 + 0.3 * index);
    const surface = await diceSurface(mesh.points, dice, { power: POWER }, part);
    bands.push(diceBands(surface, FACES, "even"));
  }
  const settings = { hexSize: size, cuts, dice: first, seed };
  const zoning = await findZones(mesh, bands[0], bands[1], settings, context.part(0.7, 1));
  const zoneGroups = new Int32Array(zoning.zones.length);
  groups.forEach((group, cell) => {
    const corners = mesh.triangles
      .subarray(3 * mesh.firstTriangle[cell], 3 * mesh.firstTriangle[cell + 1]);
    for (const point of corners) zoneGroups[zoning.zoneOf[point]] = group;
  });
  const zones = cellZones(mesh, zoning, "overlap");
  return { ...zoning, zoneGroups, cellZones: zones, dice: first.length };
}

function isFlat(ring: Position[]): boolean {
  const [west, south, east, north] = boundsOf([ring]);
  return east - west >= north - south;
}
