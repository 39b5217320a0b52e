// The stream-power law, E = K Aᵐ Sⁿ.
import type { Field } from "../../raster/raster.ts";

export interface StreamPower {
  /** K times the time step, for slopes and erosion in the unit of the heights. */
  readonly strength: Field;
  readonly areaExponent: number;
  readonly slopeExponent: number;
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
