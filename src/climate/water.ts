import { cellMetrics } from "../raster/metrics.ts";
import { metresPerHeightUnit, type Surface } from "../raster/raster.ts";
import { connectedSea } from "../flow/sea/connected.ts";

export interface Shore {
  /** Metres. */
  readonly seaLevel: number;
  readonly flood: "all" | "connected";
}

/** 1 for each cell under water. */
export function waterOf(dem: Surface, { seaLevel, flood }: Shore): Uint8Array {
  const level = Math.fround(seaLevel / metresPerHeightUnit(dem));
  if (flood === "connected") return connectedSea(dem, cellMetrics(dem.grid), level);
  const water = new Uint8Array(dem.values.length);
  for (let cell = 0; cell < water.length; cell++) water[cell] = +(dem.values[cell] <= level);
  return water;
}
