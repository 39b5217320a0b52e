import type { Mesh } from "../../mesh/mesh.ts";

const NEAR = 1, HELD = 2;

/** A coarse, generous record of where a plate has had crust, to spare most exact look-ups. */
export class Footprint {
  readonly #boxes = new Uint8Array(32 ** 3);
  readonly #perX: number;
  readonly #perY: number;
  readonly #perZ: number;
  readonly #lastX: number;
  readonly #lastY: number;
  readonly #lastZ: number;

  constructor({ space: { box }, spacing }: Mesh) {
    const [x, y, z] = box
      .map((side) => 2 ** Math.max(0, Math.min(5, Math.floor(Math.log2(side / spacing / 2)))));
    this.#perX = x / box[0], this.#perY = y / box[1], this.#perZ = z / box[2];
    this.#lastX = x - 1, this.#lastY = y - 1, this.#lastZ = z - 1;
  }

  mayHold(x: number, y: number, z: number): boolean {
    return this.#boxes[this.#index(x * this.#perX, y * this.#perY, z * this.#perZ)] !== 0;
  }

  add(x: number, y: number, z: number): void {
    const i = x * this.#perX, j = y * this.#perY, k = z * this.#perZ, boxes = this.#boxes;
    if (boxes[this.#index(i, j, k)] & HELD) return;
    boxes[this.#index(i, j, k)] |= HELD;
    for (let n = 0; n < 27; n++) {
      boxes[this.#index(i + n % 3 - 1, j + (n / 3 | 0) % 3 - 1, k + (n / 9 | 0) - 1)] |= NEAR;
    }
  }

  #index(i: number, j: number, k: number): number {
    return (Math.floor(i) & this.#lastX) << 10 | (Math.floor(j) & this.#lastY) << 5 |
      Math.floor(k) & this.#lastZ;
  }
}
