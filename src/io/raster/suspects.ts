// Looks over freshly read cells for a band without data, and for nodata that nobody declared.
import { scanCells } from "../../compute/cells.ts";
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import type { Values } from "./source.ts";
import { FLOAT32_LOWEST } from "./storage.ts";

/** Counts that add up over the windows of one raster. */
export class CellCensus {
  #hasData = false;
  /** Cells at −9999, at −32768, and at float32's lowest; then real depths just around −9999. */
  readonly #counts = new Float64Array(4);

  add(values: Values): void {
    const { min, max } = scanCells(values);
    this.#hasData ||= min <= max;
    if (min <= -9999) countSuspects(values, this.#counts);
  }

  /** Plain data, for `merge`. */
  get tally(): number[] {
    return [Number(this.#hasData), ...this.#counts];
  }

  merge([hasData, ...counts]: readonly number[]): void {
    this.#hasData ||= hasData > 0;
    counts.forEach((count, at) => this.#counts[at] += count);
  }

  report(path: string, context: Context): void {
    if (!this.#hasData) throw new DataError(`${path} holds no data: every cell is nodata.`);
    const [usual, short, lowest, trench] = this.#counts;
    const suspects = [[usual > trench ? usual : 0, -9999], [short, -32768], [
      lowest,
      "-3.4028235e38",
    ]];
    for (const [count, value] of suspects.filter(([count]) => count)) {
      context.warn(
        `${path} has ${count.toLocaleString("en")} ${
          count === 1 ? "cell" : "cells"
        } of ${value}, ` +
          `which it does not declare as nodata. If that is no height, pass --nodata ${value}.`,
      );
    }
  }
}

function countSuspects(values: Values, counts: Float64Array): void {
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    if (!(value < -9900)) continue;
    if (value === -9999) counts[0]++;
    else if (value === -32768) counts[1]++;
    else if (value < FLOAT32_LOWEST * (1 - 1e-5)) counts[2]++;
    else if (value > -10100) counts[3]++;
  }
}
