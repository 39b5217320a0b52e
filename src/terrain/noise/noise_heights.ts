// Heights as a pure function of place: no cell depends on another, or on the window asked for.
import { rowBand, type Work } from "../../compute/pool.ts";
import type { Grid, Window } from "../../raster/grid.ts";
import { placeOn } from "../../raster/place.ts";
import { noise } from "../../core/numeric/noise.ts";
import { streamKey } from "../../core/numeric/random.ts";
import { solidNoise } from "../../core/numeric/solid_noise.ts";

export type NoiseKind = "smooth" | "ridged" | "billowy";

export interface NoiseSettings {
  readonly kind: NoiseKind;
  /** Metres from one large hill to the next. */
  readonly wavelength: number;
  readonly octaves: number;
  /** Metres. */
  readonly relief: number;
  readonly island: boolean;
  readonly seed: number;
}

type Noise = (key: number, x: number, y: number, z: number) => number;

// Neighbouring crests of the lattice noise lie about this many units apart.
const UNITS_PER_WAVE = 1.3;
// Rounds the creases of ridged and billowy noise, which would otherwise alias.
const CREASE = 0.0005;
const GAIN = 0.47;

/** The heights of a window of a grid, row by row, in metres. */
export function noiseHeights(
  grid: Grid,
  window: Window,
  settings: NoiseSettings,
  heights: Float32Array = new Float32Array(window.width * window.height),
): Float32Array {
  const { transform: t } = grid;
  const flat = (grid.crs?.geometry.kind ?? "projected") === "projected";
  const sample: Noise = flat ? noise : solidNoise;
  const place = placeOn(grid, UNITS_PER_WAVE / settings.wavelength);
  const key = streamKey(settings.seed, "noise terrain");
  const point = new Float64Array(3);
  for (let down = 0, cell = 0; down < window.height; down++) {
    for (let across = 0; across < window.width; across++) {
      const col = window.col + across + 0.5, row = window.row + down + 0.5;
      place(t[0] + col * t[1] + row * t[2], t[3] + col * t[4] + row * t[5], point);
      const level = landAt(sample, key, point, settings);
      heights[cell++] = settings.relief *
        (settings.island ? asIsland(level, col / grid.width, row / grid.height) : level);
    }
  }
  return heights;
}

/** From 0 to 1. The scale ignores the number of octaves, so more of them only add detail. */
function landAt(
  sample: Noise,
  key: number,
  point: Float64Array,
  { kind, octaves }: NoiseSettings,
): number {
  // The offsets keep the lattice, where noise is always 0, off the origin.
  let x = point[0] + 0.37, y = point[1] + 0.71, z = point[2] + 0.13;
  let sum = 0.5;
  for (let octave = 0, amplitude = (1 - GAIN) / 2; octave < octaves; octave++, amplitude *= GAIN) {
    let value: number;
    if (kind === "smooth") value = sample(key + octave, x, y, z);
    else {
      // Folding doubles the frequency, so it starts from half.
      const wide = sample(key + octave, x / 2, y / 2, z / 2);
      const fold = 2 * Math.sqrt(wide * wide + CREASE) - 0.85;
      value = kind === "ridged" ? -fold : fold;
    }
    // High ground is rough and low ground gentle, as where debris gathers.
    sum += amplitude * value * (octave === 0 ? 1 : Math.min(1, 0.25 + 1.25 * sum));
    const turned = 1.6 * x - 1.2 * y + 17.3;
    y = 1.2 * x + 1.6 * y + 5.9;
    x = turned;
    z = 2 * z + 3.1;
  }
  return Math.max(0, Math.min(1, sum));
}

/** Above 0 in the middle of the map and below it along every edge, whatever the level. */
function asIsland(level: number, across: number, down: number): number {
  const squared = Math.min(1, (2 * across - 1) ** 2 + (2 * down - 1) ** 2);
  const dome = 1 - squared;
  return level * (0.25 + 0.75 * dome) + 0.3 * dome * dome * dome - 0.3;
}

interface Shared {
  grid: Grid;
  window: Window;
  settings: NoiseSettings;
  heights: Float32Array;
}

type NoiseTasks = { fill(part: number, first: number, rows: number, parts: number): void };

export default function createTasks({ grid, window, settings, heights }: Shared): NoiseTasks {
  return {
    fill(part, first, rows, parts): void {
      const [from, to] = rowBand(rows, part, parts);
      const band = { ...window, row: window.row + first + from, height: to - from };
      noiseHeights(grid, band, settings, heights.subarray((first + from) * window.width));
    },
  };
}

export const NOISE_WORK: Work<Shared, NoiseTasks> = { url: import.meta.url, createTasks };
