// From heights to basins, and from basins to a way out for every cell.
import { shareable, sharedArray } from "../compute/memory.ts";
import { type Pool, withPool } from "../compute/pool.ts";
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
export class Router {
  /** What the next run reads. Change it in place, but leave nodata where it is. */
  readonly heights: Float32Array;
  /** The terrain's further outlets, if it has any. They too may be changed between runs. */
  readonly outlets?: Uint8Array;
  readonly #arrays: BasinArrays;
  readonly #pool: Pool<BasinTasks>;
  #flats?: Flats;

  constructor(arrays: BasinArrays, pool: Pool<BasinTasks>) {
    this.heights = arrays.terrain.heights;
    this.outlets = arrays.terrain.outlets;
    this.#arrays = arrays;
    this.#pool = pool;
  }

  /** The basins alone, which is all that a fill needs. */
  async basins(context: Context): Promise<BasinGraph> {
    await this.#run("descend", context.part(0, 0.25));
    return await this.#findBasins(false, context.part(0.25, 1));
  }

  /**
   * Steepest descent, continued across flats and out of depressions. `steer` may first turn any
   * cell whose code is below `STOP` toward another neighbour that is strictly lower (`stepCode`).
   */
  async route(context: Context, steer?: (codes: Uint8Array) => void): Promise<Drainage> {
    const { terrain: { width, height, wraps }, codes, tallies } = this.#arrays;
    const flow = { width, height, wraps, codes };
    await this.#run("descend", context.part(0, 0.15));
    steer?.(codes);
    const flatBands = [...tallies.keys()].filter((band) => tallies[band]);
    const flats = flatBands.length > 0 ? this.#flats ??= new Flats(flow) : undefined;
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

  #run(task: keyof BasinTasks, context: Context): Promise<void> {
    return runBands(this.#pool, task, this.#arrays.terrain, context);
  }
}

/**
 * Calls `body` with a router, whose threads end when it returns. The router reads
 * `terrain.heights` itself if that is shared, else a copy. `labels` lends it a shared array.
 */
export function withRouter<Result>(
  terrain: FlowDomain,
  context: Context,
  body: (router: Router) => Promise<Result>,
  labels?: Int32Array,
): Promise<Result> {
  const cells = terrain.heights.length;
  if (cells > MAX_CELLS) {
    throw new ResourceError(`Routing ends at 2³¹ cells; the DEM has ${describeSize(terrain)}.`);
  }
  const outlets = terrain.outlets && sharedArray(Uint8Array, cells);
  outlets?.set(terrain.outlets!);
  const arrays: BasinArrays = {
    terrain: { ...terrain, heights: shareable(terrain.heights), outlets },
    codes: sharedArray(Uint8Array, cells),
    saddles: sharedArray(Uint8Array, cells),
    labels: labels ?? sharedArray(Int32Array, cells),
    tallies: sharedArray(Int32Array, bandCount(terrain)),
  };
  const threads = threadsFor(terrain, context);
  return withPool(threads, BASIN_WORK, arrays, (pool) => body(new Router(arrays, pool)));
}

/** Routes a terrain once. */
export function drain(terrain: FlowDomain, context: Context): Promise<Drainage> {
  return withRouter(terrain, context, (router) => router.route(context));
}
