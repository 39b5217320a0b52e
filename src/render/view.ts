// A raster as a page shows it: north up, in true proportions, and at the page's resolution.
import { createCubicSampler } from "../raster/cubic.ts";
import { cellToWorld, type Grid, gridBounds, worldToCell } from "../raster/grid.ts";
import { cellMetrics, metresPerUnitAt } from "../raster/metrics.ts";
import type { Surface } from "../raster/raster.ts";

const MAX_SAMPLES_ACROSS = 6;
// Wider maps in degrees have no one scale, and are shown in their own proportions.
const MAX_TRUE_SPAN = 120;

export interface View {
  readonly grid: Grid;
  /** Undefined where the scale varies too much for a scale bar. */
  readonly metresPerPixel?: number;
}

/** The view of a grid that has about `pixels` pixels, and no side longer than `longest`. */
export function northUpView(grid: Grid, pixels: number, longest: number): View {
  const [west, south, east, north] = gridBounds(grid);
  const geometry = grid.crs?.geometry;
  const wide = cellMetrics(grid).wraps || (geometry?.kind === "geographic" &&
    Math.max(east - west, north - south) * geometry.degreesPerUnit > MAX_TRUE_SPAN);
  const [perX, perY] = wide ? [1, 1] : metresPerUnitAt(grid.crs, (south + north) / 2);
  const across = (east - west) * perX, down = (north - south) * perY;
  const size = Math.max(Math.sqrt(across * down / pixels), Math.max(across, down) / longest);
  const width = Math.max(1, Math.round(across / size));
  const height = Math.max(1, Math.round(down / size));
  const transform = [west, (east - west) / width, 0, north, 0, (south - north) / height] as const;
  return {
    grid: { width, height, transform, crs: grid.crs },
    metresPerPixel: wide ? undefined : size,
  };
}

/** A raster on a view's grid: averaged where that is coarser, a spline where it is finer. */
export function inView(raster: Surface, grid: Grid): Surface {
  const source = raster.grid;
  const [col0, row0] = worldToCell(source, ...cellToWorld(grid, 0, 0));
  const stepOf = (col: number, row: number): [number, number] => {
    const [toCol, toRow] = worldToCell(source, ...cellToWorld(grid, col, row));
    return [toCol - col0, toRow - row0];
  };
  const right = stepOf(1, 0), down = stepOf(0, 1);
  const cellsAcross = Math.min(Math.hypot(...right), Math.hypot(...down));
  const count = Math.min(
    MAX_SAMPLES_ACROSS,
    Math.ceil(Math.max(...[...right, ...down].map(Math.abs))),
  );
  const smooth = createCubicSampler(raster, { bounded: true });

  const average = (x: number, y: number): number => {
    let sum = 0, known = 0;
    for (let sample = 0; sample < count * count; sample++) {
      const u = x + (sample % count + 0.5) / count;
      const v = y + (Math.floor(sample / count) + 0.5) / count;
      const col = col0 + u * right[0] + v * down[0], row = row0 + u * right[1] + v * down[1];
      if (col < 0 || row < 0 || col >= source.width || row >= source.height) continue;
      const value = bilinearAt(raster, col, row);
      if (Number.isNaN(value)) continue;
      sum += value;
      known++;
    }
    return known * 2 >= count * count ? sum / known : NaN;
  };

  const values = new Float32Array(grid.width * grid.height);
  for (let y = 0, cell = 0; y < grid.height; y++) {
    for (let x = 0; x < grid.width; x++) {
      values[cell++] = cellsAcross > 1.2
        ? average(x, y)
        : smooth(...cellToWorld(grid, x + 0.5, y + 0.5));
    }
  }
  return { grid, values, zUnit: raster.zUnit };
}

/** Nearest cells alone would beat against the view's pixels, and show as stripes in the shading. */
function bilinearAt(
  { grid: { width, height }, values }: Surface,
  col: number,
  row: number,
): number {
  const x = Math.max(0, col - 0.5), y = Math.max(0, row - 0.5);
  const left = Math.floor(x), top = Math.floor(y), at = top * width + left;
  const next = left + 1 < width ? 1 : 0, below = top + 1 < height ? at + width : at;
  const upper = values[at] + (x - left) * (values[at + next] - values[at]);
  const lower = values[below] + (x - left) * (values[below + next] - values[below]);
  const value = upper + (y - top) * (lower - upper);
  return Number.isNaN(value) ? values[Math.floor(row) * width + Math.floor(col)] : value;
}
