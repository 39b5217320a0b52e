// What a relief picture needs to know of the whole DEM. It comes from a fixed lattice of samples,
// so a DEM that is read in tiles gets the same look.
import { type Grid, wholeOf, type Window } from "../raster/grid.ts";
import { type CellMetrics, cellMetrics } from "../raster/metrics.ts";
import { metresPerHeightUnit, type Surface } from "../raster/raster.ts";
import { latticeStep } from "../raster/sampling.ts";
import { looksLikeSea } from "../flow/sea/guess.ts";

export interface ReliefOptions {
  /** In metres. Unset, it is 0 where a hundredth of the DEM lies that low; else there is no sea. */
  readonly seaLevel?: number;
  /** Unset, it is what makes this DEM's slopes read well. */
  readonly exaggeration?: number;
}

/** Heights are in the DEM's unit. */
export interface ReliefLook {
  readonly metresPerUnit: number;
  readonly exaggeration: number;
  /** Cells at or below it are water; `-Infinity` for none. */
  readonly seaLevel: number;
  readonly deepest: number;
  readonly lowestLand: number;
  readonly medianLand: number;
  readonly highestLand: number;
}

/** A cell's height in the DEM's unit, and its slope in that unit for each metre. */
export interface ReliefSample {
  readonly height: number;
  readonly slope: number;
}

// The slope that a tenth of the land exceeds is drawn this steep.
const DRAWN_SLOPE = 0.62;
const MAX_EXAGGERATION = 200;

/** `heightAt` is asked for lattice cells and their next column and row. */
export function sampleRelief(
  grid: Grid,
  { dx, dy }: CellMetrics,
  heightAt: (col: number, row: number) => number,
  part: Window = wholeOf(grid),
): ReliefSample[] {
  const samples: ReliefSample[] = [], step = latticeStep(grid);
  for (let row = part.row; row < part.row + part.height; row += step) {
    for (let col = part.col; col < part.col + part.width; col += step) {
      const height = heightAt(col, row);
      if (Number.isNaN(height)) continue;
      const across = col + 1 < grid.width ? heightAt(col + 1, row) - height : 0;
      const down = row + 1 < grid.height ? heightAt(col, row + 1) - height : 0;
      samples.push({ height, slope: Math.hypot(across / dx[row] || 0, down / dy[row] || 0) });
    }
  }
  return samples;
}

export function reliefLook(dem: Surface, options: ReliefOptions = {}): ReliefLook {
  const { grid, values } = dem;
  const samples = sampleRelief(grid, cellMetrics(grid), (col, row) => {
    return values[row * grid.width + col];
  });
  return lookOfSamples(samples, metresPerHeightUnit(dem), options);
}

/** The order of the samples does not matter. */
export function lookOfSamples(
  samples: readonly ReliefSample[],
  metresPerUnit: number,
  options: ReliefOptions,
): ReliefLook {
  const sunken = samples.filter(({ height }) => height <= 0).length;
  const seaLevel = options.seaLevel !== undefined
    ? Math.fround(options.seaLevel / metresPerUnit)
    : looksLikeSea({ cells: samples.length, sunken })
    ? 0
    : -Infinity;
  const land = samples.filter(({ height }) => height > seaLevel);
  const sea = samples.filter(({ height }) => height <= seaLevel);
  const landHeights = Float64Array.from(land, ({ height }) => height).sort();
  const seaHeights = Float64Array.from(sea, ({ height }) => height).sort();
  const shore = Number.isFinite(seaLevel) ? seaLevel : 0;

  const shaded = land.length > 0.02 * samples.length ? land : samples;
  const slopes = Float64Array.from(shaded, ({ slope }) => slope).filter((slope) => slope > 0);
  const steep = (quantile(slopes.sort(), 0.9) ?? Infinity) * metresPerUnit;
  // Short of full compensation, so that plains still look gentler than mountains.
  const fitting = Math.max(1, Math.min(MAX_EXAGGERATION, (DRAWN_SLOPE / steep) ** 0.9));
  return {
    metresPerUnit,
    exaggeration: options.exaggeration ?? Number(fitting.toPrecision(2)),
    seaLevel,
    deepest: quantile(seaHeights, 0.005) ?? shore,
    lowestLand: quantile(landHeights, 0.002) ?? shore,
    medianLand: quantile(landHeights, 0.5) ?? shore,
    highestLand: quantile(landHeights, 0.998) ?? shore,
  };
}

export function quantile(sorted: ArrayLike<number>, share: number): number | undefined {
  return sorted[Math.round(share * (sorted.length - 1))];
}
