// Where the water and the waves stand, from the user's settings and the DEM's range of heights.
import { ParameterError } from "../../core/errors.ts";

export interface WaveSettings {
  readonly minWaveHeight?: number;
  readonly maxWaveHeight?: number;
  readonly waveUnit: "percent" | "metres";
  /** Metres. */
  readonly seaLevel?: number;
}

/** Heights in the DEM's unit. Waves always reach `low`, and never pass `high`. */
export interface Waves {
  readonly water: number;
  readonly low: number;
  readonly high: number;
  /** The same three as the user would type them. */
  readonly chosen: { minWaveHeight: number; maxWaveHeight: number; seaLevel: number };
}

const CLIFF_SHARE_OF_LAND = 0.12;
const SURF_SHARE_OF_CLIFF = 0.2;

export function placeWaves(
  { min, max }: { min: number; max: number },
  metresPerUnit: number,
  { minWaveHeight, maxWaveHeight, waveUnit, seaLevel }: WaveSettings,
): Waves {
  const [origin, step] = waveUnit === "percent" ? [min, (max - min) / 100] : [0, 1 / metresPerUnit];
  const heightOf = (name: string, typed?: number): number | undefined => {
    if (typed === undefined) return undefined;
    if (waveUnit === "metres" || (typed >= 0 && typed <= 100)) return origin + typed * step;
    throw new ParameterError(
      `${name} must be from 0 to 100 (%); found ${typed}. For metres, set wave-unit to metres.`,
    );
  };
  const givenLow = heightOf("min-wave-height", minWaveHeight);
  const givenHigh = heightOf("max-wave-height", maxWaveHeight);
  if (minWaveHeight! > maxWaveHeight!) {
    throw new ParameterError(
      `min-wave-height (${minWaveHeight}) must not exceed max-wave-height (${maxWaveHeight}).`,
    );
  }
  const hasSeaFloor = min < 0 && max > 0 && !(givenHigh! <= 0);
  const water = Math.fround(
    seaLevel === undefined ? (hasSeaFloor ? 0 : min) : seaLevel / metresPerUnit,
  );
  const high = givenHigh ??
    Math.max(givenLow ?? water, water) + CLIFF_SHARE_OF_LAND * Math.max(0, max - water);
  const low = givenLow ?? Math.min(high, water + SURF_SHARE_OF_CLIFF * (high - water));
  const typed = (height: number): number => step && (height - origin) / step;
  return {
    water,
    low: Math.max(low, water),
    high,
    chosen: {
      minWaveHeight: minWaveHeight ?? typed(low),
      maxWaveHeight: maxWaveHeight ?? typed(high),
      seaLevel: seaLevel ?? water * metresPerUnit,
    },
  };
}
