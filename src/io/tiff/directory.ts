// The directories and GeoKeys of a TIFF or BigTIFF, as the geotiff package parses them.
import type * as Geotiff from "geotiff";
import { TerrarillError } from "../../core/errors.ts";
import type { GeoTiffKeys } from "../../raster/crs.ts";
import { type ByteSource, cutShort, readRange } from "./byte_source.ts";
import { FIELD_TYPE, TAG } from "./tags.ts";

// The package's entry also loads HTTP clients and workers, and takes ten times as long as its
// parser alone. That module is internal to the package, so the version is pinned.
const { ImageFileDirectory, ImageFileDirectoryParser } = await import(
  new URL("imagefiledirectory.js", import.meta.resolve("geotiff")).href
);

export interface Directory {
  readonly littleEndian: boolean;
  readonly keys: GeoTiffKeys | undefined;
  numbers(tag: number): Float64Array | undefined;
  number(tag: number): number | undefined;
  text(tag: number): string | undefined;
}

/** By their names in OGC GeoTIFF 1.0, such as `ProjectedCSTypeGeoKey`. */
export type NamedKeys = NonNullable<ReturnType<Geotiff.GeoTIFFImage["getGeoKeys"]>>;

const USED_TAGS = new Set<number>(Object.values(TAG));
const MAX_DIRECTORIES = 64;
// geotiff reads up to this much more than it needs, so each directory is allowed as much.
const LOOK_AHEAD = 8192;

/** The main image first, then its overviews and masks. */
export async function readDirectories(source: ByteSource): Promise<Directory[]> {
  const header = new DataView(readRange(source, 0, 16).buffer);
  const little = header.getUint8(0) === 0x49, big = header.getUint16(2, little) === 43;
  let next = big ? Number(header.getBigUint64(8, little)) : header.getUint32(4, little);
  // Tags do not overlap, so together they are no larger than the file.
  let allowed = 2 * source.size + MAX_DIRECTORIES * LOOK_AHEAD;
  const fetch = ([{ offset, length }]: { offset: number; length: number }[]): ArrayBufferLike[] => {
    if ((allowed -= length) < 0) throw cutShort(source.path);
    const bytes = readRange(
      source,
      offset,
      Math.max(0, Math.min(length, source.size - offset)),
    );
    if (offset === next) prepare(bytes, little, big);
    return [bytes.buffer];
  };
  // Eagerly: arrays that it defers are allocated unchecked, and read as little-endian in any file.
  const parser = new ImageFileDirectoryParser({ fetch }, little, big, true);
  const directories: Directory[] = [], seen = new Set([0]);
  try {
    while (!seen.has(next) && seen.size <= MAX_DIRECTORIES) {
      seen.add(next);
      const parsed: Geotiff.ImageFileDirectory = await parser.parseFileDirectoryAt(next);
      directories.push(directoryOf(parsed, little));
      next = parsed.nextIFDByteOffset;
    }
  } catch (error) {
    throw error instanceof TerrarillError ? error : cutShort(source.path);
  }
  if (!directories.length) throw cutShort(source.path);
  return directories;
}

export function namedKeys(keys: GeoTiffKeys | undefined): NamedKeys {
  const tags = new Map<number, unknown>([
    [TAG.geoKeys, keys && Uint16Array.from(keys.directory)],
    [TAG.geoDoubles, Float64Array.from(keys?.doubles ?? [])],
    [TAG.geoAscii, keys?.ascii ?? ""],
  ]);
  try {
    return new ImageFileDirectory(tags, new Map(), new Map(), 0).parseGeoKeyDirectory() ?? {};
  } catch {
    return {}; // As in GDAL, damaged keys count as none.
  }
}

/** Edits a directory's table before geotiff sees it, since it has no options for either need. */
function prepare(table: Uint8Array, little: boolean, big: boolean): void {
  const view = new DataView(table.buffer), [first, step] = big ? [8, 20] : [2, 12];
  const count = big ? Number(view.getBigUint64(0, little)) : view.getUint16(0, little);
  for (let at = first; at + step <= Math.min(table.length, first + count * step); at += step) {
    const tag = view.getUint16(at, little);
    // A tag that is not used may be huge or broken, so it is emptied.
    if (!USED_TAGS.has(tag)) table.fill(0, at + 2, at + step);
    // GeoKeys point into their text by bytes, which decoding it would shift.
    if (!USED_TAGS.has(tag) || tag === TAG.geoAscii) {
      view.setUint16(at + 2, FIELD_TYPE.bytes, little);
    }
  }
}

function directoryOf(parsed: Geotiff.ImageFileDirectory, littleEndian: boolean): Directory {
  const valueOf = (tag: number): unknown => parsed.getValue(tag as 256);
  const numbers = (tag: number): Float64Array | undefined => {
    const value = valueOf(tag);
    if (typeof value === "number") return Float64Array.of(value);
    return typeof value === "object" ? new Float64Array(value as number[]) : undefined;
  };
  const text = (tag: number): string | undefined => {
    const value = valueOf(tag);
    if (typeof value === "string") return value;
    return numbers(tag)?.reduce((text, byte) => text + String.fromCharCode(byte), "");
  };
  const directory = numbers(TAG.geoKeys), doubles = numbers(TAG.geoDoubles);
  const ascii = text(TAG.geoAscii)?.replace(/\0$/, "");
  return {
    littleEndian,
    keys: directory && directory.length >= 8
      ? {
        directory: [...directory],
        ...doubles && { doubles: [...doubles] },
        ...ascii && { ascii },
      }
      : undefined,
    numbers,
    number: (tag) => numbers(tag)?.[0],
    text: (tag) => text(tag)?.split("\0")[0],
  };
}
