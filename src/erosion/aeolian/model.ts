// The steps of wind-erosion, coarse to fine. The grids follow the wavelength, not the DEM, so a
// finer DEM gets the same dunes with sharper crests.
import type { Context } from "../../core/context.ts";
import type { Field } from "../../raster/raster.ts";
import type { Size } from "../../raster/rescale.ts";
import { avalanche, creep, restlessOn } from "./avalanches.ts";
import { heaped } from "./bedforms.ts";
import { TRAVEL, type WindPlan } from "./plan.ts";
import { Saltation, swellOf } from "./saltation.ts";
import { handedDown, onGrid, type Terrain, terrainOn, volumeOf, withVolume } from "./terrain.ts";

// The cells to a wavelength on the coarsest grid.
const COARSEST = 12;
// In cells: how far a full dune moves in a step, and on each finer grid. It must outrun the blur of
// the coarser one.
const STRIDE = 0.45, SHARPENING = 7;
// In wavelengths: the travel under one of two winds, and the reach of creep across the wind.
// Both were chosen by eye on barchans.
const SEASON = 0.17, CREEP = 0.02;

export interface Supply {
  /** The depth of sand in the DEM's unit, and the share of the ground without plants. */
  readonly sand: Field;
  readonly bare: Field;
  /** Of the map, in columns and rows. */
  readonly middle: readonly [number, number];
}

/** The depth of sand after the wind, and the volume that left the terrain less what came in. */
export async function driftSand(
  finest: Terrain,
  supply: Supply,
  plan: WindPlan,
  context: Context,
): Promise<{ sand: Float32Array; left: number }> {
  const levels = levelsOf(finest, plan), laid = onGrid(supply.sand, finest, finest);
  const costs = levels.map(({ width, height, steps }) => width * height * steps);
  const total = costs.reduce((sum, cost) => sum + cost), volume = volumeOf(finest, laid);
  let sand: Float32Array = laid, last: Terrain | undefined, left = 0, spent = 0;
  for (const [index, level] of levels.entries()) {
    const terrain = terrainOn(level, finest), bare = onGrid(supply.bare, finest, level);
    const [col, row] = supply.middle;
    const middle = [col * level.width / finest.width, row * level.height / finest.height] as const;
    const sheet = onGrid(laid, finest, level);
    sand = last ? handedDown(sand, last, terrain) : heaped(terrain, sheet, bare, middle, plan);
    withVolume(terrain, sand, volume - left);
    const part = context.part(spent / total, (spent += costs[index]) / total);
    const bed = { terrain, laid: sheet, bare, swell: swellOf(terrain, sand, plan) };
    const winds = plan.winds.map((wind) => new Saltation(bed, wind, plan));
    left += await blow(terrain, sand, winds, level, plan, part);
    last = terrain;
  }
  return { sand, left };
}

interface Level extends Size {
  /** In wavelengths: the travel that is still to come when it begins and when it ends. */
  readonly from: number;
  readonly to: number;
  readonly steps: number;
}

function levelsOf({ width, height, dx, dy }: Terrain, { wavelength, winds }: WindPlan): Level[] {
  // A wind along the diagonal takes longer strides, and needs more cells for as many.
  const coarsest = COARSEST /
    Math.min(...winds.map(([x, y]) => Math.max(Math.abs(x), Math.abs(y))));
  const [across, down] = [dx, dy].map((sizes) => wavelength / sizes[height >> 1]);
  const finest = Math.min(Math.max(across, down), 2 * Math.max(width, height));
  const counts = [finest];
  for (let cells = coarsest; 1.25 * cells < finest; cells *= 2) counts.splice(-1, 0, cells);
  let from = 0;
  return counts.toReversed().map((cells, rank) => {
    const to = from;
    from = rank + 1 === counts.length ? TRAVEL : to + SHARPENING / cells;
    const side = (full: number, own: number): number =>
      rank === 0 ? full : Math.ceil(full * Math.min(1, cells / own));
    const steps = Math.ceil((from - to) * cells / STRIDE);
    return { width: side(width, across), height: side(height, down), from, to, steps };
  }).reverse();
}

async function blow(
  terrain: Terrain,
  sand: Float32Array,
  winds: Saltation[],
  { from, to, steps }: Level,
  plan: WindPlan,
  context: Context,
): Promise<number> {
  const activity = new Float32Array(sand.length), restless = restlessOn(terrain);
  const stride = (from - to) / steps, travel = stride * plan.wavelength;
  const spread = CREEP * plan.wavelength * travel, { repose } = plan;
  let left = 0;
  for (let step = 0; step < steps; step++) {
    const season = Math.floor((from - (step + 0.5) * stride) / SEASON + 0.5) % winds.length;
    left += winds[season].blow(sand, activity, travel);
    creep(terrain, sand, activity, plan.winds[season], spread);
    avalanche(terrain, sand, restless.fill(1), {
      steepest: repose,
      repose,
      backward: step % 2 > 0,
    });
    await context.progress((step + 1) / steps);
  }
  return left;
}
