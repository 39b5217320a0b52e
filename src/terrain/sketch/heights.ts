// Holds a carved surface to the heights that were asked for. Each result is a factor for each cell
// of the design.
import type { Canvas } from "./canvas.ts";
import type { Design } from "./design.ts";

// No one correction is larger. A summit that a gorge runs through cannot be had.
const MOST = 2;

/** What brings the highest ground of each range, and each summit, to its height. */
export function zoneFactors(
  { canvas, zones }: Design,
  heights: Float64Array,
  level: Canvas,
  step = 1e-9,
): Float32Array {
  const across = level.width / canvas.width, down = level.height / canvas.height;
  function highestIn(cell: number): number {
    const col = cell % canvas.width, row = Math.floor(cell / canvas.width);
    let highest = 0;
    for (let y = Math.floor(row * down); y < Math.min(level.height, (row + 1) * down); y++) {
      for (let x = Math.floor(col * across); x < Math.min(level.width, (col + 1) * across); x++) {
        highest = Math.max(highest, heights[y * level.width + x]);
      }
    }
    return highest;
  }
  const sums = new Float32Array(canvas.width * canvas.height), totals = sums.slice();
  for (const { height, weights, summit } of zones) {
    let highest = summit ? highestIn(canvas.cellAt(summit)) : 0;
    weights.forEach((weight, cell) => {
      if (!summit && weight > 0.5) highest = Math.max(highest, highestIn(cell));
    });
    const factor = highest > 0
      ? Math.max(1 / MOST, Math.min(MOST, step * Math.round(height / highest / step)))
      : 1;
    weights.forEach((
      weight,
      cell,
    ) => (sums[cell] += weight * (factor - 1), totals[cell] += weight));
  }
  return sums.map((sum, cell) => 1 + sum / Math.max(1, totals[cell]));
}

/** What brings the land's mean height around each place to that of a guide. */
export function guideFactors(
  { canvas, scale }: Design,
  means: Float32Array,
  heights: Float64Array,
  level: Canvas,
): Float32Array {
  const wide = Math.max(scale.rangeWidth / 6, 2 * level.cell), slack = 0.01 * scale.rangeHeight;
  const found = canvas.taken(new Float32Array(heights), level);
  const wanted = canvas.smoothed(
    means.map((mean, cell) => Number.isNaN(mean) ? found[cell] : mean),
    wide,
  );
  return canvas.smoothed(found, wide).map((own, cell) =>
    Math.max(1 / MOST, Math.min(MOST, (wanted[cell] + slack) / (Math.max(0, own) + slack)))
  );
}
