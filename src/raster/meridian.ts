// Global grids that go on past a full turn, as those do that hold both −180° and 180°.
import type { Grid } from "./grid.ts";
import { radiansPerX } from "./metrics.ts";
import type { Cells } from "./tiling.ts";

// Of a cell, over a whole turn: files give a cell of one minute as 0.0166667°.
const TOLERANCE = 0.1;

/** The grid up to where its columns start to repeat; the same object if none does. */
export function oneTurnOf(grid: Grid): Grid {
  const geometry = grid.crs?.geometry, t = grid.transform;
  if (!geometry || geometry.kind === "projected" || t[2] !== 0 || t[4] !== 0) return grid;
  const turn = 2 * Math.PI / Math.abs(t[1] * radiansPerX(geometry)), width = Math.round(turn);
  // Twice round is rather a file in metres whose CRS says degrees.
  const repeats = width < grid.width && grid.width < 2 * width;
  return repeats && Math.abs(turn - width) < TOLERANCE ? { ...grid, width } : grid;
}

/** Rows of `from` items, each cut to `to` items or continued with its own start. */
export function withRowLength<A extends Cells>(cells: A, from: number, to: number): A {
  const rows = cells.length / from, type = cells.constructor as new (it: SharedArrayBuffer) => A;
  const result = new type(new SharedArrayBuffer(rows * to * cells.BYTES_PER_ELEMENT));
  for (let row = 0; row < rows; row++) {
    for (let at = 0; at < to; at += from) {
      result.set(cells.subarray(row * from, row * from + Math.min(from, to - at)), row * to + at);
    }
  }
  return result;
}
