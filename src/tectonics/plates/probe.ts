import type { Plate } from "./plate.ts";

const SLOTS = 2 ** 13;

/**
 * Finds the crust at one place after another. For each box of the world that it visits, it keeps a
 * short list of the plates around. Call `forget` when a plate has moved, or its footprint grown.
 */
export class Probe {
  /** The place, in the world. Write to it. */
  readonly point = new Float64Array(3);
  /** The parcels that `look` found there: their plates, as indexes, and their nodes. */
  readonly plates: Int32Array;
  readonly nodes: Int32Array;
  readonly #all: readonly Plate[];
  readonly #middle = new Float64Array(3);
  readonly #boxesPerKm: number = NaN;
  /** A table of boxes by a hash of their place. Each has i, j, k, and where its list starts. */
  readonly #slots = new Int32Array(4 * SLOTS);
  /** Indexes of plates. Each list ends with -1, and those before `#firstValid` are forgotten. */
  readonly #lists: number[] = [-1];
  #firstValid = 1;

  constructor(plates: readonly Plate[]) {
    this.#all = plates;
    this.plates = new Int32Array(plates.length);
    this.nodes = new Int32Array(plates.length);
    // The corners of a box are then within the margin of its middle.
    this.#boxesPerKm = Math.sqrt(3) / (2 * plates[0].footprint.margin);
  }

  /** How many plates cover the place, up to `most`, apart from the one whose index is `except`. */
  look(except: number, most: number): number {
    const { point } = this, lists = this.#lists;
    let found = 0;
    for (let at = this.#listHere(); lists[at] >= 0 && found < most; at++) {
      const index = lists[at], node = index === except ? -1 : this.#all[index].parcelUnder(point);
      if (node >= 0) this.plates[found] = index, this.nodes[found++] = node;
    }
    return found;
  }

  forget(): void {
    this.#firstValid = this.#lists.length;
  }

  #listHere(): number {
    const { point } = this, per = this.#boxesPerKm, slots = this.#slots;
    const i = Math.floor(point[0] * per) | 0, j = Math.floor(point[1] * per) | 0;
    const k = Math.floor(point[2] * per) | 0, at = 4 * (i + 53 * j + 2713 * k & SLOTS - 1);
    const known = slots[at + 3] >= this.#firstValid && slots[at] === i && slots[at + 1] === j &&
      slots[at + 2] === k;
    if (!known) slots[at] = i, slots[at + 1] = j, slots[at + 2] = k, this.#list(at);
    return slots[at + 3];
  }

  #list(at: number): void {
    const middle = this.#middle, slots = this.#slots, lists = this.#lists, all = this.#all;
    for (let axis = 0; axis < 3; axis++) middle[axis] = (slots[at + axis] + 0.5) / this.#boxesPerKm;
    slots[at + 3] = lists.length;
    for (let index = 0; index < all.length; index++) {
      if (all[index].isNear(middle)) lists.push(index);
    }
    lists.push(-1);
  }
}
