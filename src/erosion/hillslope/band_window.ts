// A band of rows with a halo, in a small memory of the thread's own, so that a SIMD stencil can
// sweep it several times while it is in the cache, and a grid may exceed 4 GiB.
import { WASM } from "../../compute/kernels/hillslopes.ts";
import { createArena, instantiate } from "../../compute/memory.ts";
import { bandCells, bandRows, type Lattice } from "../../flow/lattice.ts";
import type { Field } from "../../raster/raster.ts";

/** The sweeps that one load allows. */
export const HALO = 4;

type Sweep = (...pointersThenRows: number[]) => void;
type Plane = "heights" | "next" | "first" | "second";

export class BandWindow {
  readonly planes: Record<Plane | "rows", Float32Array>;
  readonly #kernels: Record<"slide" | "wash", Sweep>;
  readonly #lattice: Lattice;
  readonly #pitch: number;
  /** The band's rows in the grid. */
  firstRow = 0;
  endRow = 0;

  constructor(lattice: Lattice) {
    const pitch = this.#pitch = 4 * Math.ceil((lattice.width + 2 * HALO) / 4);
    const rows = bandRows(lattice) + 2 * HALO, plane = [Float32Array, rows * pitch] as const;
    const { memory, arrays } = createArena({
      ...{ heights: plane, next: plane, first: plane, second: plane },
      rows: [Float32Array, 4 * rows],
    });
    this.planes = arrays;
    this.#kernels = instantiate(WASM, memory);
    this.#lattice = lattice;
  }

  /** `numbers` has four for each row of the grid. */
  moveTo(band: number, numbers: Float32Array): void {
    const { width, height } = this.#lattice;
    [this.firstRow, this.endRow] = bandCells(this.#lattice, band).map((cell) => cell / width);
    const top = this.firstRow - HALO, from = Math.max(0, top);
    const known = numbers.subarray(4 * from, 4 * Math.min(height, this.endRow + HALO));
    this.planes.rows.set(known, 4 * (from - top));
  }

  /** Beyond the grid lies `outside`. */
  load(name: Plane, field: Field, outside: number): void {
    const { width, height, wraps } = this.#lattice, plane = this.planes[name];
    if (typeof field === "number") return void plane.fill(field);
    for (let row = this.firstRow - HALO; row < this.endRow + HALO; row++) {
      const at = this.offsetOf(row), start = row * width, inside = row >= 0 && row < height;
      if (!inside) plane.fill(outside, at - HALO, at - HALO + this.#pitch);
      if (!inside) continue;
      plane.set(field.subarray(start, start + width), at);
      for (let col = 0; col < HALO; col++) {
        plane[at - 1 - col] = wraps ? field[start + width - 1 - col % width] : outside;
        plane[at + width + col] = wraps ? field[start + col % width] : outside;
      }
    }
  }

  /** Where a row's first cell lies in a plane. */
  offsetOf(row: number): number {
    return (row - this.firstRow + HALO) * this.#pitch + HALO;
  }

  /** Returns the plane that holds the new heights. */
  sweep(kernel: "slide" | "wash", sweeps: number): Float32Array {
    const { first, second, rows } = this.planes, count = this.endRow - this.firstRow;
    let { heights, next } = this.planes;
    for (let reach = sweeps - 1; reach >= 0; reach--) {
      const pointers = [heights, next, first, second, rows].map((plane) => plane.byteOffset);
      this.#kernels[kernel](...pointers, this.#pitch, HALO - reach, HALO + count + reach);
      [heights, next] = [next, heights];
    }
    return heights;
  }
}

/** Splits the sweeps that a step needs into equal rounds, each sweep at `share` of its full effect. */
export function roundsOf(
  needed: number,
  mostRounds: number,
): { rounds: number; sweeps: number; share: number } {
  const rounds = Math.min(mostRounds, Math.ceil(needed / HALO));
  const sweeps = Math.min(HALO, Math.ceil(needed / rounds));
  return { rounds, sweeps, share: Math.min(1, needed / (rounds * sweeps)) };
}
