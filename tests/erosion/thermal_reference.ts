// Thermal erosion as a plain float64 scatter loop over every cell, for the kernel to agree with.
import { RECORD_LENGTH, writeEdgeRecords } from "../../src/erosion/hillslope/thermal_edges.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { COL_STEP, ROW_STEP, stepLengths } from "../../src/raster/neighbours.ts";

export function referenceThermal(dem, settings) {
  const { iterations, talusAngle, abrasion, deposit, distribution, smooth, mask } = settings;
  const { width, height } = dem.grid;
  const metrics = cellMetrics(dem.grid), lengths = stepLengths(metrics);

  function pass(z, neighbours, strength, angleAt, kept, single) {
    const records = new Float32Array((height + 1) * RECORD_LENGTH);
    writeEdgeRecords(records, metrics, neighbours, strength, 1);
    const next = z.slice();
    for (let cell = 0; cell < z.length; cell++) {
      const row = Math.floor(cell / width);
      let moves = [];
      for (let direction = 0; direction < 8; direction++) {
        const toRow = row + ROW_STEP[direction];
        let toCol = cell % width + COL_STEP[direction];
        if (metrics.wraps) toCol = (toCol + width) % width;
        if (toRow < 0 || toRow >= height || toCol < 0 || toCol >= width) continue;
        const to = toRow * width + toCol, upper = Math.min(row, toRow);
        const limit = Math.tan(angleAt(cell) * Math.PI / 180) * lengths[row * 8 + direction];
        const flow = (z[cell] - z[to] - limit) *
          records[(upper + 1) * RECORD_LENGTH + 4 + direction % 4] *
          (mask ? Math.min(mask.values[cell], mask.values[to]) : 1);
        if (flow > 0) moves.push({ to, toRow, flow, volume: flow * metrics.area[upper] });
      }
      if (single) moves = moves.sort((a, b) => b.flow - a.flow).slice(0, 1);
      for (const { to, toRow, volume } of moves) {
        next[cell] -= volume / metrics.area[row];
        next[to] += kept * volume / metrics.area[toRow];
      }
    }
    return next;
  }

  const [spread, neighbours] = distribution.split("-");
  const angleAt = (cell) => talusAngle.values?.[cell] ?? talusAngle;
  let z = Float64Array.from(dem.values);
  for (let done = 0; done < iterations; done++) {
    z = pass(z, neighbours, abrasion / 100, angleAt, deposit / 100, spread === "single");
    if (smooth) z = pass(z, "moore", 0.1, () => 0, 1, false);
  }
  return z;
}
