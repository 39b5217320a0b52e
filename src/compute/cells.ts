// SIMD loops over arrays that live anywhere: they pass through a small arena that stays in cache.
import { WASM } from "./kernels/cells.ts";
import { createArena, instantiate } from "./memory.ts";

interface Kernel {
  scan(at: number, end: number, result: number): void;
  scanWide(at: number, end: number, result: number): void;
  flagged(bytes: number, count: number, mask: number, first: number, list: number): number;
  compare(before: number, after: number, bytes: number, wide: boolean, result: number): void;
  undoFloatRow(from: number, to: number, count: number, sums: number): void;
  decodeLzw(...pointers: number[]): number;
}

interface Bench {
  readonly kernel: Kernel;
  readonly input: Uint8Array;
  readonly output: Uint8Array;
  readonly table: Uint8Array;
}

export interface CellScan {
  /** With nothing but NaN, `min` is above `max`. */
  readonly min: number;
  readonly max: number;
  readonly holes: boolean;
}

const SCAN_CELLS = 4096;
const KEPT_BYTES = 2 ** 23;
// An LZW string is copied whole, even where that passes the end.
const LZW_TABLE_SIZE = 4096, SLACK = LZW_TABLE_SIZE + 64, TABLE_BYTES = 4 * SLACK;

// One for each thread. Its pages cost nothing until they are used.
let kept: Bench | undefined;

function benchFor(bytes: number): Bench {
  return bytes <= KEPT_BYTES ? kept ??= createBench(KEPT_BYTES) : createBench(bytes);
}

function createBench(bytes: number): Bench {
  const { memory, arrays } = createArena({
    input: [Uint8Array, bytes + SLACK],
    output: [Uint8Array, bytes + SLACK],
    table: [Uint8Array, TABLE_BYTES + SLACK],
  });
  return { ...arrays, kernel: instantiate<Kernel>(WASM, memory) };
}

/** As `valueRange`, several times as fast, and whether any cell is NaN. */
export function scanCells(values: Float32Array | Float64Array): CellScan {
  const { kernel, input: { buffer, byteOffset: at }, table } = benchFor(8 * SCAN_CELLS);
  const isWide = values instanceof Float64Array, type = isWide ? Float64Array : Float32Array;
  const scan = isWide ? kernel.scanWide : kernel.scan, count = 16 / type.BYTES_PER_ELEMENT;
  const cells = new type(buffer as ArrayBuffer, at, SCAN_CELLS + 8);
  const lanes = new type(buffer as ArrayBuffer, table.byteOffset, 3 * count);
  let min = Infinity, max = -Infinity, holes = false;
  for (let first = 0; first < values.length; first += SCAN_CELLS) {
    const part = values.subarray(first, first + SCAN_CELLS);
    cells.set(part);
    cells.fill(part[0], part.length, part.length + 8);
    scan(at, at + part.byteLength, table.byteOffset);
    for (let lane = 0; lane < count; lane++) {
      min = Math.min(min, lanes[lane]), max = Math.max(max, lanes[count + lane]);
      holes ||= lanes[2 * count + lane] !== 0;
    }
  }
  return { min, max, holes };
}

/** Lists the cells from `start` up to `end` whose byte has a bit of `mask`; returns their number. */
export function listFlagged(
  bytes: Uint8Array,
  mask: number,
  start: number,
  end: number,
  list: Int32Array,
): number {
  const { kernel, input, output } = benchFor(4 * (end - start));
  input.set(bytes.subarray(start, end));
  input.fill(0, end - start, end - start + 32);
  const count = kernel.flagged(input.byteOffset, end - start, mask, start, output.byteOffset);
  list.set(new Int32Array(output.buffer, output.byteOffset, count));
  return count;
}

/** Of `after` minus `before`, where both have a value: the sum, that of the sizes, and the extremes. */
export function compareCells(
  before: Float32Array | Float64Array,
  after: Float32Array | Float64Array,
): Record<"net" | "moved" | "highest" | "lowest", number> {
  const isWide = before instanceof Float64Array || after instanceof Float64Array;
  const type = isWide ? Float64Array : Float32Array, bytes = before.length * type.BYTES_PER_ELEMENT;
  const { kernel, input, output, table } = benchFor(bytes), buffer = input.buffer as ArrayBuffer;
  for (const [{ byteOffset }, values] of [[input, before], [output, after]] as const) {
    new type(buffer, byteOffset, values.length + 1).fill(0, -1).set(values);
  }
  kernel.compare(input.byteOffset, output.byteOffset, bytes, isWide, table.byteOffset);
  const lanes = new Float64Array(buffer, table.byteOffset, 8);
  return {
    net: lanes[0] + lanes[1],
    moved: lanes[2] + lanes[3],
    highest: Math.max(lanes[4], lanes[5]),
    lowest: Math.min(lanes[6], lanes[7]),
  };
}

/** Undoes TIFF's predictor 3 in place, on rows of `stride` bytes of single float32 samples. */
export function undoFloat32Rows(bytes: Uint8Array, stride: number): void {
  const { kernel, input } = benchFor(2 * stride + SLACK), at = input.byteOffset;
  const row = input.subarray(0, stride);
  for (let start = 0; start < bytes.length; start += stride) {
    row.set(bytes.subarray(start, start + stride));
    kernel.undoFloatRow(at, at, stride / 4, at + stride + 64);
    bytes.set(row, start);
  }
}

/** At least `length` bytes, unless the data ends or breaks first. Good until the next call. */
export function decodeLzw(stored: Uint8Array, length: number): Uint8Array {
  const { kernel, input, output, table } = benchFor(Math.max(stored.length, length));
  const to = output.byteOffset, starts = table.byteOffset;
  input.set(stored);
  const pointers = [input.byteOffset, stored.length, to, to + length, starts, starts + TABLE_BYTES];
  return output.subarray(0, (kernel.decodeLzw(...pointers) >>> 0) - to);
}
