// The grid of a sketch: what the user asked for, or the drawing with some sea around it.
import { ParameterError } from "../../core/errors.ts";
import type { Crs } from "../../raster/crs.ts";
import type { Bounds, Grid } from "../../raster/grid.ts";
import { metresPerUnitAt } from "../../raster/metrics.ts";
import type { Position } from "../../vector/layer.ts";
import { boundsOf } from "../../vector/shapes.ts";
import { newGrid } from "../new_grid.ts";
import type { Drawing } from "./drawing.ts";

export interface FrameRequest {
  readonly crs: Crs | null;
  readonly bounds?: Bounds;
  /** Metres. */
  readonly cellSize?: number;
}

const USUAL_SIDE = 1024, FEWEST_CELLS = 16;
// Of the drawing's longer side: the sea around land, and the country around other shapes.
const SEA_MARGIN = 0.14, LAND_MARGIN = 0.3;
// Metres around a lone point, and the degrees of longitude from which a map is a whole planet.
const AROUND_POINT = 10_000, PLANET = 300;

export function frameOf(drawing: Drawing, { crs, cellSize, ...given }: FrameRequest): Grid {
  const bounds = given.bounds ?? boundsAround(drawing, crs);
  const wide = bounds[2] - bounds[0] >= bounds[3] - bounds[1];
  const size = cellSize ? { cellSize } : wide ? { width: USUAL_SIDE } : { height: USUAL_SIDE };
  const grid = newGrid({ crs, bounds, ...size });
  if (Math.min(grid.width, grid.height) >= FEWEST_CELLS) return grid;
  throw new ParameterError(
    `The terrain would be ${grid.width} × ${grid.height} cells, too few for a landscape. ` +
      "Lower cell-size, or widen extent.",
  );
}

function boundsAround(drawing: Drawing, crs: Crs | null): Bounds {
  const hasLand = drawing.land.length > 0, geometry = crs?.geometry;
  const paths = (hasLand ? drawing.land : Object.values(drawing).flat()).flatMap((it) => it.paths);
  const turn = geometry?.kind === "geographic" ? 360 / geometry.degreesPerUnit : undefined;
  const [west, south, east, north] = turn ? narrowestBounds(paths, turn) : boundsOf(paths);
  if (turn && east - west > turn * PLANET / 360) return [-turn / 2, -turn / 4, turn / 2, turn / 4];
  const [perX, perY] = metresPerUnitAt(crs, (south + north) / 2);
  const side = Math.max((east - west) * perX, (north - south) * perY);
  const margin = side * (hasLand ? SEA_MARGIN : LAND_MARGIN) || AROUND_POINT;
  const pole = turn ? turn / 4 : Infinity;
  const across = Math.min(margin / perX, turn ? (turn - (east - west)) / 2 : Infinity);
  const down = margin / perY;
  return [
    west - across,
    Math.max(-pole, south - down),
    east + across,
    Math.min(pole, north + down),
  ];
}

/** An island that is split at 180° is not as wide as the planet. */
function narrowestBounds(paths: Position[][], turn: number): Bounds {
  const turned = paths.map((path) =>
    boundsOf([path])[2] < 0 ? path.map(([x, y]): Position => [x + turn, y]) : path
  );
  const [plain, other] = [boundsOf(paths), boundsOf(turned)];
  const isIsland = other[2] - other[0] < turn / 2 && plain[2] - plain[0] > turn / 2;
  return isIsland ? other : plain;
}
