import { type ArrayType, sharedArray } from "./memory.ts";

// On fewer cells, what lies dead is not worth the time of a collection.
const CELLS_WORTH_SWEEPING = 2 ** 22;

/**
 * Shared arrays by name, which the levels of a pyramid use in turn. V8 is in no hurry to free
 * shared memory, so fresh arrays for each level would pile up.
 */
export class Workspace {
  readonly #cells: number;
  readonly #buffers = new Map<string, { bytes: Uint8Array; used: number }>();

  /** `cells` are those of the largest grid. Pages cost nothing until they are touched. */
  constructor(cells: number) {
    this.#cells = cells;
  }

  /** Frees the passing arrays of a large run, before its own fill the memory beside them. */
  async sweep(): Promise<void> {
    if (this.#cells >= CELLS_WORTH_SWEEPING) (await import("./garbage.ts")).collectGarbage();
  }

  /** A zeroed array, with `perCell` elements for each of `cells`. It replaces the last of its name. */
  take<A>(name: string, type: ArrayType<A>, cells: number, perCell = 1): A {
    const size = perCell * type.BYTES_PER_ELEMENT;
    const kept = this.#buffers.get(name) ??
      { bytes: sharedArray(Uint8Array, this.#cells * size), used: 0 };
    this.#buffers.set(name, kept);
    kept.bytes.fill(0, 0, kept.used);
    kept.used = cells * size;
    return new type(kept.bytes.buffer, 0, cells * perCell);
  }
}
