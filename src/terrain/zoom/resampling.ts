// Where the cells of a grid lie on a level, and the mean height of each.
import type { PointTransform } from "../../raster/crs.ts";
import { cellToWorld, type Grid, locate, type Window } from "../../raster/grid.ts";
import type { Patch } from "./patch.ts";
import type { Source } from "./source.ts";

export interface View {
  readonly grid: Grid;
  /** Metres. */
  readonly cellSize: number;
  readonly level: number;
  readonly toSource: PointTransform;
  readonly fromSource: PointTransform;
}

/** The middle of each cell, in the level's columns and rows; NaN far beyond the source. */
export interface Places {
  readonly cols: Float64Array;
  readonly rows: Float64Array;
  /** What they need of the level, unless all are NaN. */
  readonly under?: Window;
}

// In cells of the level: the rivers that `burnRivers` looks along, and the spline's reach.
const MARGIN = 14;

export function placesOf(source: Source, { grid, level, toSource }: View, window: Window): Places {
  const { width, height } = source.grid, { wraps } = source.rules.metrics, scale = 2 ** level;
  const cols = new Float64Array(window.width * window.height), rows = new Float64Array(cols.length);
  let left = Infinity, right = -Infinity, top = Infinity, bottom = -Infinity, first = NaN;
  for (let row = 0, cell = 0; row < window.height; row++) {
    for (let col = 0; col < window.width; col++, cell++) {
      const own = cellToWorld(grid, window.col + col + 0.5, window.row + row + 0.5);
      const there = toSource(own[0], own[1]), place = locate(source.grid, there[0], there[1]);
      let x = place[0];
      const y = place[1];
      if (!(y > -1 && y < height + 1 && (wraps ? x === x : x > -1 && x < width + 1))) {
        cols[cell] = rows[cell] = NaN;
        continue;
      }
      if (first !== first) first = x;
      // Rounded so that a whole turn more or less changes no bit.
      x = Math.round(x * 2 ** 32) / 2 ** 32;
      if (wraps) x -= width * Math.round((x - first) / width);
      cols[cell] = x * scale, rows[cell] = y * scale;
      left = Math.min(left, x), right = Math.max(right, x);
      top = Math.min(top, y), bottom = Math.max(bottom, y);
    }
  }
  if (left > right) return { cols, rows };
  const col = Math.floor(left * scale) - MARGIN, row = Math.floor(top * scale) - MARGIN;
  const under = {
    ...{ col, row },
    width: Math.ceil(right * scale) + MARGIN - col,
    height: Math.ceil(bottom * scale) + MARGIN - row,
  };
  return { cols, rows, under };
}

/** The rim of the window is left NaN. */
export function resampled(patch: Patch, { cols, rows }: Places, window: Window): Float32Array {
  const { width, height } = window, { heights, voids } = patch;
  const result = new Float32Array(cols.length).fill(NaN);
  const across = new Float64Array(4), down = new Float64Array(4);
  for (let row = 1; row < height - 1; row++) {
    for (let cell = row * width + 1, end = cell + width - 2; cell < end; cell++) {
      const x = cols[cell] - patch.col, y = rows[cell] - patch.row;
      if (x !== x || voids[Math.floor(y) * patch.width + Math.floor(x)]) continue;
      const left = Math.floor(x - 0.5), top = Math.floor(y - 0.5);
      weigh(across, x - 0.5 - left, spanOf(cols, cell, width));
      weigh(down, y - 0.5 - top, spanOf(rows, cell, width));
      let sum = 0;
      for (let tap = 0, at = (top - 1) * patch.width + left; tap < 4; tap++, at += patch.width) {
        sum += down[tap] * (across[0] * heights[at - 1] + across[1] * heights[at] +
          across[2] * heights[at + 1] + across[3] * heights[at + 2]);
      }
      result[cell] = sum;
    }
  }
  return result;
}

/** The square of a cell's width, in columns or rows of the level. */
function spanOf(places: Float64Array, cell: number, width: number): number {
  const across = places[cell + 1] - places[cell], down = places[cell + width] - places[cell];
  return across * across + down * down || 1;
}

/**
 * A Catmull-Rom spline for a cell as wide as the level's, and toward a B-spline for a wider one, so
 * that it spreads as much as the mean over that cell would.
 */
function weigh(weights: Float64Array, t: number, span: number): void {
  const blur = Math.max(0, Math.min(1, (span - 1) / 4)) / 6, s = 1 - t;
  const before = blur * s * s * s - (0.5 - 3 * blur) * t * s * s;
  const after = blur * t * t * t - (0.5 - 3 * blur) * s * t * t;
  weights[0] = before, weights[3] = after;
  weights[1] = s - 2 * before + after, weights[2] = t - 2 * after + before;
}
