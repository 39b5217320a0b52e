// A fixed lattice of cells that stands for a whole grid, the same whether or not it is in tiles.
import type { Window } from "./grid.ts";
import type { Size } from "./rescale.ts";
import { onLattice } from "./tiling.ts";

const LATTICE_CELLS = 65536;

/** Samples lie on every column and row that is a multiple of this. */
export function latticeStep({ width, height }: Size): number {
  return Math.ceil(Math.sqrt(width * height / LATTICE_CELLS));
}

export function latticeSize(grid: Size): Size {
  const step = latticeStep(grid);
  return { width: Math.ceil(grid.width / step), height: Math.ceil(grid.height / step) };
}

/** Visits each sample in a window, with its index in the window and in the whole lattice. */
export function forLattice(
  grid: Size,
  window: Window,
  visit: (cell: number, sample: number) => void,
): void {
  const step = latticeStep(grid), part = onLattice(window, step), { width } = latticeSize(grid);
  for (let row = part.row; row < part.row + part.height; row += step) {
    for (let col = part.col; col < part.col + part.width; col += step) {
      visit((row - window.row) * window.width + col - window.col, row / step * width + col / step);
    }
  }
}
