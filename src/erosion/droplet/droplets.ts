import { shareable, sharedArray } from "../../compute/memory.ts";
import { withPool } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, fieldAt, type Surface } from "../../raster/raster.ts";
import { withRouter } from "../../flow/router.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { streamKey } from "../../core/numeric/random.ts";
import { SEA, type Shower, SHOWER_WORK, tilingOf } from "./shower.ts";
import { scaled, USUAL_PRECIPITATION, whyUnchanged } from "../fields.ts";
import { meanSlope } from "../../raster/gradients.ts";
import { exportedVolume } from "../ground.ts";
import { countedLedger, type Ledger } from "../ledger.ts";
import { siteOf } from "../site.ts";
import { runoffStep } from "./overflow.ts";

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
const SHOWERS_PER_DROPLET = 16, FEWEST_SHOWERS = 8;
const DROPLETS_PER_THREAD = 30_000, TILES_PER_THREAD = 32;

export async function erodeByDroplets(
  dem: Surface,
  settings: DropletSettings,
  wantsFlow: boolean,
  context: Context,
): Promise<{ heights: Float32Array; ledger: Ledger; flow?: Float32Array }> {
  const heights = sharedArray(Float32Array, dem.values.length);
  heights.set(dem.values);
  const site = siteOf(dem, settings, context), terrain = { ...site, heights };
  const shower = showerOn(terrain, settings), { pooled, loads, rules } = shower;
  const { droplets, capacity, erosionRate, precipitation, mask } = settings;
  const flow = wantsFlow ? new Float32Array(heights.length) : undefined;
  let exported = 0;
  if (!pooled || !loads) await rain(shower, context);
  else {
    await withRouter(terrain, context, (router) => {
      const runoff = runoffStep(terrain, router, {
        typicalDrop: rules.typicalDrop,
        rates: scaled(erosionRate, Math.min(1, capacity)),
        mask,
        pooled,
        loads,
        flow,
      });
      return rain(shower, context, async (showersLeft, part) => {
        exported += await runoff(showersLeft, part);
      });
    });
  }
  const ledger = countedLedger(site, heights, exported + exportedVolume(shower));
  if (ledger.erodedVolume === 0 && droplets > 0) {
    const needed = { capacity, "erosion-rate": erosionRate, precipitation, mask };
    context.warn(whyUnchanged(terrain, needed));
  }
  for (let cell = 0; flow && cell < flow.length; cell++) {
    flow[cell] = Number.isNaN(heights[cell])
      ? NaN
      : (flow[cell] + shower.flow[cell]) / (droplets || 1);
  }
  return { heights, ledger, flow };
}

function showerOn(terrain: DemDomain, settings: DropletSettings): Shower {
  const { width, height, heights, metrics, open, outlets: sea, seaHeight = -Infinity } = terrain;
  const { inertia, capacity, depositionRate, evaporation, erosionRate, mask } = settings;
  const size = meanCellSize(metrics),
    plane = (): Float32Array => sharedArray(Float32Array, heights.length);
  const shared = (field: Field): Field => typeof field === "number" ? field : shareable(field);
  const rules = {
    inertia,
    capacity,
    depositionRate,
    evaporation,
    radius: settings.radius * size,
    typicalDrop: meanSlope(heights, metrics, sea) * size || size,
    seaLevel: seaHeight,
  };
  return {
    width,
    height,
    metrics,
    edges: open,
    heights,
    rules,
    droplets: settings.droplets,
    key: streamKey(settings.seed, "droplets") | 0,
    rates: shared(
      sea ? heights.map((_, cell) => sea[cell] ? SEA : fieldAt(erosionRate, cell)) : erosionRate,
    ),
    rain: shared(scaled(settings.precipitation, 1 / USUAL_PRECIPITATION)),
    mask: mask && shareable(mask),
    flow: plane(),
    ...settings.pits === "overflow" && { pooled: plane(), loads: plane() },
    exported: sharedArray(Float64Array, 4 * tilingOf({ width, height, metrics, rules }).count),
  };
}

function rain(
  shower: Shower,
  context: Context,
  runoff?: (showersLeft: number, context: Context) => Promise<void>,
): Promise<void> {
  const { droplets } = shower;
  const showers = droplets > 0
    ? Math.max(FEWEST_SHOWERS, Math.ceil(droplets * SHOWERS_PER_DROPLET))
    : 0;
  const tiles = tilingOf(shower).count;
  const worthwhile = Math.ceil(droplets * shower.heights.length / DROPLETS_PER_THREAD);
  const threads = Math.max(1, Math.min(context.threads, tiles, worthwhile));
  const batch = threads * TILES_PER_THREAD;
  return withPool({ threads }, SHOWER_WORK, shower, async (pool) => {
    for (let index = 0; index < showers; index++) {
      const part = context.part(index / showers, (index + 1) / showers);
      for (let colour = 0; colour < 4; colour++) {
        for (let first = 0; first < tiles; first += batch) {
          const count = Math.min(batch, tiles - first);
          pool.run("rain", count, first, colour, index, showers);
          await part.progress((colour + (first + count) / tiles) / 5);
        }
      }
      await runoff?.(showers - 1 - index, part.part(0.8, 1));
    }
  });
}
