// A stack of blocks on each cell. The original ground is not stored, only how far it was dug into;
// blocks that were moved or changed lie on it in linked lists.
import { sharedArray } from "../../compute/memory.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { MAX_MATERIALS } from "./materials.ts";

export interface Ground {
  readonly heights: Float32Array;
  readonly width: number;
  /** Of a block in each row, in the DEM's unit. It varies so that all have one volume. */
  readonly thickness: Float64Array;
  /** No block lies below this height. */
  readonly datum: number;
  /** The blocks of soil above the bedrock, which is material 0. */
  readonly soilBlocks: Field;
  readonly soil: number | Uint8Array;
}

const BEDROCK = 0, MOVED = MAX_MATERIALS + 1;

export class Columns {
  /** The original heights, plus or minus whole blocks. */
  readonly heights: Float32Array;
  /** Blocks gained. */
  readonly gained: Int32Array;
  /** The material on top. */
  readonly tops: Uint8Array;
  readonly ground: Ground;
  readonly #dug: Int32Array;
  /** Links are numbered from 1; 0 ends a list. */
  readonly #top: Int32Array;
  #below = new Int32Array(1024);
  #kinds = new Uint8Array(1024);
  #links = 1;
  #free = 0;

  constructor(ground: Ground) {
    const cells = ground.heights.length;
    this.ground = ground;
    this.heights = sharedArray(Float32Array, cells);
    this.heights.set(ground.heights);
    this.gained = new Int32Array(cells);
    this.#dug = new Int32Array(cells);
    this.#top = new Int32Array(cells);
    this.tops = new Uint8Array(cells).map((_, cell) => this.#findTop(cell));
  }

  #findTop(cell: number): number {
    const link = this.#top[cell];
    if (link) return this.#kinds[link] & ~MOVED;
    return this.#dug[cell] < fieldAt(this.ground.soilBlocks, cell) ? this.#soilAt(cell) : BEDROCK;
  }

  degrade(cell: number, material: number): void {
    const moved = this.#kinds[this.#top[cell]] & MOVED;
    this.#pop(cell);
    this.#push(cell, material | moved);
  }

  move(from: number, to: number): void {
    this.#push(to, this.#pop(from) | MOVED);
    this.#gain(from, -1);
    this.#gain(to, 1);
  }

  /** Visits each run of one material, from the top down. */
  forLayers(cell: number, visit: (material: number, blocks: number, moved: boolean) => void): void {
    for (let link = this.#top[cell]; link; link = this.#below[link]) {
      visit(this.#kinds[link] & ~MOVED, 1, this.#kinds[link] >= MOVED);
    }
    const { heights, datum, soilBlocks } = this.ground, dug = this.#dug[cell];
    const left = Math.floor((heights[cell] - datum) / this.thicknessAt(cell)) - dug;
    const soil = Math.max(0, Math.min(left, Math.ceil(fieldAt(soilBlocks, cell)) - dug));
    visit(this.#soilAt(cell), soil, false);
    visit(BEDROCK, left - soil, false);
  }

  thicknessAt(cell: number): number {
    return this.ground.thickness[cell / this.ground.width | 0];
  }

  #soilAt(cell: number): number {
    const { soil } = this.ground;
    return typeof soil === "number" ? soil : soil[cell];
  }

  #gain(cell: number, blocks: number): void {
    const gained = this.gained[cell] += blocks;
    this.heights[cell] = this.ground.heights[cell] + gained * this.thicknessAt(cell);
  }

  #pop(cell: number): number {
    const material = this.tops[cell], link = this.#top[cell];
    if (!link) this.#dug[cell]++;
    else {
      this.#top[cell] = this.#below[link];
      this.#below[link] = this.#free;
      this.#free = link;
    }
    this.tops[cell] = this.#findTop(cell);
    return material;
  }

  #push(cell: number, kind: number): void {
    let link = this.#free;
    if (link) this.#free = this.#below[link];
    else if ((link = this.#links++) === this.#kinds.length) this.#grow();
    this.#kinds[link] = kind;
    this.#below[link] = this.#top[cell];
    this.#top[cell] = link;
    this.tops[cell] = kind & ~MOVED;
  }

  #grow(): void {
    const length = Math.ceil(1.5 * this.#kinds.length);
    const below = new Int32Array(length), kinds = new Uint8Array(length);
    below.set(this.#below);
    kinds.set(this.#kinds);
    this.#below = below;
    this.#kinds = kinds;
  }
}
