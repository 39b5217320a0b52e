import type { Pool, Tasks } from "../compute/pool.ts";
import type { Context } from "../core/context.ts";
import { bandCount, bandRows, type Lattice } from "./lattice.ts";

const CELLS_PER_THREAD = 2 ** 16, CELLS_BETWEEN_CHECKS = 2 ** 21;

/** No more threads than a grid can keep busy for long enough to repay waking them. */
export function threadsFor({ width, height }: Lattice, { threads }: Context): { threads: number } {
  return { threads: Math.max(1, Math.min(threads, Math.floor(width * height / CELLS_PER_THREAD))) };
}

/** Runs a task of the form `(part, firstBand, ...args)` on every band, with pauses for cancelling. */
export async function runBands<T extends Tasks>(
  pool: Pool<T>,
  task: keyof T & string,
  lattice: Lattice,
  context: Context,
  ...args: number[]
): Promise<void> {
  const bands = bandCount(lattice), cells = bandRows(lattice) * lattice.width;
  const batch = context.threads * Math.ceil(CELLS_BETWEEN_CHECKS / cells);
  for (let first = 0; first < bands; first += batch) {
    pool.run(task, Math.min(batch, bands - first), first, ...args);
    await context.progress(Math.min(1, (first + batch) / bands));
  }
}
