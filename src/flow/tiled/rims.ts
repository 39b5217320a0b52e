// The cells along the four sides of a tile, as slots: top, bottom, left and right.
import type { Size } from "../../raster/rescale.ts";
import type { Tiling } from "../../raster/tiling.ts";

/** The cell of the tile in each slot. A corner has two slots. */
export function rimCells({ width, height }: Size): Int32Array {
  const cells = new Int32Array(2 * (width + height));
  for (let col = 0; col < width; col++) {
    cells[col] = col;
    cells[width + col] = (height - 1) * width + col;
  }
  for (let row = 0; row < height; row++) {
    cells[2 * width + row] = row * width;
    cells[2 * width + height + row] = row * width + width - 1;
  }
  return cells;
}

/** Visits each pair of slots whose cells touch across a border between tiles, or across the seam. */
export function forTouchingSlots(
  tiling: Tiling,
  tile: number,
  visit: (slot: number, other: number, otherSlot: number) => void,
): void {
  const { col, row, width, height } = tiling.window(tile), { grid, wraps } = tiling;
  const touch = (slot: number, x: number, y: number, below: boolean): void => {
    if (wraps) x = (x + grid.width) % grid.width;
    if (x < 0 || y < 0 || x >= grid.width || y >= grid.height) return;
    const other = tiling.tileAt(x, y), there = tiling.window(other);
    visit(slot, other, below ? x - there.col : 2 * there.width + y - there.row);
  };
  for (let step = -1; step <= 1; step++) {
    for (let x = 0; x < width; x++) touch(width + x, col + x + step, row + height, true);
    for (let y = 0; y < height; y++) {
      touch(2 * width + height + y, col + width, row + y + step, false);
    }
  }
}
