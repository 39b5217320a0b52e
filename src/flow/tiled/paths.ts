// Paths within a tile, and across the rims of all tiles (Barnes 2017, Parallel non-divergent flow
// accumulation). Codes in tiles never have `SEAM`, and a tile is worked on inside a ring of outlets.
import { DataError } from "../../core/errors.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import type { Window } from "../../raster/grid.ts";
import { padded, type Tiling } from "../../raster/tiling.ts";
import { createFlowGraph, type FlowGraph, sortNodes } from "../graph.ts";
import { codeOffsets, type FlowDirections, OUTLET, RIM, STOP } from "../lattice.ts";
import { rimCells } from "./rims.ts";

/** On a cell of a flat that is still to be drained: the flat reaches the rim of its tile. */
export const SPANS = RIM;
/** On a drained cell: its step is level. */
export const LEVEL = RIM;

/** A byte for each cell of the whole grid, by column and row. */
export interface CellBytes {
  get(col: number, row: number): number;
  set(col: number, row: number, value: number): void;
}

/** A tile inside its ring. `window` is the tile alone. */
export interface Ringed extends FlowDirections {
  readonly window: Window;
}

export function withRing<A extends Uint8Array | Float32Array>(
  cells: A,
  window: Window,
  fill: number,
): A {
  const { width, height } = window, type = cells.constructor as new (length: number) => A;
  const result = new type((width + 2) * (height + 2)).fill(fill) as A;
  for (let row = 0; row < height; row++) {
    result.set(cells.subarray(row * width, (row + 1) * width), (row + 1) * (width + 2) + 1);
  }
  return result;
}

export function ringed(codes: Uint8Array, window: Window): Ringed {
  const { width, height } = padded(window, { cols: 1, rows: 1 });
  return { width, height, wraps: false, window, codes: withRing(codes, window, OUTLET) };
}

/** The cell in each slot of the tile's own rim. */
export function innerRim({ window }: Ringed): Int32Array {
  const { width } = window;
  return rimCells(window).map((cell) => cell + width + 3 + 2 * Math.floor(cell / width));
}

export function isOnRing({ width, height }: Ringed, cell: number): boolean {
  const col = cell % width;
  return col === 0 || col === width - 1 || cell < width || cell >= width * (height - 1);
}

/** The column and row of the whole grid. */
export function placeOf(
  { width, window }: Pick<Ringed, "width" | "window">,
  cell: number,
  tiling: Tiling,
): [number, number] {
  return [
    wrapped(window.col + cell % width - 1, tiling),
    window.row + Math.floor(cell / width) - 1,
  ];
}

export function stepFrom(col: number, row: number, code: number, tiling: Tiling): [number, number] {
  return [wrapped(col + COL_STEP[code & 7], tiling), row + ROW_STEP[code & 7]];
}

export function wrapped(col: number, { wraps, grid: { width } }: Tiling): number {
  return !wraps ? col : col < 0 ? col + width : col >= width ? col - width : col;
}

/** Finds the stop, or the cell of the ring, at which the path from a cell ends. It remembers. */
export function pathEnds(tile: Ringed): (cell: number) => number {
  const { codes } = tile, offsets = codeOffsets(tile), endsPlusOne = new Int32Array(codes.length);
  return (first) => {
    let last = first;
    for (let steps = 0; endsPlusOne[last] === 0 && !(codes[last] & STOP); steps++) {
      if (steps > codes.length) {
        const { width, window: { col, row } } = tile;
        throw cycleAt(col + last % width - 1, row + Math.floor(last / width) - 1);
      }
      last += offsets[codes[last]];
    }
    const end = endsPlusOne[last] || last + 1;
    for (let cell = first; cell !== last; cell += offsets[codes[cell]]) endsPlusOne[cell] = end;
    return end - 1;
  };
}

/** As `pathEnds`, for every cell at once, which is quicker than asking for each. */
export function allPathEnds(tile: Ringed): Int32Array {
  const { codes, width, window } = tile, ends = receiversOf(codes, codeOffsets(tile));
  shortenPaths(ends);
  const onCycle = finishPaths(codes, ends);
  if (onCycle < 0) return ends;
  throw cycleAt(window.col + onCycle % width - 1, window.row + Math.floor(onCycle / width) - 1);
}

function receiversOf(codes: Uint8Array, offsets: Int32Array): Int32Array {
  const receivers = new Int32Array(codes.length);
  for (let cell = 0; cell < codes.length; cell++) receivers[cell] = cell + offsets[codes[cell]];
  return receivers;
}

/** Halving shrinks a cycle to one cell, an end that is no stop. Returns such a cell, or -1. */
function finishPaths(codes: Uint8Array, ends: Int32Array): number {
  for (let cell = 0; cell < ends.length; cell++) {
    let end = ends[ends[cell]];
    while (ends[end] !== end) end = ends[end] = ends[ends[end]];
    if (!(codes[end] & STOP)) return end;
    ends[cell] = end;
  }
  return -1;
}

function cycleAt(col: number, row: number): DataError {
  return new DataError(
    `The directions form a cycle: water from column ${col}, row ${row} comes back to it.`,
  );
}

/** Numbers the slots of all rims, one tile after another. */
export class Slots {
  readonly starts: number[] = [0];

  constructor(readonly tiling: Tiling) {
    for (let tile = 0; tile < tiling.count; tile++) {
      const { width, height } = tiling.window(tile);
      this.starts.push(this.starts[tile] + 2 * (width + height));
    }
  }

  /** The first slot of a cell on some tile's rim; -1 beyond the grid. */
  at(col: number, row: number): number {
    const { tiling } = this;
    if (col < 0 || row < 0 || col >= tiling.grid.width || row >= tiling.grid.height) return -1;
    const tile = tiling.tileAt(col, row), { width, height, ...corner } = tiling.window(tile);
    const x = col - corner.col, y = row - corner.row;
    const slot = y === 0
      ? x
      : y === height - 1
      ? width + x
      : 2 * width + (x === 0 ? y : height + y);
    return this.starts[tile] + slot;
  }

  /** For each slot of a tile, the slot by which its path enters another, or else `~end`. */
  onward(tile: Ringed, endOf: (cell: number) => number): Int32Array {
    return innerRim(tile).map((cell) => {
      const end = endOf(cell);
      return isOnRing(tile, end) ? this.at(...placeOf(tile, end, this.tiling)) : ~end;
    });
  }

  /** One array from that of each tile. */
  joined<A extends Int32Array | Float64Array>(
    type: new (length: number) => A,
    of: (tile: number) => A,
  ): A {
    const all = new type(this.starts.at(-1)!);
    for (let tile = 0; tile < this.tiling.count; tile++) all.set(of(tile), this.starts[tile]);
    return all;
  }

  of<A extends Int32Array | Float64Array>(all: A, tile: number): A {
    return all.subarray(this.starts[tile], this.starts[tile + 1]) as A;
  }

  /** The slots as a graph, from the `onward` of all tiles. */
  graph(onward: Int32Array): FlowGraph {
    const graph = createFlowGraph(onward.length, Infinity);
    onward.forEach((next, slot) => graph.receivers[slot] = next < 0 ? slot : next);
    try {
      if (onward.every((next, slot) => next !== slot)) return sortNodes(graph), graph;
    } catch {
      // Directions from a file may form a cycle, whose slots still wait.
    }
    const slot = onward.findIndex((next, at) =>
      next === at || (next >= 0 && graph.waiting[at] > 0)
    );
    const tile = this.starts.findLastIndex((start) => start <= slot);
    const window = this.tiling.window(tile), cell = rimCells(window)[slot - this.starts[tile]];
    throw cycleAt(window.col + cell % window.width, window.row + Math.floor(cell / window.width));
  }
}

/** Pointer jumping, once each way. It has no branch to mispredict and ends most paths. */
function shortenPaths(ends: Int32Array): void {
  for (let cell = 0; cell < ends.length; cell++) ends[cell] = ends[ends[cell]];
  for (let cell = ends.length - 1; cell >= 0; cell--) ends[cell] = ends[ends[ends[cell]]];
}
