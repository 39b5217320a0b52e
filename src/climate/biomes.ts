import type { Context } from "../core/context.ts";
import type { BiomeRule } from "./biome_rules.ts";

/** Values on one grid. */
export interface Habitat {
  readonly temperature: Float32Array;
  readonly precipitation: Float32Array;
  /** Metres above the sea. */
  readonly elevation: Float32Array;
  readonly water: Uint8Array;
}

export interface Classified {
  /** NaN where an input is nodata or no rule matches. */
  readonly classes: Float32Array;
  readonly unmatched: number;
  /** The first cell that no rule matches. */
  readonly example?: number;
}

const CELLS_PER_STEP = 2 ** 18;

export async function classify(
  { temperature, precipitation, elevation, water }: Habitat,
  rules: readonly BiomeRule[],
  context: Context,
): Promise<Classified> {
  const classes = new Float32Array(temperature.length).fill(NaN);
  const [onLand, onWater] = [false, true].map((wet) =>
    Float64Array.from(
      rules.filter((rule) => rule.water === wet)
        .flatMap((
          rule,
        ) => [...rule.temperature, ...rule.precipitation, ...rule.elevation, rule.value]),
    )
  );
  let unmatched = 0, example: number | undefined;
  for (let start = 0; start < classes.length; start += CELLS_PER_STEP) {
    await context.progress(start / classes.length);
    for (let cell = start; cell < Math.min(classes.length, start + CELLS_PER_STEP); cell++) {
      const warmth = temperature[cell], rain = precipitation[cell], height = elevation[cell];
      if (Number.isNaN(warmth + rain + height)) continue;
      classes[cell] = firstMatch(water[cell] ? onWater : onLand, warmth, rain, height);
      if (!Number.isNaN(classes[cell])) continue;
      unmatched++;
      example ??= cell;
    }
  }
  return { classes, unmatched, example };
}

/** `rules` holds six limits and a value for each rule. */
function firstMatch(rules: Float64Array, warmth: number, rain: number, height: number): number {
  for (let at = 0; at < rules.length; at += 7) {
    if (
      warmth >= rules[at] && warmth < rules[at + 1] && rain >= rules[at + 2] &&
      rain < rules[at + 3] && height >= rules[at + 4] && height < rules[at + 5]
    ) return rules[at + 6];
  }
  return NaN;
}
