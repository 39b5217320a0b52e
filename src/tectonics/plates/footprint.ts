import type { Mesh } from "../../mesh/mesh.ts";

/** A coarse, generous record of where a plate has crust, to spare most exact look-ups. */
export class Footprint {
  /** The plate covers nothing this near to a place that it cannot hold. */
  readonly margin: number;
  /** How often it has taken in another box. */
  growths = 0;
  /** The parcels in each box, and how many of the boxes around it have any. */
  readonly #held = new Int32Array(32 ** 3);
  readonly #near = new Uint8Array(32 ** 3);
  readonly #perLength: Float64Array;
  readonly #last: Int32Array;

  constructor({ space: { box }, spacing }: Mesh) {
    const counts = box
      .map((side) => 2 ** Math.max(0, Math.min(5, Math.floor(Math.log2(side / spacing / 2)))));
    this.#perLength = Float64Array.from(counts, (count, axis) => count / box[axis]);
    this.#last = Int32Array.from(counts, (count) => count - 1);
    this.margin = Math.max(2 * spacing, 1 / Math.max(...this.#perLength)) - 1.5 * spacing;
  }

  mayHold(point: Float64Array): boolean {
    return this.#near[this.#boxOf(point, 0)] !== 0;
  }

  /** Counts the parcel at `points[at]` in, with a `change` of 1, or out with -1. */
  count(points: Float64Array, at: number, change: 1 | -1): void {
    const box = this.#boxOf(points, at), before = this.#held[box];
    this.#held[box] += change;
    if (before !== 0 && before + change !== 0) return;
    for (let n = 0; n < 27; n++) {
      const i = (box >> 10) + n % 3 - 1, j = (box >> 5) + (n / 3 | 0) % 3 - 1;
      const around = this.#index(i, j, box + (n / 9 | 0) - 1);
      if (this.#near[around] === 0) this.growths++;
      this.#near[around] += change;
    }
  }

  #boxOf(points: Float64Array, at: number): number {
    const per = this.#perLength;
    // Shifted by whole periods, so that cutting off the fraction rounds down.
    return this.#index(
      points[at] * per[0] + 2 ** 24 | 0,
      points[at + 1] * per[1] + 2 ** 24 | 0,
      points[at + 2] * per[2] + 2 ** 24 | 0,
    );
  }

  #index(i: number, j: number, k: number): number {
    const last = this.#last;
    return (i & last[0]) << 10 | (j & last[1]) << 5 | k & last[2];
  }
}
