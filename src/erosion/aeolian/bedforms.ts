// The sand that the wind starts from. An even sheet would need a hundred wavelengths of travel to
// gather in the low ground and coarsen into large dunes, so it is heaped there, at their spacing.
import { noise } from "../../core/numeric/noise.ts";
import { streamKey } from "../../core/numeric/random.ts";
import type { WindPlan } from "./plan.ts";
import { stalledAir } from "./saltation.ts";
import { smoothed, type Terrain, volumeOf, withVolume } from "./terrain.ts";

// In wavelengths, chosen by eye on the Taklamakan: the reach over which sand gathers, and the size
// of a district of larger or smaller dunes.
const GATHERING = 4, DISTRICT = 9;
// The wavelengths of the two families of ridges, against the mean. Some ridges will merge.
const LONG = 1.02, SHORT = 0.78;
// The share of a ridge's width that its windward side takes.
const STOSS = 0.68;
const LEVELS = 256;

/** `middle` is the map's, in columns and rows. Depths are in the DEM's unit, and keep their volume. */
export function heaped(
  terrain: Terrain,
  sand: Float32Array,
  bare: Float32Array,
  middle: readonly [number, number],
  plan: WindPlan,
): Float32Array {
  const { width, height, dx, dy } = terrain, { wavelength, normal: [nx, ny] } = plan;
  const key = streamKey(plan.seed, "dunes"), stoss = plan.winds.length > 1 ? 0.55 : STOSS;
  const ridges = new Float32Array(sand.length), supply = gathered(terrain, sand, bare, plan);
  for (let row = 0, cell = 0; row < height; row++) {
    const y = (row + 0.5 - middle[1]) * dy[height >> 1] / wavelength;
    for (let col = 0; col < width; col++, cell++) {
      const x = (col + 0.5 - middle[0]) * dx[row] / wavelength;
      const u = x * nx + y * ny, v = y * nx - x * ny, cover = 2 * supply[cell] / plan.height;
      const district = noise(key, u / DISTRICT, v / DISTRICT);
      ridges[cell] = ridgeAt(key, u, v, district, stoss, plan.winds.length > 1 ? 0.3 : 1, cover);
      supply[cell] += 0.3 * district * Math.min(supply[cell], plan.height / 2);
    }
  }
  const floorOf = floors(ridges);
  const held = sand.map((depth, cell) => depth * (1 - bare[cell]));
  const dunes = supply.map((depth, cell) =>
    depth && plan.height * Math.max(0, ridges[cell] - floorOf(depth / plan.height))
  );
  const loose = volumeOf(terrain, sand) - volumeOf(terrain, held);
  return withVolume(terrain, dunes, loose).map((depth, cell) => depth + held[cell]);
}

/**
 * A ridge's height from 0 to about 1, at `u` across the crests and `v` along them. Its phase is that
 * of a sum of waves whose strengths drift, so ridges end and fork where the sum is 0.
 */
function ridgeAt(
  key: number,
  u: number,
  v: number,
  district: number,
  stoss: number,
  bends: number,
  cover: number,
): number {
  const bent = u +
    bends * (0.2 * noise(key + 1, u / 2.5, v / 1.9) + 0.5 * noise(key + 2, u / 8, v / 6));
  let real = 0, imaginary = 0;
  for (let family = 0; family < 2; family++) {
    const weight = Math.max(0, 0.5 + (family ? 1.2 : -1.2) * district);
    const drift = 1.6 * noise(key + 3 + family, u / 4, v * bends / 4);
    const phase = 2 * Math.PI * bent / (family ? LONG : SHORT) + drift;
    real += weight * Math.cos(phase), imaginary += weight * Math.sin(phase);
  }
  const turn = Math.atan2(imaginary, real) / (2 * Math.PI) + 0.5;
  const profile = turn < stoss ? turn / stoss : (1 - turn) / (1 - stoss);
  // On thin sand a ridge breaks into heaps.
  const knobs = bends * (0.15 + 0.4 * Math.max(0, 1 - 2 * cover));
  return profile * (1 + knobs * Math.tanh(2 * noise(key + 5, u / 1.7, v / 1.3)));
}

/** The level above which the ridges hold a given mean depth. */
function floors(ridges: Float32Array): (depth: number) => number {
  const counts = new Float64Array(LEVELS), step = 2 / LEVELS, above = new Float64Array(LEVELS + 1);
  for (const ridge of ridges) counts[Math.floor(ridge / step)] += 1 / ridges.length;
  for (let level = LEVELS - 1, share = 0; level >= 0; share += counts[level--]) {
    above[level] = above[level + 1] + (share + counts[level] / 2) * step;
  }
  return (depth) => {
    if (depth >= above[0]) return above[0] - depth;
    let level = 0;
    for (let stride = LEVELS / 2; stride >= 1; stride /= 2) {
      if (above[level + stride] > depth) level += stride;
    }
    return step * (level + (above[level] - depth) / (above[level] - above[level + 1]));
  };
}

/** Loose sand leaves ground that is rough or stands above its surroundings, for the feet of hills. */
function gathered(
  terrain: Terrain,
  sand: Float32Array,
  bare: Float32Array,
  plan: WindPlan,
): Float32Array {
  const { wavelength, height } = plan, stalled = stalledAir(terrain, plan.winds[0], plan);
  const around = (values: Float32Array): Float32Array =>
    smoothed(terrain, values, GATHERING * wavelength);
  const { rock } = terrain, level = around(rock), loose = sand.map((it, cell) => it * bare[cell]);
  const relief = smoothed(terrain, rock, wavelength / 3).map((it, cell) =>
    Math.max(0, rock[cell] - it)
  );
  const rough = smoothed(terrain, relief, wavelength / 3);
  const held = loose.map((depth, cell) => {
    const exposure = (1.2 * (rock[cell] - level[cell]) + 24 * rough[cell]) / height;
    return depth * (1 + 2.5 * Math.min(1, stalled[cell])) /
      (1 + Math.exp(Math.min(30, exposure - 2)));
  });
  const had = around(loose), has = around(held);
  return held.map((depth, cell) => depth * had[cell] / has[cell] || 0);
}
