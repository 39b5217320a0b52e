// Runs src/compute/assembly/paths.ts. Bands pass through a small memory of the thread's own, so the
// grid may exceed 4 GiB.
import { WASM } from "../compute/kernels/paths.ts";
import { createArena, instantiate } from "../compute/memory.ts";
import { bandRows, codeOffsets, type FlowDirections, OUTLET } from "./lattice.ts";

type Kernel = Record<"countPits" | "label" | "sum", (...args: number[]) => number>;

/** Each takes the cells of a band, from `start` up to `end`. */
export interface BandPaths {
  countPits(start: number, end: number): number;
  /** Pits are numbered from `firstBasin`. A path that leaves the band gets `~cell` of where to. */
  label(labels: Int32Array, start: number, end: number, firstBasin: number): void;
  /** Sums what does not depend on other bands, and counts in `waiting` what each cell still lacks. */
  sum(totals: Float64Array, waiting: Uint8Array, start: number, end: number): void;
  /** The band's own runoff goes here before `sum`. */
  readonly runoff: Float64Array;
}

export function bandPaths(flow: FlowDirections): BandPaths {
  const { width, codes } = flow, cells = bandRows(flow) * width, halo = 2 * width;
  // Pages cost nothing until they are touched.
  const { memory, arrays: own } = createArena({
    offsets: [Int32Array, 128],
    codes: [Uint8Array, cells + 2 * halo + 16],
    waiting: [Uint8Array, cells + 2 * halo],
    cells: [Int32Array, cells + 1],
    labels: [Int32Array, cells],
    totals: [Float64Array, cells],
  });
  const kernel = instantiate<Kernel>(WASM, memory);
  const [codesAt, waitingAt] = [own.codes.byteOffset + halo, own.waiting.byteOffset + halo];
  const paths = [codesAt, own.offsets.byteOffset], cellsAt = own.cells.byteOffset;
  own.offsets.set(codeOffsets(flow));

  /** With a `margin` of cells on each side. Beyond the grid, and after them, lie outlets. */
  function load(start: number, end: number, margin = 0): void {
    const from = Math.max(0, start - margin), to = Math.min(codes.length, end + margin);
    own.codes.fill(OUTLET, halo - margin, halo + from - start);
    own.codes.set(codes.subarray(from, to), halo + from - start);
    own.codes.fill(OUTLET, halo + to - start, halo + end - start + margin + 16);
  }

  return {
    runoff: own.totals,
    countPits(start, end): number {
      load(start, end);
      return kernel.countPits(codesAt, end - start);
    },
    label(labels, start, end, firstBasin): void {
      load(start, end);
      kernel.label(...paths, cellsAt, own.labels.byteOffset, end - start, start, firstBasin);
      labels.set(own.labels.subarray(0, end - start), start);
    },
    sum(totals, waiting, start, end): void {
      load(start, end, width);
      own.waiting.fill(0);
      kernel.sum(...paths, waitingAt, own.totals.byteOffset, cellsAt, width, end - start);
      totals.set(own.totals.subarray(0, end - start), start);
      waiting.set(own.waiting.subarray(halo, halo + end - start), start);
    },
  };
}
