import { WGS84 } from "../../src/raster/crs.ts";
import { noise } from "../../src/core/numeric/noise.ts";
import { streamKey } from "../../src/core/numeric/random.ts";

export const UTM = { epsg: 32611, geometry: { kind: "projected", metresPerUnit: 1 } };

/** Run options that keep warnings out of the test log. */
export const QUIET = { onWarning() {} };

export function utmGrid(width, height, cellSize = 30) {
  return { width, height, transform: [400000, cellSize, 0, 4000000, 0, -cellSize], crs: UTM };
}

export function degreeGrid(width, height, west, north, step) {
  return { width, height, transform: [west, step, 0, north, 0, -step], crs: WGS84 };
}

export function rasterOf(grid, heightAt) {
  const values = Float32Array.from(
    { length: grid.width * grid.height },
    (_, cell) => heightAt(cell % grid.width, Math.floor(cell / grid.width)),
  );
  return { grid, values };
}

/** Seeded hills between 0 and `relief`. */
export function hills(grid, seed = 1, relief = 1000) {
  const key = streamKey(seed, "test hills");
  return rasterOf(grid, (col, row) => relief * (1 + fractalNoise(key, col / 40, row / 40, 5)) / 2);
}

/** Octaves of `noise`, each half as wide and half as strong, from −1 to 1. */
function fractalNoise(key, x, y, octaves) {
  let sum = 0, total = 0;
  for (let octave = 0, amplitude = 1; octave < octaves; octave++, amplitude /= 2) {
    sum += amplitude * noise(key + octave, x, y);
    total += amplitude;
    // Turning each octave keeps the lattices from lining up.
    const turned = 1.6 * x - 1.2 * y + 17.3;
    y = 1.2 * x + 1.6 * y + 5.9;
    x = turned;
  }
  return sum / total;
}
