// What alternates from one cell of a DEM to the next is half noise and aliasing. Keeping each cell's
// mean would magnify it, into ribs along a slope and beads along a crest.
import type { Source } from "./source.ts";

// A cell moves by at most this share of the relief within so many cells.
const MOST_CHANGE = 0.011, REACH = 7;
const WAYS = [[1, 0], [0, 1], [1, 1], [1, -1]] as const;

/** The height of a cell of the source, which goes on beyond its edges, with no value below `floor`. */
export function heightIn(source: Source, col: number, row: number, floor: number): number {
  const { grid: { width, height }, heights, rules } = source;
  const x = rules.metrics.wraps ? (col % width + width) % width : col;
  const start = Math.max(0, Math.min(height - 1, row)) * width;
  return Math.max(floor, heights[start + Math.max(0, Math.min(width - 1, x))]);
}

/** What to take from a cell of land to halve stripes one cell wide, and remove a chequer. */
export function grainAt(source: Source, col: number, row: number): number {
  const { grid: { width, height }, rules } = source, own = heightIn(source, col, row, 0);
  if (own <= 0 || row < 2 || row >= height - 2) return 0;
  if (!rules.metrics.wraps && (col < 2 || col >= width - 2)) return 0;
  let grain = 0, lowest = own, highest = own;
  for (const [x, y] of WAYS) {
    const at = (steps: number): number => heightIn(source, col + steps * x, row + steps * y, 0);
    const before = at(-REACH), after = at(REACH);
    lowest = Math.min(lowest, before, after), highest = Math.max(highest, before, after);
    if (x * y === 0) grain += (at(-2) + at(2) - 4 * (at(-1) + at(1)) + 6 * own) / 32;
  }
  const most = Math.min(own / 2, MOST_CHANGE * (highest - lowest));
  return Math.max(-most, Math.min(most, grain));
}
