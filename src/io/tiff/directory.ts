// Reads the directories of a TIFF or BigTIFF. Every size in them is checked against the file's.
// The geotiff package is not used here: importing it takes as long as reading 16 million cells.
import { DataError } from "../../core/errors.ts";
import { asFileError } from "../file_errors.ts";

/** Bytes that can be read in any order. */
export interface ByteSource {
  /** The file's name, for messages. */
  readonly path: string;
  readonly size: number;
  readInto(target: Uint8Array, offset: number): void;
  close(): void;
}

export interface Directory {
  readonly littleEndian: boolean;
  numbers(tag: number): Float64Array | undefined;
  number(tag: number): number | undefined;
  bytes(tag: number): Uint8Array | undefined;
  text(tag: number): string | undefined;
}

type Getter = (view: DataView, at: number, little: boolean) => number;

const FIELD_TYPES: Readonly<Record<number, readonly [size: number, get: Getter]>> = {
  1: [1, (view, at) => view.getUint8(at)],
  2: [1, (view, at) => view.getUint8(at)],
  3: [2, (view, at, little) => view.getUint16(at, little)],
  4: [4, (view, at, little) => view.getUint32(at, little)],
  7: [1, (view, at) => view.getUint8(at)],
  8: [2, (view, at, little) => view.getInt16(at, little)],
  9: [4, (view, at, little) => view.getInt32(at, little)],
  11: [4, (view, at, little) => view.getFloat32(at, little)],
  12: [8, (view, at, little) => view.getFloat64(at, little)],
  16: [8, (view, at, little) => Number(view.getBigUint64(at, little))],
  17: [8, (view, at, little) => Number(view.getBigInt64(at, little))],
};
const MAX_DIRECTORIES = 64;

export function openBytes(path: string): ByteSource {
  const guarded = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw asFileError(error, "read", path);
    }
  };
  const file = guarded(() => Deno.openSync(path));
  return {
    path,
    size: file.statSync().size,
    readInto: (target, offset) =>
      guarded(() => {
        file.seekSync(offset, Deno.SeekMode.Start);
        for (let done = 0; done < target.length;) {
          const count = file.readSync(target.subarray(done));
          if (!count) throw cutShort(path);
          done += count;
        }
      }),
    close: () => file[Symbol.dispose](),
  };
}

export function bytesInMemory(bytes: Uint8Array, path: string): ByteSource {
  return {
    path,
    size: bytes.length,
    readInto: (target, offset) => target.set(bytes.subarray(offset, offset + target.length)),
    close(): void {},
  };
}

export function cutShort(path: string): DataError {
  return new DataError(
    `${path} is truncated or damaged: its header points past the end of the file. ` +
      "Download or copy it again.",
  );
}

export function readRange(source: ByteSource, offset: number, length: number): Uint8Array {
  if (!(offset + length <= source.size)) throw cutShort(source.path);
  const bytes = new Uint8Array(length);
  source.readInto(bytes, offset);
  return bytes;
}

export function isTiff(source: ByteSource): boolean {
  const magic = String.fromCharCode(...readRange(source, 0, Math.min(4, source.size)));
  return ["II*\0", "MM\0*", "II+\0", "MM\0+"].includes(magic);
}

/** The main image first, then its overviews and masks. */
export function readDirectories(source: ByteSource): Directory[] {
  const [order, , ...version] = readRange(source, 0, 4);
  const littleEndian = order === 0x49, big = version.includes(43);
  const word = big ? 8 : 4, countBytes = big ? 8 : 2, entryBytes = 4 + 2 * word;
  const unsigned = (bytes: Uint8Array, at: number, size: number): number =>
    FIELD_TYPES[size === 2 ? 3 : size === 4 ? 4 : 16][1](viewOf(bytes), at, littleEndian);

  const directories: Directory[] = [];
  let next = unsigned(readRange(source, word, word), 0, word);
  if (next === 0) throw cutShort(source.path);
  while (next !== 0 && directories.length < MAX_DIRECTORIES) {
    const count = unsigned(readRange(source, next, countBytes), 0, countBytes);
    const table = readRange(source, next + countBytes, count * entryBytes + word);
    const entries = new Map<number, number>();
    for (let at = 0; at < count * entryBytes; at += entryBytes) {
      if (unsigned(table, at + 2, 2) in FIELD_TYPES) entries.set(unsigned(table, at, 2), at);
    }
    const typeOf = (tag: number): readonly [number, Getter] =>
      FIELD_TYPES[unsigned(table, entries.get(tag)! + 2, 2)];
    const bytes = (tag: number): Uint8Array | undefined => {
      const at = entries.get(tag);
      if (at === undefined) return undefined;
      const length = unsigned(table, at + 4, word) * typeOf(tag)[0], value = at + 4 + word;
      return length <= word
        ? table.subarray(value, value + length)
        : readRange(source, unsigned(table, value, word), length);
    };
    const numbers = (tag: number): Float64Array | undefined => {
      const raw = bytes(tag);
      if (!raw) return undefined;
      const [size, get] = typeOf(tag), view = viewOf(raw);
      return new Float64Array(raw.length / size).map((_, i) => get(view, i * size, littleEndian));
    };
    directories.push({
      littleEndian,
      bytes,
      numbers,
      number: (tag) => numbers(tag)?.[0],
      text: (tag) =>
        entries.has(tag) ? new TextDecoder().decode(bytes(tag)).split("\0")[0] : undefined,
    });
    next = unsigned(table, count * entryBytes, word);
  }
  return directories;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
