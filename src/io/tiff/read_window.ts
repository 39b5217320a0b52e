// Reads a window of one band, a bounded batch of stored bytes at a time.
import { sharedArray } from "../../compute/memory.ts";
import { withPool } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import type { Window } from "../../raster/grid.ts";
import { isBuiltIn, loadBlockDecoder } from "./codecs.ts";
import createTasks, {
  DAMAGED,
  type Decoding,
  PIECE_FIELDS,
  ROUNDED,
  WORK_URL,
} from "./decode_work.ts";
import type { ByteSource } from "./byte_source.ts";
import { type Layout, rowBytes } from "./layout.ts";
import { CODEC } from "./tags.ts";

/** One band of one image of a file. */
export interface Plane {
  readonly source: ByteSource;
  readonly layout: Layout;
  /** Counted from 0. */
  readonly band: number;
}

/** A block, or some rows of an uncompressed one. A missing block has no bytes. */
interface Piece extends Window {
  readonly offset: number;
  readonly byteCount: number;
}

const PLAIN_PIECE_BYTES = 2 ** 18;
const PLAIN_BATCH_BYTES = 2 ** 19, PACKED_BATCH_BYTES = 2 ** 22;
const BATCH_PIECES = 4096, BATCH_CELLS = 2 ** 22;
// Skipping fewer bytes than this costs more than reading them.
const WORTH_A_SEEK = 8192;
const CELLS_PER_THREAD = 2 ** 21;

/** False if it gave up because a value did not fit. */
export async function readPlane(
  plane: Plane,
  request: Pick<Decoding, "window" | "target" | "rule" | "masking">,
  context: Context,
): Promise<boolean> {
  const { source, layout, band } = plane, { encoding } = layout, { window } = request;
  const plain = encoding.codec === CODEC.none;
  let largest = 0, stored = 0, cells = 0;
  for (const { byteCount, width, height } of piecesOf(plane, window)) {
    largest = Math.max(largest, byteCount);
    stored += byteCount;
    cells += width * height;
  }
  const threads = plain || !isBuiltIn(encoding)
    ? 1
    : Math.min(context.threads, Math.ceil(cells / CELLS_PER_THREAD), Math.ceil(stored / largest));
  if (!plain) {
    context.requireMemory(
      largest + rowBytes(encoding, layout.blockWidth) * layout.blockHeight,
      `One compressed block of ${source.path}`,
    );
  }
  const batchBytes = plain ? PLAIN_BATCH_BYTES : PACKED_BATCH_BYTES;
  const capacity = Math.max(largest, batchBytes), buffers = takeBuffers(capacity);
  const shared: Decoding = { ...request, ...buffers, encoding, sample: band % encoding.samples };
  const decoder = await loadBlockDecoder(encoding);
  const work = { url: WORK_URL, createTasks: (data: Decoding) => createTasks(data, decoder) };

  return await withPool({ threads }, work, shared, async (pool) => {
    let done = 0;
    for (const batch of batchesOf(piecesOf(plane, window), capacity)) {
      load(batch, source, shared);
      pool.run("decode", batch.length);
      if (shared.trouble[DAMAGED]) throw damaged(source, batch[shared.trouble[DAMAGED] - 1]);
      if (shared.trouble[ROUNDED]) return false;
      for (const { width, height } of batch) done += width * height;
      await context.progress(done / cells);
    }
    return true;
  }).finally(() => {
    if (capacity <= PACKED_BATCH_BYTES) spare = buffers;
  });
}

type Buffers = Pick<Decoding, "input" | "pieces" | "trouble">;

// The collector does not count shared memory, so a new set for each window would pile up.
let spare: Buffers | undefined;

function takeBuffers(capacity: number): Buffers {
  const buffers = spare && spare.input.length >= capacity ? spare : {
    input: sharedArray(Uint8Array, Math.max(capacity, PACKED_BATCH_BYTES)),
    pieces: sharedArray(Float64Array, BATCH_PIECES * PIECE_FIELDS),
    trouble: sharedArray(Int32Array, 2),
  };
  spare = undefined;
  buffers.trouble.fill(0);
  return buffers;
}

function* piecesOf({ source, layout, band }: Plane, window: Window): Generator<Piece> {
  const { blockWidth: width, blockHeight, encoding } = layout;
  const across = Math.ceil(layout.width / width), down = Math.ceil(layout.height / blockHeight);
  const firstBlock = Math.floor(band / encoding.samples) * across * down;
  const right = window.col + window.width, bottom = window.row + window.height;
  const stride = rowBytes(encoding, width);

  for (let row = window.row - window.row % blockHeight; row < bottom; row += blockHeight) {
    const height = layout.tiled ? blockHeight : Math.min(blockHeight, layout.height - row);
    for (let col = window.col - window.col % width; col < right; col += width) {
      const block = firstBlock + row / blockHeight * across + col / width;
      const offset = layout.offsets[block], byteCount = offset && layout.byteCounts[block];
      const whole = { offset, byteCount, col, row, width, height };
      if (encoding.codec !== CODEC.none || !byteCount) {
        yield whole;
        continue;
      }
      const end = Math.min(row + height, bottom);
      if (byteCount < (end - row) * stride) throw damaged(source, whole);
      const left = Math.max(col, window.col), span = Math.min(col + width, right) - left;
      const narrow = encoding.bits % 8 === 0 && stride - rowBytes(encoding, span) > WORTH_A_SEEK;
      const step = narrow ? 1 : Math.ceil(PLAIN_PIECE_BYTES / stride);
      for (let y = Math.max(row, window.row); y < end; y += step) {
        const rows = Math.min(step, end - y);
        yield {
          offset: offset + (y - row) * stride + (narrow ? rowBytes(encoding, left - col) : 0),
          byteCount: narrow ? rowBytes(encoding, span) : rows * stride,
          col: narrow ? left : col,
          row: y,
          width: narrow ? span : width,
          height: rows,
        };
      }
    }
  }
}

function* batchesOf(pieces: Iterable<Piece>, capacity: number): Generator<Piece[]> {
  let batch: Piece[] = [], bytes = 0, cells = 0;
  for (const piece of pieces) {
    if (
      bytes + piece.byteCount > capacity || batch.length === BATCH_PIECES || cells > BATCH_CELLS
    ) {
      yield batch;
      [batch, bytes, cells] = [[], 0, 0];
    }
    batch.push(piece);
    bytes += piece.byteCount;
    cells += piece.width * piece.height;
  }
  yield batch;
}

/** Pieces that follow each other in the file come in with one read. */
function load(batch: Piece[], source: ByteSource, { input, pieces }: Decoding): void {
  let at = 0, runStart = 0;
  batch.forEach(({ offset, byteCount, col, row, width, height }, index) => {
    pieces.set([at, byteCount, col, row, width, height], index * PIECE_FIELDS);
    at += byteCount;
    if (batch[index + 1]?.offset === offset + byteCount || at === runStart) return;
    source.readInto(input.subarray(runStart, at), offset + byteCount - (at - runStart));
    runStart = at;
  });
}

function damaged({ path }: ByteSource, { col, row }: Piece): DataError {
  return new DataError(
    `${path} is damaged: the block at column ${col}, row ${row} cannot be decoded.`,
  );
}
