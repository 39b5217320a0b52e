// One implicit step of the stream-power law, E = K Aᵐ Sⁿ, on any flow graph.
import { type Field, fieldAt } from "../../raster/raster.ts";
import type { FlowGraph } from "../../flow/graph.ts";

export interface StreamPower {
  /** K times the time step, for slopes and erosion in the unit of the heights. */
  readonly strength: Field;
  readonly areaExponent: number;
  readonly slopeExponent: number;
  /** Steeper slopes than this slide, at a rate of `slide` times the strength. */
  readonly talus?: Field;
  readonly slide: number;
}

/** By how much a drop is more than the talus slope allows. */
export function slideExcess(
  { talus }: StreamPower,
  node: number,
  drop: number,
  length: number,
): number {
  return talus === undefined ? 0 : drop - fieldAt(talus, node) * length;
}

/** The share of its drop that a node would lose in an explicit step, on a slope of 1. */
export function stiffness(
  strength: number,
  area: number,
  exponent: number,
  length: number,
): number {
  const discharge = exponent === 0.5 ? Math.sqrt(area) : area > 0 ? area ** exponent : 0;
  return Math.min(strength * discharge / length, 1e30);
}

/**
 * Lowers each node toward the new water surface at its receiver (Braun and Willett 2013), and
 * forgets the debris. `areas` is used up: it holds that surface afterwards.
 */
export function incise(
  { receivers, order, lengths }: FlowGraph,
  law: StreamPower,
  heights: Float64Array,
  areas: Float64Array,
  sea?: { readonly cells: Uint8Array; readonly level: number },
): void {
  const { strength, areaExponent, slopeExponent } = law;
  if (slopeExponent === 1 && law.talus === undefined) {
    return inciseLinearly(receivers, order, heights, sharesLost(law, lengths, areas), sea);
  }
  const varied = typeof strength === "number" ? undefined : strength;
  const even = typeof strength === "number" ? strength : 0;
  for (let rank = 0; rank < order.length; rank++) {
    const node = order[rank], receiver = receivers[node], height = heights[node];
    if (receiver === node) {
      areas[node] = sea?.cells[node] ? sea.level : height;
      continue;
    }
    const base = areas[receiver], drop = height - base;
    if (drop <= 0) {
      areas[node] = base;
      continue;
    }
    const length = lengths[node], own = varied ? varied[node] : even;
    const factor = stiffness(own, areas[node], areaExponent, length);
    const lost = slopeExponent === 1
      ? factor / (1 + factor)
      : 1 - shareKept(factor * (drop / length) ** (slopeExponent - 1), slopeExponent);
    const excess = factor > 0 ? slideExcess(law, node, drop - drop * lost, length) : 0;
    const slid = excess > 0 ? excess - excess / (1 + law.slide * own) : 0;
    areas[node] = heights[node] = height - drop * lost - slid;
  }
}

/** With n = 1 a node loses a share of its drop that is known beforehand. It replaces `areas`. */
function sharesLost(
  { strength, areaExponent }: StreamPower,
  lengths: Float32Array,
  areas: Float64Array,
): Float64Array {
  if (areaExponent === 0.5) {
    for (let node = 0; node < areas.length; node++) areas[node] = Math.sqrt(areas[node]);
  } else {for (let node = 0; node < areas.length; node++) {
      areas[node] &&= areas[node] ** areaExponent;
    }}
  const varied = typeof strength === "number" ? undefined : strength;
  const even = typeof strength === "number" ? strength : 0;
  for (let node = 0; node < areas.length; node++) {
    const power = (varied ? varied[node] : even) * areas[node];
    areas[node] = power / (lengths[node] + power);
  }
  return areas;
}

function inciseLinearly(
  receivers: Int32Array,
  order: Int32Array,
  heights: Float64Array,
  shares: Float64Array,
  sea?: { readonly cells: Uint8Array; readonly level: number },
): void {
  const surface = shares;
  let rank = 0;
  // The outlets come first.
  for (; rank < order.length && receivers[order[rank]] === order[rank]; rank++) {
    const node = order[rank];
    surface[node] = sea?.cells[node] ? sea.level : heights[node];
  }
  for (; rank < order.length; rank++) {
    const node = order[rank], height = heights[node], base = surface[receivers[node]];
    // The drop if it is above 0, else 0, without a branch.
    const fall = height - base, drop = (fall + Math.abs(fall)) / 2, lost = drop * shares[node];
    heights[node] = height - lost;
    surface[node] = base + (drop - lost);
  }
}

/**
 * The root of x + c xⁿ = 1. In terms of log x the left side is convex for every n above 0, so
 * Newton's method, begun above the root, falls to it and never overshoots.
 */
export function shareKept(c: number, n: number): number {
  if (!(c > 0)) return 1;
  if (n === 2) return 2 / (1 + Math.sqrt(1 + 4 * c));
  if (c === Infinity) return 0;
  let log = c > 1 ? -Math.log(c) / n : 0;
  for (let pass = 0; pass < 60; pass++) {
    const x = Math.exp(log), cut = c * Math.exp(n * log), step = (x + cut - 1) / (x + n * cut);
    log -= step;
    if (!(step > 1e-7)) break;
  }
  return Math.min(1, Math.exp(log));
}
