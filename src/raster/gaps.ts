// Values for the gaps of a raster from the cells around them, the same whole or in windows.
// The means of blocks are spread into empty blocks through a pyramid ("pull-push").
import type { Window } from "./grid.ts";
import type { Size } from "./rescale.ts";

/** A block's index, and the sum and the count of its cells that have a value. */
export type BlockSum = [block: number, sum: number, count: number];

/** A value for every block of a raster. Plain data. */
export interface Backdrop extends Size {
  /** Cells along a block's side. */
  readonly side: number;
  readonly values: readonly number[];
}

// Few enough to pass between tasks as JSON.
const BLOCKS_ACROSS = 128;

export function uniformBackdrop(value: number): Backdrop {
  return { width: 1, height: 1, side: 1, values: [value] };
}

/** `values` are those of a window of the grid. */
export function blockSums(values: Float32Array, window: Window, grid: Size): BlockSum[] {
  const { side, width } = blocksOf(grid), sums = new Map<number, BlockSum>();
  for (let row = 0, cell = 0; row < window.height; row++) {
    for (let col = window.col; col < window.col + window.width;) {
      const across = Math.floor(col / side);
      const block = Math.floor((window.row + row) / side) * width + across;
      const end = Math.min((across + 1) * side, window.col + window.width);
      let sum = 0, count = 0;
      for (; col < end; col++, cell++) {
        if (!Number.isNaN(values[cell])) sum += values[cell], count++;
      }
      const known = sums.get(block);
      if (known) known[1] += sum, known[2] += count;
      else if (count) sums.set(block, [block, sum, count]);
    }
  }
  return [...sums.values()];
}

/** `sums` are those of all the windows, in any order. */
export function backdropOf(sums: readonly BlockSum[], grid: Size): Backdrop {
  const blocks = blocksOf(grid), totals = new Float64Array(blocks.width * blocks.height);
  const counts = new Float64Array(totals.length);
  for (const [block, sum, count] of sums) totals[block] += sum, counts[block] += count;
  // Rounded, so that the order of the sums does not show.
  const means = Array.from(totals, (total, block) => Math.fround(total / counts[block]));
  return { ...blocks, values: spread(means, blocks) };
}

export function withoutGaps(
  values: Float32Array,
  { col, row, width }: Window,
  backdrop: Backdrop,
): Float32Array {
  if (!values.includes(NaN)) return values;
  return values.map((value, cell) =>
    Number.isNaN(value)
      ? valueAt(backdrop, col + cell % width, row + Math.floor(cell / width))
      : value
  );
}

function blocksOf({ width, height }: Size): Omit<Backdrop, "values"> {
  const side = Math.ceil(Math.max(width, height) / BLOCKS_ACROSS);
  return { side, width: Math.ceil(width / side), height: Math.ceil(height / side) };
}

function spread(means: number[], { width, height }: Size): number[] {
  if (means.length === 1 || !means.includes(NaN)) return means;
  const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
  const totals = new Float64Array(half.width * half.height), counts = totals.slice();
  means.forEach((mean, at) => {
    const parent = (Math.floor(at / width) >> 1) * half.width + (at % width >> 1);
    if (!Number.isNaN(mean)) totals[parent] += mean, counts[parent]++;
  });
  const values = spread(Array.from(totals, (total, at) => total / counts[at]), half);
  const coarse = { ...half, side: 2, values };
  return means.map((mean, at) =>
    Number.isNaN(mean) ? valueAt(coarse, at % width, Math.floor(at / width)) : mean
  );
}

function valueAt({ width, height, side, values }: Backdrop, col: number, row: number): number {
  const x = Math.max(0, Math.min(width - 1, (col + 0.5) / side - 0.5)), left = Math.floor(x);
  const y = Math.max(0, Math.min(height - 1, (row + 0.5) / side - 0.5)), top = Math.floor(y);
  const along = (start: number): number =>
    values[start + left] + (x - left) * (values[start + Math.ceil(x)] - values[start + left]);
  const upper = along(top * width);
  return upper + (y - top) * (along(Math.ceil(y) * width) - upper);
}
