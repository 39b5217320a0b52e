// Soil creep: linear diffusion, implicit along rows and then along columns, so stable at any step.
import { sharedArray } from "../../compute/memory.ts";
import type { Workspace } from "../../compute/workspace.ts";
import type { Context } from "../../core/context.ts";
import { hash } from "../../core/numeric/random.ts";
import { runBands } from "../../flow/bands.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Ground, poolOn, type Process } from "../ground.ts";
import { COL_STRIP, CREEP_WORK, ROW_STRIP, SUMS } from "./creep_tasks.ts";

// Each iteration solves for wavelengths this much shorter than the last (Wachspress 1962).
const SHIFT_RATIO = 4;
// The iterations are repeated until a cycle of them adds this little to the creep found so far.
const SETTLED = 1e-6, MOST_CYCLES = 12;

/** Between walls: at the edges, nodata and the shore. `spread` is the diffusivity times the step. */
export function creep(
  ground: Ground,
  spread: number,
  workspace: Workspace,
  context: Context,
): Process {
  const roles = workspace.take("creep roles", Uint8Array, ground.heights.length);
  const pool = poolOn(CREEP_WORK, { ground, spread, roles, values: ground.heights }, context);
  return {
    async advance(step, context): Promise<void> {
      if (step === 0 || ground.sea) await runBands(pool, "survey", ground, context.part(0, 0.1));
      pool.run("solveRows", Math.ceil(ground.height / ROW_STRIP), 1, hash(0, step) % ground.width);
      await context.progress(0.5);
      pool.run("solveCols", Math.ceil(ground.width / COL_STRIP), 1);
      await context.progress(1);
    },
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

/**
 * Creep on rising land, where the `rim` and the sea swallow what reaches them. Taking turns with
 * uplift and rivers would make the steady state depend on the step. So `forecast` repeats the last
 * step's creep before the rivers work, and `correct` solves for what that missed (Douglas and
 * Rachford 1956). `spare` is an array that is free during `correct`.
 */
export function creepToBaseLevel(
  ground: Ground,
  { spread, rim, spare }: { spread: number; rim: Uint8Array; spare: Float64Array },
  workspace: Workspace,
  context: Context,
): Record<"forecast" | "correct", Process> {
  const cells = ground.heights.length, roles = workspace.take("creep roles", Uint8Array, cells);
  const crept = workspace.take("crept", Float32Array, cells);
  const sums = sharedArray(Float64Array, SUMS * ground.height);
  const shared = { ground, spread, roles, values: spare, rising: { rim, crept, sums } };
  const pool = poolOn(CREEP_WORK, shared, context);
  const shifts = [1], stiffest = 4 * spread / meanCellSize(ground.metrics) ** 2;
  while (shifts[0] * Math.sqrt(SHIFT_RATIO) < stiffest) shifts.unshift(shifts[0] * SHIFT_RATIO);

  const sumOf = (term: number): number =>
    sums.reduce((sum, value, index) => index % SUMS === term ? sum + value : sum, 0);

  /**
   * Adds the multiple of `spare` that leaves the least error in energy. Alternating directions
   * alone diverge between ragged walls.
   */
  async function descend(context: Context): Promise<{ progress: number; outflow: number }> {
    await runBands(pool, "measure", ground, context);
    const [cellPull, facePull, cellEnergy, faceEnergy] = [0, 1, 2, 3].map(sumOf);
    const gain = -(cellPull + facePull) / (cellEnergy + faceEnergy) || 0;
    await runBands(pool, "correct", ground, context, gain);
    return { progress: -gain * (cellPull + facePull), outflow: facePull + gain * faceEnergy };
  }

  async function solve(step: number, context: Context): Promise<void> {
    for (let cycle = 0, total = 0; cycle < (shifts.length > 1 ? MOST_CYCLES : 1); cycle++) {
      const before = total;
      for (const [index, shift] of shifts.entries()) {
        await runBands(pool, "findResidual", ground, context);
        pool.run(
          "solveRows",
          Math.ceil(ground.height / ROW_STRIP),
          shift,
          hash(index, step, cycle) % ground.width,
        );
        pool.run("solveCols", Math.ceil(ground.width / COL_STRIP), shift);
        total += (await descend(context)).progress;
      }
      if (total - before <= SETTLED * (total + sumOf(4))) break;
    }
    // After a descent along an even layer, what the land has lost is just what flows to base level.
    await runBands(pool, "spreadEvenly", ground, context);
    const { outflow } = await descend(context);
    ground.exported[0] += outflow;
  }

  return {
    forecast: {
      async advance(step, context): Promise<void> {
        if (step === 0 || ground.sea) await runBands(pool, "survey", ground, context.part(0, 0.5));
        await runBands(pool, "forecast", ground, context.part(0.5, 1));
      },
      [Symbol.dispose](): void {},
    },
    correct: {
      advance: (step, context) => solve(step, context.part(0, 0)),
      [Symbol.dispose]: pool[Symbol.dispose],
    },
  };
}
