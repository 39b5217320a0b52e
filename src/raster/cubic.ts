import { locate } from "./grid.ts";
import { cellMetrics } from "./metrics.ts";
import type { Raster } from "./raster.ts";
import { createSampler } from "./resample.ts";

/**
 * As `createSampler`, but with a Catmull-Rom spline, whose slopes are continuous. Beside nodata it
 * is bilinear. With `bounded`, it stays within the four nearest values, so flats do not ripple.
 */
export function createCubicSampler(
  raster: Raster,
  { bounded = false }: { bounded?: boolean } = {},
): (x: number, y: number) => number {
  const { grid, values } = raster;
  const { width, height } = grid;
  const { wraps } = cellMetrics(grid);
  const bilinear = createSampler(raster);
  const column = (col: number): number =>
    wraps ? (col % width + width) % width : Math.max(0, Math.min(width - 1, col));

  return (x, y) => {
    const [col, row] = locate(grid, x, y);
    if (!(row >= 0 && row <= height && (wraps || (col >= 0 && col <= width)))) return NaN;
    const left = Math.floor(col - 0.5), top = Math.floor(row - 0.5);
    const across = col - 0.5 - left, down = row - 0.5 - top;
    const a = column(left - 1), b = column(left), c = column(left + 1), d = column(left + 2);
    const startOf = (line: number): number => Math.max(0, Math.min(height - 1, line)) * width;
    const along = (start: number): number =>
      spline(values[start + a], values[start + b], values[start + c], values[start + d], across);
    const upper = startOf(top), lower = startOf(top + 1);
    const value = spline(
      along(startOf(top - 1)),
      along(upper),
      along(lower),
      along(startOf(top + 2)),
      down,
    );
    if (Number.isNaN(value)) return bilinear(x, y);
    if (!bounded) return value;
    const near = [values[upper + b], values[upper + c], values[lower + b], values[lower + c]];
    return Math.max(Math.min(...near), Math.min(Math.max(...near), value));
  };
}

/** The Catmull-Rom curve from `b` (at 0) to `c` (at 1). */
export function spline(a: number, b: number, c: number, d: number, at: number): number {
  return b + at / 2 * (c - a + at * (2 * a - 5 * b + 4 * c - d + at * (3 * (b - c) + d - a)));
}
