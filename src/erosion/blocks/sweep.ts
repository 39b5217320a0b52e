// The steps of a run, in parallel and yet the same on any threads: the rows are cut into bands, and
// the even ones are swept before the odd. Bands of one parity cannot touch.
import { sharedArray } from "../../compute/memory.ts";
import { withPool, type Work } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import { hash } from "../../core/numeric/random.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { withRouter } from "../../flow/router.ts";
import {
  BAND_ROWS,
  type Columns,
  copyOut,
  kernelFor,
  NOTE_WORDS,
  reserveLinks,
} from "./columns.ts";
import { dampen, surveyWaters, type WaterRules } from "./waters.ts";

const STEPS_PER_SURVEY = 20, MOST_EVENTS_PER_STEP = 2;
// Fewer cells do not repay a thread; more would delay a look at whether the run was cancelled.
const CELLS_PER_THREAD = 2 ** 13, CELLS_PER_TURN = 2 ** 19;

interface Sweep {
  readonly columns: Columns;
  /** Counted for each band. */
  readonly moves: Float64Array;
}

type SweepTasks = {
  schedule(band: number, key: number): void;
  sweep(part: number, first: number, key: number, until: number): void;
};

export default function createTasks({ columns, moves }: Sweep): SweepTasks {
  const kernel = kernelFor(columns), { height } = columns;
  return {
    schedule(band, key): void {
      const end = Math.min(height, (band + 1) * BAND_ROWS);
      dampen(columns.arrays.waters, columns.width, band * BAND_ROWS, end);
      for (let row = band * BAND_ROWS; row < end; row++) kernel.schedule(row, key);
    },
    sweep(part, first, key, until): void {
      // Bands lie elsewhere in each step, and run either way, so they leave no seam and no drift.
      const band = first + 2 * part,
        turn = hash(key, -1),
        top = band * BAND_ROWS - turn % BAND_ROWS;
      const notes = columns.arrays.notes.byteOffset + 4 * NOTE_WORDS * band;
      for (let index = 0; index < BAND_ROWS; index++) {
        const row = top + (turn >>> 31 ? index : BAND_ROWS - 1 - index);
        if (row < 0 || row >= height) continue;
        moves[band] += kernel.sweep(row, key, until, hash(key, -2, row) % 2 === 0, notes);
      }
    },
  };
}

const SWEEP_WORK: Work<Sweep, SweepTasks> = { url: import.meta.url, createTasks };

/** Returns the count of moves. `terrain.heights` must be shared, and receives the new heights. */
export async function runSteps(
  columns: Columns,
  terrain: DemDomain,
  rules: WaterRules,
  steps: number,
  context: Context,
): Promise<number> {
  const { width, height, arrays: { waters } } = columns, bands = Math.ceil(height / BAND_ROWS) + 1;
  const threads = Math.min(context.threads, Math.ceil(waters.length / CELLS_PER_THREAD));
  const batch = threads * Math.ceil(CELLS_PER_TURN / (BAND_ROWS * width));
  const moves = sharedArray(Float64Array, bands);
  await withRouter(
    terrain,
    context,
    (router) =>
      withPool({ threads }, SWEEP_WORK, { columns, moves }, async (pool) => {
        for (let step = 0; step < steps; step++) {
          const part = context.part(step / steps, (step + 1) / steps);
          const key = hash(rules.key, step) | 0, sinceSurvey = step % STEPS_PER_SURVEY;
          if (sinceSurvey === 0) {
            copyOut(columns, "heights", terrain.heights);
            await surveyWaters(waters, terrain, router, { ...rules, key }, part.part(0, 0));
            pool.run("schedule", bands, hash(key, -3) | 0);
          }
          for (let parity = 0; parity < 2; parity++) {
            for (let first = parity; first < bands; first += 2 * batch) {
              const count = Math.min(batch, Math.ceil((bands - first) / 2));
              reserveLinks(columns, MOST_EVENTS_PER_STEP * count * BAND_ROWS * width);
              pool.run("sweep", count, first, hash(key, -4) | 0, sinceSurvey + 1);
              await part.progress((parity + first / bands) / 2);
            }
          }
        }
      }),
  );
  copyOut(columns, "heights", terrain.heights);
  return moves.reduce((sum, count) => sum + count);
}
