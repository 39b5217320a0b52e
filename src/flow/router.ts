// From heights to basins, and from basins to a way out for every cell.
import { shareable, sharedArray } from "../compute/memory.ts";
import { openPool, type Pool } from "../compute/pool.ts";
import type { Context } from "../core/context.ts";
import { ResourceError } from "../core/errors.ts";
import { describeSize } from "../raster/grid.ts";
import { runBands, threadsFor } from "./bands.ts";
import { BASIN_WORK, type BasinArrays, type BasinTasks } from "./depressions/basin_tasks.ts";
import { Flats } from "./flats.ts";
import { bandCount, type FlowDirections } from "./lattice.ts";
import { collectPasses, type GridPasses, openSpillways } from "./depressions/passes.ts";
import { type SpillTree, spillTree } from "./depressions/spill_tree.ts";
import type { FlowDomain } from "./domain.ts";

/** The catchment of each pit, and how it overflows. Water stands at `levels[labels[cell]]`. */
export interface BasinGraph extends SpillTree {
  /** The basin of each cell: 0 for nodata and for cells that drain without crossing a pit. */
  readonly labels: Int32Array;
  readonly passes: GridPasses;
}

/** A way out for every cell. It never climbs the filled surface. */
export interface Drainage extends FlowDirections {
  readonly basins: BasinGraph;
}

const MAX_CELLS = 2 ** 31 - 1;

/** Routes a terrain again and again in the same buffers: each result overwrites the last. */
export class Router implements Disposable {
  /** What the next run reads. Change it in place, but leave nodata where it is. */
  readonly heights: Float32Array;
  /** The terrain's further outlets, if it has any. They too may be changed between runs. */
  readonly outlets?: Uint8Array;
  /** The directions of the last run. */
  readonly codes: Uint8Array;
  readonly #arrays: BasinArrays;
  readonly #pool: Pool<BasinTasks>;
  #flats?: Flats;

  /** It reads the terrain's own arrays if they are shared, else copies. `labels` lends it one. */
  constructor(terrain: FlowDomain, context: Context, labels?: Int32Array) {
    const cells = terrain.heights.length;
    if (cells > MAX_CELLS) {
      throw new ResourceError(`Routing ends at 2³¹ cells; the DEM has ${describeSize(terrain)}.`);
    }
    const heights = this.heights = shareable(terrain.heights);
    const outlets = this.outlets = terrain.outlets && shareable(terrain.outlets);
    this.#arrays = {
      terrain: { ...terrain, heights, outlets },
      codes: this.codes = sharedArray(Uint8Array, cells),
      saddles: sharedArray(Uint8Array, cells),
      labels: labels ?? sharedArray(Int32Array, cells),
      tallies: sharedArray(Int32Array, bandCount(terrain)),
    };
    this.#pool = openPool(threadsFor(terrain, context), BASIN_WORK, this.#arrays);
  }

  /** A shared byte for each cell, which is free between runs. */
  get spare(): Uint8Array {
    return this.#arrays.saddles;
  }

  [Symbol.dispose](): void {
    this.#pool[Symbol.dispose]();
  }

  /** The basins alone, which is all that a fill needs. */
  async basins(context: Context): Promise<BasinGraph> {
    await this.#run("descend", context.part(0, 0.25));
    return await this.#findBasins(false, context.part(0.25, 1));
  }

  /** Steepest descent, or Rho8 if it has a key, continued across flats and out of depressions. */
  async route(context: Context, rho8Key?: number): Promise<Drainage> {
    const { terrain: { width, height, wraps, open }, codes, tallies } = this.#arrays;
    const flow = { width, height, wraps, codes }, walled = !(open.firstCol && open.lastCol);
    await this.#run("descend", context.part(0, 0.15), ...rho8Key === undefined ? [] : [rho8Key]);
    const flatBands = [...tallies.keys()].filter((band) => tallies[band]);
    const flats = flatBands.length > 0 ? this.#flats ??= new Flats(flow, walled) : undefined;
    await flats?.drainOpen(this.heights, flatBands, context.part(0.15, 0.35));
    const basins = await this.#findBasins(flats !== undefined, context.part(0.35, 0.8));
    await openSpillways(flow, basins, context.part(0.8, 0.9));
    await flats?.drainClosed(context.part(0.9, 1));
    return { ...flow, basins };
  }

  async #findBasins(measureFlats: boolean, context: Context): Promise<BasinGraph> {
    const { labels, tallies } = this.#arrays;
    await this.#run("countPits", context.part(0, 0.05));
    let basins = 1;
    for (const [band, pits] of tallies.entries()) {
      tallies[band] = basins;
      basins += pits;
    }
    await this.#run("label", context.part(0.05, 0.4));
    await this.#run("joinLabels", context.part(0.4, 0.5));
    await this.#run("keepPasses", context.part(0.5, 0.6));
    const passes = await collectPasses(this.#arrays, measureFlats, context.part(0.6, 0.7));
    return { labels, passes, ...await spillTree(basins, passes, context.part(0.7, 1)) };
  }

  #run(task: keyof BasinTasks, context: Context, ...args: number[]): Promise<void> {
    return runBands(this.#pool, task, this.#arrays.terrain, context, ...args);
  }
}

/** Routes a terrain once. */
export async function drain(terrain: FlowDomain, context: Context): Promise<Drainage> {
  using router = new Router(terrain, context);
  return await router.route(context);
}

/** Calls `body` with a router, as a `using` block would. */
export async function withRouter<Result>(
  terrain: FlowDomain,
  context: Context,
  body: (router: Router) => Promise<Result>,
  labels?: Int32Array,
): Promise<Result> {
  using router = new Router(terrain, context, labels);
  return await body(router);
}
