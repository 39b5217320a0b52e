import type { CellMetrics } from "./metrics.ts";

// The eight neighbours, clockwise from the next column: E, SE, S, SW, W, NW, N, NE on a north-up
// grid. Odd directions are diagonal, and `direction ^ 4` is the way back.
export const COL_STEP: readonly number[] = [1, 1, 0, -1, -1, -1, 0, 1];
export const ROW_STEP: readonly number[] = [0, 1, 1, 1, 0, -1, -1, -1];

/** Metres from a cell to each neighbour, at `row * 8 + direction`. The way back is as long. */
export function stepLengths({ dx, dy }: CellMetrics): Float64Array {
  const lengths = new Float64Array(dx.length * 8);
  for (let row = 0; row < dx.length; row++) {
    for (let direction = 0; direction < 8; direction++) {
      const other = Math.max(0, Math.min(dx.length - 1, row + ROW_STEP[direction]));
      lengths[row * 8 + direction] = Math.hypot(
        COL_STEP[direction] * (dx[row] + dx[other]) / 2,
        ROW_STEP[direction] * (dy[row] + dy[other]) / 2,
      );
    }
  }
  return lengths;
}
