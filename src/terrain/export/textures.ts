// The maps that dress a heightmap, a pixel for each of its own.
import type { Context } from "../../core/context.ts";
import { ParameterError } from "../../core/errors.ts";
import { domainOf } from "../../flow/domain.ts";
import { drain } from "../../flow/router.ts";
import { accumulateSpread } from "../../flow/spreading.ts";
import { derivativeRows, type Derivatives } from "../../raster/derivatives.ts";
import { metresPerHeightUnit, type Surface } from "../../raster/raster.ts";
import { logarithms } from "./content.ts";
import type { Engine } from "./engines.ts";
import type { Exported } from "./export.ts";
import { sampleVertices } from "./heightmap.ts";

// Each pair is where a cover begins and where it is whole, chosen by eye on the San Gabriels.
const ROCK_DEGREES = [28, 44], GENTLE_DEGREES = [12, 3], SEDIMENT_METRES = [0.05, 1];
/** Shares of the cells, from the driest. */
const DAMP_RANKS = [0.5, 0.9], WET_RANKS = [0.94, 0.992];
/** A crest of the usual sharpness is as bare as a slope this much steeper. */
const CREST_DEGREES = 4;
const RANK_SAMPLES = 2 ** 16;

/** Red, green and blue of each pixel. */
export function normalMap(made: Exported, { greenIsSouth }: Engine): Uint8Array {
  const { width, height } = made.map.grid, rowAt = slopesOf(made, "normals");
  const rgb = new Uint8Array(3 * width * height), green = greenIsSouth ? -1 : 1;
  for (let row = 0, at = 0; row < height; row++) {
    const { along, down } = rowAt(row);
    for (let col = 0; col < width; col++) {
      const x = along[col] || 0, y = down[col] || 0, scale = 127.5 / Math.sqrt(x * x + y * y + 1);
      rgb[at++] = 128 - x * scale, rgb[at++] = 128 + green * y * scale, rgb[at++] = 128 + scale;
    }
  }
  return rgb;
}

/** The weights of rock, soil, sediment and wet ground in each pixel. They sum to 255. */
export async function splatMap(
  made: Exported,
  given: { readonly sediment?: Surface; readonly flow?: Surface },
  context: Context,
): Promise<Uint8Array> {
  const { source, vertices, map: { grid: { width, height } } } = made;
  const rowAt = slopesOf(made, "splat"), rgba = new Uint8Array(4 * width * height);
  const what = `A splat map of ${width} × ${height} pixels`;
  context.requireMemory(40 * source.values.length + 24 * width * height, what);
  const cover = async (values: Float32Array, limits: number[]): Promise<Float32Array> => {
    const shares = { ...source, values: values.map((value) => smoothStep(limits, value)) };
    return (await sampleVertices(shares, vertices, context.part(1, 1))).values;
  };
  const flow = logarithms(given.flow?.values ?? await drainedAreas(source, context));
  const wet = await cover(flow, atRanks(flow, WET_RANKS));
  const loose = given.sediment
    ? await cover(
      given.sediment.values,
      SEDIMENT_METRES.map((depth) => depth / metresPerHeightUnit(given.sediment!)),
    )
    : await cover(flow, atRanks(flow, DAMP_RANKS));
  let bends = 0;
  for (let row = 0; row < height; row++) {
    bends += rowAt(row).convexity.reduce((sum, bend) => sum + (Math.abs(bend) || 0), 0);
  }
  // The floor keeps rounding on a plane from counting as crests.
  const usualBend = Math.max(bends / (width * height), 0.01 / Math.min(...vertices.spacing));
  for (let row = 0, pixel = 0; row < height; row++) {
    const { along, down, convexity } = rowAt(row);
    for (let col = 0; col < width; col++, pixel++) {
      const degrees = Math.atan(Math.sqrt(along[col] ** 2 + down[col] ** 2)) * 180 / Math.PI;
      const crest = CREST_DEGREES * Math.max(-2, Math.min(2, convexity[col] / usualBend));
      const settles = given.sediment ? 1 : smoothStep(GENTLE_DEGREES, degrees + crest);
      // Water lies on sediment, sediment on rock, and soil is what is left.
      const dry = 1 - wet[pixel], firm = dry * (1 - loose[pixel] * settles);
      const rock = Math.round(255 * firm * smoothStep(ROCK_DEGREES, degrees + crest));
      const toSoil = Math.round(255 * firm), toSediment = Math.round(255 * dry);
      rgba[4 * pixel] = rock, rgba[4 * pixel + 1] = toSoil - rock;
      rgba[4 * pixel + 2] = toSediment - toSoil, rgba[4 * pixel + 3] = 255 - toSediment;
    }
    await context.progress(1);
  }
  return rgba;
}

function slopesOf(made: Exported, output: string): (row: number) => Derivatives {
  const { map, vertices: { spacing }, content } = made;
  if (content !== "heights") {
    throw new ParameterError(`${output} needs heights, but the content of dem is ${content}.`);
  }
  const [dx, dy] = spacing.map((metres) => new Float64Array(map.grid.height).fill(metres));
  return derivativeRows(map.values, { dx, dy, wraps: false }, metresPerHeightUnit(map));
}

async function drainedAreas(dem: Surface, context: Context): Promise<Float32Array> {
  const terrain = domainOf(dem, undefined, context);
  const runoff = { perRow: terrain.metrics.area, weight: 1 };
  const drainage = await drain(terrain, context.part(0, 0.4)), rest = context.part(0.4, 1);
  return new Float32Array((await accumulateSpread(terrain, drainage, "mfd", runoff, rest)).totals);
}

/** The values below which some shares of the cells lie. */
function atRanks(values: Float32Array, shares: number[]): number[] {
  const step = Math.ceil(values.length / RANK_SAMPLES) | 1;
  const sample = values.filter((value, cell) => cell % step === 0 && !Number.isNaN(value)).sort();
  return shares.map((share) => sample[Math.floor(share * sample.length)]);
}

/** From 0 at the first limit to 1 at the second. NaN gives 0. */
function smoothStep(limits: number[], value: number): number {
  const share = Math.max(0, Math.min(1, (value - limits[0]) / (limits[1] - limits[0]) || 0));
  return share * share * (3 - 2 * share);
}
