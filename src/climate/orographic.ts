// Rain on slopes that face the wind: the linear model of Smith and Barstad (2004, Journal of the
// Atmospheric Sciences 61, 1377) with its two delays and without its airflow dynamics.
import type { CellMetrics } from "../raster/metrics.ts";
import type { Size } from "../raster/rescale.ts";
import { downwind, type Heading } from "./downwind.ts";

/** Metres that air travels while cloud turns into rain, and again while the rain falls. */
export const DRIFT = 4000;

/**
 * Yields each row with the slopes that its rain remembers: the slope along the wind, delayed twice
 * by `DRIFT`. Each row's slopes overwrite the last. Heights are in metres, without nodata.
 */
export function* delayedSlopes(
  heights: Float32Array,
  size: Size,
  metrics: CellMetrics,
  heading: Heading,
): Generator<[number, Float64Array]> {
  const { width } = size;
  const clouds = new Float64Array(width), rains = new Float64Array(width);
  let lastRow = 0;
  for (const { row, isFirst, step, along, cols, start } of downwind(size, metrics, heading)) {
    const here = row * width, before = isFirst ? here : lastRow, side = 1 - along;
    const drifts = step / DRIFT, kept = Math.exp(-drifts), perMetre = 1 / step;
    let height = heights[here + cols[0]], cloud = clouds[cols[0]], rain = rains[cols[0]];
    for (let index = 0; index < cols.length; index++) {
      const col = cols[index], next = heights[here + col];
      const slope = (next - along * height - side * heights[before + col]) * perMetre;
      // The exact solution over a step of constant slope.
      const excess = along * cloud + side * clouds[col] - slope;
      rain = slope + (along * rain + side * rains[col] - slope + excess * drifts) * kept;
      cloud = slope + excess * kept;
      // Over a wide sea the memory would fade into subnormal numbers, which are slow.
      if (Math.abs(rain) + Math.abs(cloud) < 1e-12) rain = cloud = 0;
      height = next;
      if (index < start) continue;
      clouds[col] = cloud;
      rains[col] = rain;
    }
    lastRow = here;
    yield [row, rains];
  }
}
