// The scales of glacial-erosion, from the DEM's heights and slopes.
import type { Context } from "../../core/context.ts";
import type { Grid } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { scaled } from "../fields.ts";
import { usualSlope } from "../fluvial/plan.ts";
import type { Site } from "../site.ts";

export interface GlacierSettings {
  /** Metres, as is the next. */
  readonly snowLine?: Field;
  readonly cirqueWidth?: number;
  /** The percentage of the land above the snow line, if that is unset. */
  readonly snowCover: number;
  readonly duration: number;
  readonly erodibility: Field;
  readonly precipitation: Field;
  readonly seed: number;
}

export interface GlacierPlan extends Required<GlacierSettings> {
  /** From the land's low ground to its high ground, in the DEM's unit. */
  readonly relief: number;
  /** The usual slope above the snow line, and that of a trough's side, in the DEM's unit for each metre. */
  readonly slope: number;
  readonly steepness: number;
}

/** The width of a cirque in metres, chosen by eye on Aigüestortes. */
export const CIRQUE = 700;
// The cells that it needs, and how many must fit across a small map.
const CIRQUE_CELLS = 4, FEWEST_CIRQUES = 14;
// A trough's side against the usual slope, and at most.
const STEEPNESS = 1.5, STEEPEST = 0.6;
const SAMPLES = 2 ** 16;

export function planGlaciers(site: Site, given: GlacierSettings): GlacierPlan {
  const { heights, outlets, metresPerUnit } = site, heightAt = landHeights(site);
  const snowLine = given.snowLine ??
    Number((heightAt(1 - given.snowCover / 100) * metresPerUnit).toPrecision(6));
  // The plains around a range say nothing of its slopes.
  const low = new Uint8Array(heights.length), line = scaled(snowLine, 1 / metresPerUnit);
  for (let cell = 0; cell < low.length; cell++) {
    low[cell] = Number(heights[cell] < fieldAt(line, cell)) | (outlets ? outlets[cell] : 0);
  }
  const slope = usualSlope({ ...site, outlets: low }, 0);
  return {
    ...given,
    snowLine,
    cirqueWidth: given.cirqueWidth ?? cirqueWidthOn(site.grid),
    relief: heightAt(0.99) - heightAt(0.01) || heightAt(1) - heightAt(0),
    slope: slope / metresPerUnit,
    steepness: Math.min(STEEPEST, STEEPNESS * slope) / metresPerUnit,
  };
}

export function cirqueWidthOn(grid: Grid): number {
  const size = meanCellSize(cellMetrics(grid)), side = size * Math.sqrt(grid.width * grid.height);
  return rounded(Math.max(Math.min(CIRQUE, side / FEWEST_CIRQUES), CIRQUE_CELLS * size));
}

export function warnOfCoarseCells(grid: Grid, given: number | undefined, { warn }: Context): void {
  const size = rounded(meanCellSize(cellMetrics(grid))), width = given ?? CIRQUE;
  if (CIRQUE_CELLS * size <= width) return;
  warn(
    `Cells of ${size} m are too coarse for cirques ${width} m wide, so ` +
      (given ? "they will hardly show" : "cirques and troughs are made larger than life") +
      `. Cells of ${width / CIRQUE_CELLS} m or less would do.`,
  );
}

/** The height that a share of the land's area lies below. */
function landHeights({ heights, outlets, width, metrics }: Site): (share: number) => number {
  const isLand = (cell: number): boolean => !Number.isNaN(heights[cell]) && !outlets?.[cell];
  const areaOf = (cell: number): number => metrics.area[cell / width | 0];
  let total = 0, seen = 0;
  for (let cell = 0; cell < heights.length; cell++) if (isLand(cell)) total += areaOf(cell);
  const samples = new Float32Array(SAMPLES);
  for (let cell = 0, taken = 0; cell < heights.length; cell++) {
    if (!isLand(cell)) continue;
    seen += areaOf(cell);
    while (taken < SAMPLES && taken + 0.5 <= SAMPLES * seen / total) {
      samples[taken++] = heights[cell];
    }
  }
  samples.sort();
  return (share) => samples[Math.round(share * (SAMPLES - 1))];
}

function rounded(value: number): number {
  return Number(value.toPrecision(2));
}
