// Where droplets end, their water gathers and runs on as streams, over every rim and to the sea.
import type { Context } from "../../core/context.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { createFlowGraph, gridFlowGraph } from "../../flow/graph.ts";
import type { Router } from "../../flow/router.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { slumpBanks } from "../hillslope/banks.ts";
import { LakeTraps } from "../fluvial/lake_traps.ts";

export interface Streams {
  /** How deep a stream cuts at a rate of 1, for each root of its water in m². */
  readonly power: number;
  /** In the unit of the DEM for each metre. */
  readonly bankSlope: number;
  readonly rates: Field;
  readonly mask?: Float32Array;
  /** The water that droplets left on each cell. It is used up. */
  readonly pooled: Float32Array;
  /** The streams are added to it. */
  readonly flow?: Float32Array;
  readonly key: number;
}

/** Returns a function that lets the pooled water go, changing the router's heights. */
export function overflowStep(
  terrain: DemDomain,
  router: Router,
  { power, bankSlope, rates, mask, pooled, flow, key }: Streams,
): (context: Context) => Promise<void> {
  const { heights, width, metrics: { area }, seaHeight = -Infinity } = terrain;
  const graph = createFlowGraph(heights.length), { receivers, order } = graph;
  const lakes = new LakeTraps(new Float32Array(heights.length), area, mask), { depths } = lakes;
  // The lowest bed upstream of each cell: a stream cuts through what stands above it.
  const floors = new Float32Array(heights.length), loads = new Float32Array(heights.length);
  const cuts = new Float32Array(heights.length);

  function runDown(): void {
    for (let rank = order.length - 1; rank >= 0; rank--) {
      const cell = order[rank], receiver = receivers[cell], water = pooled[cell];
      if (water === 0) continue;
      if (flow) flow[cell] += water;
      if (receiver === cell) continue;
      const before = heights[cell], wet = depths[cell] > 0, surface = before + depths[cell];
      const reach = power * fieldAt(rates, cell) * Math.sqrt(water);
      const bed = Math.max(
        floors[cell],
        surface - reach,
        before > seaHeight ? seaHeight : -Infinity,
      );
      if (bed < before) heights[cell] -= (before - bed) * (mask ? mask[cell] : 1);
      cuts[cell] = before - heights[cell];
      const load = loads[cell] + cuts[cell] * area[Math.floor(cell / width)];
      loads[receiver] += wet && depths[receiver] === 0 ? lakes.trap(cell, load) : load;
      floors[receiver] = Math.min(floors[receiver], floors[cell], heights[cell]);
      pooled[receiver] += water;
    }
  }

  return async (context) => {
    const drainage = await router.route(
      context.part(0, 0.6),
      key,
    );
    gridFlowGraph(drainage, terrain.steps, graph);
    await context.progress(0.8);
    lakes.survey(heights, drainage.basins);
    floors.fill(Infinity);
    loads.fill(0);
    cuts.fill(0);
    runDown();
    slumpBanks(terrain, cuts, bankSlope, mask);
    lakes.settle(heights);
    pooled.fill(0);
  };
}
