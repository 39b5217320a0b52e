// The bytes that tiles left in the scratch folder, a page at a time, for a task that follows paths
// over the whole grid. What it changes goes into a patch, so the tiles stay as they are.
import type { Draft, Scratch } from "./tile_scratch.ts";

const PAGE_BITS = 9, PAGE = 1 << PAGE_BITS, LEAST_PAGES = 64, MOST_PAGES = 2 ** 21, OPEN_FILES = 64;

export class Pages implements Disposable {
  readonly #scratch: Scratch;
  readonly #name: string;
  readonly #bytes: Uint8Array;
  /** Of each frame of `#bytes`: the tile and the page in it, and whether that has changed. */
  readonly #tiles: Int32Array;
  readonly #pages: Int32Array;
  readonly #changed: Uint8Array;
  /** For each page of each tile that was touched, its frame plus one. */
  readonly #frames: (Int32Array | undefined)[];
  /** For each tile, where in the patch each changed page lies. */
  readonly #patched = new Map<number, Map<number, number>>();
  readonly #files = new Map<number, Deno.FsFile>();
  #patch?: Draft;
  #patchBytes = 0;
  #loads = 0;

  /** It holds at most about `memory` bytes. */
  constructor(scratch: Scratch, name: string, memory: number) {
    const { grid, count } = scratch.tiling,
      all = Math.ceil(grid.width * grid.height / PAGE) + count;
    const frames = Math.min(all, MOST_PAGES, Math.max(LEAST_PAGES, Math.floor(memory / PAGE)));
    this.#scratch = scratch, this.#name = name;
    this.#bytes = new Uint8Array(frames * PAGE), this.#changed = new Uint8Array(frames);
    this.#tiles = new Int32Array(frames), this.#pages = new Int32Array(frames);
    this.#frames = Array.from({ length: count });
  }

  get(col: number, row: number): number {
    return this.#bytes[this.#find(col, row)];
  }

  set(col: number, row: number, value: number): void {
    const at = this.#find(col, row);
    this.#bytes[at] = value;
    this.#changed[at >> PAGE_BITS] = 1;
  }

  /** Saves the changes, for `patchedTile`. */
  commit(): void {
    this.#changed.forEach((_, frame) => this.#save(frame));
    this.#patch?.commit();
    for (let tile = 0; tile < this.#frames.length; tile++) {
      const places = Float64Array.from([...this.#patched.get(tile) ?? []].flat());
      this.#scratch.put(`${this.#name}-places`, tile, places);
    }
  }

  [Symbol.dispose](): void {
    this.#closeFiles();
    this.#patch?.file[Symbol.dispose]();
  }

  #find(col: number, row: number): number {
    const { tile: { width, height }, grid, across } = this.#scratch.tiling;
    const x = col / width | 0, y = row / height | 0, tile = y * across + x, left = x * width;
    const cell = (row - y * height) * Math.min(width, grid.width - left) + col - left;
    const frames = this.#frames[tile] ??= new Int32Array(Math.ceil(width * height / PAGE));
    const frame = (frames[cell >> PAGE_BITS] ||= this.#load(tile, cell >> PAGE_BITS) + 1) - 1;
    return frame << PAGE_BITS | cell & PAGE - 1;
  }

  /** In place of the page that was loaded longest ago. */
  #load(tile: number, page: number): number {
    const frame = this.#loads % this.#pages.length, place = this.#patched.get(tile)?.get(page);
    if (this.#loads++ >= this.#pages.length) {
      this.#save(frame);
      this.#frames[this.#tiles[frame]]![this.#pages[frame]] = 0;
    }
    this.#tiles[frame] = tile, this.#pages[frame] = page;
    const { width, height } = this.#scratch.tiling.window(tile);
    const bytes = this.#frame(frame).subarray(0, width * height - page * PAGE);
    if (place === undefined) this.#scratch.fill(this.#fileOf(tile), page * PAGE, bytes);
    else this.#scratch.fill(this.#patch!.file, place, bytes);
    return frame;
  }

  #save(frame: number): void {
    if (!this.#changed[frame]) return;
    const tile = this.#tiles[frame], page = this.#pages[frame];
    const places = this.#patched.get(tile) ?? this.#patched.set(tile, new Map()).get(tile)!;
    if (!places.has(page)) places.set(page, (this.#patchBytes += PAGE) - PAGE);
    this.#patch ??= this.#scratch.draft(`${this.#name}-patch.0`);
    this.#patch.write(this.#frame(frame), places.get(page)!);
    this.#changed[frame] = 0;
  }

  #frame(frame: number): Uint8Array {
    return this.#bytes.subarray(frame * PAGE, (frame + 1) * PAGE);
  }

  #fileOf(tile: number): Deno.FsFile {
    if (!this.#files.has(tile)) {
      if (this.#files.size === OPEN_FILES) this.#closeFiles();
      this.#files.set(tile, this.#scratch.open(this.#name, tile));
    }
    return this.#files.get(tile)!;
  }

  #closeFiles(): void {
    for (const file of this.#files.values()) file.close();
    this.#files.clear();
  }
}

/** A tile's bytes, with the changes that `Pages` committed. */
export function patchedTile(scratch: Scratch, name: string, tile: number): Uint8Array {
  const bytes = scratch.get(name, tile, Uint8Array);
  const places = scratch.get(`${name}-places`, tile, Float64Array);
  if (places.length === 0) return bytes;
  using patch = scratch.open(`${name}-patch`, 0);
  for (let at = 0; at < places.length; at += 2) {
    scratch.fill(patch, places[at + 1], bytes.subarray(places[at] * PAGE, (places[at] + 1) * PAGE));
  }
  return bytes;
}
