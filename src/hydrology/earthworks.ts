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
    const [filled, highest, cut, lowest] = rowChanges(before, after, row * width, width);
    total.filledVolume += filled * area[row] * metres;
    total.cutVolume += cut * area[row] * metres;
    total.deepestFill = Math.max(total.deepestFill, highest * metres);
    total.deepestCut = Math.max(total.deepestCut, -lowest * metres);
  }
  return total;
}

function rowChanges(
  before: Raster["values"],
  after: Raster["values"],
  start: number,
  width: number,
): number[] {
  let net = 0, moved = 0, highest = 0, lowest = 0;
  for (let cell = start; cell < start + width; cell++) {
    const change = after[cell] - before[cell];
    // Most cells have not changed.
    if (!change) continue;
    net += change;
    moved += Math.abs(change);
    if (change > highest) highest = change;
    if (change < lowest) lowest = change;
  }
  return [(moved + net) / 2, highest, (moved - net) / 2, lowest];
}

/** After minus before. */
export function difference({ grid, zUnit, values }: Raster, after: Raster["values"]): Raster {
  const change = new Float32Array(values.length);
  for (let cell = 0; cell < change.length; cell++) change[cell] = after[cell] - values[cell];
  return { grid, zUnit, values: change };
}
