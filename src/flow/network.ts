// The flow graph of a surface that keeps changing, built so that threads can share passes over it.
import { sharedArray } from "../compute/memory.ts";
import { openPool, type Pool, type Tasks } from "../compute/pool.ts";
import type { Workspace } from "../compute/workspace.ts";
import type { Context } from "../core/context.ts";
import type { Field } from "../raster/raster.ts";
import { threadsFor } from "./bands.ts";
import type { DemDomain } from "./domain.ts";
import type { Lattice } from "./lattice.ts";
import { type BandedGraph, NETWORK_WORK, type NetworkTasks } from "./network_tasks.ts";
import { drainRimInland, rimOf } from "./rim.ts";
import { Router } from "./router.ts";

export interface Routing {
  /** Unset, water takes the steepest way. */
  readonly rho8Key?: number;
  /** Cells of the rim that no water leaves by drain inland. */
  readonly wearRim?: boolean;
  /** Areas are true ones, not weighted by runoff. */
  readonly unweighted?: boolean;
}

/** Taller bands leave less to the trunk, and more of them keep more threads busy. */
function networkBands({ height }: Lattice): number {
  return Math.ceil(height / Math.max(32, Math.min(128, height / 12)));
}

export class FlowNetwork implements Disposable {
  readonly graph: BandedGraph;
  /** What the next `update` routes. Between updates it is free for other uses. */
  readonly heights: Float32Array;
  readonly #domain: DemDomain;
  readonly #router: Router;
  readonly #pool: Pool<NetworkTasks>;
  #rim?: number[];

  /** `runoff` weights each cell's area. It must be shared, as must a sea that is to change. */
  constructor(domain: DemDomain, runoff: Field, workspace: Workspace, context: Context) {
    const { width, height, wraps, steps, metrics } = domain;
    const cells = width * height, bands = networkBands(domain);
    const graph = this.graph = {
      bands,
      spans: sharedArray(Int32Array, 2 * bands + 2),
      receivers: workspace.take("receivers", Int32Array, cells),
      order: workspace.take("order", Int32Array, cells, 2),
      lengths: workspace.take("lengths", Float32Array, cells),
      waiting: workspace.take("waiting", Uint8Array, cells),
      areas: workspace.take("areas", Float64Array, cells),
    };
    // The router is done with its labels before the receivers are found.
    const router = this.#router = new Router(domain, context, graph.receivers);
    this.heights = router.heights;
    this.#domain = { ...domain, heights: router.heights, outlets: router.outlets };
    this.#pool = openPool(threadsFor(domain, context), NETWORK_WORK, {
      flow: { width, height, wraps, codes: router.codes },
      graph,
      steps,
      cellAreas: metrics.area,
      runoff,
      trunkCounts: sharedArray(Int32Array, bands),
    });
  }

  async update(context: Context, { rho8Key, wearRim, unweighted }: Routing = {}): Promise<void> {
    const { codes } = await this.#router.route(context.part(0, 0.7), rho8Key);
    if (wearRim) {
      drainRimInland(this.#domain, codes, this.#rim ??= rimOf(codes, this.#domain.outlets));
    }
    this.#pool.run("sortBand", this.graph.bands, Number(!unweighted));
    this.#pool.run("sortTrunk", 1);
    await context.progress(1);
  }

  [Symbol.dispose](): void {
    this.#pool[Symbol.dispose]();
    this.#router[Symbol.dispose]();
  }
}

/** Runs a task of the form `(part, firstSpan, ...args)` on every span, each node after its donors. */
export function downstream<T extends Tasks>(
  pool: Pool<T>,
  task: keyof T & string,
  { bands }: BandedGraph,
  ...args: number[]
): void {
  pool.run(task, bands, 0, ...args);
  pool.run(task, 1, bands, ...args);
}

/** As `downstream`, but each node after its receiver. */
export function upstream<T extends Tasks>(
  pool: Pool<T>,
  task: keyof T & string,
  { bands }: BandedGraph,
  ...args: number[]
): void {
  pool.run(task, 1, bands, ...args);
  pool.run(task, bands, 0, ...args);
}
