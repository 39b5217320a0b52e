import { sharedArray } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { DataError, ParameterError } from "../../core/errors.ts";
import { nameKey } from "../../table/table_columns.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, metresPerHeightUnit, type Surface, valueRange } from "../../raster/raster.ts";
import { describeCell } from "../../flow/lattice.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { streamKey } from "../../core/numeric/random.ts";
import { whyUnchanged } from "../fields.ts";
import { meanBump, meanSlope } from "../../raster/gradients.ts";
import type { Ledger } from "../ledger.ts";
import { siteOf } from "../site.ts";
import { type Columns, copyOut, forBeds, type SoilProfile, stackBlocks } from "./columns.ts";
import type { Material } from "./materials.ts";
import { runSteps } from "./sweep.ts";

/** Lengths are metres. */
export interface BlockSettings {
  readonly steps: number;
  readonly blockHeight?: number;
  readonly materials: readonly Material[];
  /** Materials, numbered from 1. */
  readonly surface?: Float32Array;
  readonly soilDepth?: Field;
  readonly rain: Field;
  readonly vegetation: Field;
  readonly activity: Field;
  readonly seaLevel?: number;
  readonly waveDepth?: number;
  readonly exaggeration?: number;
  readonly seed: number;
  readonly mask?: Float32Array;
}

export interface Weathered {
  readonly heights: Float32Array;
  readonly columns: Columns;
  readonly ledger: Ledger;
  /** Blocks of each material. */
  readonly before: Float64Array;
  readonly after: Float64Array;
  readonly figures: Record<
    "blockHeight" | "exaggeration" | "waveDepth" | "attempts" | "moves",
    number
  >;
}

// These constants were chosen by eye, on noise and on DEMs of 1 m, 30 m and 9 km.
// Against the usual fall over one cell: a block, the soil, and the depth that waves stir.
const BLOCK = 1 / 10, SOIL = 2, WAVES = 1.5;
// On smooth land a block is at most this share of its bumps, or it would show as speckle.
const BUMP = 0.25, FINEST_BLOCK = 1 / 80;
// Gentler land is exaggerated until its mean slope is this, which is near the repose of soil.
const SOIL_SLOPE = 0.7;
// A stream falls where it is this steep, and this many times steeper than the land as a whole.
const FALL_SLOPE = 1.7, FALL_CONTRAST = 4;
// Blocks below the lowest cell, for plunge holes to dig into.
const BASEMENT = 64;
// In blocks. Shallower hollows hold no lake.
const PUDDLE = 3;

export async function weatherBlocks(
  dem: Surface,
  settings: BlockSettings,
  context: Context,
): Promise<Weathered> {
  const { steps, materials, rain, vegetation, activity, mask, seed } = settings;
  const original = siteOf(dem, settings, context), { metrics, metresPerUnit: unit } = original;
  const size = meanCellSize(metrics);
  const slope = unit * (meanSlope(dem.values, metrics, original.outlets) ||
        meanSlope(dem.values, metrics)) || SOIL_SLOPE;
  const fall = slope * size;
  const chosen = (value: number): number => Number(value.toPrecision(2));
  const {
    exaggeration = chosen(Math.max(1, SOIL_SLOPE / slope)),
    blockHeight = chosen(
      Math.max(
        FINEST_BLOCK * fall,
        Math.min(BLOCK * fall, BUMP * unit * meanBump(dem.values, dem.grid.width)),
        2 * leastBlock(dem),
      ),
    ),
    waveDepth = chosen(WAVES * fall),
    soilDepth = SOIL * fall,
  } = settings;
  const slopeScale = 1 / (exaggeration * unit), cells = dem.values.length;
  const columns = stackBlocks(profileOf(dem, original, { ...settings, blockHeight, soilDepth }), {
    rain,
    vegetation,
    activity,
    mask: mask ?? 1,
    seaHeight: original.seaHeight ?? -Infinity,
    waveDepth: waveDepth / unit,
    slopeScale,
  });
  const terrain = { ...original, heights: sharedArray(Float32Array, cells) };
  const before = census(columns, materials);
  const moves = await runSteps(
    columns,
    terrain,
    {
      rain,
      puddle: PUDDLE * blockHeight / unit,
      fallSlope: Math.max(FALL_SLOPE * slopeScale, FALL_CONTRAST * slope / unit),
      key: streamKey(seed, "blocks"),
    },
    steps,
    context,
  );
  if (moves === 0 && steps > 0) {
    const stable = "no slope is steeper than its material can stand. Try more exaggeration.";
    context.warn(whyUnchanged(terrain, { activity, mask }, stable));
  }
  return {
    heights: terrain.heights,
    columns,
    ledger: ledgerOf(columns, blockHeight * size ** 2),
    before,
    after: census(columns, materials),
    figures: { blockHeight, exaggeration, waveDepth, attempts: steps * cells, moves },
  };
}

/** Losses and gains are counted apart, so a lost block would show. None can leave the map. */
function ledgerOf(columns: Columns, blockVolume: number): Ledger {
  const gained = new Int32Array(columns.width * columns.height);
  copyOut(columns, "gained", gained);
  let lost = 0, landed = 0;
  for (let cell = 0; cell < gained.length; cell++) {
    lost += Math.max(0, -gained[cell]);
    landed += Math.max(0, gained[cell]);
  }
  return {
    erodedVolume: lost * blockVolume,
    depositedVolume: landed * blockVolume,
    exportedVolume: 0,
    addedVolume: 0,
  };
}

/** In metres. A thinner block would be lost in the rounding of float32 heights. */
function leastBlock(dem: Surface): number {
  const { min, max } = valueRange(dem.values);
  return Math.max(-min, max) * metresPerHeightUnit(dem) * 2 ** -21;
}

function profileOf(
  dem: Surface,
  terrain: DemDomain,
  { blockHeight, soilDepth, surface, materials }: BlockSettings & {
    blockHeight: number;
    soilDepth: Field;
  },
): SoilProfile {
  if (blockHeight < leastBlock(dem)) {
    throw new ParameterError(
      `block-height must be at least ${(1.1 * leastBlock(dem)).toPrecision(2)} m for heights as ` +
        `great as this DEM's; found ${blockHeight}.`,
    );
  }
  const { metrics } = terrain, block = blockHeight / metresPerHeightUnit(dem);
  const volume = block * meanCellSize(metrics) ** 2;
  const blocksIn = (depth: number): number =>
    Math.max(surface ? 1 : 0, Math.round(depth / blockHeight));
  const dirt = materials.findIndex(({ name }) => ["dirt", "soil"].includes(nameKey(name)));
  const usual = dirt < 0 ? materials[0].becomes : dirt;
  const soil = surface && Uint8Array.from(surface, (value, cell) => {
    if (Number.isNaN(value)) return usual;
    if (Number.isInteger(value) && value >= 1 && value <= materials.length) return value - 1;
    throw new DataError(
      `surface must hold the numbers of materials (${
        materials.map(({ name }, at) => `${at + 1} ${name}`).join(", ")
      }); found ${value} at ${describeCell(terrain, cell)}.`,
    );
  });
  return {
    heights: dem.values,
    metrics,
    materials,
    thickness: metrics.area.map((area) => metrics.uniform ? block : volume / area),
    datum: block * (Math.floor(valueRange(dem.values).min / block) - BASEMENT),
    soilBlocks: typeof soilDepth === "number" ? blocksIn(soilDepth) : soilDepth.map(blocksIn),
    soil: soil ?? usual,
  };
}

function census(columns: Columns, materials: readonly Material[]): Float64Array {
  const counts = new Float64Array(materials.length);
  forBeds(columns, (_, material, blocks) => void (counts[material] += blocks));
  return counts;
}

/** The thickness of the blocks that came from elsewhere, in the DEM's unit. */
export function sedimentOf(columns: Columns): Float32Array {
  const { width, arrays: { original, thickness } } = columns,
    counts = new Float32Array(original.length);
  forBeds(columns, (cell, _, blocks, moved) => void (counts[cell] += moved ? blocks : 0));
  return counts.map((count, cell) => count * thickness[Math.floor(cell / width)]);
}
