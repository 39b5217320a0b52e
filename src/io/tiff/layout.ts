import { DataError } from "../../core/errors.ts";
import { describeSize } from "../../raster/grid.ts";
import { type ByteSource, cutShort } from "./byte_source.ts";
import type { Directory } from "./directory.ts";
import { CODEC, type SAMPLE_FORMAT, TAG } from "./tags.ts";

/** How the samples of one block are stored. Plain data, so that threads can share it. */
export interface Encoding {
  readonly codec: number;
  readonly predictor: number;
  readonly littleEndian: boolean;
  readonly format: keyof typeof SAMPLE_FORMAT;
  readonly bits: number;
  /** Samples in each pixel of a block: 1 where each band has blocks of its own. */
  readonly samples: number;
  /** The codec that wraps LERC: 0 none, 1 DEFLATE, 2 ZSTD. */
  readonly lercWrapper: number;
}

/** Where the strips or tiles of one image lie in its file. */
export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  readonly tiled: boolean;
  readonly blockWidth: number;
  readonly blockHeight: number;
  readonly offsets: Float64Array;
  readonly byteCounts: Float64Array;
  readonly encoding: Encoding;
}

const Y_CB_CR = 6;
// The most bytes that one stored byte can stand for, by each format's longest run.
const MOST_PACKING: Readonly<Record<number, number>> = {
  [CODEC.none]: 1,
  [CODEC.packBits]: 64,
  [CODEC.deflate]: 1032,
  [CODEC.oldDeflate]: 1032,
  [CODEC.lzw]: 4096,
  [CODEC.zstd]: 32768,
  [CODEC.lerc]: Infinity,
};

/** Undefined for the rare encodings, such as LZMA, that are left to GDAL. */
export function layoutOf(directory: Directory, source: ByteSource): Layout | undefined {
  const { number, numbers, littleEndian } = directory;
  const width = number(TAG.width) ?? 0, height = number(TAG.height) ?? 0;
  const bands = number(TAG.samplesPerPixel) ?? 1;
  const tiled = number(TAG.tileWidth) !== undefined;
  const blockWidth = number(TAG.tileWidth) ?? width;
  const blockHeight = tiled
    ? number(TAG.tileHeight) ?? 0
    : Math.min(number(TAG.rowsPerStrip) || height, height);
  const offsets = numbers(TAG.tileOffsets) ?? numbers(TAG.stripOffsets);
  const byteCounts = numbers(TAG.tileByteCounts) ?? numbers(TAG.stripByteCounts);
  const sizes = [width, height, bands, blockWidth, blockHeight];
  if (!offsets || !sizes.every((size) => Number.isInteger(size) && size > 0)) {
    throw new DataError(`${source.path} is damaged: its TIFF header describes no image.`);
  }

  const format = (["uint", "int", "float", "uint"] as const)[(number(TAG.sampleFormat) ?? 1) - 1];
  const encoding: Encoding = {
    codec: number(TAG.compression) ?? CODEC.none,
    predictor: number(TAG.predictor) ?? 1,
    littleEndian,
    format,
    bits: number(TAG.bitsPerSample) ?? 1,
    samples: number(TAG.planarConfiguration) === 2 ? 1 : bands,
    lercWrapper: numbers(TAG.lercParameters)?.[1] ?? 0,
  };
  const unusual = number(TAG.photometric) === Y_CB_CR || number(TAG.fillOrder) === 2;
  if (!byteCounts || unusual || !isDecodable(encoding)) return undefined;
  return { width, height, bands, tiled, blockWidth, blockHeight, offsets, byteCounts, encoding };
}

/** Refuses a file that does not hold all that its header promises, before anything is allocated. */
export function requireWhole(layout: Layout, source: ByteSource): void {
  const { width, height, bands, blockWidth, blockHeight, offsets, byteCounts, encoding } = layout;
  const across = Math.ceil(width / blockWidth), down = Math.ceil(height / blockHeight);
  const blocks = across * down * bands / encoding.samples, packing = MOST_PACKING[encoding.codec];
  if (Math.min(offsets.length, byteCounts.length) < blocks) {
    throw new DataError(
      `${source.path} is damaged: its header claims ${describeSize(layout)}, but lists only ` +
        `${offsets.length} of the ${blocks} blocks that they take.`,
    );
  }
  for (let block = 0; block < blocks; block++) {
    if (!(offsets[block] >= 0 && byteCounts[block] >= 0)) throw cutShort(source.path);
    if (byteCounts[block] && offsets[block] + byteCounts[block] > source.size) {
      throw cutShort(source.path);
    }
    const top = Math.floor(block / across) % down * blockHeight;
    const needed = rowBytes(encoding, blockWidth) * Math.min(blockHeight, height - top);
    if (offsets[block] && byteCounts[block] && byteCounts[block] * packing < needed) {
      throw new DataError(
        `${source.path} is damaged: its header claims ${describeSize(layout)}, ` +
          "which its blocks are too small to hold.",
      );
    }
  }
}

export function rowBytes({ samples, bits }: Encoding, pixels: number): number {
  return Math.ceil(pixels * samples * bits / 8);
}

function isDecodable({ codec, predictor, format, bits }: Encoding): boolean {
  if (!format || !Object.values<number>(CODEC).includes(codec)) return false;
  if (![8, 16, 32, 64].includes(bits)) {
    return format === "uint" && bits > 0 && bits < 16 && predictor === 1 && codec !== CODEC.lerc;
  }
  return format === "float" ? bits > 8 && predictor <= 3 : predictor <= 2;
}
