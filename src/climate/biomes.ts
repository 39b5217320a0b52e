import type { Context } from "../core/context.ts";
import type { BiomeRule } from "./biome_rules.ts";

/** Values on one grid. */
export interface Habitat {
  /** One for each span of a rule. Elevation is in metres above the sea. */
  readonly measures: readonly Float32Array[];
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
  { measures, water }: Habitat,
  rules: readonly BiomeRule[],
  context: Context,
): Promise<Classified> {
  const classes = new Float32Array(water.length).fill(NaN),
    here = new Float64Array(measures.length);
  const [onLand, onWater] = [false, true].map((wet) =>
    Float64Array.from(
      rules.filter((rule) => rule.water === wet)
        .flatMap((rule) => [...rule.spans.flat(), rule.value]),
    )
  );
  let unmatched = 0, example: number | undefined;
  for (let start = 0; start < classes.length; start += CELLS_PER_STEP) {
    await context.progress(start / classes.length);
    for (let cell = start; cell < Math.min(classes.length, start + CELLS_PER_STEP); cell++) {
      let sum = 0;
      for (let at = 0; at < here.length; at++) sum += here[at] = measures[at][cell];
      if (Number.isNaN(sum)) continue;
      classes[cell] = firstMatch(water[cell] ? onWater : onLand, here);
      if (!Number.isNaN(classes[cell])) continue;
      unmatched++;
      example ??= cell;
    }
  }
  return { classes, unmatched, example };
}

/** `rules` holds, for each rule, two limits for each measure and then a value. */
function firstMatch(rules: Float64Array, here: Float64Array): number {
  const limits = 2 * here.length;
  for (let rule = 0; rule < rules.length; rule += limits + 1) {
    let at = 0;
    while (
      at < limits && here[at >> 1] >= rules[rule + at] && here[at >> 1] < rules[rule + at + 1]
    ) at += 2;
    if (at === limits) return rules[rule + limits];
  }
  return NaN;
}
