import type { CellMetrics } from "./metrics.ts";

/**
 * The metres from each cell to the nearest source (a cell that is not 0), or Infinity where that is
 * more than `limit`. Each cell measures with the sizes of its own row, so a window with a halo of
 * `limit` gives the same values as the whole grid.
 *
 * Felzenszwalb and Huttenlocher 2012, Distance Transforms of Sampled Functions.
 */
export function distanceTo(
  sources: Uint8Array,
  { dx, dy, wraps }: CellMetrics,
  limit: number,
): Float32Array {
  const height = dx.length, width = sources.length / height;
  const distances = rowsToSource(sources, width);
  const columns = new Int32Array(2 * width + 2), squares = new Float64Array(columns.length);
  for (let row = 0; row < height; row++) {
    const line = distances.subarray(row * width, (row + 1) * width);
    const overhang = wraps ? Math.ceil(Math.min(width / 2, limit / dx[row])) : 0;
    const count = lowerEnvelope(line, overhang, dx[row], dy[row], limit, columns, squares);
    if (count === 0) line.fill(Infinity);
    else measureRow(line, count, dx[row], limit, columns, squares);
  }
  return distances;
}

/** Lists the parabolas that are the lowest somewhere along a row, and returns their number. */
function lowerEnvelope(
  line: Float32Array,
  overhang: number,
  dx: number,
  dy: number,
  limit: number,
  columns: Int32Array,
  squares: Float64Array,
): number {
  const width = line.length, aspect = (dy / dx) ** 2;
  let count = 0;
  for (let col = -overhang; col < width + overhang; col++) {
    const rows = line[col < 0 ? col + width : col < width ? col : col - width];
    if (rows * dy > limit || rows === Infinity) continue;
    // Inside a run of sources, one is nearest only to itself.
    if (rows === 0 && col > 0 && col < width - 1 && line[col - 1] + line[col + 1] === 0) continue;
    const square = rows * rows * aspect;
    while (count > 1 && isHidden(columns, squares, count - 1, col, square)) count--;
    columns[count] = col;
    squares[count++] = square;
  }
  return count;
}

function measureRow(
  line: Float32Array,
  count: number,
  dx: number,
  limit: number,
  columns: Int32Array,
  squares: Float64Array,
): void {
  for (let col = 0, nearest = 0; col < line.length; col++) {
    if (line[col] === 0) continue;
    let least = (col - columns[nearest]) * (col - columns[nearest]) + squares[nearest];
    for (; nearest + 1 < count; nearest++) {
      const apart = col - columns[nearest + 1], next = apart * apart + squares[nearest + 1];
      if (next > least) break;
      least = next;
    }
    const metres = Math.sqrt(least) * dx;
    line[col] = metres > limit ? Infinity : metres;
  }
}

function rowsToSource(sources: Uint8Array, width: number): Float32Array {
  const rows = new Float32Array(sources.length);
  for (let cell = 0; cell < rows.length; cell++) {
    rows[cell] = sources[cell] ? 0 : cell < width ? Infinity : rows[cell - width] + 1;
  }
  for (let cell = rows.length - width - 1; cell >= 0; cell--) {
    rows[cell] = Math.min(rows[cell], rows[cell + width] + 1);
  }
  return rows;
}

/** Whether the parabola at `last` lies nowhere below both the one before it and a new one. */
function isHidden(
  columns: Int32Array,
  squares: Float64Array,
  last: number,
  col: number,
  square: number,
): boolean {
  const left = columns[last] - columns[last - 1], right = col - columns[last];
  return (squares[last] - squares[last - 1]) / left - left >=
    (square - squares[last]) / right + right;
}
