// The fields that steer the two water operators.
import type { Field } from "../raster/raster.ts";
import type { DemDomain } from "../flow/domain.ts";
import { meanSlope } from "../raster/gradients.ts";

/** In mm/yr. Under this much rain, a catchment's discharge is measured by its area alone. */
export const USUAL_PRECIPITATION = 1000;

/** To the six digits in which a number and a raster of that number agree. */
export function meanOf(field: Field): number {
  let sum = typeof field === "number" ? Math.fround(field) : 0;
  if (typeof field !== "number") {
    for (let cell = 0; cell < field.length; cell++) sum += field[cell];
    sum /= field.length;
  }
  return Number(sum.toPrecision(6));
}

/** A field times a number and a mask. One that is 0 everywhere becomes the number 0. */
export function scaled(field: Field, factor: number, mask?: Float32Array): Field {
  if (isZero(field)) return 0;
  // Rounded as a raster's values are, so that a number and a raster of it give the same bits.
  if (typeof field === "number") {
    const value = Math.fround(Math.fround(field) * factor);
    return mask ? mask.map((weight) => value * weight) : value;
  }
  return field.map((value, cell) => Math.fround(value * factor) * (mask ? mask[cell] : 1));
}

function isZero(field: Field): boolean {
  return typeof field === "number" ? field === 0 : field.every((value) => value === 0);
}

/** The warning for a run that changed nothing. `needed` holds what must not be 0, by flag. */
export function whyUnchanged(
  { heights, metrics, outlets }: DemDomain,
  needed: Record<string, Field | undefined>,
  otherwise: string = "the water is too weak here, or runs straight off the DEM. " +
    `Try more ${Object.keys(needed)[0]}.`,
): string {
  const zero = Object.keys(needed).find((name) => isZero(needed[name] ?? 1));
  if (zero) return `Nothing changed: ${zero} is 0.`;
  if (meanSlope(heights, metrics) === 0) {
    return "Nothing changed: the DEM is flat. Try noise-terrain for land to start from.";
  }
  if (outlets && meanSlope(heights, metrics, outlets) === 0) {
    return "Nothing changed: no sloping land stands above the sea. Try a lower sea-level.";
  }
  return `Nothing changed: ${otherwise}`;
}
