import type { Context } from "../../core/context.ts";
import { DataError, ParameterError } from "../../core/errors.ts";
import { nameKey } from "../../table/table_columns.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import {
  type Field,
  fieldAt,
  metresPerHeightUnit,
  type Surface,
  valueRange,
} from "../../raster/raster.ts";
import { describeCell } from "../../flow/lattice.ts";
import { withRouter } from "../../flow/router.ts";
import { type DemDomain, domainOf } from "../../flow/domain.ts";
import { warnOfSeaFloor } from "../../flow/sea/guess.ts";
import { hash, streamKey } from "../../core/numeric/random.ts";
import { whyUnchanged } from "../fields.ts";
import { meanBump, meanSlope } from "../../raster/gradients.ts";
import type { Ledger } from "../ledger.ts";
import { Columns, type Ground } from "./columns.ts";
import type { Material } from "./materials.ts";
import { surveyWaters } from "./waters.ts";
import { FULL_COVER, Weather } from "./weather.ts";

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
  readonly columns: Columns;
  readonly plants: Uint8Array;
  readonly ledger: Ledger;
  /** Blocks of each material. */
  readonly before: Float64Array;
  readonly after: Float64Array;
  readonly figures: Record<
    "blockHeight" | "exaggeration" | "waveDepth" | "attempts" | "moves",
    number
  >;
}

// Against the usual fall over one cell: a block, the soil, and the depth that waves stir.
const BLOCK = 1 / 10, SOIL = 2, WAVES = 1.5;
// On smooth land a block is at most this share of its bumps, or it would show as speckle.
const BUMP = 0.25, FINEST_BLOCK = 1 / 80;
// Gentler land is exaggerated until its mean slope is this, which is near the repose of soil.
const LIVELY_SLOPE = 0.7;
const FALL_SLOPE = 1.7;
// Blocks below the lowest cell, for plunge holes to dig into.
const BASEMENT = 64;
const STEPS_PER_SURVEY = 20;

export async function weatherBlocks(
  dem: Surface,
  settings: BlockSettings,
  context: Context,
): Promise<Weathered> {
  const { steps, materials, rain, vegetation, activity, mask, seed } = settings;
  warnOfSeaFloor(dem, settings.seaLevel, context);
  const original = domainOf(dem, settings.seaLevel, context), { metrics } = original;
  const unit = metresPerHeightUnit(dem), size = meanCellSize(metrics);
  const slope = unit * (meanSlope(dem.values, metrics, original.outlets) ||
        meanSlope(dem.values, metrics)) || LIVELY_SLOPE;
  const fall = slope * size;
  const chosen = (value: number): number => Number(value.toPrecision(2));
  const {
    exaggeration = chosen(Math.max(1, LIVELY_SLOPE / slope)),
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
  const columns = new Columns(groundOf(dem, original, { ...settings, blockHeight, soilDepth }));
  const terrain = { ...original, heights: columns.heights }, before = census(columns, materials);

  const slopeScale = 1 / (exaggeration * unit), waters = new Uint8Array(dem.values.length);
  const plants = waters.map((_, cell) => Math.round(FULL_COVER * fieldAt(vegetation, cell)));
  const seaHeight = terrain.seaHeight ?? -Infinity, key = streamKey(seed, "blocks");
  const climate = {
    ...settings,
    waters,
    plants,
    seaHeight,
    waveDepth: waveDepth / unit,
    slopeScale,
  };
  const weather = new Weather(columns, metrics, climate);
  const rules = { rain, puddle: 3 * blockHeight / unit, fallSlope: FALL_SLOPE * slopeScale };
  await withRouter(terrain, context, async (router) => {
    for (let step = 0; step < steps; step++) {
      const part = context.part(step / steps, (step + 1) / steps), stepKey = hash(key, step) | 0;
      if (step % STEPS_PER_SURVEY === 0) {
        await surveyWaters(waters, terrain, router, { ...rules, key: stepKey }, part.part(0, 0));
      }
      for (const fraction of weather.step(stepKey)) await part.progress(fraction);
    }
  });
  const { attempts, moves } = weather;
  if (moves === 0 && steps > 0) {
    const stable = "no slope is steeper than its material can stand. Try more exaggeration.";
    context.warn(whyUnchanged(terrain, { activity, mask }, stable));
  }
  const lost = columns.gained.reduce((sum, blocks) => sum + Math.max(0, -blocks), 0);
  const volume = lost * blockHeight * size ** 2;
  return {
    columns,
    plants,
    ledger: { erodedVolume: volume, depositedVolume: volume, exportedVolume: 0, addedVolume: 0 },
    before,
    after: census(columns, materials),
    figures: { blockHeight, exaggeration, waveDepth, attempts, moves },
  };
}

/** In metres. A thinner block would be lost in the rounding of float32 heights. */
function leastBlock(dem: Surface): number {
  const { min, max } = valueRange(dem.values);
  return Math.max(-min, max) * metresPerHeightUnit(dem) * 2 ** -21;
}

function groundOf(
  dem: Surface,
  terrain: DemDomain,
  { blockHeight, soilDepth, surface, materials }: BlockSettings & {
    blockHeight: number;
    soilDepth: Field;
  },
): Ground {
  if (blockHeight < leastBlock(dem)) {
    throw new ParameterError(
      `block-height must be at least ${(1.1 * leastBlock(dem)).toPrecision(2)} m for heights as ` +
        `great as this DEM's; found ${blockHeight}.`,
    );
  }
  const { metrics, width } = terrain, block = blockHeight / metresPerHeightUnit(dem);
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
    width,
    thickness: metrics.area.map((area) => metrics.uniform ? block : volume / area),
    datum: block * (Math.floor(valueRange(dem.values).min / block) - BASEMENT),
    soilBlocks: typeof soilDepth === "number" ? blocksIn(soilDepth) : soilDepth.map(blocksIn),
    soil: soil ?? usual,
  };
}

function census(columns: Columns, materials: readonly Material[]): Float64Array {
  const counts = new Float64Array(materials.length);
  const add = (material: number, blocks: number): void => void (counts[material] += blocks);
  columns.heights.forEach((height, cell) => Number.isNaN(height) || columns.forLayers(cell, add));
  return counts;
}
