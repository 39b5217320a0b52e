// The parameters that say where a map's hexes lie.
import type { Context } from "../../../src/core/context.ts";
import { DataError, ParameterError } from "../../../src/core/errors.ts";
import { rectangle } from "../../../src/vector/ground_shapes.ts";
import { polygonsOf } from "../../../src/vector/shapes.ts";
import { feature, type Layer, type Position } from "../../../src/vector/layer.ts";
import type { Crs } from "../../../src/raster/crs.ts";
import { cellToWorld, type Grid } from "../../../src/raster/grid.ts";
import type { HexGrid } from "../../../src/mesh/hex_grid.ts";
import { layOutHexes } from "../../../src/mesh/hex_layout.ts";
import { OPEN_SEA } from "../../../src/terrain/new_grid.ts";
import type { Resolved } from "../../declaration/values.ts";
import { layerIn } from "../reproject.ts";

/** @internal */
export const WHERE = {
  extent: {
    kind: "extent",
    optional: true,
    label: "Extent",
    help: "A rectangle to cover with hexes. One that names no CRS is in that of the DEM, or " +
      "else in that of the hexes.",
  },
  boundary: {
    kind: "vector",
    geometry: "polygon",
    optional: true,
    label: "Boundary",
    help: "Polygons to cover, in place of an extent. Only hexes that touch them are kept.",
  },
  dem: {
    kind: "raster",
    optional: true,
    label: "Elevation",
    help: "A raster to cover, where there is no extent or boundary.",
  },
  hexSize: {
    kind: "number",
    unit: "m",
    above: 0,
    optional: true,
    label: "Hex size",
    help: "From flat to flat, on the ground, such as 6mi. Unset, it follows from the " +
      "columns or rows, or cuts the area into about 700 hexes; with no area it is 10 km.",
  },
  cols: {
    kind: "integer",
    unit: "",
    min: 1,
    max: 1000000,
    optional: true,
    usual: [4, 100],
    label: "Columns",
    help: "Hexes across. Unset, as many as cover the area; with no area, 30.",
  },
  rows: {
    kind: "integer",
    unit: "",
    min: 1,
    max: 1000000,
    optional: true,
    usual: [4, 100],
    label: "Rows",
    help: "Hexes down. Unset, as many as cover the area; with no area, 20.",
  },
  orientation: {
    kind: "choice",
    choices: ["flat", "pointy"],
    default: "flat",
    label: "Orientation",
    help: "Whether a side (flat) or a corner (pointy) is at the top of each hex.",
  },
  origin: {
    kind: "point",
    optional: true,
    advanced: true,
    label: "Origin",
    help: "The lower left corner, in the CRS, of a map that has no area to cover. Unset: 0,0.",
  },
  crs: {
    kind: "crs",
    optional: true,
    advanced: true,
    label: "CRS",
    help: "That of the hexes. Unset, it is that of the area or DEM; with neither, UTM zone 31N.",
  },
} as const;

/** @internal */
export const LAYOUT_REPORT = {
  hexCount: { label: "Hexes" },
  cols: { label: "Columns", recorded: false },
  rows: { label: "Rows", recorded: false },
  hexSize: { label: "Hex size", unit: "m", recorded: { unless: ["cols", "rows"] } },
} as const;

type Where = Resolved<{ parameters: typeof WHERE }>;

export async function hexesFor(
  where: Where,
  bytesPerHex: number,
  context: Context,
): Promise<HexGrid> {
  const { rows, cols, hexSize: size, orientation, origin } = where;
  const request = { rows, cols, size, orientation, bytesPerHex };
  const area = areaOf(where);
  if (!area) {
    return layOutHexes({
      ...request,
      origin,
      crs: where.crs ?? (where.dem ? where.dem.grid.crs : OPEN_SEA),
    }, context);
  }
  // An extent drawn on the canvas is only a window: the hexes stay in the CRS of the DEM.
  const crs = where.crs ?? (where.extent && where.dem?.grid.crs) ?? area.crs;
  const { features } = await layerIn(area, crs);
  const polygons = features.flatMap(({ geometry }) => polygonsOf(geometry));
  if (!polygons.length) throw new DataError("The area to cover has no polygon in the CRS.");
  return layOutHexes({ ...request, crs, area: polygons }, context);
}

export function layoutReport(
  { slots, lattice }: HexGrid,
): Record<keyof typeof LAYOUT_REPORT, number> {
  return { hexCount: slots.length, cols: lattice.cols, rows: lattice.rows, hexSize: lattice.size };
}

function areaOf({ extent, boundary, dem, origin, crs }: Where): Layer | undefined {
  const given = Object.entries({ extent, boundary, origin }).filter(([, value]) => value);
  if (given.length > 1) {
    throw new ParameterError(`Give ${given[0][0]} or ${given[1][0]}, not both.`);
  }
  if (extent) return outline(rectangle(extent.bounds), extent.crs ?? dem?.grid.crs ?? crs ?? null);
  if (boundary || origin) return boundary;
  return dem && outline(footprint(dem.grid), dem.grid.crs);
}

function footprint(grid: Grid): Position[] {
  return rectangle([0, 0, grid.width, grid.height]).map((at) => cellToWorld(grid, ...at));
}

function outline(ring: Position[], crs: Crs | null): Layer {
  const features = [feature({ type: "Polygon", coordinates: [ring] })];
  return { name: "area", geometryKind: "polygon", crs, fields: {}, features };
}
