// The one rule for whether a DEM has a sea that nobody declared: at 0 m, if over a hundredth of
// it lies that low. Pictures and zooms take that sea; tools that move rock or water only warn.
import type { Context } from "../../core/context.ts";
import { wholeOf, type Window } from "../../raster/grid.ts";
import { cellMetrics, coversPlanet } from "../../raster/metrics.ts";
import type { Surface } from "../../raster/raster.ts";
import type { Size } from "../../raster/rescale.ts";
import { forLattice } from "../../raster/sampling.ts";

/** Counts on the sampling lattice. Those of a DEM's tiles add up to those of the DEM. */
export interface Soundings {
  readonly cells: number;
  /** At or below 0. */
  readonly sunken: number;
  /** At 0 exactly, as a sea without its floor is stored. */
  readonly level: number;
}

// Chosen so that a few pits, or a quarry, make no sea.
const SEA_SHARE = 0.01;
export const SET_SEA_LEVEL = "set sea-level to 0";

/** `values` are those of `window`. */
export function sound(grid: Size, values: Float32Array, window: Window = wholeOf(grid)): Soundings {
  let cells = 0, sunken = 0, level = 0;
  forLattice(grid, window, (cell) => {
    cells += +!Number.isNaN(values[cell]);
    sunken += +(values[cell] <= 0);
    level += +(values[cell] === 0);
  });
  return { cells, sunken, level };
}

export function looksLikeSea({ cells, sunken }: Pick<Soundings, "cells" | "sunken">): boolean {
  return sunken > SEA_SHARE * cells;
}

/** 0, or undefined for no sea. */
export function guessSeaLevel({ grid, values }: Surface): 0 | undefined {
  return looksLikeSea(sound(grid, values)) ? 0 : undefined;
}

/** For a tool that, with `seaLevel` unset, treats sea floor as land anywhere but on a planet. */
export function warnOfSeaFloor(
  { grid, values }: Pick<Surface, "grid" | "values">,
  seaLevel: number | undefined,
  context: Pick<Context, "warn">,
): void {
  if (seaLevel !== undefined || coversPlanet(grid, cellMetrics(grid))) return;
  warnOfSoundings(sound(grid, values), SET_SEA_LEVEL, context);
}

export function warnOfSoundings(
  soundings: Soundings,
  remedy: string,
  context: Pick<Context, "warn">,
): void {
  const { cells, sunken, level } = soundings;
  // A plain at 0 is where models of uplift start.
  if (!looksLikeSea(soundings) || level === cells) return;
  context.warn(
    `${Math.round(100 * sunken / cells)}% of the DEM is at or below 0 m, and is treated as land. ` +
      `If that is sea, ${remedy}.`,
  );
}
