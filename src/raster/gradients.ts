import type { CellMetrics } from "./metrics.ts";

/** Visits each cell of land with its gradient, in the DEM's unit for each metre. */
export function forGradients(
  heights: Float32Array,
  { dx, dy }: CellMetrics,
  sea: Uint8Array | undefined,
  visit: (slope: number, cell: number, row: number) => void,
): void {
  const rows = dx.length, width = heights.length / rows;
  for (let row = 0; row < rows; row++) {
    const below = row + 1 < rows ? width : row > 0 ? -width : 0;
    for (let cell = row * width, end = cell + width; cell < end; cell++) {
      const beside = cell + 1 < end ? cell + 1 : width > 1 ? cell - 1 : cell;
      if (sea && (sea[cell] | sea[beside] | sea[cell + below]) !== 0) continue;
      const east = (heights[beside] - heights[cell]) / dx[row];
      const south = (heights[cell + below] - heights[cell]) / dy[row];
      const slope = Math.sqrt(east * east + south * south);
      if (slope >= 0) visit(slope, cell, row);
    }
  }
}

/** The mean gradient of the land that slopes at all. */
export function meanSlope(heights: Float32Array, metrics: CellMetrics, sea?: Uint8Array): number {
  const sums = new Float64Array(2), { dx } = metrics;
  forGradients(heights, metrics, sea, (slope, _, row) => {
    sums[0] += slope * dx[row];
    if (slope > 0) sums[1] += dx[row];
  });
  return sums[1] > 0 ? sums[0] / sums[1] : 0;
}

const SAMPLED_CELLS = 2 ** 18;

/** The mean rise over `span` cells, against `span` rises over one: 1 on a plane, less if rough. */
export function smoothness(
  heights: Float32Array,
  width: number,
  span: number,
  sea?: Uint8Array,
): number {
  const height = heights.length / width, stride = Math.ceil(heights.length / SAMPLED_CELLS);
  let near = 0, far = 0;
  for (const [step, cols, rows] of [[1, width - span, height], [width, width, height - span]]) {
    for (let row = 0; row < rows; row += stride) {
      for (let cell = row * width, end = cell + cols; cell < end; cell++) {
        const next = cell + step, last = cell + span * step;
        if (sea && (sea[cell] | sea[next] | sea[last]) !== 0) continue;
        if (Number.isNaN(heights[cell] + heights[next] + heights[last])) continue;
        near += Math.abs(heights[next] - heights[cell]);
        far += Math.abs(heights[last] - heights[cell]);
      }
    }
  }
  return near > 0 ? far / (span * near) : 1;
}

/** How far a cell usually lies off the line between its neighbours in the row, doubled. */
export function meanBump(heights: Float32Array, width: number): number {
  let sum = 0, count = 0;
  for (let cell = 1; cell + 1 < heights.length; cell++) {
    const bump = Math.abs(heights[cell - 1] - 2 * heights[cell] + heights[cell + 1]);
    if (bump > 0 && (cell + 1) % width > 1) sum += bump, count++;
  }
  return count && sum / count;
}
