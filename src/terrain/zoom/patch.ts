// A window of one level of the zoom. Level k has 2ᵏ cells across each cell of the source.
import type { Window } from "../../raster/grid.ts";
import type { CellMetrics } from "../../raster/metrics.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";

/** What is the same for every window. */
export interface Rules {
  readonly roughness: number;
  /** Metres: how far the coast may move. */
  readonly coastRoughness: number;
  readonly seed: number;
  /** The source's columns, and the sizes of its cells. */
  readonly width: number;
  readonly metrics: CellMetrics;
  readonly hasSea: boolean;
  /** The DEM stores its sea as a flat, so the zoom makes up a floor and hides it at the end. */
  readonly flatSea: boolean;
}

/** Rivers, as a node in each cell that has one. */
export interface Courses {
  /** The direction of the next node; `MOUTH` if there is none, and `DRY` without a river. */
  readonly codes: Uint8Array;
  /** The height of each node. It never rises downstream, except out of a hollow of the source. */
  readonly beds: Float32Array;
  /** The place of each node, from −½ to ½ about the middle of its cell. */
  readonly across: Float32Array;
  readonly down: Float32Array;
  /** The catchment of every cell, in m². */
  readonly areas: Float32Array;
}

/** Heights are metres above the sea. */
export interface Patch extends Window, Courses {
  readonly level: number;
  readonly heights: Float32Array;
  /** How far each cell lies below its parent. */
  readonly owed: Float32Array;
  /** The slope that the source promises around each cell, in its own cells. */
  readonly ruggedness: Float32Array;
  /** Metres inland of the source's coast. */
  readonly inland: Float32Array;
  /** 1 where the source has no height. Water may leave there. */
  readonly voids: Uint8Array;
}

/** The cells of a patch, for each of its rows. */
export interface Spacing {
  /** Metres: the side of a square as large as a cell. */
  readonly sizes: Float64Array;
  /** A cell's width against that. Its height is one over this. */
  readonly aspects: Float64Array;
  readonly cellAreas: Float64Array;
}

export const PLANES = [
  ...["heights", "owed", "ruggedness", "inland", "voids"],
  ...["codes", "beds", "across", "down", "areas"],
] as const;

export const MOUTH = 8, DRY = 9;
const CODES = [5, 6, 7, 4, MOUTH, 0, 3, 2, 1];

/** Cells are shaped as if they were at most this many times as long as wide. */
export const MOST_ASPECT = 3;

/** The code of a step to a neighbour. */
export function codeOf(cols: number, rows: number): number {
  return CODES[3 * rows + cols + 4];
}

/** A stream of this many cells is a river, whose course all finer levels keep. */
export const RIVER_CELLS = 5;

/** What to add to a cell's index to reach the next node, by code. */
export function stepsIn({ width }: Pick<Window, "width">): Int32Array {
  return Int32Array.from(
    { length: DRY + 1 },
    (_, code) => code < MOUTH ? ROW_STEP[code] * width + COL_STEP[code] : 0,
  );
}

export function noCourses(cells: number): Courses {
  return {
    codes: new Uint8Array(cells).fill(DRY),
    beds: new Float32Array(cells),
    across: new Float32Array(cells),
    down: new Float32Array(cells),
    areas: new Float32Array(cells),
  };
}

/** Ends the rivers on the rim, so that none leads out of the arrays. */
export function closed<Part extends Window & Courses>(patch: Part): Part {
  const { width, height, codes } = patch;
  for (let row = 0; row < height; row++) {
    const step = row === 0 || row === height - 1 ? 1 : width - 1;
    for (let cell = row * width; cell < (row + 1) * width; cell += step) {
      if (codes[cell] < MOUTH) codes[cell] = MOUTH;
    }
  }
  return patch;
}

export function spacingOf(
  { metrics }: Rules,
  { level, row, height }: Pick<Patch, "level" | "row" | "height">,
): Spacing {
  const scale = 2 ** level, last = metrics.dx.length - 1;
  const along = (values: Float64Array): Float64Array =>
    new Float64Array(height).map((_, at) => {
      const y = Math.max(0, Math.min(last, (row + at + 0.5) / scale - 0.5)), above = Math.floor(y);
      return (values[above] + (y - above) * (values[Math.ceil(y)] - values[above])) / scale;
    });
  const dx = along(metrics.dx), dy = along(metrics.dy);
  const aspects = dx.map((x, at) =>
    Math.sqrt(Math.max(1 / MOST_ASPECT, Math.min(MOST_ASPECT, x / dy[at])))
  );
  return {
    aspects,
    sizes: dy.map((y, at) => y * aspects[at]),
    cellAreas: dx.map((x, at) => x * dy[at]),
  };
}

/** A level goes on for this many cells beyond the source, and every window sees the same end. */
const FRINGE = 20;

export function withinLevel({ width, metrics }: Rules, level: number, window: Window): Window {
  const endOf = (cells: number): number => 4 * Math.ceil(cells * 2 ** level / 4) + FRINGE;
  const col = metrics.wraps ? window.col : Math.max(-FRINGE, window.col);
  const row = Math.max(-FRINGE, window.row);
  return {
    ...{ col, row },
    width: Math.min(metrics.wraps ? Infinity : endOf(width), window.col + window.width) - col,
    height: Math.min(endOf(metrics.dy.length), window.row + window.height) - row,
  };
}
