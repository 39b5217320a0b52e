// Coastal erosion by the statistics of waves: the more of them reach a height, the less of it is left.
import type { Context } from "../../core/context.ts";
import { distanceTo } from "../../raster/distance.ts";
import { type Grid, wholeOf, type Window } from "../../raster/grid.ts";
import { type CellMetrics, cellMetrics, meanCellSize } from "../../raster/metrics.ts";
import { placeOn } from "../../raster/place.ts";
import { metresPerHeightUnit, type Surface, valueRange } from "../../raster/raster.ts";
import { connectedSea } from "../../flow/sea/connected.ts";
import { streamKey } from "../../core/numeric/random.ts";
import { solidNoise } from "../../core/numeric/solid_noise.ts";
import { type Ledger, volumeChange } from "../ledger.ts";
import { sampleCut, warnOfInlandCut } from "./inland.ts";
import { placeWaves, type Waves, type WaveSettings } from "./waves.ts";

export interface CoastalSettings {
  readonly power: number;
  readonly edgeSoftness: number;
  /** Metres. */
  readonly noiseScale: number;
  readonly noiseBlend: number;
  /** Metres. */
  readonly reach?: number;
  readonly seed: number;
}

/** The cells of one window. `distances` are to the open sea, and come with `reach`. */
export interface WaveZone {
  readonly values: Float32Array;
  readonly distances?: Float32Array;
  readonly mask?: Float32Array;
}

// Wave heights follow an exponential law; this many mean heights lie between the least and greatest.
const RARITY = 2;
const NOISE_CELLS = 60;
const OCTAVES = 4;
const BAND_CELLS = 2 ** 18;

export async function erodeCoast(
  dem: Surface,
  given: WaveSettings & Omit<CoastalSettings, "noiseScale"> & {
    noiseScale?: number;
    mask?: Float32Array;
  },
  context: Context,
): Promise<{ heights: Float32Array; ledger: Ledger; waves: Waves; noiseScale: number }> {
  const { grid, values } = dem, { width, height } = grid;
  const metrics = cellMetrics(grid), metresPerUnit = metresPerHeightUnit(dem);
  const waves = placeWaves(valueRange(values), metresPerUnit, given);
  const settings = { ...given, noiseScale: given.noiseScale ?? suitableNoiseScale(metrics) };
  const distances = given.reach === undefined ? undefined : distanceTo(
    connectedSea(dem, metrics, waves.water, { withNodata: true }),
    metrics,
    given.reach,
  );
  const heights = new Float32Array(values.length);
  for (let row = 0, rows = Math.ceil(BAND_CELLS / width); row < height; row += rows) {
    await context.progress(row / height);
    const window = { col: 0, row, width, height: Math.min(rows, height - row) };
    const band = (all?: Float32Array): Float32Array | undefined =>
      all?.subarray(row * width, (row + window.height) * width);
    const shore = { values: band(values)!, distances: band(distances), mask: band(given.mask) };
    heights.set(cutShore(grid, window, shore, waves, settings), row * width);
  }
  const { lowered } = volumeChange(values, heights, metrics, metresPerUnit);
  if (lowered === 0) context.warn(coastUnchanged(waves, given, metresPerUnit));
  if (given.reach === undefined) {
    warnOfInlandCut(grid, sampleCut(grid, wholeOf(grid), values, heights), waves.water, context);
  }
  return { heights, ledger: coastalLedger(lowered), waves, noiseScale: settings.noiseScale };
}

export function suitableNoiseScale(metrics: CellMetrics): number {
  return Number((NOISE_CELLS * meanCellSize(metrics)).toPrecision(2));
}

export function coastalLedger(lowered: number): Ledger {
  return { erodedVolume: lowered, depositedVolume: 0, exportedVolume: lowered, addedVolume: 0 };
}

/** The new heights of a window of a grid. No cell depends on another. */
export function cutShore(
  grid: Grid,
  window: Window,
  { values, distances, mask }: WaveZone,
  { water, low, high }: Waves,
  { power, edgeSoftness, noiseScale, noiseBlend, reach = Infinity, seed }: CoastalSettings,
): Float32Array {
  const heights = values.slice();
  const hardnessAt = rockHardness(grid, noiseScale, seed);
  for (let cell = 0; cell < values.length; cell++) {
    const height = values[cell], inland = distances ? distances[cell] / reach : 0;
    if (!(height > water && height < high && inland < 1)) continue;
    const col = window.col + cell % window.width;
    const row = window.row + Math.floor(cell / window.width);
    // Hard rock shortens the waves' reach both upward and inland, and is left as headlands.
    const yielding = noiseBlend === 0 ? 1 : 1 - noiseBlend * hardnessAt(col, row);
    const up = height <= low ? 0 : (height - low) / (high - low);
    const exposure = shareReaching(up / yielding) * shareReaching(inland / yielding);
    const wear = power * power * (edgeSoftness === 0 ? exposure : exposure ** (1 + edgeSoftness));
    heights[cell] = height - (height - water) * wear / (1 + wear) * (mask ? mask[cell] : 1);
  }
  return heights;
}

/** The share of the waves that get a given part of the way that the greatest gets. */
function shareReaching(part: number): number {
  return part < 1 ? Math.expm1(RARITY * (1 - part)) / Math.expm1(RARITY) : 0;
}

/** From 0 to 1, by place on the ground. */
function rockHardness(
  grid: Grid,
  scale: number,
  seed: number,
): (col: number, row: number) => number {
  const key = streamKey(seed, "coastal rock"), t = grid.transform;
  const place = placeOn(grid, 1 / scale), point = new Float64Array(3);
  return (col, row) => {
    const across = col + 0.5, down = row + 0.5;
    place(t[0] + across * t[1] + down * t[2], t[3] + across * t[4] + down * t[5], point);
    let sum = 0;
    for (let octave = 0, size = 1; octave < OCTAVES; octave++, size *= 2) {
      sum += solidNoise(key + octave, point[0] * size, point[1] * size, point[2] * size + 0.3) /
        size;
    }
    return 0.5 + 0.5 * sum / Math.sqrt(1 + sum * sum);
  };
}

/** Why a run changed nothing, and what to try. */
export function coastUnchanged(
  { water, high }: Waves,
  { power, reach, mask }: Pick<CoastalSettings, "power" | "reach"> & { mask?: unknown },
  metresPerUnit: number,
): string {
  const metres = (height: number): string => `${Number((height * metresPerUnit).toFixed(2))} m`;
  if (power === 0) return "Nothing changed: power is 0.";
  const within = [
    reach !== undefined && ` within ${reach} m of the open sea`,
    mask && " in the mask",
  ]
    .filter(Boolean).join(" and");
  return `Nothing changed: no land${within} lies between the water, at ${metres(water)}, and ` +
    `the highest waves, at ${metres(high)}. Try a higher max-wave-height or another sea-level.`;
}
