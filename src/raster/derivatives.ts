// Slopes and bends of a surface, from each cell's eight neighbours.
import type { CellMetrics } from "./metrics.ts";

/** Of one row. Each row overwrites the last. */
export interface Derivatives {
  /** The rise for each metre toward the next column and the next row (Horn 1981). */
  readonly along: Float64Array;
  readonly down: Float64Array;
  /** Minus the Laplacian, in 1/m: above 0 on crests, below in hollows. */
  readonly convexity: Float64Array;
}

/**
 * Reads the derivatives a row at a time; NaN on nodata. A missing neighbour continues the slope of
 * the others, so a plane is exact to its edges. `metres` is the length of the heights' unit.
 */
export function derivativeRows(
  heights: Float32Array,
  { dx, dy, wraps }: Pick<CellMetrics, "dx" | "dy" | "wraps">,
  metres: number,
): (row: number) => Derivatives {
  const rows = dx.length, width = heights.length / rows;
  const [along, down, convexity] = [0, 1, 2].map(() => new Float64Array(width));
  const [above, here, below] = [0, 1, 2].map(() => new Float32Array(width + 2));
  const load = (line: Float32Array, row: number): void => {
    line.fill(NaN);
    if (row < 0 || row >= rows) return;
    line.set(heights.subarray(row * width, (row + 1) * width), 1);
    if (wraps) line[0] = line[width], line[width + 1] = line[1];
  };
  return (row) => {
    load(above, row - 1), load(here, row), load(below, row + 1);
    const perX = metres / dx[row], perY = metres / dy[row];
    for (let col = 0; col < width; col++) {
      const nw = above[col], n = above[col + 1], ne = above[col + 2];
      const w = here[col], z = here[col + 1], e = here[col + 2];
      const sw = below[col], s = below[col + 1], se = below[col + 2];
      let x = (ne - nw + 2 * (e - w) + se - sw) / 8, y = (sw - nw + 2 * (s - n) + se - ne) / 8;
      if (Number.isNaN(x + y)) {
        x = blend(rise(nw, n, ne), rise(w, z, e), rise(sw, s, se));
        y = blend(rise(nw, w, sw), rise(n, z, s), rise(ne, e, se));
      }
      const bend = (2 * z - w - e || 0) * perX / dx[row] + (2 * z - n - s || 0) * perY / dy[row];
      const gap = z - z;
      along[col] = x * perX + gap, down[col] = y * perY + gap, convexity[col] = bend + gap;
    }
    return { along, down, convexity };
  };
}

/** For each cell, from whichever two of three cells in a line are known. */
function rise(before: number, middle: number, after: number): number {
  if (Number.isNaN(before)) return after - middle;
  return Number.isNaN(after) ? middle - before : (after - before) / 2;
}

function blend(first: number, middle: number, last: number): number {
  const weight = Number(first === first) + 2 * Number(middle === middle) + Number(last === last);
  return weight && ((first || 0) + 2 * (middle || 0) + (last || 0)) / weight;
}
