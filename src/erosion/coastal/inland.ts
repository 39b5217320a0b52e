// Without `reach`, waves cut all low land. This notices when much of it is far from the sea.
import type { Context } from "../../core/context.ts";
import { connectedSea } from "../../flow/sea/connected.ts";
import { distanceTo } from "../../raster/distance.ts";
import type { Grid, Window } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize } from "../../raster/metrics.ts";
import { rescaledGrid } from "../../raster/rescale.ts";
import { forLattice, latticeSize } from "../../raster/sampling.ts";

/** A place on the sampling lattice, its height before, and how much it lost. */
export type CutSample = readonly [sample: number, height: number, cut: number];

// Chosen by eye on the islands of noise-terrain and on SRTM coasts: beyond this far from the sea,
// or a quarter of a small map, a planed valley no longer reads as shore.
const FAR_METRES = 2000, FAR_SHARE_OF_MAP = 1 / 4, FAR_SAMPLES = 4;
const TOLERATED_SHARE = 0.2;

/** `before` and `after` are the heights of `window`. */
export function sampleCut(
  grid: Grid,
  window: Window,
  before: Float32Array,
  after: Float32Array,
): CutSample[] {
  const samples: CutSample[] = [];
  forLattice(grid, window, (cell, sample) => {
    if (!Number.isNaN(before[cell])) {
      samples.push([sample, before[cell], before[cell] - after[cell]]);
    }
  });
  return samples;
}

/** `water` is the sea's height in the DEM's unit. */
export function warnOfInlandCut(
  grid: Grid,
  samples: readonly CutSample[],
  water: number,
  context: Pick<Context, "warn">,
): void {
  const lattice = rescaledGrid(grid, latticeSize(grid)), { width, height } = lattice;
  const values = new Float32Array(width * height).fill(NaN), cuts = new Float64Array(values.length);
  for (const [sample, before, cut] of samples) [values[sample], cuts[sample]] = [before, cut];
  const metrics = cellMetrics(lattice), step = meanCellSize(metrics);
  const shore = Math.min(FAR_METRES, FAR_SHARE_OF_MAP * step * Math.max(width, height));
  const far = Number(Math.max(shore, FAR_SAMPLES * step).toPrecision(2));
  const sea = connectedSea({ grid: lattice, values }, metrics, water, { withNodata: true });
  const distances = distanceTo(sea, metrics, far);
  let total = 0, inland = 0;
  cuts.forEach((cut, sample) => {
    const volume = cut * metrics.area[Math.floor(sample / width)];
    total += volume;
    if (distances[sample] > far) inland += volume;
  });
  if (!(inland > TOLERATED_SHARE * total)) return;
  const share = `${Math.round(100 * inland / total)}% of the rock that was cut`;
  context.warn(
    `${share} lay over ${far} m from the open sea, so inland valleys are planed too. To cut ` +
      `only the coast, set reach, for example to ${far / 2}.`,
  );
}
