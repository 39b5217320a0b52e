// The part of reading that threads share: decoding a batch of pieces into a window.
import { scanCells } from "../../compute/cells.ts";
import type { Window } from "../../raster/grid.ts";
import { convertRow, maskRow, type ValueRule, type Values } from "../raster/source.ts";
import { type BlockDecoder, blockDecoder } from "./codecs.ts";
import type { Encoding } from "./layout.ts";

export interface Decoding {
  readonly encoding: Encoding;
  /** Which sample of each pixel to take. */
  readonly sample: number;
  readonly window: Window;
  readonly target: Values;
  readonly rule: ValueRule;
  /** The samples are a mask over the target, not its values. */
  readonly masking: boolean;
  /** The stored bytes of a batch. */
  readonly input: Uint8Array;
  /** For each piece of it: position in `input`, byte count, column, row, width, rows. */
  readonly pieces: Float64Array;
  /** At `ROUNDED`, 1 if a value did not fit; at `DAMAGED`, 1 + the piece that would not decode. */
  readonly trouble: Int32Array;
}

export const PIECE_FIELDS = 6;
export const ROUNDED = 0, DAMAGED = 1;
export const WORK_URL: string = import.meta.url;

export default function createTasks(
  { encoding, sample, window, target, rule, masking, input, pieces, trouble }: Decoding,
  decode: BlockDecoder = blockDecoder(encoding),
): { decode(piece: number): void } {
  const place = masking ? maskRow : convertRow;
  return {
    decode(piece: number): void {
      const field = piece * PIECE_FIELDS;
      const at = pieces[field], byteCount = pieces[field + 1];
      const col = pieces[field + 2], row = pieces[field + 3];
      const width = pieces[field + 4], rows = pieces[field + 5];
      let samples: ArrayLike<number>;
      try {
        samples = byteCount
          ? decode(input.subarray(at, at + byteCount), width, rows)
          : [masking ? 0 : rule.missing];
      } catch {
        trouble[DAMAGED] = piece + 1;
        return;
      }
      const step = byteCount ? encoding.samples : 0, first = byteCount ? sample : 0;
      const asTheyAre = masking || step !== 1 ? undefined : finished(samples, rule);
      const left = Math.max(col, window.col);
      const count = Math.min(col + width, window.col + window.width) - left;
      const bottom = Math.min(row + rows, window.row + window.height);
      for (let y = Math.max(row, window.row); y < bottom; y++) {
        const from = ((y - row) * width + left - col) * step + first;
        const to = (y - window.row) * window.width + left - window.col;
        if (asTheyAre) target.set(asTheyAre.subarray(from, from + count), to);
        else if (!place(samples, from, step, target, to, count, rule)) trouble[ROUNDED] = 1;
      }
    },
  };
}

/** The samples, if they are float32 with nothing to scale and no nodata value among them. */
function finished(samples: ArrayLike<number>, rule: ValueRule): Float32Array | undefined {
  if (!(samples instanceof Float32Array) || rule.scale !== 1 || rule.offset !== 0) return undefined;
  const { min, max } = scanCells(samples), [low, high, otherLow, otherHigh] = rule.voids;
  const mayBeVoid = (min <= high && max >= low) || (min <= otherHigh && max >= otherLow);
  return mayBeVoid || !Number.isFinite(max - min) ? undefined : samples;
}
