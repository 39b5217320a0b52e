// The folder in which tasks leave their tiles for each other. Every file appears whole or not at all.
import { statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { formatBytes } from "../core/context.ts";
import { FileError, ResourceError } from "../core/errors.ts";
import type { Window } from "../raster/grid.ts";
import { asFileError, exists } from "./file_errors.ts";
import { overlapOf } from "./raster/source.ts";
import { fileSink } from "./tiff/tiff_writer.ts";
import type { Cells, Tiling } from "../raster/tiling.ts";

interface ArrayType<A> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): A;
}

export interface Draft {
  readonly file: Deno.FsFile;
  write(bytes: Uint8Array, offset: number): void;
  commit(): void;
}

export class Scratch {
  constructor(readonly folder: string, readonly tiling: Tiling) {}

  isDone(task: string): boolean {
    return exists(join(this.folder, `${task}.json`));
  }

  /** Marks a task as done, with what later ones need to know of it. */
  finish(task: string, note: unknown): void {
    const text = JSON.stringify(
      note,
      (_, value) =>
        typeof value === "number" && !Number.isFinite(value) ? { number: String(value) } : value,
    );
    this.#write(`${task}.json`, new TextEncoder().encode(text));
  }

  note<Note>(task: string): Note {
    const text = this.#guarded(
      "read",
      () => Deno.readTextFileSync(join(this.folder, `${task}.json`)),
    );
    return JSON.parse(
      text,
      (_, value) => typeof value?.number === "string" ? Number(value.number) : value,
    );
  }

  put(name: string, tile: number, { buffer, byteOffset, byteLength }: ArrayBufferView): void {
    this.#write(`${name}.${tile}`, new Uint8Array(buffer, byteOffset, byteLength));
  }

  get<A extends ArrayBufferView>(name: string, tile: number, type: ArrayType<A>): A {
    using file = this.open(name, tile);
    const array = new type(file.statSync().size / type.BYTES_PER_ELEMENT);
    this.fill(file, 0, new Uint8Array(array.buffer));
    return array;
  }

  /** The cells of a window inside the grid, from the tiles that it covers. */
  read<A extends Cells>(name: string, window: Window, type: ArrayType<A>): A {
    const cells = new type(window.width * window.height), size = type.BYTES_PER_ELEMENT;
    for (const tile of this.tiling.tilesIn(window)) {
      const place = this.tiling.window(tile), part = overlapOf(place, window)!;
      const atOnce = part.width === place.width && part.width === window.width ? part.height : 1;
      using file = this.open(name, tile);
      for (let row = part.row; row < part.row + part.height; row += atOnce) {
        const start = ({ col, row: top, width }: Window): number =>
          size * ((row - top) * width + part.col - col);
        this.fill(
          file,
          start(place),
          new Uint8Array(cells.buffer, start(window), size * part.width * atOnce),
        );
      }
    }
    return cells;
  }

  drop(name: string, tile: number): void {
    removeIfThere(join(this.folder, `${name}.${tile}`));
  }

  open(name: string, tile: number): Deno.FsFile {
    return this.#guarded("read", () => Deno.openSync(join(this.folder, `${name}.${tile}`)));
  }

  fill(file: Deno.FsFile, offset: number, bytes: Uint8Array): void {
    file.seekSync(offset, Deno.SeekMode.Start);
    for (let done = 0; done < bytes.length;) {
      const count = file.readSync(bytes.subarray(done));
      if (!count) throw new FileError(`A tile in ${this.folder} is cut short. Delete the folder.`);
      done += count;
    }
  }

  /** Under a name of its own until it is committed, since one task may run twice at once. */
  draft(name: string): Draft {
    const path = join(this.folder, name), partial = `${path}.${crypto.randomUUID()}`;
    const file = this.#guarded("write", () => Deno.createSync(partial));
    return {
      file,
      write: (bytes, offset) =>
        this.#guarded("write", () => {
          file.seekSync(offset, Deno.SeekMode.Start);
          for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
        }),
      commit: () => this.#guarded("write", () => (file.close(), Deno.renameSync(partial, path))),
    };
  }

  #write(name: string, bytes: Uint8Array): void {
    const draft = this.draft(name);
    using _ = draft.file;
    this.#guarded("write", () => fileSink(draft.file)(bytes, 0));
    draft.commit();
  }

  #guarded<T>(verb: "read" | "write", action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw asFileError(error, verb, `the tiles in ${this.folder}`);
    }
  }
}

export function removeIfThere(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw asFileError(error, "write", path);
  }
}

/** Refuses a job whose files would not fit. `needs` holds the bytes that each path will take. */
export function requireSpace(needs: readonly (readonly [path: string, bytes: number])[]): void {
  if (Deno.permissions.querySync({ name: "sys", kind: "statfs" }).state !== "granted") return;
  const disks = Map.groupBy(needs, ([path]) => Deno.statSync(dirname(path)).dev);
  for (const paths of disks.values()) {
    const folder = dirname(paths[0][0]), { bavail, bsize } = statfsSync(folder);
    const needed = paths.reduce((sum, [, bytes]) => sum + bytes, 0);
    if (needed <= bavail * bsize) continue;
    throw new ResourceError(
      `This job needs about ${formatBytes(needed)} of disk space in ${folder}, but ` +
        `${formatBytes(bavail * bsize)} is free. Make room, or move its tiles with --scratch.`,
    );
  }
}
