// Descent and flats, tile by tile. What the front does on one flat depends on no other flat, so each
// tile drains those inside it, and one task drains those that reach a rim. Both match the router.
import type { Context } from "../../core/context.ts";
import type { Window } from "../../raster/grid.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import { cropped, type Tiling } from "../../raster/tiling.ts";
import { bandDescent } from "../descent.ts";
import type { FlowDomain } from "../domain.ts";
import { delayIn, FAR, Flats, SLOTS } from "../flats.ts";
import { bandCount, FLAT, RIM, STOP } from "../lattice.ts";
import { recolour } from "../sea/connected.ts";
import { type CellBytes, LEVEL, SPANS, stepFrom, wrapped } from "./paths.ts";
import { rimCells } from "./rims.ts";

/** Enough to see the higher ground that steers the front. */
export const ROUTING_HALO = { cols: FAR, rows: FAR } as const;

export interface TileDescent {
  readonly codes: Uint8Array;
  readonly saddles: Uint8Array;
  /** Only if the tile has a flat. */
  readonly clearance?: Uint8Array;
  /** Of the flats that reach the rim: 8 × a cell of the whole grid, plus its way down. */
  readonly exits: Float64Array;
}

const INNER = 1, SPANNING = 2;

/** `terrain` is that of `around`, the tile with its halo. */
export async function descendTile(
  terrain: FlowDomain,
  around: Window,
  window: Window,
  tiling: Tiling,
  context: Context,
): Promise<TileDescent> {
  const { width, height } = terrain, cells = width * height;
  const all = { width, height, wraps: false, codes: new Uint8Array(cells) };
  const allSaddles = new Uint8Array(cells), last = tiling.grid.width - 1;
  const descend = bandDescent(terrain, all.codes, allSaddles, [-around.col, last - around.col]);
  const bands = Array.from({ length: bandCount(all) }, (_, band) => band).filter(descend);
  const [codes, saddles] = [all.codes, allSaddles].map((it) => cropped(it, around, window));
  const kinds = bands.length > 0 ? kindsOfFlats(codes, window) : undefined;
  if (!kinds) return { codes, saddles, exits: new Float64Array() };

  const surveyor = new Flats(all, false), inner: number[] = [], spanning: number[] = [];
  const exits = await surveyor.survey(terrain.heights, bands, context.part(0, 0.5));
  for (let at = 0; at < exits.length; at += 2) {
    const col = around.col + exits[at] % width, row = around.row + Math.floor(exits[at] / width);
    const x = col - window.col, y = row - window.row, cell = y * window.width + x;
    if (x < 0 || y < 0 || x >= window.width || y >= window.height) continue;
    if (kinds[cell] === INNER) inner.push(cell, exits[at + 1]);
    else spanning.push(8 * (row * tiling.grid.width + col) + exits[at + 1]);
  }
  const clearance = cropped(surveyor.clearance, around, window);
  await flatsOf(codes, clearance, window, tiling).drainFrom(inner, context.part(0.5, 1));
  for (let cell = 0; cell < codes.length; cell++) {
    if (kinds[cell] === SPANNING) codes[cell] |= SPANS;
    else if (kinds[cell] === INNER) {
      codes[cell] = codes[cell] & FLAT ? codes[cell] & ~RIM : codes[cell] | LEVEL;
    }
  }
  return { codes, saddles, clearance, exits: Float64Array.from(spanning) };
}

/** Drains the floors of pits that lie within a tile, once all else is done. */
export async function drainInnerFloors(
  codes: Uint8Array,
  clearance: Uint8Array,
  window: Window,
  tiling: Tiling,
  context: Context,
): Promise<void> {
  const bands = Array.from({ length: bandCount({ ...window, wraps: false }) }, (_, band) => band);
  await flatsOf(codes, clearance, window, tiling).drainClosed(context, bands);
}

function flatsOf(
  codes: Uint8Array,
  clearance: Uint8Array,
  window: Window,
  { grid }: Tiling,
): Flats {
  const { col, row, width, height } = window;
  const indexOf = (cell: number): number =>
    (row + (cell / width | 0)) * grid.width + col + cell % width;
  return new Flats({ width, height, wraps: false, codes }, false, { clearance, indexOf });
}

function kindsOfFlats(codes: Uint8Array, window: Window): Uint8Array | undefined {
  const kinds = new Uint8Array(codes.length);
  for (let cell = 0; cell < codes.length; cell++) kinds[cell] = codes[cell] >> 5 & 1;
  if (!kinds.includes(INNER)) return undefined;
  const rows = { weights: new Float64Array(window.height), wraps: false };
  for (const cell of rimCells(window)) {
    if (kinds[cell] === INNER) recolour(kinds, window.width, rows, cell, SPANNING);
  }
  return kinds;
}

/** The cells of the whole grid. */
export interface PagedFlats {
  readonly codes: CellBytes;
  readonly clearance: CellBytes;
  readonly tiling: Tiling;
}

/** Of some cells on the floors of pits, those by which a floor overflows, as `exits` lists them. */
export function floorExits(cells: readonly number[], { codes, tiling }: PagedFlats): Float64Array {
  return Float64Array.from(cells.flatMap((cell) => {
    const col = cell % tiling.grid.width, row = (cell - col) / tiling.grid.width;
    const code = codes.get(col, row), next = codes.get(...stepFrom(col, row, code, tiling));
    return code & STOP || next & FLAT ? [] : [8 * cell + (code & 7)];
  }));
}

/** The front of `Flats`, on cells that are fetched as it comes to them. */
export async function drainSpanning(
  exits: Float64Array,
  { codes, clearance, tiling }: PagedFlats,
  context: Context,
): Promise<void> {
  const { width, height } = tiling.grid, due = Array.from({ length: SLOTS }, (): number[] => []);
  const reach = (col: number, row: number, code: number, now: number): void => {
    const cell = row * width + col;
    codes.set(col, row, code | LEVEL);
    due[now + delayIn(cell, clearance.get(col, row), code) & SLOTS - 1].push(cell);
  };
  for (const exit of exits.sort()) {
    const cell = Math.floor(exit / 8);
    reach(cell % width, Math.floor(cell / width), exit % 8, 0);
  }
  const advance = (cells: number[], now: number): void => {
    for (const cell of cells) {
      const row = Math.floor(cell / width), col = cell - row * width;
      for (let direction = 0; direction < 8; direction++) {
        const x = wrapped(col + COL_STEP[direction], tiling), y = row + ROW_STEP[direction];
        if (y >= 0 && y < height && codes.get(x, y) & FLAT) reach(x, y, direction ^ 4, now);
      }
    }
  };
  for (let now = 0, idle = 0, done = 0; idle < SLOTS; now = now + 1 & SLOTS - 1) {
    idle = due[now].length === 0 ? idle + 1 : 0;
    done += due[now].length;
    advance(due[now], now);
    due[now] = [];
    if (now % 16 === 0) await context.progress(done / (width * height));
  }
}
