// Bodies of nodata. Those that reach an edge of the DEM are its collar; the others are voids.
import type { Window } from "../raster/grid.ts";
import type { Size } from "../raster/rescale.ts";
import { recolour } from "./sea/connected.ts";

/** Cells of nodata that touch by sides or corners. */
export interface NodataBody {
  /** The rectangle around it. */
  readonly box: Window;
  /** The column and row of one of its cells. */
  readonly seed: readonly [number, number];
  /** The sum of the `rowWeights` of its cells. */
  readonly weight: number;
}

const UNSEEN = 1, SEEN = 2;

/** `values` and `weights` are those of `window`. `onRun` counts from the window's corner. */
export function nodataBodies(
  values: Float32Array,
  window: Window,
  weights: Float64Array,
  onRun?: (body: number, row: number, first: number, last: number) => void,
): NodataBody[] {
  const { width } = window, states = nodataCells(values), bodies: NodataBody[] = [];
  const rows = { weights, wraps: false };
  for (let cell = 0; (cell = states.indexOf(UNSEEN, cell)) >= 0;) {
    const top = Math.floor(cell / width);
    let left = width, right = 0, bottom = top;
    const weight = recolour(states, width, rows, cell, SEEN, (row, first, last) => {
      left = Math.min(left, first), right = Math.max(right, last), bottom = Math.max(bottom, row);
      onRun?.(bodies.length, row, first, last);
    });
    const col = window.col + left, row = window.row + top;
    const box = { col, row, width: right - left + 1, height: bottom - top + 1 };
    bodies.push({ box, seed: [window.col + cell % width, row], weight });
  }
  return bodies;
}

/** Whether a rectangle keeps clear of the sides of a window. */
export function isWithin(box: Window, { col, row, width, height }: Window): boolean {
  return box.col > col && box.col + box.width < col + width &&
    box.row > row && box.row + box.height < row + height;
}

/** 1 for each cell of `window` that belongs to the bodies around some seeds inside it. */
export function cellsOfBodies(
  values: Float32Array,
  window: Window,
  seeds: readonly NodataBody["seed"][],
): Uint8Array {
  const states = nodataCells(values), { width } = window;
  const rows = { weights: new Float64Array(window.height), wraps: false };
  for (const [col, row] of seeds) {
    const cell = (row - window.row) * width + col - window.col;
    if (states[cell] === UNSEEN) recolour(states, width, rows, cell, SEEN);
  }
  for (let cell = 0; cell < states.length; cell++) states[cell] >>= 1;
  return states;
}

function nodataCells(values: Float32Array): Uint8Array {
  const states = new Uint8Array(values.length);
  for (let cell = 0; cell < values.length; cell++) {
    if (Number.isNaN(values[cell])) states[cell] = UNSEEN;
  }
  return states;
}

/** The cells that touch a marked cell and are not marked themselves. Changes the marks. */
export function shoresOf(marks: Uint8Array, { width, height }: Size): number[] {
  const shores: number[] = [];
  for (let cell = 0; (cell = marks.indexOf(1, cell)) >= 0; cell++) {
    const col = cell % width, row = (cell - col) / width;
    for (let y = Math.max(0, row - 1); y <= Math.min(height - 1, row + 1); y++) {
      for (let x = Math.max(0, col - 1); x <= Math.min(width - 1, col + 1); x++) {
        if (marks[y * width + x] === 0) marks[y * width + x] = 2, shores.push(y * width + x);
      }
    }
  }
  return shores;
}
