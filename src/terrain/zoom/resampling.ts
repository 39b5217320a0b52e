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
// Cells of the level beyond the source that still have a place, since their neighbours need it.
const BEYOND = 4;

export function placesOf(source: Source, view: View, window: Window): Places {
  const { width, height } = window, cols = new Float64Array(width * height);
  const rows = new Float64Array(cols.length);
  // The least column and row, the greatest, and the first column that was found.
  const box = Float64Array.of(Infinity, Infinity, -Infinity, -Infinity, NaN);
  for (let row = 0; row < height; row++) {
    const line = { col: window.col, row: window.row + row, width, height: 1 };
    placeRow(source, view, line, cols.subarray(row * width), rows.subarray(row * width), box);
  }
  if (box[0] > box[2]) return { cols, rows };
  const col = Math.floor(box[0]) - MARGIN, row = Math.floor(box[1]) - MARGIN;
  const under = {
    ...{ col, row },
    width: Math.ceil(box[2]) + MARGIN - col,
    height: Math.ceil(box[3]) + MARGIN - row,
  };
  return { cols, rows, under };
}

function placeRow(
  source: Source,
  { grid, level, toSource }: View,
  line: Window,
  cols: Float64Array,
  rows: Float64Array,
  box: Float64Array,
): void {
  const scale = 2 ** level, width = source.grid.width * scale, height = source.grid.height * scale;
  const { wraps } = source.rules.metrics;
  for (let at = 0; at < line.width; at++) {
    const own = cellToWorld(grid, line.col + at + 0.5, line.row + 0.5);
    const there = toSource(own[0], own[1]), place = locate(source.grid, there[0], there[1]);
    // Rounded so that a whole turn more or less changes no bit.
    let x = Math.floor(place[0] * 2 ** 32 + 0.5) / 2 ** 32 * scale;
    const y = place[1] * scale, inRows = y > -BEYOND && y < height + BEYOND;
    if (!(inRows && (wraps ? x === x : x > -BEYOND && x < width + BEYOND))) {
      cols[at] = rows[at] = NaN;
      continue;
    }
    if (box[4] !== box[4]) box[4] = x;
    if (wraps) x -= width * Math.round((x - box[4]) / width);
    cols[at] = x, rows[at] = y;
    if (x < box[0]) box[0] = x;
    if (y < box[1]) box[1] = y;
    if (x > box[2]) box[2] = x;
    if (y > box[3]) box[3] = y;
  }
}

/** The rim of the window is left NaN. */
export function resampled(patch: Patch, places: Places, { width, height }: Window): Float32Array {
  const result = new Float32Array(width * height).fill(NaN), weights = new Float64Array(8);
  for (let row = 1; row < height - 1; row++) {
    resampleRow(patch, places, width, row * width, result, weights);
  }
  return result;
}

function resampleRow(
  patch: Patch,
  { cols, rows }: Places,
  width: number,
  first: number,
  result: Float32Array,
  weights: Float64Array,
): void {
  const { heights, voids, col, row } = patch, pitch = patch.width | 0;
  for (let cell = first + 1; cell < first + width - 1; cell++) {
    const x = cols[cell] - col, y = rows[cell] - row;
    if (x !== x || voids[(y | 0) * pitch + (x | 0)]) continue;
    const left = x - 0.5 | 0, top = y - 0.5 | 0;
    weigh(weights, 0, x - 0.5 - left, spanOf(cols, cell, width));
    weigh(weights, 4, y - 0.5 - top, spanOf(rows, cell, width));
    let sum = 0;
    for (let tap = 4, at = (top - 1) * pitch + left; tap < 8; tap++, at += pitch) {
      sum += weights[tap] * (weights[0] * heights[at - 1] + weights[1] * heights[at] +
        weights[2] * heights[at + 1] + weights[3] * heights[at + 2]);
    }
    result[cell] = sum;
  }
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
function weigh(weights: Float64Array, at: number, t: number, span: number): void {
  const blur = (Math.abs(span - 1) - Math.abs(span - 8) + 7) / 48, s = 1 - t;
  const before = blur * s * s * s - (0.5 - 3 * blur) * t * s * s;
  const after = blur * t * t * t - (0.5 - 3 * blur) * s * t * t;
  weights[at] = before, weights[at + 3] = after;
  weights[at + 1] = s - 2 * before + after, weights[at + 2] = t - 2 * after + before;
}
