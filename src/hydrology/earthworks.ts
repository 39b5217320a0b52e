import { compareCells } from "../compute/cells.ts";
import type { CellMetrics } from "../raster/metrics.ts";
import { metresPerHeightUnit, type Raster } from "../raster/raster.ts";

/** What was added to a DEM and taken from it, in m³ and m. */
export interface Earthworks {
  filledVolume: number;
  deepestFill: number;
  cutVolume: number;
  deepestCut: number;
}

export function earthworks(
  dem: Raster,
  after: Raster["values"],
  { area }: CellMetrics,
): Earthworks {
  const { values: before, grid: { width, height } } = dem, metres = metresPerHeightUnit(dem);
  const total = { filledVolume: 0, deepestFill: 0, cutVolume: 0, deepestCut: 0 };
  for (let row = 0; row < height; row++) {
    const cells = [row * width, (row + 1) * width];
    const { net, moved, highest, lowest } = compareCells(
      before.subarray(...cells),
      after.subarray(...cells),
    );
    total.filledVolume += (moved + net) / 2 * area[row] * metres;
    total.cutVolume += (moved - net) / 2 * area[row] * metres;
    total.deepestFill = Math.max(total.deepestFill, highest * metres);
    total.deepestCut = Math.max(total.deepestCut, -lowest * metres);
  }
  return total;
}

/** After minus before. */
export function difference({ grid, zUnit, values }: Raster, after: Raster["values"]): Raster {
  const change = new Float32Array(values.length);
  for (let cell = 0; cell < change.length; cell++) change[cell] = after[cell] - values[cell];
  return { grid, zUnit, values: change };
}
