import type { Plate } from "./plate.ts";

/**
 * Finds the crust at one place after another. Most places lie near the one before, so it keeps a
 * short list of the plates around there. Call `forget` when a plate has moved or grown.
 */
export class Probe {
  /** The place, in the world. Write to it. */
  readonly point = new Float64Array(3);
  /** The parcels that `look` found there: their plates, as indexes, and their nodes. */
  readonly plates: Int32Array;
  readonly nodes: Int32Array;
  readonly #all: readonly Plate[];
  readonly #anchor = new Float64Array(3).fill(Infinity);
  readonly #nearby: Int32Array;
  readonly #margin: number;
  #count = 0;

  constructor(plates: readonly Plate[]) {
    this.#all = plates;
    this.plates = new Int32Array(plates.length);
    this.nodes = new Int32Array(plates.length);
    this.#nearby = new Int32Array(plates.length);
    this.#margin = plates[0].footprint.margin;
  }

  /** How many plates cover the place, apart from the one whose index is `except`. */
  look(except: number): number {
    const { point } = this, anchor = this.#anchor;
    const dx = point[0] - anchor[0], dy = point[1] - anchor[1], dz = point[2] - anchor[2];
    if (dx * dx + dy * dy + dz * dz > this.#margin * this.#margin) this.#listNearby();
    let found = 0;
    for (let rank = 0; rank < this.#count; rank++) {
      const index = this.#nearby[rank];
      const node = index === except ? -1 : this.#all[index].parcelUnder(point);
      if (node >= 0) this.plates[found] = index, this.nodes[found++] = node;
    }
    return found;
  }

  forget(): void {
    this.#anchor[0] = Infinity;
  }

  #listNearby(): void {
    const { point } = this, all = this.#all;
    let count = 0;
    for (let index = 0; index < all.length; index++) {
      if (all[index].isNear(point)) this.#nearby[count++] = index;
    }
    for (let axis = 0; axis < 3; axis++) this.#anchor[axis] = point[axis];
    this.#count = count;
  }
}
