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

/** Gives each of `into` the value at a place, of which `places` has the x, y and z. */
export type Sampler = (places: Float64Array, into: Float32Array) => void;

// The numbers of a node near the place: x, y and z, its slope, its value, and its reach as 1/r².
const NEAR_SIZE = 8, MOST_NEAR = 64;

/**
 * A smooth surface through the values: nearby nodes each carry their slope to the point, and the
 * nearer count for more (a modified Shepard method). Unlike flat triangles, it shows no facets.
 * It is quickest where each place lies close to the one before.
 */
export function smoothSampler(mesh: Mesh, values: Float32Array): Sampler {
  const { first, links, points, areas } = mesh, slopes = slopesOf(mesh, values);
  const near = new Float64Array(NEAR_SIZE * MOST_NEAR);

  /** Lists a node and its neighbours, on the side of the edges where a place is. */
  function gather(centre: number, places: Float64Array, place: number): number {
    const start = first[centre], count = Math.min(MOST_NEAR, first[centre + 1] - start + 1);
    const x = places[place], y = places[place + 1];
    for (let rank = 0, at = 0; rank < count; rank++, at += NEAR_SIZE) {
      const node = rank === 0 ? centre : links[start + rank - 1], from = 3 * node;
      near[at] = x + mesh.shortX(points[from] - x);
      near[at + 1] = y + mesh.shortY(points[from + 1] - y);
      near[at + 2] = points[from + 2];
      near[at + 3] = slopes[from], near[at + 4] = slopes[from + 1], near[at + 5] = slopes[from + 2];
      near[at + 6] = values[node], near[at + 7] = 1 / (1.55 * areas[node]);
    }
    return NEAR_SIZE * count;
  }

  return (places, into) => {
    let end = gather(mesh.nearestTo(places, 0), places, 0);
    for (let index = 0; index < into.length; index++) {
      const x = places[3 * index], y = places[3 * index + 1], z = places[3 * index + 2];
      const toX = x - near[0], toY = y - near[1], toZ = z - near[2];
      const own = toX * toX + toY * toY + toZ * toZ;
      // The list holds all that count while its first node is about the nearest.
      if (own * near[7] > 0.24) end = gather(mesh.nearestTo(places, 3 * index), places, 3 * index);
      let sum = 0, total = 0;
      for (let at = 0; at < end; at += NEAR_SIZE) {
        const dx = x - near[at], dy = y - near[at + 1], dz = z - near[at + 2];
        const rest = 1 - (dx * dx + dy * dy + dz * dz) * near[at + 7];
        const weight = (rest + Math.abs(rest)) * rest;
        sum += weight * (near[at + 6] + dx * near[at + 3] + dy * near[at + 4] + dz * near[at + 5]);
        total += weight;
      }
      into[index] = total > 0 ? sum / total : near[6];
    }
  };
}

/** Damped, since whole slopes overshoot. */
function slopesOf(mesh: Mesh, values: Float32Array): Float32Array {
  const { size, first, links, points } = mesh, slopes = new Float32Array(3 * size);
  for (let node = 0; node < size; node++) {
    let x = 0, y = 0, z = 0, spread = 0;
    for (let link = first[node]; link < first[node + 1]; link++) {
      const other = links[link], rise = values[other] - values[node];
      const dx = mesh.shortX(points[3 * other] - points[3 * node]);
      const dy = mesh.shortY(points[3 * other + 1] - points[3 * node + 1]);
      const dz = points[3 * other + 2] - points[3 * node + 2];
      x += rise * dx, y += rise * dy, z += rise * dz;
      spread += (dx * dx + dy * dy + dz * dz) / (2 * 0.6);
    }
    slopes[3 * node] = x / spread, slopes[3 * node + 1] = y / spread;
    slopes[3 * node + 2] = z / spread;
  }
  return slopes;
}
