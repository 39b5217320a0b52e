// Water crosses a flat toward its exits and away from higher ground, the two aims of Barnes, Lehman
// and Mulla 2014. Here a front spreads upstream from the exits, fastest where the flat is widest
// and a little unevenly, and each cell drains to the cell from which the front reached it. Paths
// then merge like streams where an even front would leave parallel lines.
import type { Context } from "../core/context.ts";
import { COL_STEP } from "../raster/neighbours.ts";
import { hash } from "../core/numeric/random.ts";
import { listFlagged } from "../compute/cells.ts";
import {
  bandCells,
  bandRows,
  codeOffsets,
  FLAT,
  type FlowDirections,
  reversed,
  RIM,
  SEAM,
  STOP,
} from "./lattice.ts";

/** Farther from higher ground than this many cells, all of a flat is equally good. */
export const FAR = 32;
/** The front's mean delay in a cell, by its clearance; 0 stands for `FAR` or more. */
const DELAYS = Float64Array.from({ length: FAR }, (_, cells) => 4 + 96 / (cells || FAR));
export const SLOTS = 256;
const CELLS_BETWEEN_CHECKS = 2 ** 19;

/** How long the front stays in a cell that it reached by a step. `index` is of the whole grid. */
export function delayIn(index: number, clearance: number, code: number): number {
  const unevenness = 0.5 + (hash(0, index) & 255) / 256;
  return DELAYS[clearance] * unevenness * (1 + (code & 1) * 0.5) | 0;
}

/** What a tile knows from the grid around it. */
interface Surroundings {
  readonly clearance: Uint8Array;
  indexOf(cell: number): number;
}

class CellList {
  cells: Int32Array = new Int32Array(64);
  size = 0;

  push(cell: number): void {
    if (this.size === this.cells.length) {
      const longer = new Int32Array(this.size * 2);
      longer.set(this.cells);
      this.cells = longer;
    }
    this.cells[this.size++] = cell;
  }
}

/** Gives directions to the cells flagged `FLAT`. Two such neighbours are always equally high. */
export class Flats {
  readonly #flow: FlowDirections;
  readonly #offsets: Int32Array;
  /** The eight step codes of an inner cell, of the first column, of the last and of a sole one. */
  readonly #steps: Uint8Array;
  /** Of each flat cell: how far it is from higher ground. */
  readonly clearance: Uint8Array;
  readonly #indexOf?: Surroundings["indexOf"];
  /** A ring of lists: the cells that the front leaves at each moment. */
  readonly #due = Array.from({ length: SLOTS }, () => new CellList());
  readonly #walled: boolean;
  #bands: number[] = [];

  /** `walled`: the first or the last column is closed. */
  constructor(flow: FlowDirections, walled: boolean, tile?: Surroundings) {
    this.#walled = walled;
    this.#flow = flow;
    this.#offsets = codeOffsets(flow);
    this.clearance = tile?.clearance ?? new Uint8Array(flow.codes.length);
    this.#indexOf = tile?.indexOf;
    this.#steps = Uint8Array.from({ length: 32 }, (_, index) => {
      const direction = index & 7, side = [8, 0, 16][COL_STEP[direction] + 1];
      return index & side ? (flow.wraps ? direction | SEAM : STOP) : direction;
    });
  }

  /** Drains the flats that have a way down. `bands` are those that hold any flat. */
  async drainOpen(heights: Float32Array, bands: number[], context: Context): Promise<void> {
    // Codes change only after the survey, so that no exit is mistaken for its neighbour's way down.
    const exits = await this.survey(heights, bands, context.part(0, 0.3));
    await this.drainFrom(exits, context.part(0.3, 1));
  }

  /** Measures `clearance`, and lists each cell by which a flat drains, followed by its step. */
  async survey(heights: Float32Array, bands: number[], context: Context): Promise<Int32Array> {
    this.#bands = bands;
    const rim = new CellList(), exits = new CellList();
    await this.#scan(context.part(0, 0.6), (cells) => this.#findExits(heights, cells, rim, exits));
    await this.#measureClearance(rim, context.part(0.6, 1));
    return exits.cells.subarray(0, exits.size);
  }

  async drainFrom(exits: ArrayLike<number>, context: Context): Promise<void> {
    for (let index = 0; index < exits.length; index += 2) {
      this.#reach(exits[index], exits[index + 1], 0);
    }
    await this.#spread(context);
  }

  /** Drains the other flats, the floors of pits, to the one cell by which each now overflows. */
  async drainClosed(context: Context, bands: number[] = this.#bands): Promise<void> {
    this.#bands = bands;
    const { codes } = this.#flow, offsets = this.#offsets, exits = new CellList();
    await this.#scan(context.part(0, 0.2), (cells) => {
      for (let index = 0; index < cells.length; index++) {
        const cell = cells[index], code = codes[cell];
        if (code & STOP || !(codes[cell + offsets[code]] & FLAT)) exits.push(cell);
      }
    });
    for (const cell of exits.cells.subarray(0, exits.size)) {
      this.#reach(cell, codes[cell] & ~(FLAT | RIM), 0);
    }
    await this.#spread(context.part(0.2, 1));
  }

  /** Visits the flat cells, band by band. */
  async #scan(context: Context, visit: (cells: Int32Array) => void): Promise<void> {
    const flow = this.#flow, list = new Int32Array(bandRows(flow) * flow.width);
    for (const [done, band] of this.#bands.entries()) {
      visit(list.subarray(0, listFlagged(flow.codes, FLAT, ...bandCells(flow, band), list)));
      await context.progress(done / this.#bands.length);
    }
  }

  #stepsAt(cell: number): number {
    const { width } = this.#flow;
    // The cells of an open column are outlets and never flat.
    if (!this.#walled && width > 2) return 0;
    const col = cell % width;
    return (col === 0 ? 8 : 0) | (col === width - 1 ? 16 : 0);
  }

  /** A bit for each neighbour that is flagged, found without a branch for each. */
  #flatAround(cell: number, first: number): number {
    const { codes, width } = this.#flow, below = cell + width, above = cell - width;
    if (first === 0 && above > 0 && below + 1 < codes.length) {
      return (codes[cell + 1] & FLAT | (codes[below + 1] & FLAT) << 1 | (codes[below] & FLAT) << 2 |
            (codes[below - 1] & FLAT) << 3 | (codes[cell - 1] & FLAT) << 4 |
            (codes[above - 1] & FLAT) << 5 |
            (codes[above] & FLAT) << 6 | (codes[above + 1] & FLAT) << 7) / FLAT | 0;
    }
    let ring = 0;
    for (let direction = 0; direction < 8; direction++) {
      const other = cell + this.#offsets[this.#steps[first + direction]];
      if (other >= 0 && other < codes.length && codes[other] & FLAT) ring |= 1 << direction;
    }
    return ring;
  }

  /** Lists each flat cell beside an equal cell that drains, followed by the step to it. */
  #findExits(
    heights: Float32Array,
    cells: Int32Array,
    rim: CellList,
    exits: CellList,
  ): void {
    const { codes } = this.#flow, offsets = this.#offsets, steps = this.#steps;
    const clearance = this.clearance;
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index];
      clearance[cell] = codes[cell] & RIM ? 1 : 0;
      if (codes[cell] & RIM) rim.push(cell);
      const first = this.#stepsAt(cell);
      if (this.#flatAround(cell, first) === 255) continue;
      for (let turn = 0; turn < 8; turn++) {
        // Sides come before corners.
        const step = steps[first + (turn << 1 & 7 | turn >> 2)], other = cell + offsets[step];
        if (other < 0 || other >= codes.length) continue;
        if (codes[other] & FLAT || heights[other] !== heights[cell]) continue;
        exits.push(cell);
        exits.push(step);
        break;
      }
    }
  }

  async #measureClearance(rim: CellList, context: Context): Promise<void> {
    let ring = rim, next = new CellList();
    for (let distance = 2; distance < FAR && ring.size > 0; distance++) {
      for (let done = 0; done < ring.size; done += CELLS_BETWEEN_CHECKS) {
        const end = Math.min(ring.size, done + CELLS_BETWEEN_CHECKS);
        this.#widen(ring.cells.subarray(done, end), distance, next);
        await context.progress(distance / FAR);
      }
      [ring, next] = [next, ring];
      next.size = 0;
    }
  }

  #widen(ring: Int32Array, distance: number, next: CellList): void {
    const { codes } = this.#flow, offsets = this.#offsets, steps = this.#steps;
    const clearance = this.clearance;
    for (let index = 0; index < ring.length; index++) {
      const cell = ring[index], first = this.#stepsAt(cell);
      // Corners count on every other ring, which makes the rings octagons and not squares.
      for (let direction = 0; direction < 8; direction += 2 - (distance & 1)) {
        const other = cell + offsets[steps[first + direction]];
        if (other < 0 || other >= codes.length) continue;
        if (!(codes[other] & FLAT) || clearance[other] !== 0) continue;
        clearance[other] = distance;
        next.push(other);
      }
    }
  }

  #reach(cell: number, code: number, now: number): void {
    this.#flow.codes[cell] = code;
    const delay = delayIn(this.#indexOf ? this.#indexOf(cell) : cell, this.clearance[cell], code);
    this.#due[now + delay & SLOTS - 1].push(cell);
  }

  async #spread(context: Context): Promise<void> {
    const cells = this.#flow.codes.length;
    for (let now = 0, idle = 0, done = 0, checked = 0; idle < SLOTS; now = now + 1 & SLOTS - 1) {
      const due = this.#due[now];
      idle = due.size === 0 ? idle + 1 : 0;
      done += due.size;
      this.#advance(due, now);
      if (done - checked > CELLS_BETWEEN_CHECKS) await context.progress((checked = done) / cells);
    }
  }

  #advance(due: CellList, now: number): void {
    const offsets = this.#offsets, steps = this.#steps;
    const { cells, size } = due;
    for (let index = 0; index < size; index++) {
      const cell = cells[index], first = this.#stepsAt(cell);
      for (let left = this.#flatAround(cell, first); left !== 0; left &= left - 1) {
        const step = steps[first + 31 - Math.clz32(left & -left)];
        this.#reach(cell + offsets[step], reversed(step), now);
      }
    }
    due.size = 0;
  }
}
