import type { CellMetrics } from "../raster/metrics.ts";

/**
 * The volumes of a run, in m³. The terrain's volume changes by `deposited − eroded + added`, and
 * what was eroded but not deposited was exported.
 */
export interface Ledger {
  erodedVolume: number;
  depositedVolume: number;
  exportedVolume: number;
  addedVolume: number;
}

/** The volume by which cells fell, and by which they rose, in m³. */
export function volumeChange(
  before: Float32Array,
  after: Float32Array,
  { area }: Pick<CellMetrics, "area">,
  metresPerUnit: number,
): { lowered: number; raised: number } {
  const width = before.length / area.length;
  let lowered = 0, raised = 0;
  for (let row = 0; row < area.length; row++) {
    let down = 0, up = 0;
    for (let cell = row * width, end = cell + width; cell < end; cell++) {
      const change = after[cell] - before[cell];
      if (Number.isNaN(change)) continue;
      // Without a branch on the sign, which the processor cannot predict.
      down += Math.abs(change) - change;
      up += Math.abs(change) + change;
    }
    lowered += down / 2 * area[row];
    raised += up / 2 * area[row];
  }
  return { lowered: lowered * metresPerUnit, raised: raised * metresPerUnit };
}

/** The ledger of a run, from its rasters. `lifted` is the terrain as uplift alone would leave it. */
export function netLedger(
  before: Float32Array,
  after: Float32Array,
  metrics: Pick<CellMetrics, "area">,
  metresPerUnit: number,
  lifted?: Float32Array,
): Ledger {
  const { lowered, raised } = volumeChange(lifted ?? before, after, metrics, metresPerUnit);
  const exportedVolume = Math.max(0, lowered - raised);
  const moved = {
    erodedVolume: lowered,
    depositedVolume: lowered - exportedVolume,
    exportedVolume,
  };
  if (!lifted) return { ...moved, addedVolume: 0 };
  const lift = volumeChange(before, lifted, metrics, metresPerUnit);
  // An edge that is held above sinking land feeds it.
  return { ...moved, addedVolume: lift.raised - lift.lowered + Math.max(0, raised - lowered) };
}
