// Coarse to fine. Large valleys need many steps but few cells, and gullies many cells but few
// steps. So a run begins on a coarse copy of the DEM, and hands what changed to ever finer ones.
import { Workspace } from "../compute/workspace.ts";
import type { Context } from "../core/context.ts";
import { type Ground, groundOf, type Process } from "./ground.ts";
import type { Site } from "./site.ts";
import { changeOf, coarsened, type Forcing, handDown } from "./levels.ts";

/** One grid of a pyramid, as a model sees it. */
export interface Level {
  readonly site: Site;
  readonly ground: Ground;
  readonly workspace: Workspace;
  readonly steps: number;
  readonly finest: boolean;
}

export interface Model extends Forcing {
  /** The steps on each level, the coarsest first. Each level has half the cell size of the last. */
  readonly schedule: readonly number[];
  /** A step, in order. */
  processesOn(level: Level): Process[];
}

/** Sees a run from outside, and must not change it. */
export interface Observer<Result> {
  /** Called after each step of the whole run, the first being 1. */
  afterStep?(step: number, level: Level): void;
  /** Called with the finest level, while its processes are still open. */
  atEnd(level: Level): Result | Promise<Result>;
}

// In cells along the shorter side. A smaller grid holds too few valleys to be worth a level.
const SMALLEST_LEVEL = 48;

/** How many levels a grid has room for, up to `most`. */
export function levelsFor({ width, height }: Site, most: number): number {
  const room = 1 + Math.floor(Math.log2(Math.min(width, height) / SMALLEST_LEVEL));
  return Math.max(1, Math.min(most, room));
}

export async function evolve<Result>(
  site: Site,
  model: Model,
  observer: Observer<Result>,
  context: Context,
): Promise<Result> {
  const { schedule } = model, workspace = new Workspace(site.heights.length), sites = [site];
  while (sites.length < schedule.length) sites.unshift(coarsened(sites[0]));
  const costs = sites.map(({ heights }, index) => heights.length * schedule[index]);
  const total = costs.reduce((sum, cost) => sum + cost) || 1;
  // Closed together at the end, since closing a large work ends the pool's warm workers.
  using opened = new DisposableStack();
  let level: Level | undefined, done = 0, spent = 0;
  for (const [index, own] of sites.entries()) {
    const change = level && changeOf(level.site, level.ground), steps = schedule[index];
    const ground = groundOf(own, workspace, model.riseOn !== undefined);
    if (change) handDown(change, own, ground, model, done);
    level = { site: own, ground, workspace, steps, finest: own === site };
    const processes = model.processesOn(level).map((process) => opened.use(process));
    const part = context.part(spent / total, (spent += costs[index]) / total);
    for (let step = 0; step < steps; step++) {
      await advance(processes, step, part.part(step / steps, (step + 1) / steps));
      if (step + 1 === steps) {
        for (const { finish } of processes) await finish?.(part.part(1, 1));
      }
      done++;
      observer.afterStep?.(done, level);
    }
  }
  return await observer.atEnd(level!);
}

async function advance(processes: Process[], step: number, context: Context): Promise<void> {
  for (const [turn, process] of processes.entries()) {
    await process.advance(
      step,
      context.part(turn / processes.length, (turn + 1) / processes.length),
    );
  }
}
