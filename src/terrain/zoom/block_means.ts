// Holds fine heights to coarse ones: the mean of the fine cells in each coarse cell stays its height.
import type { Size } from "../../raster/rescale.ts";

/** Where the cells of a fine grid lie among coarse cells. */
export interface Footprints {
  /** The coarse heights; NaN where there is nothing to hold to. */
  readonly coarse: Float32Array;
  readonly size: Size;
  /** For each fine cell, its column and row there. */
  readonly places: Float32Array;
}

/** The height that a cell may take in place of a wanted one. */
export type Limit = (cell: number, wanted: number) => number;

const FORCING_PASSES = 8;

/** For a fine grid that covers the same ground as the coarse one. */
export function nestedFootprints(coarse: Float32Array, size: Size, fine: Size): Footprints {
  const places = new Float32Array(2 * fine.width * fine.height);
  for (let cell = 0; cell < places.length / 2; cell++) {
    places[2 * cell] = (cell % fine.width + 0.5) * size.width / fine.width;
    places[2 * cell + 1] = (Math.floor(cell / fine.width) + 0.5) * size.height / fine.height;
  }
  return { coarse, size, places };
}

/** The coarse cell in which a fine one lies. */
function ownerOf({ size: { width, height }, places }: Footprints, cell: number): number {
  return Math.min(height - 1, places[2 * cell + 1] | 0) * width +
    Math.min(width - 1, places[2 * cell] | 0);
}

/**
 * Spreads what each coarse cell lacks smoothly over the fine cells, and again for what is left
 * (iterated back-projection).
 */
export function holdMeans(
  heights: Float32Array,
  footprints: Footprints,
  passes: number,
  limit: Limit = (_, wanted) => wanted,
): void {
  const { size: { width, height }, places } = footprints;
  for (let pass = 0; pass < passes; pass++) {
    const lacks = lacksOf(heights, footprints);
    for (let cell = 0; cell < heights.length; cell++) {
      if (Number.isNaN(heights[cell])) continue;
      // A quadratic B-spline: with anything less smooth, the coarse cells show in the shading.
      const x = places[2 * cell], y = places[2 * cell + 1];
      const col = Math.min(width - 1, x | 0),
        row = Math.min(height - 1, y | 0),
        at = row * width + col;
      const left = col > 0 ? 1 : 0, right = col + 1 < width ? 1 : 0;
      const above = row > 0 ? at - width : at, below = row + 1 < height ? at + width : at;
      const wanted = heights[cell] + blend(
        blend(lacks[above - left], lacks[above], lacks[above + right], x - col),
        blend(lacks[at - left], lacks[at], lacks[at + right], x - col),
        blend(lacks[below - left], lacks[below], lacks[below + right], x - col),
        y - row,
      );
      heights[cell] = limit(cell, wanted);
    }
  }
}

/** Where limits keep smooth corrections from closing in, shifts whole coarse cells to within `slack`. */
export function forceMeans(
  heights: Float32Array,
  footprints: Footprints,
  slack: number,
  limit: Limit,
): void {
  for (let pass = 0; pass < FORCING_PASSES; pass++) {
    const shifts = lacksOf(heights, footprints).map((lack) =>
      lack - Math.max(-slack, Math.min(slack, lack))
    );
    if (shifts.every((shift) => shift === 0)) return;
    heights.forEach((height, cell) => {
      const shift = shifts[ownerOf(footprints, cell)];
      if (shift && !Number.isNaN(height)) heights[cell] = limit(cell, height + shift);
    });
  }
}

function lacksOf(heights: Float32Array, footprints: Footprints): Float32Array {
  const { coarse } = footprints,
    sums = new Float64Array(coarse.length),
    counts = new Int32Array(coarse.length);
  for (let cell = 0; cell < heights.length; cell++) {
    if (Number.isNaN(heights[cell])) continue;
    const owner = ownerOf(footprints, cell);
    sums[owner] += heights[cell];
    counts[owner]++;
  }
  return coarse.map((wanted, owner) => wanted - sums[owner] / counts[owner] || 0);
}

function blend(before: number, own: number, after: number, share: number): number {
  return own + ((before - own) * (1 - share) * (1 - share) + (after - own) * share * share) / 2;
}
