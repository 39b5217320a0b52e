// Flooding to a level, and finding the level that leaves a given share of land.
import type { Context } from "../../core/context.ts";
import type { CellMetrics } from "../../raster/metrics.ts";
import { type Surface, valueRange } from "../../raster/raster.ts";
import { connectedSea } from "./connected.ts";

export type Flood = "all" | "connected";

/** Areas in m², and a volume in m² times the DEM's unit. */
export interface Flooded {
  landArea: number;
  seaArea: number;
  volume: number;
}

/** 1 for each cell under water. `level` is in the DEM's unit, and exact in float32. */
export function floodedCells(
  dem: Surface,
  metrics: CellMetrics,
  level: number,
  flood: Flood,
): Uint8Array {
  if (flood === "connected") return connectedSea(dem, metrics, level);
  const { values } = dem, wet = new Uint8Array(values.length);
  for (let cell = 0; cell < values.length; cell++) wet[cell] = +(values[cell] <= level);
  return wet;
}

export function measureFlood(
  values: Float32Array,
  wet: Uint8Array,
  { area }: Pick<CellMetrics, "area">,
  level: number,
): Flooded {
  const width = values.length / area.length, sums = { landArea: 0, seaArea: 0, volume: 0 };
  for (let row = 0; row < area.length; row++) {
    let land = 0, sea = 0, depth = 0;
    for (let cell = row * width, end = cell + width; cell < end; cell++) {
      if (wet[cell]) {
        sea++;
        depth += level - values[cell];
      } else if (!Number.isNaN(values[cell])) land++;
    }
    sums.landArea += land * area[row];
    sums.seaArea += sea * area[row];
    sums.volume += depth * area[row];
  }
  return sums;
}

export function landPercentOf({ landArea, seaArea }: Flooded): number {
  return 100 * landArea / (landArea + seaArea);
}

/** The lowest level that leaves at most `percent` of the area dry. */
export async function levelForLand(
  dem: Surface,
  metrics: CellMetrics,
  percent: number,
  flood: Flood,
  context: Context,
): Promise<number> {
  const { min, max } = valueRange(dem.values);
  let low = rankOf(min), high = rankOf(max);
  for (let step = 0; low < high; step++) {
    await context.progress(step / 32);
    const middle = Math.floor((low + high) / 2), level = floatOf(middle);
    const wet = floodedCells(dem, metrics, level, flood);
    if (landPercentOf(measureFlood(dem.values, wet, metrics, level)) <= percent) high = middle;
    else low = middle + 1;
  }
  return floatOf(low);
}

/** The heights with the water's surface in place of its bed. */
export function waterSurface(values: Float32Array, wet: Uint8Array, level: number): Float32Array {
  return values.map((height, cell) => wet[cell] && height < level ? level : height);
}

/** 0 on land. */
export function waterDepth(values: Float32Array, wet: Uint8Array, level: number): Float32Array {
  return values.map((height, cell) => wet[cell] ? level - height : Number.isNaN(height) ? NaN : 0);
}

// Neighbouring float32 values have neighbouring ranks, so a bisection ends on an exact height.
function rankOf(value: number): number {
  return Math.sign(value) * new Int32Array(Float32Array.of(Math.abs(value)).buffer)[0];
}

function floatOf(rank: number): number {
  return (rank < 0 ? -1 : 1) * new Float32Array(Int32Array.of(Math.abs(rank)).buffer)[0];
}
