// How fast debris crosses each edge between two cells.
import type { CellMetrics } from "../../raster/metrics.ts";
import { stepLengths } from "../../raster/neighbours.ts";

/** Floats in a row's record, as the kernel reads it. */
export const RECORD_LENGTH = 12;

// The sum of a cell's rates. Under 1, a cell can never pass its neighbours, so heights stay in
// their range; these values also damp stripes and checkerboards within a few iterations.
const TOTAL_RATE = { moore: 0.8, neumann: 2 / 3 };

/**
 * Fills a record for the padding row and for each row: the lengths of the edges E, SE, S and SW in
 * `heightUnit`s of metres, their rates, and the row's area over the next row's. `strength` is 0 to 1.
 */
export function writeEdgeRecords(
  records: Float32Array,
  metrics: CellMetrics,
  neighbours: "moore" | "neumann",
  strength: number,
  heightUnit: number,
): void {
  const { dx, dy, area } = metrics;
  const lengths = stepLengths(metrics);
  records[8] = 1;
  for (let row = 0; row < area.length; row++) {
    const next = Math.min(row + 1, area.length - 1);
    const here = cellRates(dx[row], dy[row], neighbours);
    const below = cellRates(dx[next], dy[next], neighbours);
    const record = records.subarray((row + 1) * RECORD_LENGTH);
    for (let edge = 0; edge < 4; edge++) {
      record[edge] = lengths[row * 8 + edge] / heightUnit;
      // Cells of unequal area trade equal volumes, at the pace of the one that allows less.
      const allowed = edge === 0 ? Infinity : below[edge] * area[next] / area[row];
      record[4 + edge] = strength * Math.min(here[edge], allowed);
    }
    record[8] = area[row] / area[next];
  }
}

/** Rates for E, SE, S and SW that spread debris equally far, in metres, along rows and columns. */
function cellRates(dx: number, dy: number, neighbours: "moore" | "neumann"): number[] {
  const diagonal = neighbours === "moore" ? 1 / Math.max(dx, dy) ** 2 : 0;
  const across = 3 / dx ** 2 - 2 * diagonal, down = 3 / dy ** 2 - 2 * diagonal;
  const scale = TOTAL_RATE[neighbours] / (2 * across + 4 * diagonal + 2 * down);
  return [across, diagonal, down, diagonal].map((weight) => weight * scale);
}
