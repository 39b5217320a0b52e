import type { CellMetrics } from "../raster/metrics.ts";
import type { Site } from "./site.ts";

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
  /** What is added to `before` first. */
  uplifted?: Float32Array | Float64Array,
): { lowered: number; raised: number } {
  const width = before.length / area.length;
  let lowered = 0, raised = 0;
  for (let row = 0; row < area.length; row++) {
    let down = 0, up = 0;
    for (let cell = row * width, end = cell + width; cell < end; cell++) {
      const change = after[cell] - Math.fround(before[cell] + (uplifted ? uplifted[cell] : 0));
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

/**
 * The ledger of a run whose processes counted what left the map, in m² times the DEM's unit. The
 * rest comes from the rasters, so a leak shows as `eroded − deposited − exported`.
 */
export function countedLedger(
  { heights, metrics, metresPerUnit }: Pick<Site, "heights" | "metrics" | "metresPerUnit">,
  after: Float32Array,
  exported: number,
  uplifted?: Float32Array | Float64Array,
): Ledger {
  const { lowered, raised } = volumeChange(heights, after, metrics, metresPerUnit, uplifted);
  // The old surface, seen from the lifted one.
  const lift = uplifted && volumeChange(heights, heights, metrics, metresPerUnit, uplifted);
  // An edge that is held above sinking land feeds it.
  const fed = Math.max(0, -exported * metresPerUnit);
  return {
    erodedVolume: lowered,
    depositedVolume: Math.max(0, raised - fed),
    exportedVolume: Math.max(0, exported * metresPerUnit),
    addedVolume: lift ? lift.lowered - lift.raised + fed : 0,
  };
}
