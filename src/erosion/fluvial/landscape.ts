// The state of a river-erosion run, and one step of it: route, lift, cut and fill, creep.
import type { Context } from "../../core/context.ts";
import type { Grid } from "../../raster/grid.ts";
import type { Field } from "../../raster/raster.ts";
import { accumulate, createFlowGraph, gridFlowGraph } from "../../flow/graph.ts";
import type { Drainage, Router } from "../../flow/router.ts";
import { connectedSea } from "../../flow/sea/connected.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { hash } from "../../core/numeric/random.ts";
import { ALL_LOOSE, creep } from "../hillslope/diffusion.ts";
import { deltaBuilder } from "./delta.ts";
import { LakeTraps } from "./lake_traps.ts";
import { USUAL_PRECIPITATION } from "../fields.ts";
import { drainRimInland, rimOf } from "../../flow/rim.ts";
import { incise, type StreamPower } from "./stream_power.ts";
import { Transport } from "./transport.ts";

/** What one step does, with heights in the DEM's unit. The mask is already in `law` and `lift`. */
export interface Forces {
  readonly law: StreamPower;
  readonly lift: Field;
  /** Some of the lift is below 0. */
  readonly sinks: boolean;
  /** The diffusivities of soil and of fresh sediment, times the step, in m². */
  readonly spread: number;
  readonly wash: number;
  /** The thickness of sediment that hides the rock. */
  readonly cover: number;
  /** The depth of water through which a river still works its bed. */
  readonly shallow: number;
  readonly deposition: number;
  readonly precipitation: Field;
  /** The part of a river's load that stays at its mouth. */
  readonly deltaShare: number;
  /** The slope of a delta's front. */
  readonly taper: number;
  readonly randomRouting: boolean;
  readonly key: number;
  readonly mask?: Float32Array;
}

// The share of fresh sediment that is still loose a step later.
const STAYS_LOOSE = 0.8;

export class Landscape {
  /** Float32 would drop the small changes of a short step. */
  readonly heights: Float64Array;
  /** For each cell, the steps in which it was an outlet and so was not lifted. */
  readonly rests?: Uint32Array;
  readonly #grid: Grid;
  readonly #terrain: DemDomain;
  readonly #router: Router;
  readonly #forces: Forces;
  readonly #graph;
  readonly #areas: Float64Array;
  readonly #sediment?: {
    readonly lakes: LakeTraps;
    readonly transport: Transport;
    loose: Uint8ClampedArray;
  };
  #rim?: number[];
  #pinned?: Uint8Array;

  constructor(grid: Grid, terrain: DemDomain, router: Router, forces: Forces) {
    const cells = terrain.heights.length;
    this.#grid = grid;
    this.#terrain = { ...terrain, heights: router.heights, outlets: router.outlets };
    this.#router = router;
    this.#forces = forces;
    const heights = this.heights = new Float64Array(terrain.heights);
    const graph = this.#graph = createFlowGraph(cells);
    const areas = this.#areas = new Float64Array(cells);
    if (forces.lift !== 0) this.rests = new Uint32Array(cells);
    if (forces.deposition > 0) {
      const cellAreas = terrain.metrics.area;
      // Between routings the router's heights are spare.
      const lakes = new LakeTraps(router.heights, cellAreas, forces.mask);
      const transport = new Transport({ ...forces, graph, heights, areas, cellAreas, lakes });
      this.#sediment = { lakes, transport, loose: new Uint8ClampedArray(cells) };
    }
  }

  async step(index: number, context: Context): Promise<void> {
    const { law, spread, wash, key, mask, precipitation } = this.#forces, { heights } = this;
    const { metrics, outlets: sea, seaHeight, width } = this.#terrain;
    const drainage = await this.#route(!this.rests, context.part(0, 0.5));
    const areas = this.#gather(precipitation);
    await context.progress(0.6);
    if (this.rests) this.#lift(this.rests);
    if (this.#sediment) this.#carry(drainage);
    else incise(this.#graph, law, heights, areas, sea && { cells: sea, level: seaHeight! });
    await context.progress(0.85);
    if (spread > 0 || wash > 0) {
      const loose = this.#sediment?.loose, pinned = this.#pinned;
      creep({ heights, metrics, mask, sea, pinned, loose }, this.#forces, hash(key, index) % width);
    }
    this.#router.heights.set(heights);
    if (sea && (this.#sediment || this.#forces.sinks)) this.#moveShore(sea);
  }

  /** The true catchment of each cell of the present surface, in m². */
  async drainageAreas(context: Context): Promise<Float32Array> {
    await this.#route(false, context);
    const areas = this.#gather(USUAL_PRECIPITATION);
    return this.#router.heights.map((height, cell) => Number.isNaN(height) ? NaN : areas[cell]);
  }

  async #route(wearRim: boolean, context: Context): Promise<Drainage> {
    const terrain = this.#terrain, { randomRouting, key } = this.#forces;
    const drainage = await this.#router.route(context, randomRouting ? key : undefined);
    if (!this.#rim) {
      this.#rim = rimOf(drainage.codes, terrain.outlets);
      if (this.rests) this.#pinned = new Uint8Array(this.heights.length);
      if (this.#pinned) { for (const cell of this.#rim) this.#pinned[cell] = 1; }
    }
    if (wearRim) drainRimInland(terrain, drainage.codes, this.#rim);
    gridFlowGraph(drainage, terrain.steps, this.#graph);
    return drainage;
  }

  #gather(precipitation: Field): Float64Array {
    const { width, metrics: { area } } = this.#terrain, areas = this.#areas;
    const even = typeof precipitation === "number" ? precipitation : 1;
    for (let row = 0; row < area.length; row++) {
      areas.fill(area[row] * (even / USUAL_PRECIPITATION), row * width, (row + 1) * width);
    }
    if (typeof precipitation !== "number") {
      for (let cell = 0; cell < areas.length; cell++) areas[cell] *= precipitation[cell];
    }
    return accumulate(this.#graph, areas);
  }

  #lift(rests: Uint32Array): void {
    const { heights } = this, { receivers } = this.#graph, { lift } = this.#forces;
    raise(heights, receivers, lift, rests);
  }

  #carry({ basins }: Drainage): void {
    const { lakes, transport, loose } = this.#sediment!,
      { changes } = transport,
      { heights } = this;
    const { metrics, outlets: sea, seaHeight: seaLevel = 0 } = this.#terrain;
    const { mask, taper, cover, deltaShare } = this.#forces, { receivers } = this.#graph;
    lakes.survey(this.#router.heights, basins);
    for (let cell = 0; sea && cell < sea.length; cell++) {
      if (sea[cell]) lakes.depths[cell] = seaLevel - heights[cell];
    }
    transport.step();
    lakes.settle(changes);
    const build = sea && deltaBuilder({ heights, metrics, mask, sea, seaLevel, taper });
    const partsPerHeight = ALL_LOOSE / cover;
    for (let cell = 0; cell < heights.length; cell++) {
      const change = changes[cell];
      if (receivers[cell] !== cell) {
        heights[cell] += change;
        loose[cell] = Math.floor(STAYS_LOOSE * loose[cell]) + change * partsPerHeight;
      } else if (build && sea[cell] && change > 0) build(cell, deltaShare * change);
    }
  }

  /** Deltas rise from the sea, and sinking land drowns. A gulf that is cut off stays sea. */
  #moveShore(sea: Uint8Array): void {
    const { heights: values, metrics, seaHeight } = this.#terrain, level = Math.fround(seaHeight!);
    const flooded = this.#forces.sinks &&
      connectedSea({ grid: this.#grid, values }, metrics, level);
    const isSea = (cell: number): boolean => sea[cell] === 1 && values[cell] <= level;
    // A planet needs some sea for its water to end in.
    if (!sea.some((_, cell) => isSea(cell))) return;
    for (let cell = 0; cell < sea.length; cell++) {
      sea[cell] = Number(isSea(cell)) | (flooded ? flooded[cell] : 0);
    }
  }
}

function raise(
  heights: Float64Array,
  receivers: Int32Array,
  lift: Field,
  rests: Uint32Array,
): void {
  const varied = typeof lift === "number" ? undefined : lift,
    even = typeof lift === "number" ? lift : 0;
  for (let cell = 0; cell < heights.length; cell++) {
    if (receivers[cell] === cell) rests[cell]++;
    else heights[cell] += varied ? varied[cell] : even;
  }
}
