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

/** Writes `body` to the slots that a run of a row covers, and returns whether there are any. */
export function markRun(
  rim: Int32Array,
  { width, height }: Size,
  body: number,
  row: number,
  first: number,
  last: number,
): boolean {
  if (row === 0) rim.fill(body, first, last + 1);
  if (row === height - 1) rim.fill(body, width + first, width + last + 1);
  if (first === 0) rim[2 * width + row] = body;
  if (last === width - 1) rim[2 * width + height + row] = body;
  return row === 0 || row === height - 1 || first === 0 || last === width - 1;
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
