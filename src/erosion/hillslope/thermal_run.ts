// Iterates the thermal kernel over a block of heights, passing over the parts that have settled.
import { createArena, sharedArray } from "../../compute/memory.ts";
import { withPool } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import type { CellMetrics } from "../../raster/metrics.ts";
import type { Field } from "../../raster/raster.ts";
import { type LayeredBlock, layeredTalus } from "../strata/talus.ts";
import { RECORD_LENGTH, writeEdgeRecords } from "./thermal_edges.ts";
import {
  BAND_ROWS,
  BLOCK_COLUMNS,
  PAD,
  SCRATCH_ROWS,
  type Shared,
  THERMAL_WORK,
} from "./thermal_tasks.ts";

export type Distribution = `${"multi" | "single"}-${"moore" | "neumann"}`;

export interface ThermalSettings {
  iterations: number;
  /** Degrees. */
  talusAngle: Field;
  /** Percent. */
  abrasion: number;
  /** Percent. */
  deposit: number;
  distribution: Distribution;
  smooth: boolean;
  mask?: Float32Array;
}

/** Heights, with what must be known of the whole DEM if they are only a window of it. */
export interface ThermalTerrain {
  values: Float32Array;
  metrics: CellMetrics;
  metresPerUnit: number;
  /** From `heightQuantum`. */
  quantum: number;
  layers?: LayeredBlock;
}

const ERODING = 0, SMOOTHING = 1;
const SMOOTHING_STRENGTH = 0.1;
const CELL_STEPS_FOR_A_THREAD = 2e7;

/** The least change that float32 can hold at every height of a range. Debris moves in these. */
export function heightQuantum({ min, max }: { min: number; max: number }): number {
  return 2 ** (Math.floor(Math.log2(Math.max(-min, max, 2 ** -60))) - 23);
}

/** How many cells away one iteration can have an effect. */
export function thermalReach(
  { distribution, smooth }: Pick<ThermalSettings, "distribution" | "smooth">,
): number {
  return (distribution.startsWith("single") ? 2 : 1) + (smooth ? 1 : 0);
}

/** The new heights, and the iterations that changed any. */
export async function runThermal(
  { values, metrics, metresPerUnit, quantum, layers }: ThermalTerrain,
  { iterations, talusAngle, abrasion, deposit, distribution, smooth, mask }: ThermalSettings,
  context: Context,
): Promise<{ heights: Float32Array; activeIterations: number }> {
  const height = metrics.area.length, width = values.length / height;
  const stride = Math.ceil(width / 4) * 4 + 2 * PAD, padded = stride * (height + 2);
  const bands = Math.ceil(height / BAND_ROWS), blocks = Math.ceil(width / BLOCK_COLUMNS);
  const single = distribution.startsWith("single");
  const worthwhile = Math.ceil(values.length * iterations / CELL_STEPS_FOR_A_THREAD);
  const threads = Math.max(1, Math.min(context.threads, bands, worthwhile));
  const { memory, arrays } = createArena({
    first: [Float32Array, padded],
    second: [Float32Array, padded],
    tangents: [Float32Array, typeof talusAngle === "number" && !layers ? 0 : padded],
    mask: [Float32Array, mask ? padded : 0],
    choices: [Int32Array, single ? padded : 0],
    eroding: [Float32Array, (height + 1) * RECORD_LENGTH],
    smoothing: [Float32Array, (height + 1) * RECORD_LENGTH],
    scratch: [Float32Array, threads * SCRATCH_ROWS * stride],
    changed: [Uint8Array, bands * blocks],
  });
  const pointer = (array: Float32Array | Int32Array): number => array.length && array.byteOffset;
  const layout = { width, height, stride, wraps: metrics.wraps };
  const shared: Shared = {
    ...layout,
    memory,
    mask: pointer(arrays.mask),
    scratch: pointer(arrays.scratch),
    joined: sharedArray(Int32Array, 1),
    awake: sharedArray(Uint8Array, bands * blocks).fill(1),
    changed: arrays.changed,
    layered: layers && {
      ...layeredTalus(
        layers,
        typeof talusAngle === "number"
          ? Math.fround(tangentOf(talusAngle))
          : talusAngle.map(tangentOf),
        quantum,
        metrics.dx.map((dx, row) => metresPerUnit / Math.hypot(dx, metrics.dy[row])),
      ),
      tangents: arrays.tangents,
    },
    rules: [
      [
        pointer(arrays.eroding),
        pointer(arrays.tangents),
        pointer(arrays.choices),
        typeof talusAngle === "number" ? tangentOf(talusAngle) : 0,
        deposit / 100,
      ],
      [pointer(arrays.smoothing), 0, 0, 0, 1],
    ],
  };

  return await withPool({ threads }, THERMAL_WORK, shared, async (pool) => {
    const unit = quantum * metresPerUnit;
    const neighbours = distribution.endsWith("moore") ? "moore" : "neumann";
    writeEdgeRecords(arrays.eroding, metrics, neighbours, abrasion / 100, unit);
    if (smooth) writeEdgeRecords(arrays.smoothing, metrics, "moore", SMOOTHING_STRENGTH, unit);
    if (mask) pad(mask, arrays.mask, layout, 1, 0);
    if (typeof talusAngle !== "number" && !layers) {
      pad(talusAngle.map(tangentOf), arrays.tangents, layout, 1, 0);
    }
    let [z, next] = [arrays.first, arrays.second];
    pad(values, z, layout, 1 / quantum, NaN);
    fillPadding(next, layout, NaN);

    const step = (rule: number): void => {
      pool.run("erode", bands, rule, z.byteOffset, next.byteOffset);
      [z, next] = [next, z];
      joinSeam(z, layout);
    };
    let done = 0;
    for (; done < iterations; done++) {
      await context.progress(done / iterations);
      if (layers) {
        pool.run("expose", bands, z.byteOffset);
        joinSeam(arrays.tangents, layout);
      }
      if (single) {
        pool.run("choose", bands, ERODING, z.byteOffset);
        joinSeam(arrays.choices, layout);
      }
      step(ERODING);
      if (smooth) step(SMOOTHING);
      if (!wakeAroundChanges(shared, blocks, metrics.wraps)) break;
    }
    return { heights: unpad(z, values, layout, quantum), activeIterations: done };
  });
}

interface PaddedRows {
  width: number;
  height: number;
  stride: number;
  wraps: boolean;
}

function tangentOf(degrees: number): number {
  return Math.tan(Math.fround(degrees) * Math.PI / 180);
}

function fillPadding(
  padded: Float32Array,
  { width, height, stride }: PaddedRows,
  value: number,
): void {
  padded.fill(value, 0, stride + PAD);
  for (let row = 1; row <= height; row++) {
    padded.fill(value, row * stride + PAD + width, (row + 1) * stride + PAD);
  }
  padded.fill(value, (height + 1) * stride);
}

function pad(
  values: Float32Array,
  padded: Float32Array,
  layout: PaddedRows,
  scale: number,
  outside: number,
): void {
  const { width, height, stride } = layout;
  for (let row = 0; row < height; row++) {
    const from = row * width, to = (row + 1) * stride + PAD;
    for (let col = 0; col < width; col++) padded[to + col] = values[from + col] * scale;
  }
  fillPadding(padded, layout, outside);
  joinSeam(padded, layout);
}

function unpad(
  padded: Float32Array,
  original: Float32Array,
  { width, height, stride }: PaddedRows,
  scale: number,
): Float32Array {
  const values = new Float32Array(original.length);
  for (let row = 0; row < height; row++) {
    const from = (row + 1) * stride + PAD, to = row * width;
    for (let col = 0; col < width; col++) {
      const value = padded[from + col] * scale;
      // Adding nothing to −0 makes it +0.
      values[to + col] = value === 0 && original[to + col] === 0 ? original[to + col] : value;
    }
  }
  return values;
}

/** On a grid that wraps, copies each end column into the padding beyond the other. */
function joinSeam(
  padded: Float32Array | Int32Array,
  { width, height, stride, wraps }: PaddedRows,
): void {
  if (!wraps) return;
  for (let first = stride + PAD, row = 0; row < height; row++, first += stride) {
    padded[first - 1] = padded[first + width - 1];
    padded[first + width] = padded[first];
  }
}

/** A block whose surroundings did not change would not change either. False when none did. */
function wakeAroundChanges({ awake, changed }: Shared, blocks: number, wraps: boolean): boolean {
  const bands = changed.length / blocks;
  awake.fill(0);
  for (let index = changed.indexOf(1); index >= 0; index = changed.indexOf(1, index + 1)) {
    const band = Math.floor(index / blocks), block = index % blocks;
    for (let near = Math.max(band - 1, 0); near < Math.min(band + 2, bands); near++) {
      const first = near * blocks, end = first + blocks;
      awake.fill(1, first + Math.max(block - 1, 0), first + Math.min(block + 2, blocks));
      // The last block may be narrower than an iteration's reach.
      if (wraps && block === 0) awake.fill(1, Math.max(first, end - 2), end);
      if (wraps && block >= blocks - 2) awake[first] = 1;
    }
  }
  changed.fill(0);
  return awake.includes(1);
}
