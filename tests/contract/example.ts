import { exists } from "../../src/io/file_errors.ts";
import { hills, utmGrid } from "../support/terrain.ts";

function demWithHole(width = 96, height = 80) {
  const dem = hills(utmGrid(width, height));
  for (let row = 30; row < 38; row++) dem.values.fill(NaN, row * width + 40, row * width + 51);
  return dem;
}

async function moduleOf(id) {
  const url = new URL(`examples/${id}.ts`, import.meta.url);
  return { default: (dem) => ({ dem }), ...exists(url) && await import(url) };
}

/** Quick arguments for an algorithm: from `examples/<id>.ts`, or else the DEM alone. */
export async function exampleOf(id, dem = demWithHole()) {
  return await (await moduleOf(id)).default(dem);
}

/**
 * Arguments large enough to wake workers and to be cancelled midway: the example on 400 × 330 cells,
 * or what its module's `large` makes with a function from a width and a height to a DEM.
 */
export async function largeExampleOf(id) {
  const { large, default: example } = await moduleOf(id);
  return await (large ? large(demWithHole) : example(demWithHole(400, 330)));
}
