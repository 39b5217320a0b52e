// Turns the stored bytes of a block into samples.
import type * as Zlib from "node:zlib";
import { decodeLzw } from "../../compute/cells.ts";
import { type Encoding, rowBytes } from "./layout.ts";
import { swapBytes, undoDifferences, undoFloatDifferences } from "./predictors.ts";
import { CODEC } from "./tags.ts";

export type Samples = ArrayLike<number>;

/** Throws on damaged data. The result is good until the next call. */
export type BlockDecoder = (stored: Uint8Array, width: number, rows: number) => Samples;

type Decompress = (stored: Uint8Array, length: number) => Uint8Array;

const ARRAYS: Readonly<Record<string, new (b: ArrayBufferLike, at: number, n: number) => Samples>> =
  {
    uint8: Uint8Array,
    int8: Int8Array,
    uint16: Uint16Array,
    int16: Int16Array,
    uint32: Uint32Array,
    int32: Int32Array,
    float16: Float16Array,
    float32: Float32Array,
    float64: Float64Array,
  };

/** Loaded on first use, which an uncompressed file never comes to. */
export function zlib(): typeof Zlib {
  return globalThis.process.getBuiltinModule("node:zlib");
}

/** Whether `blockDecoder` does without a library that must be awaited. */
export function isBuiltIn({ codec }: Encoding): boolean {
  return codec !== CODEC.lerc && codec !== CODEC.packBits;
}

export async function loadBlockDecoder(encoding: Encoding): Promise<BlockDecoder> {
  if (isBuiltIn(encoding)) return blockDecoder(encoding);
  if (encoding.codec === CODEC.lerc) {
    const wrapper = [CODEC.none, CODEC.deflate, CODEC.zstd][encoding.lercWrapper] ?? CODEC.none;
    return (await import("./lerc.ts")).lercDecoder(encoding, decompressor(wrapper));
  }
  const { getDecoder } = await import("geotiff");
  const decoder = await getDecoder(encoding.codec, {} as Parameters<typeof getDecoder>[1]);
  return blockDecoder(
    encoding,
    (stored) => new Uint8Array(decoder.decodeBlock(stored.slice().buffer) as ArrayBuffer),
  );
}

export function blockDecoder(
  encoding: Encoding,
  decompress: Decompress = decompressor(encoding.codec),
): BlockDecoder {
  const { codec, format, bits, samples, littleEndian } = encoding;
  const predictor = codec === CODEC.none || codec === CODEC.packBits ? 1 : encoding.predictor;
  return (stored, width, rows) => {
    const stride = rowBytes(encoding, width), length = stride * rows, size = bits / 8;
    let bytes = decompress(stored, length).subarray(0, length);
    if (bytes.length < length) throw new Error("it ends too soon");
    if (bits % 8) return unpackBits(bytes, bits, width * samples, rows);
    if (bytes.byteOffset % size) bytes = new Uint8Array(bytes);
    if (predictor === 3) undoFloatDifferences(bytes, stride, size, samples);
    else if (!littleEndian) swapBytes(bytes, size);
    if (predictor === 2) undoDifferences(bytes, stride, size, samples);
    const view = [bytes.buffer, bytes.byteOffset, length / size] as const;
    if (format === "float" || bits < 64) return new ARRAYS[format + bits](...view);
    const wide = format === "int" ? new BigInt64Array(...view) : new BigUint64Array(...view);
    return Float64Array.from(wide, Number);
  };
}

function decompressor(codec: number): Decompress {
  if (codec === CODEC.none) return (stored) => stored;
  if (codec === CODEC.lzw) return decodeLzw;
  const inflate = codec === CODEC.zstd ? zlib().zstdDecompressSync : zlib().inflateSync;
  // One chunk holds the whole block. A last strip may be stored at the full height of the others.
  return (stored, length) =>
    inflate(stored, { chunkSize: length + 64, maxOutputLength: 2 * length + 2 ** 26 });
}

function unpackBits(bytes: Uint8Array, bits: number, perRow: number, rows: number): Uint16Array {
  const samples = new Uint16Array(perRow * rows);
  for (let row = 0, read = 0, sample = 0; row < rows; row++) {
    for (let i = 0, pending = 0, pendingBits = 0; i < perRow; i++) {
      for (; pendingBits < bits; pendingBits += 8) pending = pending << 8 | bytes[read++];
      pendingBits -= bits;
      samples[sample++] = pending >>> pendingBits & (1 << bits) - 1;
    }
  }
  return samples;
}
