// Writes a tiled BigTIFF from windows that come one at a time, for images larger than memory.
import type { Grid, Window } from "../../raster/grid.ts";
import { asFileError } from "../file_errors.ts";
import { overlapOf, type Values } from "../raster/source.ts";
import { ARRAY_TYPES, canStore, clashRange, survey, USUAL_NODATA } from "../raster/storage.ts";
import { blockDecoder } from "./codecs.ts";
import { describeImage, type Description } from "./describe.ts";
import { openBytes, readRange } from "./byte_source.ts";
import {
  type Compression,
  encodingFor,
  fileSink,
  type ImageShape,
  packBlock,
  TiffWriter,
} from "./tiff_writer.ts";

export interface TiledImage extends Description {
  readonly grid: Grid;
  /** Whole numbers are given as floats, with a `nodata` that none of them takes. */
  readonly type: "float32" | "float64" | "rgba" | "uint8" | "int32";
  readonly compress?: Compression;
}

interface Tile {
  readonly samples: Values | Uint8Array;
  missing: number;
}

/** Windows on multiples of this go straight to the file. Other tiles wait until they are whole. */
export const TILE_SIDE = 256;

export class TiledWriter implements Disposable {
  readonly #path: string;
  readonly #name: string;
  readonly #image: TiledImage;
  readonly #shape: ImageShape;
  readonly #file: Deno.FsFile;
  readonly #writer: TiffWriter;
  readonly #waiting = new Map<number, Tile>();
  readonly #withHoles: number[] = [];
  #spare: Tile["samples"] | undefined;
  #nodata: number;

  /** `name` is what messages call the file, where `path` is a staged one. */
  constructor(path: string, image: TiledImage, name: string = path) {
    const { grid: { width, height }, type, compress = "none", nodata } = image;
    const encoding = type === "rgba"
      ? encodingFor("uint8", 4, compress)
      : encodingFor(type, 1, compress);
    const [blockWidth, blockHeight] = [TILE_SIDE, TILE_SIDE];
    const usable = type !== "rgba" && nodata !== undefined && canStore(type, nodata);
    this.#nodata = !usable ? USUAL_NODATA : type === "float32" ? Math.fround(nodata) : nodata;
    this.#path = path;
    this.#name = name;
    this.#image = image;
    this.#shape = { width, height, tiled: true, blockWidth, blockHeight, encoding };
    this.#file = this.#guarded(() => Deno.createSync(path));
    this.#writer = new TiffWriter(fileSink(this.#file), this.#shape);
  }

  /** Takes each cell once, in any order: heights with NaN for nodata, or four bytes a pixel. */
  write(window: Window, values: Values | Uint8Array): void {
    const { width, height, encoding: { samples } } = this.#shape;
    const whole = { col: 0, row: 0, width, height }, inside = overlapOf(window, whole);
    if (!inside || values.length !== inside.width * inside.height * samples) {
      throw new RangeError(`${values.length} values do not fill ${JSON.stringify(window)}.`);
    }
    const first = (cell: number): number => cell - cell % TILE_SIDE;
    for (let row = first(window.row); row < window.row + window.height; row += TILE_SIDE) {
      for (let col = first(window.col); col < window.col + window.width; col += TILE_SIDE) {
        const place = overlapOf({ col, row, width: TILE_SIDE, height: TILE_SIDE }, whole)!;
        this.#guarded(() => this.#fill(place, window, values));
      }
    }
  }

  /** Writes the directory, without which the file is no TIFF, and closes it. */
  async finish(): Promise<void> {
    const unwritten = this.#writer.byteCounts.indexOf(0);
    if (unwritten >= 0) throw new Error(`Tile ${unwritten} of ${this.#name} is not complete.`);
    const declared = this.#image.nodata !== undefined && this.#image.type !== "rgba";
    const nodata = declared || this.#withHoles.length ? this.#nodata : undefined;
    const { entries, auxXml } = await describeImage({ ...this.#image, nodata });
    this.#guarded(() => {
      this.#writer.finish(entries, true);
      if (auxXml) Deno.writeTextFileSync(`${this.#path}.aux.xml`, auxXml);
    });
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#file[Symbol.dispose]();
  }

  #fill(place: Window, window: Window, values: Values | Uint8Array): void {
    const { width, encoding: { samples } } = this.#shape;
    const index = (place.row * Math.ceil(width / TILE_SIDE) + place.col) / TILE_SIDE;
    const part = overlapOf(place, window)!;
    const tile = this.#waiting.get(index) ??
      { samples: this.#blank(), missing: place.width * place.height };
    for (let row = part.row; row < part.row + part.height; row++) {
      const from = (row - window.row) * window.width + part.col - window.col;
      const to = (row - place.row) * TILE_SIDE + part.col - place.col;
      tile.samples.set(
        values.subarray(from * samples, (from + part.width) * samples),
        to * samples,
      );
    }
    tile.missing -= part.width * part.height;
    if (tile.missing > 0) return void this.#waiting.set(index, tile);
    this.#waiting.delete(index);
    if (!(tile.samples instanceof Uint8Array)) this.#markHoles(index, tile.samples, place);
    this.#put(index, tile.samples);
    this.#spare = tile.samples;
  }

  #blank(): Tile["samples"] {
    const { type } = this.#image, spare = this.#spare;
    this.#spare = undefined;
    return spare?.fill(0) ??
      (type === "rgba"
        ? new Uint8Array(4 * TILE_SIDE ** 2)
        : new ARRAY_TYPES[type === "int32" || type === "float64" ? "float64" : "float32"](
          TILE_SIDE ** 2,
        ));
  }

  #markHoles(index: number, cells: Values, { width, height }: Window): void {
    const range = clashRange(this.#nodata, cells instanceof Float32Array ? "float32" : "float64");
    // The padding of an edge tile is zeros, which must not count as a clash.
    const rows = width === TILE_SIDE ? [cells.subarray(0, height * TILE_SIDE)] : Array.from(
      { length: height },
      (_, row) => cells.subarray(row * TILE_SIDE, row * TILE_SIDE + width),
    );
    const found = rows.map((row) => survey(row, ...range));
    if (found.some(({ clashes }) => clashes)) this.#switchToNaN();
    if (!found.some(({ holes }) => holes)) return;
    this.#withHoles.push(index);
    const nodata = this.#nodata;
    for (let i = 0; i < cells.length; i++) if (cells[i] !== cells[i]) cells[i] = nodata;
  }

  /** A real value equals the nodata value, so the holes that were written get another. */
  #switchToNaN(): void {
    const { offsets, byteCounts } = this.#writer, decode = blockDecoder(this.#shape.encoding);
    const source = openBytes(this.#path);
    try {
      for (const index of this.#withHoles) {
        const stored = readRange(source, offsets[index], byteCounts[index]);
        const cells = decode(stored, TILE_SIDE, TILE_SIDE) as Values;
        this.#put(index, cells.map((value) => value === this.#nodata ? NaN : value));
      }
    } finally {
      source.close();
    }
    this.#nodata = NaN;
  }

  #put(index: number, samples: Tile["samples"]): void {
    const { type } = this.#image, isWhole = type === "uint8" || type === "int32";
    const { buffer } = isWhole ? new ARRAY_TYPES[type](samples) : samples;
    this.#writer.put(index, packBlock(new Uint8Array(buffer), this.#shape));
  }

  #guarded<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw asFileError(error, "write", this.#name);
    }
  }
}
