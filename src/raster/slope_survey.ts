import { wholeOf, type Window } from "./grid.ts";
import type { CellMetrics } from "./metrics.ts";
import { COL_STEP, ROW_STEP, stepLengths } from "./neighbours.ts";

const SAMPLES = 60_000;
// Bins are equal steps in the logarithm of the slope, to serve planets and cliffs alike.
const BINS_PER_OCTAVE = 16, FLATTEST_OCTAVE = -24, BINS = 32 * BINS_PER_OCTAVE;

/** The spacing of the cells to survey, so that a DEM of any size takes a moment. */
export function surveySpacing(cells: number): number {
  return Math.ceil(Math.sqrt(cells / SAMPLES));
}

/** Calls `visit` with the tangent of the steepest way down from every `spacing`th cell that has one. */
export function forSlopes(
  values: Float32Array,
  metrics: CellMetrics,
  metresPerUnit: number,
  spacing: number,
  visit: (tangent: number) => void,
  part?: Window,
): void {
  const height = metrics.area.length, width = values.length / height;
  const lengths = stepLengths(metrics);
  part ??= wholeOf({ width, height });
  for (let row = part.row; row < part.row + part.height; row += spacing) {
    for (let col = part.col; col < part.col + part.width; col += spacing) {
      let steepest = 0;
      for (let direction = 0; direction < 8; direction++) {
        const toRow = row + ROW_STEP[direction];
        let toCol = col + COL_STEP[direction];
        if (metrics.wraps) toCol = (toCol + width) % width;
        if (toRow < 0 || toRow >= height || toCol < 0 || toCol >= width) continue;
        const drop = values[row * width + col] - values[toRow * width + toCol];
        const slope = drop / lengths[row * 8 + direction];
        if (slope > steepest) steepest = slope;
      }
      if (steepest > 0) visit(steepest * metresPerUnit);
    }
  }
}

/** Counts of slopes. The order in which they are added does not matter. */
export class SlopeHistogram {
  readonly #counts = new Float64Array(BINS);

  readonly add = (tangent: number): void => {
    const bin = Math.floor((Math.log2(tangent) - FLATTEST_OCTAVE) * BINS_PER_OCTAVE);
    this.#counts[Math.max(0, Math.min(BINS - 1, bin))]++;
  };

  /** The angle, in degrees, below which a share of the slopes lie; 0 if there are none. */
  angleAt(share: number): number {
    let left = share * this.#counts.reduce((sum, count) => sum + count);
    if (left === 0) return 0;
    const bin = this.#counts.findIndex((count) => (left -= count) <= 0);
    return degreesOf(2 ** (bin / BINS_PER_OCTAVE + FLATTEST_OCTAVE));
  }
}

export function degreesOf(tangent: number): number {
  return Math.atan(tangent) * 180 / Math.PI;
}
