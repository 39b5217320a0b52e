// Moves values between grids that cover the same ground with different numbers of cells.
import type { Grid } from "./grid.ts";

export type Size = Pick<Grid, "width" | "height">;

export function rescaledGrid(grid: Grid, { width, height }: Size): Grid {
  const t = grid.transform, across = grid.width / width, down = grid.height / height;
  return {
    width,
    height,
    transform: [t[0], t[1] * across, t[2] * down, t[3], t[4] * across, t[5] * down],
    crs: grid.crs,
  };
}

/** The mean of the values that each new cell overlaps; NaN where it overlaps only nodata. */
export function averaged(values: Float32Array, from: Size, to: Size): Float32Array {
  const means = new Float32Array(to.width * to.height);
  const sums = new Float64Array(from.width), weights = new Float64Array(from.width);
  const across = from.width / to.width, down = from.height / to.height;
  for (let y = 0; y < to.height; y++) {
    sums.fill(0);
    weights.fill(0);
    const top = y * down, bottom = Math.min(from.height, top + down);
    for (let row = Math.floor(top); row < bottom; row++) {
      const share = Math.min(row + 1, bottom) - Math.max(row, top);
      for (let col = 0, cell = row * from.width; col < from.width; col++, cell++) {
        if (Number.isNaN(values[cell])) continue;
        sums[col] += share * values[cell];
        weights[col] += share;
      }
    }
    for (let x = 0; x < to.width; x++) {
      const left = x * across, right = Math.min(from.width, left + across);
      let sum = 0, weight = 0;
      for (let col = Math.floor(left); col < right; col++) {
        const share = Math.min(col + 1, right) - Math.max(col, left);
        sum += share * sums[col];
        weight += share * weights[col];
      }
      means[y * to.width + x] = sum / weight;
    }
  }
  return means;
}

/** Four cells and their weights for each new cell along one axis. */
function splineTaps(from: number, to: number, wraps: boolean): [Int32Array, Float64Array] {
  const cells = new Int32Array(4 * to), weights = new Float64Array(4 * to);
  for (let index = 0; index < to; index++) {
    const position = (index + 0.5) * from / to - 0.5, first = Math.floor(position);
    const t = position - first, s = 1 - t;
    const shares = [s ** 3, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t), t ** 3];
    shares.forEach((share, tap) => {
      const cell = first + tap - 1;
      cells[4 * index + tap] = wraps
        ? (cell + 2 * from) % from
        : Math.max(0, Math.min(from - 1, cell));
      weights[4 * index + tap] = share / 6;
    });
  }
  return [cells, weights];
}

/**
 * Reads rows of a cubic B-spline over the values, which is smooth and never leaves their range.
 * Each row overwrites the last.
 */
export function splineRows(
  values: Float32Array,
  from: Size,
  to: Size,
  wraps: boolean,
): (row: number) => Float32Array {
  const [cols, across] = splineTaps(from.width, to.width, wraps);
  const [rows, down] = splineTaps(from.height, to.height, false);
  const line = new Float64Array(from.width), result = new Float32Array(to.width);
  return (row) => {
    blendRows(values, rows, down, 4 * row, line);
    blendCols(line, cols, across, result);
    return result;
  };
}

function blendRows(
  values: Float32Array,
  rows: Int32Array,
  weights: Float64Array,
  tap: number,
  line: Float64Array,
): void {
  const { length } = line, a = rows[tap] * length, b = rows[tap + 1] * length;
  const c = rows[tap + 2] * length, d = rows[tap + 3] * length;
  const first = weights[tap], second = weights[tap + 1];
  const third = weights[tap + 2], fourth = weights[tap + 3];
  for (let col = 0; col < length; col++) {
    line[col] = first * values[a + col] + second * values[b + col] + third * values[c + col] +
      fourth * values[d + col];
  }
}

function blendCols(
  line: Float64Array,
  cols: Int32Array,
  weights: Float64Array,
  result: Float32Array,
): void {
  for (let col = 0, tap = 0; col < result.length; col++, tap += 4) {
    result[col] = weights[tap] * line[cols[tap]] + weights[tap + 1] * line[cols[tap + 1]] +
      weights[tap + 2] * line[cols[tap + 2]] + weights[tap + 3] * line[cols[tap + 3]];
  }
}

/** All the rows of `splineRows`. */
export function splined(values: Float32Array, from: Size, to: Size, wraps: boolean): Float32Array {
  const rowAt = splineRows(values, from, to, wraps);
  const result = new Float32Array(to.width * to.height);
  for (let row = 0; row < to.height; row++) result.set(rowAt(row), row * to.width);
  return result;
}

/** Gives nodata cells, in place, a smooth blend of the values around them. */
export function fillGaps(values: Float32Array, size: Size): Float32Array {
  if (values.length === 1 || !values.includes(NaN)) return values;
  const half = { width: Math.ceil(size.width / 2), height: Math.ceil(size.height / 2) };
  const blend = splined(fillGaps(averaged(values, size, half), half), half, size, false);
  for (let cell = 0; cell < values.length; cell++) {
    if (Number.isNaN(values[cell])) values[cell] = blend[cell];
  }
  return values;
}
