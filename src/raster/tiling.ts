// A grid cut into tiles, which are numbered row by row.
import type { Window } from "./grid.ts";
import type { CellMetrics } from "./metrics.ts";
import type { Size } from "./rescale.ts";

/** Cells beyond each side. */
export interface Halo {
  readonly cols: number;
  readonly rows: number;
}

export type Cells = Float32Array | Float64Array | Uint8Array;

export class Tiling {
  readonly across: number;
  readonly count: number;

  constructor(readonly grid: Size, readonly tile: Size, readonly wraps: boolean) {
    this.across = Math.ceil(grid.width / tile.width);
    this.count = this.across * Math.ceil(grid.height / tile.height);
  }

  window(index: number): Window {
    const { grid, tile, across } = this;
    const col = index % across * tile.width, row = Math.floor(index / across) * tile.height;
    const width = Math.min(tile.width, grid.width - col);
    return { col, row, width, height: Math.min(tile.height, grid.height - row) };
  }

  tileAt(col: number, row: number): number {
    return Math.floor(row / this.tile.height) * this.across + Math.floor(col / this.tile.width);
  }

  /** A window with its halo. It ends at the edges, but runs on across the seam of a grid that wraps. */
  widened(window: Window, halo: Halo): Window {
    const { col, row, width, height } = padded(window, halo), { grid, wraps } = this;
    const left = wraps ? col : Math.max(0, col), top = Math.max(0, row);
    const right = wraps ? col + width : Math.min(grid.width, col + width);
    return {
      col: left,
      row: top,
      width: right - left,
      height: Math.min(grid.height, row + height) - top,
    };
  }

  /** The parts of a window that lie on the grid, each with the column at which the window has it. */
  piecesOf(window: Window): { piece: Window; at: number }[] {
    const { col, row, width, height } = this.widened(window, { cols: 0, rows: 0 }), pieces = [];
    for (let at = col, turn = this.grid.width; at < col + width;) {
      const start = (at % turn + turn) % turn, length = Math.min(turn - start, col + width - at);
      pieces.push({ piece: { col: start, row, width: length, height }, at });
      at += length;
    }
    return pieces;
  }

  tilesIn(window: Window): number[] {
    const tiles = new Set<number>();
    for (const { piece: { col, row, width, height } } of this.piecesOf(window)) {
      const last = this.tileAt(col + width - 1, row + height - 1);
      for (let start = this.tileAt(col, row); start <= last; start += this.across) {
        for (let tile = start; tile <= start + (last - start) % this.across; tile++) {
          tiles.add(tile);
        }
      }
    }
    return [...tiles];
  }

  /** The cells of any window, from a reader of windows inside the grid. Beyond the grid, NaN. */
  async gather<A extends Cells>(
    window: Window,
    read: (piece: Window) => A | Promise<A>,
  ): Promise<A> {
    const parts: { cells: A; place: Window }[] = [];
    for (const { piece, at } of this.piecesOf(window)) {
      const cells = await read(piece);
      if (piece.width === window.width && piece.height === window.height) return cells;
      parts.push({ cells, place: { ...piece, col: at } });
    }
    const widest = parts.find(({ cells }) => cells instanceof Float64Array) ?? parts[0];
    const whole = blankLike(widest.cells, window.width * window.height).fill(NaN) as A;
    for (const { cells, place } of parts) copyRows(cells, place, whole, window, place);
    return whole;
  }
}

export function padded({ col, row, width, height }: Window, { cols, rows }: Halo): Window {
  return { col: col - cols, row: row - rows, width: width + 2 * cols, height: height + 2 * rows };
}

/** The cells of `part`, from those of a window around it. */
export function cropped<A extends Cells>(cells: A, window: Window, part: Window): A {
  if (part.width === window.width) {
    const start = (part.row - window.row) * window.width;
    return cells.subarray(start, start + part.width * part.height) as A;
  }
  const result = blankLike(cells, part.width * part.height);
  copyRows(cells, window, result, part, part);
  return result;
}

/** The part of a window from its first cell whose column and row are multiples of `step`. */
export function onLattice({ col, row, width, height }: Window, step: number): Window {
  const [left, top] = [col, row].map((start) => Math.ceil(start / step) * step);
  return { col: left, row: top, width: col + width - left, height: row + height - top };
}

export function metricsOf(
  { dx, dy, area, uniform }: CellMetrics,
  { row, height }: Window,
): CellMetrics {
  const rows = (all: Float64Array): Float64Array => all.slice(row, row + height);
  return { dx: rows(dx), dy: rows(dy), area: rows(area), uniform, wraps: false };
}

function blankLike<A extends Cells>(cells: A, length: number): A {
  const type = cells.constructor as new (buffer: SharedArrayBuffer) => A;
  return new type(new SharedArrayBuffer(length * cells.BYTES_PER_ELEMENT));
}

/** Copies a `part` that two windows share. */
export function copyRows(
  source: Cells,
  from: Window,
  target: Cells,
  to: Window,
  part: Window,
): void {
  for (let row = part.row; row < part.row + part.height; row++) {
    const start = (row - from.row) * from.width + part.col - from.col;
    target.set(
      source.subarray(start, start + part.width),
      (row - to.row) * to.width + part.col - to.col,
    );
  }
}
