// From the parameters of refine-terrain to the grid that it makes, and what it reports.
import type { Context } from "../../../src/core/context.ts";
import { DataError, ParameterError } from "../../../src/core/errors.ts";
import { guessSeaLevel } from "../../../src/flow/sea/guess.ts";
import { type Crs, planetCrs, sameCrs, WGS84 } from "../../../src/raster/crs.ts";
import { type Bounds, describeSize, type Grid } from "../../../src/raster/grid.ts";
import { latitudeOf, metresPerUnitAt } from "../../../src/raster/metrics.ts";
import { metresPerHeightUnit, type Surface } from "../../../src/raster/raster.ts";
import { type GivenExtent, newGrid } from "../../../src/terrain/new_grid.ts";
import type { View } from "../../../src/terrain/zoom/resampling.ts";
import {
  type Source,
  SOURCE_BYTES_PER_CELL,
  sourceOf,
  type ZoomSettings,
} from "../../../src/terrain/zoom/source.ts";
import {
  cellSizeAt,
  levelFor,
  localProjection,
  longestSide,
  snapped,
  suitableBounds,
} from "../../../src/terrain/zoom/window.ts";
import type { Draft } from "../../declaration/draft.ts";
import { boundsIn, transformBetween } from "../reproject.ts";

interface Request extends Pick<ZoomSettings, "roughness" | "seed" | "seaLevel"> {
  readonly extent?: GivenExtent;
  readonly crs?: Crs | null;
  readonly cellSize?: number;
  readonly coastRoughness?: number;
  readonly minArea?: number;
}

export interface Zoom {
  readonly view: View;
  readonly report:
    & Record<"width" | "height" | "cellSize" | "zoom" | "coastRoughness" | "minArea", number>
    & { readonly extent: string };
  route(context: Context): Promise<Source>;
}

const USUAL_CELLS = 1e6, LEAST_USUAL_ZOOM = 2, MOST_USUAL_ZOOM = 32, LEAST_ZOOM = 1.2;
// About what `rivers` takes on a million cells, but the same in every window.
const RIVER_CELLS = 400;
const MANY_GAPS = 0.2;

export async function zoomOf(dem: Surface, request: Request, draft?: Draft): Promise<Zoom> {
  const { extent, roughness, seed } = request, own = dem.grid.crs;
  const seaLevel = request.seaLevel ?? guessSeaLevel(dem);
  const part = extent
    ? await boundsIn(extent, own)
    : suitableBounds(dem, (seaLevel ?? 0) / metresPerHeightUnit(dem));
  const crs = request.crs ?? await localCrs(own, part);
  const asked = { bounds: extent?.bounds ?? part, crs: extent?.crs ?? own };
  const bounds = await boundsIn(asked, crs);
  const [perX, perY] = metresPerUnitAt(crs, (bounds[1] + bounds[3]) / 2);
  const coarse = cellSizeAt(dem.grid, (part[1] + part[3]) / 2);
  const usual = Math.sqrt(
    (bounds[2] - bounds[0]) * perX * (bounds[3] - bounds[1]) * perY / USUAL_CELLS,
  );
  const cellSize = request.cellSize ??
    coarse / Math.max(LEAST_USUAL_ZOOM, Math.min(MOST_USUAL_ZOOM, Math.round(coarse / usual)));
  const zoom = coarse / cellSize;
  if (!(zoom >= LEAST_ZOOM)) {
    const size = Number(coarse.toPrecision(3));
    throw new ParameterError(
      `cell-size must be well below the DEM's own, ${size} m here; found ${cellSize}.`,
    );
  }
  const isShared = request.crs?.geometry.kind === "projected" && !sameCrs(asked.crs, crs);
  const full = newGrid({
    crs,
    bounds: isShared ? snapped(bounds, cellSize / perY) : bounds,
    cellSize,
  });
  const grid = draft?.grid(full) ?? full, shown = cellSize * full.height / grid.height;
  const {
    coastRoughness = Number(longestSide(dem.grid).toPrecision(2)),
    minArea = Number((RIVER_CELLS * cellSize ** 2).toPrecision(2)),
  } = request;
  return {
    view: {
      grid,
      cellSize: shown,
      level: levelFor(dem.grid, shown),
      toSource: await transformBetween(crs, own),
      fromSource: await transformBetween(own, crs),
    },
    report: {
      ...{ width: full.width, height: full.height, cellSize, zoom, coastRoughness, minArea },
      extent: part.map((it) => Number(it.toPrecision(9))).join(),
    },
    route(context): Promise<Source> {
      requireSourceRoom(dem.grid, context);
      return sourceOf(dem, { roughness, coastRoughness, seaLevel, seed }, context);
    },
  };
}

export function gapsIn(heights: Float32Array): number {
  let gaps = 0;
  for (let cell = 0; cell < heights.length; cell++) gaps += Number(Number.isNaN(heights[cell]));
  return gaps;
}

export function checkGaps(
  gaps: number,
  { view: { grid } }: Zoom,
  request: Request,
  context: Context,
): void {
  const share = gaps / (grid.width * grid.height);
  if (share === 1) throw new DataError("extent does not overlap the DEM. Check it and its CRS.");
  if (!request.extent || share <= MANY_GAPS) return;
  context.warn(
    `The DEM has no heights in ${Math.round(100 * share)}% of extent, which is left as nodata.`,
  );
}

export function requireSourceRoom(grid: Grid, context: Context): void {
  context.requireMemory(
    grid.width * grid.height * SOURCE_BYTES_PER_CELL,
    `Finding the rivers of a DEM of ${describeSize(grid)}`,
  );
}

async function localCrs(crs: Crs | null, [west, south, east, north]: Bounds): Promise<Crs | null> {
  if (!crs || crs.geometry.kind === "projected") return crs;
  const { ellipsoid } = crs.geometry, y = (south + north) / 2;
  const toDegrees = await transformBetween(
    crs,
    ellipsoid.flattening ? WGS84 : planetCrs(ellipsoid.radius),
  );
  const [longitude] = toDegrees((west + east) / 2, y);
  const { parseCrs } = await import("../../../src/io/crs_lookup.ts");
  return await parseCrs(localProjection(crs, longitude, latitudeOf(crs, y)!));
}
