// Writes one image block by block, then its directory. Only then is it known whether the offsets
// fit a classic TIFF. The geotiff package's writer garbles integers and loses the CRS.
import { ParameterError } from "../../core/errors.ts";
import { zlib } from "./codecs.ts";
import { type Encoding, rowBytes } from "./layout.ts";
import { takeDifferences, takeFloatDifferences } from "./predictors.ts";
import { CODEC, FIELD_TYPE, SAMPLE_FORMAT, TAG } from "./tags.ts";

/** How a GeoTIFF is compressed. */
export type Compression = "none" | "deflate" | "zstd";

export type Entry = readonly [tag: number, type: number, values: ArrayLike<number>];

export interface ImageShape {
  readonly width: number;
  readonly height: number;
  readonly tiled: boolean;
  readonly blockWidth: number;
  readonly blockHeight: number;
  readonly encoding: Encoding;
  /** Bands that each have blocks of their own, one band after another. Default: one. */
  readonly planes?: number;
}

/** Where bytes go: a file, or memory. */
export type Sink = (bytes: Uint8Array, offset: number) => void;

export const HEADER_BYTES = 16;
const CLASSIC_LIMIT = 2 ** 32 - 1;
const GREY = 1, RGB = 2, UNASSOCIATED_ALPHA = 2;
const SIZES: Readonly<Record<number, number>> = { 2: 1, 3: 2, 4: 4, 12: 8, 16: 8 };

/** The encoding of a type such as "int16". */
export function encodingFor(type: string, samples: number, compress: Compression): Encoding {
  if (!["none", "deflate", "zstd"].includes(compress)) {
    throw new ParameterError(`compress must be one of none, deflate, zstd; found "${compress}".`);
  }
  const format = type.replace(/\d+/, "") as Encoding["format"];
  const predictor = compress === "none" ? 1 : format === "float" ? 3 : 2;
  const bits = Number(type.slice(format.length));
  const codec = CODEC[compress];
  return { codec, predictor, littleEndian: true, format, bits, samples, lercWrapper: 0 };
}

/** The stored form of a block's rows. Compressing spoils `bytes`. */
export function packBlock(bytes: Uint8Array, { encoding, blockWidth }: ImageShape): Uint8Array {
  const { codec, predictor, bits, samples } = encoding;
  if (codec === CODEC.none) return bytes;
  const stride = rowBytes(encoding, blockWidth), chunkSize = bytes.length + 1024;
  if (predictor === 3) takeFloatDifferences(bytes, stride, bits / 8);
  else takeDifferences(bytes, stride, bits / 8, samples);
  return codec === CODEC.zstd
    ? zlib().zstdCompressSync(bytes, { chunkSize })
    : zlib().deflateSync(bytes, { chunkSize, level: 4 });
}

export class TiffWriter {
  readonly offsets: Float64Array;
  readonly byteCounts: Float64Array;
  readonly #sink: Sink;
  readonly #shape: ImageShape;
  #end = HEADER_BYTES;

  constructor(sink: Sink, shape: ImageShape) {
    const { width, height, blockWidth, blockHeight, planes = 1 } = shape;
    this.offsets = new Float64Array(
      Math.ceil(width / blockWidth) * Math.ceil(height / blockHeight) * planes,
    );
    this.byteCounts = this.offsets.slice();
    this.#sink = sink;
    this.#shape = shape;
  }

  /** Stores blocks that follow each other from `first`. `sizes` parts `stored` among them. */
  put(first: number, stored: Uint8Array, sizes: readonly number[] = [stored.length]): void {
    if (sizes.length === 1 && stored.length <= this.byteCounts[first]) {
      this.byteCounts[first] = stored.length;
      return this.#sink(stored, this.offsets[first]);
    }
    this.#sink(stored, this.#end);
    sizes.forEach((size, index) => {
      this.offsets[first + index] = this.#end;
      this.byteCounts[first + index] = size;
      this.#end += size;
    });
  }

  finish(extra: readonly Entry[], alwaysBig = false): void {
    const start = Math.ceil(this.#end / 8) * 8;
    const encode = (big: boolean): Uint8Array =>
      encodeDirectory([...this.#entries(big), ...extra], start, big);
    const classic = alwaysBig ? undefined : encode(false);
    const big = !classic || start + classic.length > CLASSIC_LIMIT;
    this.#sink(big ? encode(true) : classic, start);
    const header = new DataView(new ArrayBuffer(HEADER_BYTES));
    header.setUint16(0, 0x4949);
    header.setUint16(2, big ? 43 : 42, true);
    header.setUint32(4, big ? 8 : start, true);
    if (big) header.setBigUint64(8, BigInt(start), true);
    this.#sink(new Uint8Array(header.buffer), 0);
  }

  #entries(big: boolean): Entry[] {
    const { width, height, tiled, blockWidth, blockHeight, encoding, planes = 1 } = this.#shape;
    const { bits, format, codec, predictor } = encoding, samples = encoding.samples * planes;
    const { short, long, long8 } = FIELD_TYPE;
    const entries: Entry[] = [
      [TAG.width, long, [width]],
      [TAG.height, long, [height]],
      [TAG.bitsPerSample, short, Array(samples).fill(bits)],
      [TAG.sampleFormat, short, Array(samples).fill(SAMPLE_FORMAT[format])],
      [TAG.samplesPerPixel, short, [samples]],
      [TAG.compression, short, [codec]],
      [TAG.photometric, short, [encoding.samples === 1 ? GREY : RGB]],
      [TAG.planarConfiguration, short, [planes > 1 ? 2 : 1]],
      [tiled ? TAG.tileHeight : TAG.rowsPerStrip, long, [blockHeight]],
      [tiled ? TAG.tileOffsets : TAG.stripOffsets, big ? long8 : long, this.offsets],
      [tiled ? TAG.tileByteCounts : TAG.stripByteCounts, long, this.byteCounts],
    ];
    if (tiled) entries.push([TAG.tileWidth, long, [blockWidth]]);
    if (predictor !== 1) entries.push([TAG.predictor, short, [predictor]]);
    if (planes > 1) entries.push([TAG.extraSamples, short, Array(planes - 1).fill(0)]);
    if (encoding.samples === 4) entries.push([TAG.extraSamples, short, [UNASSOCIATED_ALPHA]]);
    return entries;
  }
}

export function textEntry(tag: number, text: string): Entry {
  return [tag, FIELD_TYPE.ascii, new TextEncoder().encode(`${text}\0`)];
}

export function fileSink(file: Deno.FsFile): Sink {
  return (bytes, offset) => {
    file.seekSync(offset, Deno.SeekMode.Start);
    for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
  };
}

function encodeDirectory(entries: Entry[], start: number, big: boolean): Uint8Array {
  const { ascii, short, long, double, long8 } = FIELD_TYPE;
  const word = big ? long8 : long, wordBytes = SIZES[word];
  const padded = ([, type, values]: Entry): number =>
    Math.ceil(values.length * SIZES[type] / 8) * 8;
  let spill = Math.ceil((8 + entries.length * (4 + 2 * wordBytes) + wordBytes) / 8) * 8;
  const view = new DataView(new ArrayBuffer(entries.reduce((sum, e) => sum + padded(e), spill)));
  const put = (at: number, type: number, value: number): number => {
    if (type === ascii) view.setUint8(at, value);
    else if (type === short) view.setUint16(at, value, true);
    else if (type === long) view.setUint32(at, value, true);
    else if (type === double) view.setFloat64(at, value, true);
    else view.setBigUint64(at, BigInt(value), true);
    return at + SIZES[type];
  };

  let at = put(0, big ? long8 : short, entries.length);
  for (const entry of entries.toSorted(([a], [b]) => a - b)) {
    const [tag, type, values] = entry;
    let to = put(put(put(at, short, tag), short, type), word, values.length);
    at = to + wordBytes;
    if (values.length * SIZES[type] > wordBytes) {
      put(to, word, start + spill);
      to = spill;
      spill += padded(entry);
    }
    for (let i = 0; i < values.length; i++) to = put(to, type, values[i]);
  }
  return new Uint8Array(view.buffer, 0, spill);
}
