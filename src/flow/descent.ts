import { WASM } from "../compute/kernels/descent.ts";
import { createArena, instantiate } from "../compute/memory.ts";
import { bandCells, SEAM, stepCode, STOP } from "./lattice.ts";
import type { FlowDomain } from "./domain.ts";

interface Kernel {
  descendRow(...pointersThenWidth: number[]): number;
}

/**
 * A function that finds the steepest descent of each cell of a band, and returns whether any is
 * flat. Rows pass through a small memory of the thread's own, so the grid may exceed 4 GiB.
 * A window says where in it the first and last columns of the whole grid lie.
 */
export function bandDescent(
  terrain: FlowDomain,
  codes: Uint8Array,
  saddles: Uint8Array,
  [firstCol, lastCol]: readonly [number, number] = [0, terrain.width - 1],
): (band: number) => boolean {
  const { width, height, wraps, heights, open, outlets, steps } = terrain;
  const stride = width + 8;
  const { memory, arrays: own } = createArena({
    rows: [Float32Array, 3 * stride],
    weights: [Float32Array, 8],
    outlets: [Uint8Array, width],
    codes: [Uint8Array, width],
    saddles: [Uint8Array, width],
  });
  const { descendRow } = instantiate<Kernel>(WASM, memory);
  const beyond = (isOpen: boolean): number => isOpen ? NaN : Infinity;
  const slotOf = (row: number): number => (row + 3) % 3 * stride;
  const pointerTo = (row: number): number => own.rows.byteOffset + 4 * slotOf(row);
  own.rows.fill(NaN);

  function load(row: number): void {
    const slot = slotOf(row), start = row * width;
    if (row < 0 || row === height) {
      own.rows.fill(beyond(row < 0 ? open.firstRow : open.lastRow), slot, slot + width + 2);
      return;
    }
    own.rows.set(heights.subarray(start, start + width), slot + 1);
    own.rows[slot] = wraps ? heights[start + width - 1] : beyond(open.firstCol);
    own.rows[slot + width + 1] = wraps ? heights[start] : beyond(open.lastCol);
  }

  function markSeam(col: number): void {
    const code = own.codes[col];
    if (!(code & STOP)) own.codes[col] |= stepCode(terrain, col, code & 7) & SEAM;
  }

  return (band) => {
    const [first, end] = bandCells(terrain, band).map((cell) => cell / width);
    let anyFlat = 0;
    load(first - 1);
    load(first);
    for (let row = first; row < end; row++) {
      const start = row * width;
      load(row + 1);
      for (let direction = 0; direction < 8; direction++) {
        own.weights[direction] = steps[row * 8 + 2] / steps[row * 8 + direction];
      }
      if (outlets) own.outlets.set(outlets.subarray(start, start + width));
      anyFlat |= descendRow(
        pointerTo(row - 1),
        pointerTo(row),
        pointerTo(row + 1),
        own.outlets.byteOffset,
        own.weights.byteOffset,
        own.codes.byteOffset,
        own.saddles.byteOffset,
        width,
        firstCol,
        lastCol,
      );
      markSeam(0);
      markSeam(width - 1);
      codes.set(own.codes, start);
      saddles.set(own.saddles, start);
    }
    return anyFlat !== 0;
  };
}
