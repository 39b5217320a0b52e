// Quantities that have a value at each node.
import type { Mesh } from "./mesh.ts";

/** Moves each value towards the mean of its neighbours, in place. */
export function smooth(mesh: Mesh, values: Float32Array, passes: number): void {
  for (let left = passes; left > 0; left--) {
    relax(mesh, values.slice(), values, 0.75 * Math.min(1, left));
  }
}

function relax(
  { size, first, links }: Mesh,
  from: Float32Array,
  to: Float32Array,
  share: number,
): void {
  for (let node = 0, link = 0; node < size; node++) {
    const end = first[node + 1], count = end - link;
    let sum = 0;
    for (; link < end; link++) sum += from[links[link]];
    to[node] += share * (sum / count - from[node]);
  }
}

/** The value that a given share of the whole weight lies at or below. */
export function weightedQuantile(
  values: Float32Array,
  weights: Float64Array,
  share: number,
): number {
  const BINS = 4096, bins = new Float64Array(BINS);
  let low = Infinity, high = -Infinity, wanted = 0;
  for (let index = 0; index < values.length; index++) {
    low = Math.min(low, values[index]);
    high = Math.max(high, values[index]);
    wanted += share * weights[index];
  }
  for (let pass = 0; pass < 2 && high > low; pass++) {
    const width = (high - low) / BINS;
    let below = 0, bin = 0;
    bins.fill(0);
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (value < low) below += weights[index];
      else if (value <= high) {
        bins[Math.min(BINS - 1, (value - low) / width | 0)] += weights[index];
      }
    }
    while (bin < BINS - 1 && (below += bins[bin]) < wanted) bin++;
    if (bin < BINS - 1) high = low + (bin + 1) * width;
    low += bin * width;
  }
  return high;
}
