// Fits the climate's constants, and rewrites src/climate/constants.ts after each round:
// `deno run -A processing/tools/fit_climate.ts [rounds]`. It needs the field data.
// The method is Levenberg and Marquardt's, on the constants' logarithms.
import { join } from "node:path";
import { CONSTANTS, type Constants, FITTED } from "../../src/climate/constants.ts";
import type { Year } from "../../src/climate/globe/weather.ts";
import { type Misfit, misfitOf } from "./climate_fit/misfit.ts";
import { PLAUSIBLE } from "./climate_fit/plausible.ts";

const FILE = new URL("../../src/climate/constants.ts", import.meta.url);
/** What a constant costs at either end of its plausible range. Beyond that, the cost soars. */
const PRIOR_WEIGHT = 0.05;
const NUDGE = 0.1;

const folder = Deno.env.get("TERRARILL_FIELD_DATA");
if (!folder) throw new Error("The fit needs the field data, named by TERRARILL_FIELD_DATA.");
const misfit = await misfitOf(join(folder, "earth"));
const names = Object.keys(FITTED) as (keyof typeof FITTED)[];
// Each constant is measured from −1 to 1 across its plausible range.
const middles = names.map((name) => Math.sqrt(PLAUSIBLE[name][0] * PLAUSIBLE[name][1]));
const spans = names.map((name) => Math.log(PLAUSIBLE[name][1] / PLAUSIBLE[name][0]) / 2);

function constantsAt(point: readonly number[]): Constants {
  const values = point.map((
    at,
    index,
  ) => [names[index], middles[index] * Math.exp(at * spans[index])]);
  return { ...CONSTANTS, ...Object.fromEntries(values) };
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

interface Trial extends Misfit {
  readonly point: number[];
  readonly cost: number;
}

async function trial(point: number[], start?: Year): Promise<Trial> {
  const { residuals: misses, ...rest } = await misfit(constantsAt(point), start);
  const residuals = new Float64Array(misses.length + point.length);
  residuals.set(misses);
  residuals.set(
    point.map((at) => Math.sqrt(PRIOR_WEIGHT / 5 * (1 + 4 * at ** 4)) * at),
    misses.length,
  );
  return { point, residuals, ...rest, cost: dot(residuals, residuals) };
}

/** Gauss–Jordan on a positive definite matrix, whose last column is the right-hand side. */
function solved(rows: number[][]): number[] {
  rows.forEach((pivot, at) => {
    for (const row of rows.filter((row) => row !== pivot)) {
      const factor = row[at] / pivot[at];
      pivot.forEach((value, col) => row[col] -= factor * value);
    }
  });
  return rows.map((row, at) => row.at(-1)! / row[at]);
}

/** Broyden's update: makes the slopes agree with what a step was seen to do. */
function correct(
  slopes: Float64Array[],
  step: number[],
  before: Float64Array,
  after: Float64Array,
): void {
  const surprise = after.map((value, at) => value - before[at]);
  slopes.forEach((slope, index) =>
    slope.forEach((value, at) => surprise[at] -= value * step[index])
  );
  const length = step.reduce((sum, part) => sum + part * part, 0);
  slopes.forEach((slope, index) =>
    surprise.forEach((value, at) => slope[at] += value * step[index] / length)
  );
}

let best = await trial(names.map((name, at) => Math.log(FITTED[name] / middles[at]) / spans[at]));
console.log(`start: ${best.cost.toFixed(4)}; ${best.summary}`);
for (let round = 1; round <= Number(Deno.args[0] ?? 5); round++) {
  const slopes: Float64Array[] = [], nudge = round % 2 ? NUDGE : -NUDGE;
  const level = await trial(best.point, best.year);
  for (const index of names.keys()) {
    const nudged = best.point.map((at, each) => at + nudge * +(each === index));
    const { residuals } = await trial(nudged, best.year);
    slopes.push(residuals.map((value, at) => (value - level.residuals[at]) / nudge));
  }
  // The slopes are dear, so they serve for as long as they lead downhill.
  for (let damping = 0.02, steps = 0; damping < 5 && steps < 7; steps++) {
    const normal = slopes.map((a) => slopes.map((b) => dot(a, b)));
    const step = solved(normal.map((row, at) => [
      ...row.map((value, col) => value + damping * +(col === at)),
      -dot(slopes[at], best.residuals),
    ]));
    const next = await trial(best.point.map((at, index) => at + step[index]));
    if (next.cost < 2 * best.cost) correct(slopes, step, best.residuals, next.residuals);
    if (!(next.cost < 0.998 * best.cost)) damping *= 3;
    if (next.cost < best.cost) best = next;
  }
  console.log(`round ${round}: ${best.cost.toFixed(4)}; ${best.summary}`);
  let text = await Deno.readTextFile(FILE);
  for (const name of names) {
    const value = constantsAt(best.point)[name];
    text = text.replace(new RegExp(`(?<=\\b${name}: ).*,`), `${Number(value.toPrecision(4))},`);
  }
  await Deno.writeTextFile(FILE, text);
}
