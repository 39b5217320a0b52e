// Thermal erosion's work on one band of rows, as every thread runs it.
import { WASM } from "../../compute/kernels/thermal.ts";
import { instantiate } from "../../compute/memory.ts";
import type { Work } from "../../compute/pool.ts";
import { type LayeredTalus, writeTangents } from "../strata/talus.ts";

/** Cells of padding left of each row, and at least as many right of it. */
export const PAD = 8;
export const BAND_ROWS = 32;
/** As BLOCK_BYTES in the kernel. */
export const BLOCK_COLUMNS = 128;
export const SCRATCH_ROWS = 8;

/** The arguments of the kernel's `setRule`. */
export type Rule = [
  records: number,
  tangents: number,
  choices: number,
  tangent: number,
  deposit: number,
];

export interface Shared {
  memory: WebAssembly.Memory;
  width: number;
  height: number;
  stride: number;
  /** Byte offsets; 0 for no mask. */
  mask: number;
  scratch: number;
  /** Counts the threads that have taken their scratch rows. */
  joined: Int32Array;
  rules: Rule[];
  /** For each block: whether to compute it, and whether it then changed. */
  awake: Uint8Array;
  changed: Uint8Array;
  /** For layered rock, and the tangents that it rewrites. */
  layered?: LayeredTalus & { tangents: Float32Array };
}

interface Kernel {
  setGrid(strideBytes: number, scratch: number, mask: number): void;
  setRule(...rule: Rule): void;
  choose(z: number, ...rectangle: number[]): void;
  erode(z: number, next: number, ...rectangleAndChanges: number[]): void;
}

type ThermalTasks = {
  expose(band: number, z: number): void;
  choose(band: number, rule: number, z: number): void;
  erode(band: number, rule: number, z: number, next: number): void;
};

export default function createTasks(shared: Shared): ThermalTasks {
  const { width, height, stride, awake, changed, rules } = shared;
  const kernel = instantiate<Kernel>(WASM, shared.memory);
  const thread = Atomics.add(shared.joined, 0, 1);
  kernel.setGrid(4 * stride, shared.scratch + 4 * stride * SCRATCH_ROWS * thread, shared.mask);
  const blocks = Math.ceil(width / BLOCK_COLUMNS);
  const byteOf = (block: number): number =>
    4 * (PAD + Math.min(block * BLOCK_COLUMNS, Math.ceil(width / 4) * 4));

  function forAwakeRuns(band: number, visit: (rectangle: number[], block: number) => void): void {
    const firstRow = 1 + band * BAND_ROWS, endRow = Math.min(firstRow + BAND_ROWS, 1 + height);
    for (let block = 0; block < blocks; block++) {
      const first = block;
      while (block < blocks && awake[band * blocks + block]) block++;
      if (block > first) {
        visit([firstRow, endRow, byteOf(first), byteOf(block)], band * blocks + first);
      }
    }
  }

  return {
    expose(band, z): void {
      const layered = shared.layered!, { tangents } = layered;
      const heights = new Float32Array(tangents.buffer, z, tangents.length);
      forAwakeRuns(band, ([firstRow, endRow, left, right]) => {
        const cols = [left / 4 - PAD, Math.min(width, right / 4 - PAD)];
        for (let row = firstRow; row < endRow; row++) {
          writeTangents(layered, heights, tangents, [row - 1, row * stride + PAD, ...cols]);
        }
      });
    },
    choose(band, rule, z): void {
      kernel.setRule(...rules[rule]);
      forAwakeRuns(band, (rectangle) => kernel.choose(z, ...rectangle));
    },
    erode(band, rule, z, next): void {
      kernel.setRule(...rules[rule]);
      forAwakeRuns(
        band,
        (rectangle, block) => kernel.erode(z, next, ...rectangle, changed.byteOffset + block),
      );
    },
  };
}

export const THERMAL_WORK: Work<Shared, ThermalTasks> = { url: import.meta.url, createTasks };
