import type { Work } from "../../compute/pool.ts";
import { bandCells, type Lattice } from "../lattice.ts";

/** Water stands at `levels[labels[cell]]`. */
interface Levels {
  readonly labels: Int32Array;
  readonly levels: Float32Array;
}

interface Filling extends Lattice, Levels {
  readonly heights: Float32Array;
}

type FillTasks = { raise(part: number, firstBand: number): void };

export default function createTasks(filling: Filling): FillTasks {
  // Each label is read once, just before its place is needed.
  const filled = new Float32Array(filling.labels.buffer);
  return {
    raise(part, first): void {
      raiseToLevels(filling.heights, filling, filled, ...bandCells(filling, first + part));
    },
  };
}

export const FILL_WORK: Work<Filling, FillTasks> = { url: import.meta.url, createTasks };

/** Writes the surface of the water, or of the ground where it is dry, to `filled`. */
export function raiseToLevels(
  heights: Float32Array,
  { labels, levels }: Levels,
  filled: Float32Array,
  start = 0,
  end: number = heights.length,
): void {
  for (let cell = start; cell < end; cell++) {
    const level = levels[labels[cell]], height = heights[cell];
    filled[cell] = level > height ? level : height;
  }
}
