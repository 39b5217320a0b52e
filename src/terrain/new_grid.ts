import { ParameterError } from "../core/errors.ts";
import type { Crs } from "../raster/crs.ts";
import type { Bounds, Grid } from "../raster/grid.ts";
import { metresPerUnitAt } from "../raster/metrics.ts";

export interface GridRequest {
  readonly crs: Crs | null;
  readonly bounds?: Bounds;
  readonly width?: number;
  readonly height?: number;
  /** Metres. */
  readonly cellSize?: number;
}

/** For made-up places: its origin lies in the Gulf of Guinea, where it covers no real land. */
export const OPEN_SEA: Crs = { epsg: 32631, geometry: { kind: "projected", metresPerUnit: 1 } };

const USUAL_SIDE = 512;
const USUAL_CELL_SIZE = 30;
const MAX_SIDE = 1_000_000;

/** An extent as the user gave it. */
export interface GivenExtent {
  readonly bounds: Bounds;
  readonly crs?: Crs | null;
}

/** The parameters with which a user asks for a grid. */
export interface GridParameters extends Pick<GridRequest, "width" | "height" | "cellSize"> {
  readonly like?: { readonly grid: Grid };
  readonly extent?: GivenExtent;
  readonly crs?: Crs | null;
}

/** `boundsIn` reprojects an extent. */
export async function requestedGrid(
  { like, extent, crs: given, width, height, cellSize }: GridParameters,
  boundsIn: (extent: GivenExtent, crs: Crs | null) => Promise<Bounds>,
): Promise<Grid> {
  if (like) {
    const clash = Object.entries({ width, height, extent, "cell-size": cellSize, crs: given })
      .find(([, value]) => value !== undefined);
    if (!clash) return like.grid;
    throw new ParameterError(`like sets the whole grid; leave out ${clash[0]}.`);
  }
  const crs = given ?? (extent ? extent.crs ?? null : OPEN_SEA);
  const bounds = extent && await boundsIn(extent, crs);
  return newGrid({ crs, bounds, width, height, cellSize });
}

/** A north-up grid that covers its bounds exactly, or without any starts at the CRS's origin. */
export function newGrid({ crs, bounds, width, height, cellSize }: GridRequest): Grid {
  const [, metresPerUnit] = metresPerUnitAt(crs, bounds ? (bounds[1] + bounds[3]) / 2 : 0);
  if (!bounds) {
    const step = (cellSize ?? USUAL_CELL_SIZE) / metresPerUnit;
    const cols = width ?? height ?? USUAL_SIDE, rows = height ?? cols;
    return onPlanet({
      width: cols,
      height: rows,
      transform: [0, step, 0, rows * step, 0, -step],
      crs,
    });
  }
  if (cellSize !== undefined && (width ?? height) !== undefined) {
    throw new ParameterError("With an extent, give cell-size or width and height, not both.");
  }
  const [west, south, east, north] = bounds, across = east - west, down = north - south;
  let step = Math.max(across, down) / USUAL_SIDE;
  if (cellSize !== undefined) step = cellSize / metresPerUnit;
  else if (width !== undefined) step = across / width;
  else if (height !== undefined) step = down / height;
  const cols = width ?? Math.max(1, Math.round(across / step));
  const rows = height ?? Math.max(1, Math.round(down / step));
  if (Math.max(cols, rows) > MAX_SIDE) {
    throw new ParameterError(
      `That extent would be ${cols} × ${rows} cells; a side may have ${MAX_SIDE}. ` +
        "Raise cell-size, which is in metres in every CRS.",
    );
  }
  const transform = [west, across / cols, 0, north, 0, -down / rows] as const;
  return onPlanet({ width: cols, height: rows, transform, crs });
}

function onPlanet(grid: Grid): Grid {
  const geometry = grid.crs?.geometry, { transform: t } = grid;
  if (geometry?.kind !== "geographic") return grid;
  const reach = Math.max(t[3], -(t[3] + grid.height * t[5])) * geometry.degreesPerUnit;
  if (reach <= 90.000001) return grid;
  throw new ParameterError(
    `The terrain would reach latitude ${reach}°, beyond the pole. ` +
      "Is the extent in metres while the CRS is in degrees?",
  );
}
