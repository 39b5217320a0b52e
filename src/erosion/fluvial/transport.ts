// Stream power with sediment: the bed changes by G Q / A − K Aᵐ Sⁿ, where Q is the load (Davy and
// Lague 2009). For n = 1 a node's change and its load are both linear in its receiver's change, so
// one sweep down the rivers and one back up solve a step exactly (Hergarten 2020).
import { fieldAt } from "../../raster/raster.ts";
import type { FlowGraph } from "../../flow/graph.ts";
import type { LakeTraps } from "./lake_traps.ts";
import { slideExcess, stiffness, type StreamPower } from "./stream_power.ts";

// For other n the law is made linear about a guess at the slope. Any guess gives a stable step
// that keeps the volume; these passes make the guess good.
const PASSES = 4;
const LEAST_SLOPE = 1e-9;
// A river that is dropping its load wanders over a floor this many cells wide, and so sheds it
// this much sooner. The slope at which it stops doing so is the same.
const FLOOR_WIDTH = 10;

export interface Channels {
  readonly graph: FlowGraph;
  readonly law: StreamPower;
  readonly deposition: number;
  /** Under deeper water than this, a river neither cuts nor drops its load. */
  readonly shallow: number;
  readonly heights: Float64Array;
  /** The catchment of each node, weighted by its rain. */
  readonly areas: Float64Array;
  /** The area of a cell, for each row. */
  readonly cellAreas: Float64Array;
  readonly lakes: LakeTraps;
  readonly mask?: Float32Array;
}

export class Transport {
  /** After a step: each node's change, but at an outlet the volume that arrived. */
  readonly changes: Float64Array;
  /** Going down, how much more arrives if the node falls; going up, how it follows its receiver. */
  readonly #responses: Float32Array;
  readonly #slopes?: Float32Array;
  readonly #channels: Channels;

  constructor(channels: Channels) {
    const nodes = channels.heights.length;
    this.#channels = channels;
    this.changes = new Float64Array(nodes);
    this.#responses = new Float32Array(nodes);
    if (channels.law.slopeExponent !== 1) this.#slopes = new Float32Array(nodes);
  }

  /** Finds the `changes`. The lakes hold their catch until they `settle`. */
  step(): void {
    if (this.#slopes) {
      this.#guessSlopes(this.#slopes);
      for (let pass = 1; pass < PASSES; pass++) {
        this.#sweepDown();
        this.#sweepUp();
        this.#channels.lakes.release();
        this.#improveSlopes(this.#slopes);
      }
    }
    this.#sweepDown();
    this.#sweepUp();
  }

  #dropAt(node: number, receiver: number): number {
    const { heights, lakes: { depths } } = this.#channels;
    const drop = heights[node] + depths[node] - heights[receiver] - depths[receiver];
    return drop > 0 ? drop : 0;
  }

  #sweepDown(): void {
    const { graph: { receivers, order, lengths }, law, lakes, mask } = this.#channels;
    const { areas, cellAreas, deposition, shallow } = this.#channels, { depths } = lakes;
    const loads = this.changes.fill(0), responses = this.#responses.fill(0), slopes = this.#slopes;
    const rowsPerNode = cellAreas.length / loads.length;
    for (let rank = order.length - 1; rank >= 0; rank--) {
      const node = order[rank], receiver = receivers[node], load = loads[node];
      if (receiver === node) break;
      let passed = load;
      if (depths[node] > shallow) loads[node] = responses[node] = 0;
      else {
        const area = areas[node], length = lengths[node], strength = fieldAt(law.strength, node);
        const drop = this.#dropAt(node, receiver);
        let cut = stiffness(strength, area, law.areaExponent, length);
        if (slopes && cut > 0) cut = Math.min(cut * slopes[node] ** (law.slopeExponent - 1), 1e30);
        let settling = area > 0 ? deposition * (mask ? mask[node] : 1) / area : 0;
        if (settling * load > cut * drop) {
          cut *= FLOOR_WIDTH;
          settling *= FLOOR_WIDTH;
        }
        const excess = cut > 0 ? slideExcess(law, node, drop, length) : 0;
        const slide = excess > 0 ? law.slide * strength : 0;
        const footprint = cellAreas[(node + 0.5) * rowsPerNode | 0] + responses[node];
        const scale = 1 / (1 + cut + slide + settling * footprint);
        const change = loads[node] = (settling * load - cut * drop - slide * excess) * scale;
        responses[node] = (cut + slide) * scale;
        responses[receiver] += footprint * responses[node];
        passed -= footprint * change;
      }
      const overflows = depths[node] > 0 && depths[receiver] === 0;
      loads[receiver] += overflows ? lakes.trap(node, passed) : passed;
    }
  }

  #sweepUp(): void {
    const { graph: { receivers, order } } = this.#channels;
    const { changes } = this, responses = this.#responses;
    for (let rank = 0; rank < order.length; rank++) {
      const node = order[rank], receiver = receivers[node];
      if (receiver === node) continue;
      if (receivers[receiver] !== receiver) changes[node] += responses[node] * changes[receiver];
    }
  }

  #guessSlopes(slopes: Float32Array): void {
    const { graph: { receivers, lengths } } = this.#channels;
    for (let node = 0; node < slopes.length; node++) {
      if (receivers[node] === node) continue;
      slopes[node] = Math.max(LEAST_SLOPE, this.#dropAt(node, receivers[node]) / lengths[node]);
    }
  }

  /** Where the load is fixed, the slope found goes as the guess to the power 1 − n. */
  #improveSlopes(slopes: Float32Array): void {
    const { graph: { receivers, lengths }, law } = this.#channels, { changes } = this;
    const trust = Math.min(1, 1 / law.slopeExponent);
    for (let node = 0; node < slopes.length; node++) {
      const receiver = receivers[node];
      if (receiver === node) continue;
      const below = receivers[receiver] === receiver ? 0 : changes[receiver];
      const found = (this.#dropAt(node, receiver) + changes[node] - below) / lengths[node];
      slopes[node] *= (Math.max(LEAST_SLOPE, found) / slopes[node]) ** trust;
    }
  }
}
