// Finds where a block drops to.
import type { CellMetrics } from "../../raster/metrics.ts";
import { hash } from "../../core/numeric/random.ts";
import type { Columns } from "./columns.ts";

const OFFSETS = Array.from({ length: 25 }, (_, at) => [at % 5 - 2, Math.floor(at / 5) - 2])
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b)).slice(1);
const COLS = Int8Array.from(OFFSETS, ([col]) => col),
  ROWS = Int8Array.from(OFFSETS, ([, row]) => row);
/** Where the two rings of `OFFSETS` end. */
export const NEAR = 8, FAR = 24;
// The corners of both rings, as bits. The near ones count in this many of 256 attempts.
const CORNERS = 0xf000f0, CORNER_LUCK = 150;

export class Walker {
  readonly #columns: Columns;
  readonly #metrics: CellMetrics;
  readonly #lengths: Float32Array;
  readonly #offsets: Int32Array;

  constructor(columns: Columns, metrics: CellMetrics) {
    this.#columns = columns;
    this.#metrics = metrics;
    this.#offsets = Int32Array.from(OFFSETS, ([col, row]) => row * columns.ground.width + col);
    const { dx, dy } = metrics;
    this.#lengths = new Float32Array(FAR * dx.length).map((_, at) =>
      Math.hypot(COLS[at % FAR] * dx[at / FAR | 0], ROWS[at % FAR] * dy[at / FAR | 0])
    );
  }

  /**
   * The lowest cell of the nearest ring to which the ground falls more steeply than `repose`, or -1.
   * The 32 random bits of `luck` settle ties, and leave out some corners so that rings are round.
   */
  drop(col: number, row: number, repose: number, reach: number, luck: number): number {
    const { heights, ground: { width, thickness } } = this.#columns, lengths = this.#lengths;
    const start = row * width + col, here = heights[start];
    const inside = col > 1 && row > 1 && col < width - 2 && row < thickness.length - 2;
    for (let first = 0, end = NEAR; first < reach; first = end, end = FAR) {
      // As bits, since a branch for each neighbour cannot be predicted.
      let steep = 0;
      for (let at = first; at < end; at++) {
        const there = heights[inside ? start + this.#offsets[at] : this.beside(col, row, at)];
        steep |= Number(here - there > repose * lengths[FAR * row + at]) << at;
      }
      if (steep & ~CORNERS && (first > 0 || (luck & 255) >= CORNER_LUCK)) steep &= ~CORNERS;
      const best = steep ? this.#lowest(col, row, steep, luck) : -1;
      if (best >= 0) return best;
    }
    return -1;
  }

  #lowest(col: number, row: number, among: number, luck: number): number {
    const { heights, ground: { width, thickness } } = this.#columns;
    const here = heights[row * width + col];
    let best = -1, lowest = Infinity, ties = 0;
    for (; among; among &= among - 1) {
      const at = 31 - Math.clz32(among & -among), cell = this.beside(col, row, at);
      const there = heights[cell];
      if (there > lowest) continue;
      // The block must not end higher than it was, nor jump a wall on its way.
      if (here - there <= Math.max(thickness[row], thickness[row + ROWS[at]])) continue;
      if (at >= NEAR && !this.#isOpen(col, row, at, here)) continue;
      ties = there < lowest ? 1 : ties + 1;
      if (ties === 1 || hash(luck, at) % ties === 0) best = cell;
      lowest = there;
    }
    return best;
  }

  /** The cell at one of the offsets, or -1 beyond an edge. */
  beside(col: number, row: number, at: number): number {
    return this.#cellAt(col + COLS[at], row + ROWS[at]);
  }

  #isOpen(col: number, row: number, at: number, height: number): boolean {
    const between = this.#cellAt(col + Math.sign(COLS[at]), row + Math.sign(ROWS[at]));
    return this.#columns.heights[between] <= height;
  }

  #cellAt(col: number, row: number): number {
    const { width, thickness } = this.#columns.ground;
    if (row < 0 || row >= thickness.length) return -1;
    if (col >= 0 && col < width) return row * width + col;
    return this.#metrics.wraps ? row * width + (col + 2 * width) % width : -1;
  }
}
