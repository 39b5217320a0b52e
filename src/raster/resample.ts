import type { PointTransform } from "./crs.ts";
import { cellToWorld, type Grid, locate, wholeOf, type Window } from "./grid.ts";
import { cellMetrics } from "./metrics.ts";
import type { Raster } from "./raster.ts";

export type Resampling = "bilinear" | "nearest";

/** Reads a raster at a point in its CRS. NaN outside it and on its nodata cells. */
export function createSampler(
  { grid, values }: Raster,
  method: Resampling = "bilinear",
): (x: number, y: number) => number {
  const { width, height } = grid;
  const { wraps } = cellMetrics(grid);
  const column = (col: number): number =>
    wraps ? (col % width + width) % width : Math.max(0, Math.min(width - 1, col));
  const at = (col: number, row: number): number =>
    values[Math.max(0, Math.min(height - 1, row)) * width + column(col)];

  return (x, y) => {
    const [col, row] = locate(grid, x, y);
    if (!(row >= 0 && row <= height && (wraps || (col >= 0 && col <= width)))) return NaN;
    const nearest = at(Math.floor(col), Math.floor(row));
    if (method === "nearest" || Number.isNaN(nearest)) return nearest;
    const left = Math.floor(col - 0.5), top = Math.floor(row - 0.5);
    const across = col - 0.5 - left, down = row - 0.5 - top;
    let sum = 0, total = 0;
    for (let corner = 0; corner < 4; corner++) {
      const value = at(left + (corner & 1), top + (corner >> 1));
      if (Number.isNaN(value)) continue;
      const weight = (corner & 1 ? across : 1 - across) * (corner & 2 ? down : 1 - down);
      sum += weight * value;
      total += weight;
    }
    return sum / total;
  };
}

/** The values of `source` at the cell centres of `grid`. `toSource` bridges their CRSs. */
export function resample(
  source: Raster,
  grid: Grid,
  method: Resampling,
  toSource: PointTransform = (x, y) => [x, y],
  window: Window = wholeOf(grid),
): Float32Array {
  const sample = createSampler(source, method);
  const values = new Float32Array(window.width * window.height);
  for (let row = window.row, cell = 0; row < window.row + window.height; row++) {
    for (let col = window.col; col < window.col + window.width; col++) {
      const [x, y] = cellToWorld(grid, col + 0.5, row + 0.5);
      const [sourceX, sourceY] = toSource(x, y);
      values[cell++] = sample(sourceX, sourceY);
    }
  }
  return values;
}
