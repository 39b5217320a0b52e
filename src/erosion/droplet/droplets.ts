import { shareable, sharedArray } from "../../compute/memory.ts";
import { withPool } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, fieldAt, metresPerHeightUnit, type Surface } from "../../raster/raster.ts";
import { withRouter } from "../../flow/router.ts";
import { type DemDomain, domainOf } from "../../flow/domain.ts";
import { warnOfSeaFloor } from "../../flow/sea/guess.ts";
import { hash, streamKey } from "../../core/numeric/random.ts";
import { SEA, type Shower, SHOWER_WORK, tilingOf } from "./shower.ts";
import { scaled, USUAL_PRECIPITATION, whyUnchanged } from "../fields.ts";
import { meanSlope } from "../../raster/gradients.ts";
import { type Ledger, netLedger } from "../ledger.ts";
import { overflowStep } from "./overflow.ts";

export interface DropletSettings {
  readonly droplets: number;
  readonly inertia: number;
  readonly capacity: number;
  readonly erosionRate: Field;
  readonly depositionRate: number;
  readonly evaporation: number;
  /** In cells. */
  readonly radius: number;
  readonly precipitation: Field;
  readonly pits: "stop" | "overflow";
  readonly seaLevel?: number;
  readonly seed: number;
  readonly mask?: Float32Array;
}

// A shower is light, so that no tile is far ahead of its neighbours.
const SHOWERS_PER_DROPLET = 16, FEWEST_SHOWERS = 8, SHOWERS_PER_OVERFLOW = 4;
const DROPLETS_PER_THREAD = 30_000, TILES_PER_THREAD = 32;
// In usual falls over one cell, what the water of one cell cuts from a rim at a rate of 1.
const STREAM_POWER = 0.5;
// In usual slopes.
const BANK_SLOPE = 1.6;

export async function erodeByDroplets(
  dem: Surface,
  settings: DropletSettings,
  wantsFlow: boolean,
  context: Context,
): Promise<{ heights: Float32Array; ledger: Ledger; flow?: Float32Array }> {
  const heights = sharedArray(Float32Array, dem.values.length);
  heights.set(dem.values);
  warnOfSeaFloor(dem, settings.seaLevel, context);
  const terrain = { ...domainOf(dem, settings.seaLevel, context), heights };
  const shower = showerOn(terrain, settings, wantsFlow), { pooled, flow, rules } = shower;
  const { droplets, capacity, erosionRate, precipitation, mask } = settings;
  if (!pooled) await rain(shower, settings, context);
  else {
    await withRouter(terrain, context, (router) => {
      const power = STREAM_POWER * rules.typicalDrop / meanCellSize(terrain.metrics) *
        Math.min(1, capacity);
      const key = streamKey(settings.seed, "streams");
      const bankSlope = BANK_SLOPE * rules.typicalDrop / meanCellSize(terrain.metrics);
      const streams = { power, bankSlope, rates: scaled(erosionRate, 1), mask, pooled, flow, key };
      return rain(shower, settings, context, overflowStep(terrain, router, streams));
    });
  }
  const ledger = netLedger(dem.values, heights, terrain.metrics, metresPerHeightUnit(dem));
  if (ledger.erodedVolume === 0 && droplets > 0) {
    const needed = { capacity, "erosion-rate": erosionRate, precipitation, mask };
    context.warn(whyUnchanged(terrain, needed));
  }
  for (let cell = 0; flow && cell < flow.length; cell++) {
    flow[cell] = Number.isNaN(heights[cell]) ? NaN : flow[cell] / (droplets || 1);
  }
  return { heights, ledger, flow };
}

function showerOn(terrain: DemDomain, settings: DropletSettings, wantsFlow: boolean): Shower {
  const { width, height, heights, metrics, open, outlets: sea, seaHeight = -Infinity } = terrain;
  const { inertia, capacity, depositionRate, evaporation, erosionRate, mask } = settings;
  const size = meanCellSize(metrics),
    plane = (): Float32Array => sharedArray(Float32Array, heights.length);
  const shared = (field: Field): Field => typeof field === "number" ? field : shareable(field);
  return {
    width,
    height,
    metrics,
    edges: open,
    heights,
    rules: {
      inertia,
      capacity,
      depositionRate,
      evaporation,
      radius: settings.radius * size,
      typicalDrop: meanSlope(heights, metrics, sea) * size || size,
      seaLevel: seaHeight,
    },
    rates: shared(
      sea ? heights.map((_, cell) => sea[cell] ? SEA : fieldAt(erosionRate, cell)) : erosionRate,
    ),
    rain: shared(scaled(settings.precipitation, 1 / USUAL_PRECIPITATION)),
    mask: mask && shareable(mask),
    flow: wantsFlow ? plane() : undefined,
    pooled: settings.pits === "overflow" ? plane() : undefined,
  };
}

function rain(
  shower: Shower,
  { droplets, seed }: DropletSettings,
  context: Context,
  overflow?: (context: Context) => Promise<void>,
): Promise<void> {
  const showers = droplets > 0
    ? Math.max(FEWEST_SHOWERS, Math.ceil(droplets * SHOWERS_PER_DROPLET))
    : 0;
  const tiles = tilingOf(shower).count, key = streamKey(seed, "droplets");
  const worthwhile = Math.ceil(droplets * shower.heights.length / DROPLETS_PER_THREAD);
  const threads = Math.max(1, Math.min(context.threads, tiles, worthwhile));
  const batch = threads * TILES_PER_THREAD;
  return withPool({ threads }, SHOWER_WORK, shower, async (pool) => {
    for (let index = 0; index < showers; index++) {
      const part = context.part(index / showers, (index + 1) / showers);
      for (let colour = 0; colour < 4; colour++) {
        for (let first = 0; first < tiles; first += batch) {
          const count = Math.min(batch, tiles - first);
          pool.run("rain", count, first, colour, hash(key, index) | 0, droplets / showers);
          await part.progress((colour + (first + count) / tiles) / 5);
        }
      }
      // Counted from the end, so that the streams have the last word.
      if ((showers - 1 - index) % SHOWERS_PER_OVERFLOW === 0) await overflow?.(part.part(0.8, 1));
    }
  });
}
