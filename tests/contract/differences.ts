import { isDeepStrictEqual } from "node:util";
import { bandsOf } from "../../src/raster/bands.ts";

/** The names of what differs between two results. A diff of whole rasters would take minutes. */
export async function differences(spec, first, second) {
  const [a, b] = [await comparable(spec, first), await comparable(spec, second)];
  return Object.keys({ ...a, ...b }).filter((name) => !isDeepStrictEqual(a[name], b[name]));
}

/** A result with its files encoded, so that two can be compared. */
async function comparable(spec, result) {
  const copy = { ...result };
  for (const [name, { kind, extensions }] of Object.entries(spec.outputs)) {
    if (!result[name]) continue;
    if (kind === "file") copy[name] = await result[name].encode(extensions[0]);
    if (kind !== "raster") continue;
    const bands = bandsOf(result[name]).map((band) => ({
      ...band,
      values: withOneNaN(band.values),
    }));
    copy[name] = { ...result[name], values: undefined, bands };
  }
  return copy;
}

/** The bits inside a NaN are the processor's to choose. */
function withOneNaN(values) {
  return values.map((value) => Number.isNaN(value) ? NaN : value);
}
