// Moves outlets that a user placed by eye onto the rivers that they meant.
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import type { Layer, Position } from "../../vector/layer.ts";
import { type Grid, gridBounds, locate } from "../../raster/grid.ts";
import type { DemDomain } from "../../flow/domain.ts";

/** A point, the words that name it in a message, and where it lies in cells. */
export interface PlacedOutlet {
  readonly name: string;
  readonly col: number;
  readonly row: number;
}

/** The points of a layer in the grid's CRS. All must lie on the grid. */
export function placeOutlets({ features }: Layer, grid: Grid): PlacedOutlet[] {
  const points = features.flatMap(({ geometry }): Position[] => {
    if (geometry.type === "MultiPoint") return geometry.coordinates;
    return geometry.type === "Point" ? [geometry.coordinates] : [];
  });
  if (points.length === 0) throw new DataError("outlets holds no point.");
  const short = (value: number): number => Number(value.toPrecision(9));
  return points.map(([x, y], index) => {
    const name = `Outlet ${index + 1} at ${short(x)}, ${short(y)}`;
    const [col, row] = locate(grid, x, y);
    if (col >= 0 && col <= grid.width && row >= 0 && row <= grid.height) return { name, col, row };
    const [west, south, east, north] = gridBounds(grid).map(short);
    throw new DataError(
      `${name} is outside the DEM, which spans x ${west} to ${east} and y ${south} to ${north}. ` +
        "Check the point and its CRS.",
    );
  });
}

/**
 * The nearest cell on land within `distance` metres that drains at least `minArea`; failing
 * that, the one that drains most for how far it is.
 */
export function snapOutlet(
  { name, col, row }: PlacedOutlet,
  { width, height, wraps, metrics, outlets: sea }: DemDomain,
  totals: Float64Array,
  { distance, minArea }: { distance: number; minArea: number },
): number {
  const ownCol = Math.min(width - 1, Math.floor(col)),
    ownRow = Math.min(height - 1, Math.floor(row));
  const dx = metrics.dx[ownRow], dy = metrics.dy[ownRow];
  const cols = Math.min(width, Math.ceil(distance / dx)), rows = Math.ceil(distance / dy);
  let best = -1, bestScore = 0;
  for (let y = Math.max(0, ownRow - rows); y <= Math.min(height - 1, ownRow + rows); y++) {
    for (let x = ownCol - cols; x <= ownCol + cols; x++) {
      if (!wraps && (x < 0 || x >= width)) continue;
      const cell = y * width + (x + width) % width, isOwn = x === ownCol && y === ownRow;
      const away = isOwn ? 0 : Math.hypot((x + 0.5 - col) * dx, (y + 0.5 - row) * dy);
      if (away > distance || sea?.[cell]) continue;
      const nearness = 1 / (1 + away / Math.max(dx, dy));
      // Any river scores above 1, and anything smaller below.
      const score = totals[cell] >= minArea ? 1 + nearness : nearness * totals[cell] / minArea;
      if (score > bestScore) [best, bestScore] = [cell, score];
    }
  }
  if (best >= 0) return best;
  throw new DataError(
    `${name} lies in the sea or in nodata, with no land within ${distance} m (snap-distance).`,
  );
}

/** The outlets' cells without repeats, and the number of the point behind each, from 1. */
export function distinctOutlets(
  cells: readonly number[],
  context: Context,
): { cells: number[]; ids: number[] } {
  const ids = new Map<number, number>();
  cells.forEach((cell, index) => {
    const first = ids.get(cell);
    if (first === undefined) ids.set(cell, index + 1);
    else {context.warn(
        `Outlet ${index + 1} snaps to the cell of outlet ${first}, and gets no basin.`,
      );}
  });
  return { cells: [...ids.keys()], ids: [...ids.values()] };
}
