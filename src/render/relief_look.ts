// What a relief picture needs to know of the whole DEM. It comes from a fixed lattice of samples,
// so a DEM that is read in tiles gets the same look.
import { ParameterError } from "../core/errors.ts";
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
  /** In metres, the ends of the tints. With both, nothing in the look depends on the heights. */
  readonly minHeight?: number;
  readonly maxHeight?: number;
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
export const MAX_EXAGGERATION = 200;
// For fixed tints, by eye on mountains in cells of 30 m to 40 km: that slope against the root of
// the relief over the cell size, and the share of the relief below which half of the land lies.
const USUAL_SLOPE = 0.06, USUAL_MEDIAN = 0.22;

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
  const { grid, values } = dem, metrics = cellMetrics(grid);
  const samples = sampleRelief(grid, metrics, (col, row) => {
    return values[row * grid.width + col];
  });
  return lookOfSamples(samples, metresPerHeightUnit(dem), metrics, options);
}

/** The order of the samples does not matter. */
export function lookOfSamples(
  samples: readonly ReliefSample[],
  metresPerUnit: number,
  { dy }: CellMetrics,
  options: ReliefOptions,
): ReliefLook {
  const { minHeight = NaN, maxHeight = NaN } = options, isFixed = maxHeight > minHeight;
  if (maxHeight <= minHeight) {
    throw new ParameterError(
      `max-height must be above min-height, ${minHeight}; found ${maxHeight}.`,
    );
  }
  const sunken = samples.filter(({ height }) => height <= 0).length;
  const seaLevel = options.seaLevel !== undefined
    ? Math.fround(options.seaLevel / metresPerUnit)
    : (isFixed ? minHeight <= 0 : looksLikeSea({ cells: samples.length, sunken }))
    ? 0
    : -Infinity;
  const land = samples.filter(({ height }) => height > seaLevel);
  const sea = samples.filter(({ height }) => height <= seaLevel);
  const landHeights = Float64Array.from(land, ({ height }) => height).sort();
  const seaHeights = Float64Array.from(sea, ({ height }) => height).sort();
  const shore = Number.isFinite(seaLevel) ? seaLevel : 0;

  const [low, high] = [options.minHeight, options.maxHeight].map((it) =>
    it === undefined ? undefined : it / metresPerUnit
  );
  const lowestLand = low === undefined
    ? quantile(landHeights, 0.002) ?? shore
    : Math.max(low, seaLevel);
  const highestLand = high ?? quantile(landHeights, 0.998) ?? shore;
  const relief = Math.max(0, highestLand - lowestLand);

  const shaded = land.length > 0.02 * samples.length ? land : samples;
  const slopes = Float64Array.from(shaded, ({ slope }) => slope).filter((slope) => slope > 0);
  const steep = isFixed
    ? USUAL_SLOPE * Math.sqrt(relief * metresPerUnit / dy[dy.length >> 1])
    : (quantile(slopes.sort(), 0.9) ?? Infinity) * metresPerUnit;
  // Short of full compensation, so that plains still look gentler than mountains.
  const fitting = Math.max(1, Math.min(MAX_EXAGGERATION, (DRAWN_SLOPE / steep) ** 0.9));
  return {
    metresPerUnit,
    exaggeration: options.exaggeration ?? Number(fitting.toPrecision(2)),
    seaLevel,
    deepest: low ?? quantile(seaHeights, 0.005) ?? shore,
    lowestLand,
    medianLand: isFixed ? lowestLand + USUAL_MEDIAN * relief : quantile(landHeights, 0.5) ?? shore,
    highestLand,
  };
}

export function quantile(sorted: ArrayLike<number>, share: number): number | undefined {
  return sorted[Math.round(share * (sorted.length - 1))];
}
