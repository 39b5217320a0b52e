// What the sizes of rivers and lakes are measured against, when the user names none.
import type { Context } from "../core/context.ts";
import { type Field, fieldAt } from "../raster/raster.ts";
import type { DemDomain } from "../flow/domain.ts";
import { SET_SEA_LEVEL, sound, warnOfSoundings } from "../flow/sea/guess.ts";

/** The cells that are neither sea nor nodata. */
export interface Land {
  readonly cells: number;
  /** In m². */
  readonly area: number;
  /** The mean over it of the field given to `surveyLand`. */
  readonly mean: number;
}

/** Also warns of a sea that was not declared, since its floor would be treated as land. */
export function surveyLand(
  terrain: DemDomain,
  seaLevel: number | undefined,
  context: Context,
  field: Field = 1,
): Land {
  const { width, height, heights, outlets: sea, metrics } = terrain;
  let cells = 0, area = 0, sum = 0;
  for (let row = 0; row < height; row++) {
    let count = 0, total = 0;
    for (let cell = row * width, end = cell + width; cell < end; cell++) {
      if (Number.isNaN(heights[cell]) || (sea && sea[cell])) continue;
      count++;
      total += fieldAt(field, cell);
    }
    cells += count;
    area += count * metrics.area[row];
    sum += total * metrics.area[row];
  }
  if (seaLevel === undefined && !sea) {
    warnOfSoundings(sound(terrain, heights), SET_SEA_LEVEL, context);
  }
  return { cells, area, mean: sum / area || 0 };
}

/** A catchment that gives a legible network: more rivers on more cells, but not in proportion. */
export function usualRiverArea({ cells, area }: Land): number {
  return rounded(area / cells * Math.max(2, cells ** 0.75 / 70));
}

/** A lake that belongs on the same map as those rivers. Evaporation leaves smaller ones. */
export function usualLakeArea(land: Land, evaporates = false): number {
  return rounded(usualRiverArea(land) / (evaporates ? 20 : 3));
}

function rounded(area: number): number {
  return Number(area.toPrecision(2)) || 0;
}

/** "1,200 m²" or "3.4 km²", for messages. */
export function describeArea(area: number): string {
  const [value, unit] = area < 1e6 ? [area, "m²"] : [area / 1e6, "km²"];
  return `${value.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}
