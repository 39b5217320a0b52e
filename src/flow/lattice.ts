// A byte for each cell says where its water goes: a direction from 0 to 7 (grid/neighbours.ts), or
// one of the three stops. Flags are added to either.
import type { Grid } from "../raster/grid.ts";
import { COL_STEP, ROW_STEP } from "../raster/neighbours.ts";

/** Set in the three codes that have no direction. */
export const STOP = 8;
export const OUTLET = 8, PIT = 9, NODATA = 10;
/** The step crosses the seam of a grid that wraps. */
export const SEAM = 16;
/** While routing: the cell lies on a flat that is not yet drained, and beside higher ground. */
export const FLAT = 32, RIM = 64;

/** Which cells are neighbours. */
export interface Lattice extends Pick<Grid, "width" | "height"> {
  /** The first and last columns are neighbours. */
  readonly wraps: boolean;
}

export function latticeOf({ width, height }: Grid, { wraps }: Pick<Lattice, "wraps">): Lattice {
  // One or two columns already touch, and none may be its own neighbour.
  return { width, height, wraps: wraps && width > 2 };
}

/** The way of water over a grid: the code of each cell. */
export interface FlowDirections extends Lattice {
  readonly codes: Uint8Array;
}

/** What to add to a cell's index to reach its receiver, by code; 0 for a stop. */
export function codeOffsets({ width }: Lattice): Int32Array {
  return Int32Array.from({ length: 128 }, (_, code) => {
    if (code & STOP) return 0;
    return ROW_STEP[code & 7] * width + COL_STEP[code & 7] * (code & SEAM ? 1 - width : 1);
  });
}

/** The code of the step back. */
export function reversed(code: number): number {
  return (code ^ 4) & (SEAM | 7);
}

/** The code of a step from a column. */
export function stepCode({ width, wraps }: Lattice, col: number, direction: number): number {
  const to = col + COL_STEP[direction];
  return wraps && (to < 0 || to === width) ? direction | SEAM : direction;
}

const BAND_CELLS = 2 ** 16, MIN_BAND_ROWS = 32;

/** The rows in one thread's piece of work. It depends on the grid alone, and so do results. */
export function bandRows({ width, height }: Lattice): number {
  return Math.min(height, Math.max(MIN_BAND_ROWS, Math.ceil(BAND_CELLS / width)));
}

export function bandCount(lattice: Lattice): number {
  return Math.ceil(lattice.height / bandRows(lattice));
}

/** A band's cells: from `start` up to, but not including, `end`. */
export function bandCells(lattice: Lattice, band: number): [start: number, end: number] {
  const rows = bandRows(lattice), { width, height } = lattice;
  return [band * rows * width, Math.min(height, (band + 1) * rows) * width];
}

/** "column 3, row 7", counted from 0, for messages. */
export function describeCell({ width }: Pick<Lattice, "width">, cell: number): string {
  return `column ${cell % width}, row ${Math.floor(cell / width)}`;
}
