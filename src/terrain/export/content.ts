// Tells what a raster holds from the way that its values change along its rows.
import { type Surface, valueRange } from "../../raster/raster.ts";

export type Content = "heights" | "flow" | "classes";

/** Anything that is neither of the others counts as heights, and is scaled evenly. */
export function contentOf({ grid, values, style }: Surface): Content {
  if (style?.kind === "classes") return "classes";
  let sum = 0, count = 0, wet = 0, change = 0, steps = 0, lone = 0, leaps = 0, whole = true;
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell], col = cell % grid.width;
    if (Number.isNaN(value)) continue;
    sum += value, count++, wet += Number(value > 0), whole &&= Number.isInteger(value);
    const step = col > 0 ? Math.abs(value - values[cell - 1]) : 0;
    if (!(step > 0)) continue;
    change += step, steps++, leaps += Number(step > 1);
    lone += Number(values[cell - 2] === values[cell - 1] || values[cell + 1] === value);
  }
  // The shares were chosen by eye on the sample DEMs, and on their flow, basins and biomes.
  const { min, max } = valueRange(values);
  const hasChannels = change > 0.25 * sum && max > 20 * sum / count && steps > count / 2;
  if (min >= 0 && wet > count / 2 && hasChannels) return "flow";
  // Whole heights climb a terrace at a time, or steeply on; classes leap, and then stay.
  const isPatchy = lone > 0.8 * steps && leaps > 0.3 * steps;
  return whole && isPatchy && values.some((it) => it > min && it < max) ? "classes" : "heights";
}

/** The logarithm of each value. Those of 0 or less count as the least that is above 0. */
export function logarithms(values: Float32Array): Float32Array {
  const least = values.reduce((low, it) => it > 0 && it < low ? it : low, Infinity);
  const floor = least === Infinity ? 1 : least;
  return values.map((value) => Math.log10(Math.max(floor, value)));
}
