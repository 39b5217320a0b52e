// Coarse to fine. Large valleys need many steps but few cells, and gullies many cells but few
// steps. So a run begins on a coarse copy of the DEM, and hands what changed to ever finer ones.
import { Workspace } from "../compute/workspace.ts";
import type { Context } from "../core/context.ts";
import type { Size } from "../raster/rescale.ts";
import { type Ground, groundOf, type Process } from "./ground.ts";
import type { Site } from "./site.ts";
import { changeOf, coarsened, type Forcing, handDown } from "./levels.ts";

/** What most models keep on each grid. */
export interface Land<Kind = Ground> {
  readonly site: Site;
  readonly ground: Kind;
}

/** One grid of a pyramid, as a model sees it. */
export type Level<State = Land> = State & {
  readonly workspace: Workspace;
  readonly steps: number;
  readonly finest: boolean;
};

export interface Pyramid<State = Land> {
  /** The grids, the coarsest first, and the steps on each. */
  readonly sizes: readonly Size[];
  readonly schedule: readonly number[];
  /** Begins a level. It must read the `last` before it takes from the workspace. */
  enter(index: number, workspace: Workspace, last?: Level<State>): State;
  /** A step, in order. */
  processesOn(level: Level<State>): Process[];
}

/** Processes that change a DEM, on levels that each have half the cell size of the last. */
export interface Model extends Forcing, Pick<Pyramid, "schedule" | "processesOn"> {}

/** Sees a run from outside, and must not change it. */
export interface Observer<Result, State = Land> {
  /** Called after each step of the whole run, the first being 1. */
  afterStep?(step: number, level: Level<State>): void;
  /** Called with the finest level, while its processes are still open. */
  atEnd(level: Level<State>): Result | Promise<Result>;
}

// In cells along the shorter side. A smaller grid holds too few valleys to be worth a level.
const SMALLEST_LEVEL = 48;

/** How many levels a grid has room for, up to `most`. */
export function levelsFor({ width, height }: Site, most: number): number {
  const room = 1 + Math.floor(Math.log2(Math.min(width, height) / SMALLEST_LEVEL));
  return Math.max(1, Math.min(most, room));
}

/** Runs a model on coarse copies of a site, and at last on the site itself. */
export function evolve<Result>(
  site: Site,
  model: Model,
  observer: Observer<Result>,
  context: Context,
): Promise<Result> {
  const { schedule } = model, sites = [site];
  while (sites.length < schedule.length) sites.unshift(coarsened(sites[0]));
  const enter: Pyramid["enter"] = (index, workspace, last) => {
    const change = last && changeOf(last.site, last.ground), own = sites[index];
    const ground = groundOf(own, workspace, model.riseOn !== undefined);
    const done = schedule.slice(0, index).reduce((sum, steps) => sum + steps, 0);
    if (change) handDown(change, own, ground, model, done);
    return { site: own, ground };
  };
  const processesOn = (level: Level): Process[] => model.processesOn(level);
  return descend({ sizes: sites, schedule, enter, processesOn }, observer, context);
}

/** Runs each level of a pyramid in turn. */
export async function descend<Result, State>(
  pyramid: Pyramid<State>,
  observer: Observer<Result, State>,
  context: Context,
): Promise<Result> {
  const { schedule } = pyramid, cells = pyramid.sizes.map(({ width, height }) => width * height);
  const workspace = new Workspace(Math.max(...cells));
  const costs = cells.map((own, index) => own * schedule[index]);
  const total = costs.reduce((sum, cost) => sum + cost) || 1;
  // Closed together at the end, since closing a large work ends the pool's warm workers.
  using opened = new DisposableStack();
  let level: Level<State> | undefined, done = 0, spent = 0;
  for (const [index, steps] of schedule.entries()) {
    const finest = index + 1 === schedule.length;
    level = { ...pyramid.enter(index, workspace, level), workspace, steps, finest };
    if (finest) await workspace.sweep();
    const processes = pyramid.processesOn(level).map((process) => opened.use(process));
    const part = context.part(spent / total, (spent += costs[index]) / total);
    for (let step = 0; step < steps; step++) {
      if (finest) await workspace.sweep();
      await advance(processes, step, part.part(step / steps, (step + 1) / steps));
      if (step + 1 === steps) {
        for (const { finish } of processes) await finish?.(part.part(1, 1));
      }
      done++;
      observer.afterStep?.(done, level);
    }
  }
  await workspace.sweep();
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
