// Hillslope diffusion: implicit along rows, then along columns. Each pass is stable at any time
// step, and moves volume only between neighbours, so edges and nodata are walls.
import type { CellMetrics } from "../../raster/metrics.ts";

// Columns are solved this many at a time, a cache line's worth or more.
const STRIP = 16;

export interface CreepGround {
  readonly heights: Float64Array;
  readonly metrics: CellMetrics;
  /** From 0 to 1 for each cell. */
  readonly mask?: Float32Array;
  /** Cells that keep their height, and swallow what reaches them. */
  readonly pinned?: Uint8Array;
  /** The shore is a wall too. */
  readonly sea?: Uint8Array;
  /** How much of each cell is fresh sediment, from 0 to `ALL_LOOSE`. */
  readonly loose?: Uint8ClampedArray;
}

export const ALL_LOOSE = 255;

/** Diffusivities times the time, in m². */
export interface Spreads {
  readonly spread: number;
  /** More, between two cells that are both loose. */
  readonly wash?: number;
}

/** A bundle of parallel lines of cells: `cell = first + line · lineStep + along · step`. */
interface Lines {
  readonly first: number;
  readonly count: number;
  readonly lineStep: number;
  readonly length: number;
  readonly step: number;
  readonly alongRows: boolean;
}

/** A grid that wraps is cut at column `cut`, which should differ from step to step. */
export function creep(ground: CreepGround, spreads: Spreads, cut: number): void {
  const { heights, metrics: { dx, dy, area, wraps } } = ground;
  const height = area.length, width = heights.length / height;
  const pulls = new Float64Array(STRIP * Math.max(width, height));
  const east = dy.map((length, row) => length / dx[row]);
  const south = dx.map((length, row) =>
    row + 1 < height ? (length + dx[row + 1]) / (dy[row] + dy[row + 1]) : 0
  );
  if (wraps) turnRows(ground, width, cut);
  for (let row = 0; row < height; row += STRIP) {
    const count = Math.min(STRIP, height - row);
    const lines = {
      first: row * width,
      count,
      lineStep: width,
      length: width,
      step: 1,
      alongRows: true,
    };
    solve(ground, spreads, lines, east.subarray(row), area.subarray(row), pulls);
  }
  if (wraps) turnRows(ground, width, width - cut);
  for (let col = 0; col < width; col += STRIP) {
    const count = Math.min(STRIP, width - col);
    const lines = { first: col, count, lineStep: 1, length: height, step: width, alongRows: false };
    solve(ground, spreads, lines, south, area, pulls);
  }
}

function turnRows(
  { heights, mask, pinned, sea, loose }: CreepGround,
  width: number,
  by: number,
): void {
  for (const values of [heights, mask, pinned, sea, loose]) {
    for (let first = 0; values && first < values.length; first += width) {
      const head = values.slice(first, first + by);
      values.copyWithin(first, first + by, first + width);
      values.set(head, first + width - by);
    }
  }
}

/**
 * The Thomas algorithm, written as a chain of reservoirs so that it never subtracts: each cell
 * merges with all before it, and then settles toward the finished cell after it.
 */
function solve(
  { heights, mask, pinned, sea, loose }: CreepGround,
  { spread, wash = 0 }: Spreads,
  { first, count, lineStep, length, step, alongRows }: Lines,
  conductances: Float64Array,
  areas: Float64Array,
  pulls: Float64Array,
): void {
  const behind = new Float64Array(count), washPerPart = wash / ALL_LOOSE;
  for (let along = 0; along < length; along++) {
    for (let line = 0, cell = first + along * step; line < count; line++, cell += lineStep) {
      const row = alongRows ? line : along, fixed = pinned !== undefined && pinned[cell] !== 0;
      const weight = areas[row] + behind[line];
      if (behind[line] > 0 && !fixed) {
        heights[cell] += behind[line] / weight * (heights[cell - step] - heights[cell]);
      }
      let link = 0;
      if (along + 1 < length) {
        const next = cell + step;
        link = conductances[row] *
          (loose ? spread + washPerPart * Math.min(loose[cell], loose[next]) : spread);
        if (mask) link *= Math.min(mask[cell], mask[next]);
        if (Number.isNaN(heights[cell] + heights[next]) || (sea && sea[cell] | sea[next])) link = 0;
      }
      const pull = fixed ? 0 : link / (weight + link);
      pulls[along * STRIP + line] = pull;
      behind[line] = fixed ? link : pull * weight;
    }
  }
  for (let along = length - 2; along >= 0; along--) {
    for (let line = 0, cell = first + along * step; line < count; line++, cell += lineStep) {
      const pull = pulls[along * STRIP + line];
      if (pull > 0) heights[cell] += pull * (heights[cell + step] - heights[cell]);
    }
  }
}
