// Looks over freshly read cells for a band without data, and for nodata that nobody declared.
import { scanCells } from "../../compute/cells.ts";
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import { float32Text } from "../../core/numeric/float32.ts";
import type { Values } from "./source.ts";

/** Cells of nearly one size: a key, their least and greatest value, and their number. */
type Bin = [key: number | string, min: number, max: number, count: number];

// No summit of the Earth passes this, in metres. Beyond it, a value must have company.
const PLAUSIBLE = 9000;
// "Far from the rest": more than both of these. Chosen by eye.
const LEAST_GAP = 900, SHARE_OF_SPAN = 0.25;
// Counted one by one, since resampling smears them over the gap that would give them away.
const MARKERS = [-9999, -32767, -32768];
const CHUNK = 4096, MOST_TOLD = 4;
// A bin is the sign, the exponent and four more bits of a float32: up to a sixteenth of its value.
const BIN_SHIFT = 19, BINS = 2 ** (32 - BIN_SHIFT);

/** Counts that add up over the windows of one raster. */
export class CellCensus {
  readonly #bins = new Map<Bin[0], Bin>();

  add(values: Values): void {
    const counts = new Float64Array(BINS + MARKERS.length), ends = new Float32Array(2 * BINS);
    const chunk = new Float32Array(CHUNK);
    for (let first = 0; first < values.length; first += CHUNK) {
      const part = values.subarray(first, first + CHUNK), { min, max } = scanCells(part);
      if (min > max) continue;
      if (min > -PLAUSIBLE && max < PLAUSIBLE) this.merge([["plausible", min, max, 1]]);
      else {
        chunk.set(part);
        countInBins(chunk.subarray(0, part.length), counts, ends);
      }
    }
    for (let bin = 0; bin < counts.length; bin++) {
      if (counts[bin] === 0) continue;
      const marker = bin < BINS ? undefined : MARKERS[bin - BINS];
      this.merge([[bin, marker ?? ends[2 * bin], marker ?? ends[2 * bin + 1], counts[bin]]]);
    }
  }

  /** Plain data, for `merge`. */
  get tally(): Bin[] {
    return [...this.#bins.values()];
  }

  merge(bins: readonly Bin[]): void {
    for (const [key, min, max, count] of bins) {
      const [, least = min, most = max, before = 0] = this.#bins.get(key) ?? [];
      this.#bins.set(key, [key, Math.min(least, min), Math.max(most, max), before + count]);
    }
  }

  report(path: string, context: Context): void {
    if (!this.#bins.size) throw new DataError(`${path} holds no data: every cell is nodata.`);
    for (const [, value, , count] of suspectsAmong(this.tally).slice(0, MOST_TOLD)) {
      const cells = `${count.toLocaleString("en")} ${count === 1 ? "cell" : "cells"}`;
      context.warn(
        `${path} has ${cells} of ${float32Text(value)}, which it does not declare as nodata. ` +
          `If that is no height, pass --nodata ${float32Text(value)}.`,
      );
    }
  }
}

function countInBins(cells: Float32Array, counts: Float64Array, ends: Float32Array): void {
  const bits = new Uint32Array(cells.buffer);
  for (let cell = 0; cell < cells.length; cell++) {
    const value = cells[cell], bin = bits[cell] >>> BIN_SHIFT;
    if (value !== value) continue;
    if (value <= MARKERS[0] && MARKERS.includes(value)) counts[BINS + MARKERS.indexOf(value)]++;
    else if (counts[bin]++ === 0) ends[2 * bin] = ends[2 * bin + 1] = value;
    else if (value < ends[2 * bin]) ends[2 * bin] = value;
    else if (value > ends[2 * bin + 1]) ends[2 * bin + 1] = value;
  }
}

/** The bins that hold one value, which is no height and stands apart. The commonest come first. */
function suspectsAmong(bins: readonly Bin[]): Bin[] {
  const isLone = ([, min, max]: Bin): boolean =>
    min === max && Math.abs(min) >= PLAUSIBLE && Number.isFinite(min);
  const lone = bins.filter(isLone).sort((a, b) => Math.abs(a[1]) - Math.abs(b[1]));
  const rest = bins.filter((bin) => !isLone(bin));
  if (!rest.length) rest.push(lone.findLast(([, value]) => !MARKERS.includes(value)) ?? lone[0]);
  let low = Math.min(...rest.map(([, min]) => min)), high = Math.max(...rest.map((it) => it[2]));
  return lone.filter(([, value, , count]) => {
    if (MARKERS.includes(value) && count > companyOf(value, rest)) return true;
    const gap = Math.max(low - value, value - high);
    if (gap > Math.max(LEAST_GAP, SHARE_OF_SPAN * (high - low))) return true;
    low = Math.min(low, value), high = Math.max(high, value);
  }).sort((a, b) => b[3] - a[3]);
}

/** How many cells may hold a value by chance, as in a trench: those within 100 or so of it. */
function companyOf(value: number, rest: readonly Bin[]): number {
  const around = rest.filter(([, min, max]) => min < value && value < max);
  return around.reduce(
    (sum, [, min, max, count]) => sum + count * Math.min(1, 200 / (max - min)),
    0,
  );
}
