// Randomness that belongs to a level and a place, whatever window holds it.
import { hash, streamKey } from "../../core/numeric/random.ts";
import type { Patch, Rules } from "./patch.ts";

export class Chance {
  /** The level's column for each of the patch's. On a planet they come round again. */
  readonly cols: Int32Array;
  readonly #seed: number;
  readonly #patch: Pick<Patch, "level" | "row" | "width" | "height">;

  constructor(
    { seed, width, metrics }: Rules,
    patch: Pick<Patch, "level" | "col" | "row" | "width" | "height">,
  ) {
    const turn = width * 2 ** patch.level;
    this.cols = new Int32Array(patch.width).map((_, at) =>
      metrics.wraps ? ((patch.col + at) % turn + turn) % turn : patch.col + at
    );
    this.#seed = seed, this.#patch = patch;
  }

  key(name: string): number {
    return streamKey(this.#seed, `zoom ${name} ${this.#patch.level}`);
  }

  /** A number from −1 to 1 for each cell. */
  field(name: string): Float32Array {
    const { width, height, row: top } = this.#patch, key = this.key(name), { cols } = this;
    const values = new Float32Array(width * height);
    for (let row = 0, cell = 0; row < height; row++) {
      const y = (top + row) | 0;
      for (let col = 0; col < width; col++) {
        values[cell++] = (hash(key, cols[col], y) | 0) / 2 ** 31;
      }
    }
    return values;
  }
}
