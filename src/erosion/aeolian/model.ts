// The steps of wind-erosion, coarse to fine. The grids follow the wavelength, not the DEM, so a
// finer DEM gets the same dunes with sharper crests.
import type { Context } from "../../core/context.ts";
import type { Field } from "../../raster/raster.ts";
import type { Size } from "../../raster/rescale.ts";
import { exportedVolume, type Ground, type Process, stepwise } from "../ground.ts";
import { descend, type Pyramid } from "../pyramid.ts";
import { avalanche, creep, restlessOn } from "./avalanches.ts";
import { heaped } from "./bedforms.ts";
import { TRAVEL, type WindPlan } from "./plan.ts";
import { type Bed, Saltation, swellOf } from "./saltation.ts";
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

/** The ground as the wind knows it: rock that stays, and sand on it. */
interface Erg extends Pick<Ground, "exported"> {
  readonly bed: Bed;
  readonly sand: Float32Array;
  readonly leg: Leg;
}

/** The depth of sand after the wind, and the volume that left the terrain less what came in. */
export async function driftSand(
  finest: Terrain,
  supply: Supply,
  plan: WindPlan,
  context: Context,
): Promise<{ sand: Float32Array; left: number }> {
  const legs = legsOf(finest, plan), laid = onGrid(supply.sand, finest, finest);
  const volume = volumeOf(finest, laid), exported = new Float64Array(legs.length);
  const pyramid: Pyramid<Erg> = {
    sizes: legs,
    schedule: legs.map(({ steps }) => steps),
    enter(index, _, last): Erg {
      const leg = legs[index], terrain = terrainOn(leg, finest), [col, row] = supply.middle;
      const middle = [col * leg.width / finest.width, row * leg.height / finest.height] as const;
      const sheet = onGrid(laid, finest, leg), bare = onGrid(supply.bare, finest, leg);
      const sand = last
        ? handedDown(last.sand, last.bed.terrain, terrain)
        : heaped(terrain, sheet, bare, middle, plan);
      withVolume(terrain, sand, volume - exportedVolume({ exported }));
      const bed = { terrain, laid: sheet, bare, swell: swellOf(terrain, sand, plan) };
      return { bed, sand, leg, exported: exported.subarray(index) };
    },
    processesOn: (erg) => processesOn(erg, plan),
  };
  const sand = await descend(pyramid, { atEnd: (erg) => erg.sand }, context);
  return { sand, left: exportedVolume({ exported }) };
}

/** The part of the dunes' travel that is made on one grid. */
interface Leg extends Size {
  /** In wavelengths: the travel that is still to come when it begins and when it ends. */
  readonly from: number;
  readonly to: number;
  readonly steps: number;
}

function legsOf({ width, height, dx, dy }: Terrain, { wavelength, winds }: WindPlan): Leg[] {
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

function processesOn({ bed, sand, leg, exported }: Erg, plan: WindPlan): Process[] {
  const { terrain } = bed, { from, to, steps } = leg, { winds, wavelength, repose } = plan;
  const saltations = winds.map((wind) => new Saltation(bed, wind, plan));
  const activity = new Float32Array(sand.length), restless = restlessOn(terrain);
  const stride = (from - to) / steps, travel = stride * wavelength;
  const spread = CREEP * wavelength * travel, angles = { steepest: repose, repose };
  const seasonAt = (step: number): number =>
    Math.floor((from - (step + 0.5) * stride) / SEASON + 0.5) % winds.length;
  return [
    stepwise((step) => exported[0] += saltations[seasonAt(step)].blow(sand, activity, travel)),
    stepwise((step) => creep(terrain, sand, activity, winds[seasonAt(step)], spread)),
    stepwise((step) =>
      avalanche(terrain, sand, restless.fill(1), { ...angles, backward: step % 2 > 0 })
    ),
  ];
}
