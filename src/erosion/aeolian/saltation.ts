// Sand on the wind, as a continuous form of Werner 1995: the air takes sand up until it is saturated
// (Kroy, Sauermann and Herrmann 2002), and drops it all in the shadow of a brink.
import type { Heading, WindPlan } from "./plan.ts";
import { smoothed, type Terrain } from "./terrain.ts";

// The slope of the shadow behind a brink, and of the stalled air before a hill.
const SHADOW = 0.105, STALL = 0.15;
// In wavelengths, chosen by eye on the Taklamakan: how far the air goes to saturate, and how far
// back it remembers the ground's height.
const SATURATION = 0.024, MEMORY = 0.62;
// Against the flux of a full dune: that over level sand, and what a rise of one dune's height adds.
const LEVEL_FLUX = 0.35, SPEED_UP = 0.88;

// In dune heights, the most that a crag casts a shadow from. A mountain's would still all the dunes.
const FELT = 0.75;
// In wavelengths, the soft edge of a shadow. Without it every ripple of a fine grid would cast one.
const PENUMBRA = 0.03;
// In cells: the flux looks this far ahead, which undoes the blur of taking it from upwind.
const LEAD = 0.33;

/** The wind's way through a row, from cell to cell. */
interface Stride {
  /** The metres of a stride, and the shares of it that go along the row, to the next row, and both. */
  readonly metres: number;
  readonly along: number;
  readonly down: number;
  readonly diagonal: number;
}

function strideOf([x, y]: Heading, dx: number, dy: number): Stride {
  const cols = Math.abs(x) / dx, rows = Math.abs(y) / dy, metres = 1 / Math.max(cols, rows);
  const diagonal = Math.min(cols, rows) * metres;
  return { metres, diagonal, along: cols * metres - diagonal, down: rows * metres - diagonal };
}

/** What the wind blows over. */
export interface Bed {
  readonly terrain: Terrain;
  /** The sand as it was laid, and the share of the ground without plants. */
  readonly laid: Float32Array;
  readonly bare: Float32Array;
  readonly swell: Float32Array;
}

/** The broad shape of the land, which the wind follows without casting a shadow. */
export function swellOf(terrain: Terrain, sand: Float32Array, plan: WindPlan): Float32Array {
  const surface = sand.map((depth, cell) => terrain.rock[cell] + depth);
  const felt = FELT * plan.height;
  return smoothed(terrain, surface, 0.8 * plan.wavelength).map((broad, cell) =>
    Math.max(surface[cell] - felt, Math.min(surface[cell] + felt, broad))
  );
}

/** One wind over one terrain. Rows are swept from the upwind corner. */
export class Saltation {
  readonly #bed: Bed;
  readonly #wind: Heading;
  readonly #plan: WindPlan;
  /** The share of its full load that the wind can carry over each cell. */
  readonly #strengths: Float32Array;

  constructor(bed: Bed, wind: Heading, plan: WindPlan) {
    const { terrain, bare } = this.#bed = bed;
    this.#wind = wind, this.#plan = plan;
    const stalled = stalledAir(terrain, wind, plan);
    this.#strengths = stalled.map((depth, cell) => bare[cell] * (0.4 + 0.6 / (1 + 3 * depth)));
  }

  /**
   * Moves a full dune by `travel` metres, and notes in `activity` how hard the wind works on each
   * cell. Returns the volume that left, less what came in.
   */
  blow(sand: Float32Array, activity: Float32Array, travel: number): number {
    const { terrain: { width, height, rock, dx, dy }, laid, swell } = this.#bed, plan = this.#plan;
    const strengths = this.#strengths, [x, y] = this.#wind, step = x < 0 ? -1 : 1;
    // By column from upwind, after one for the air outside: of the last row, then of this one.
    const [shadows, means, tops, loads] = [0, 0, 0, 0].map(() => new Float64Array(width + 1));
    const perHeight = 1 / plan.height;
    let left = 0;
    for (let turn = 0; turn < height; turn++) {
      const row = y < 0 ? height - 1 - turn : turn, area = dx[row] * dy[row];
      const { metres, along, down, diagonal } = strideOf(this.#wind, dx[row], dy[row]);
      const full = plan.height * Math.min(0.9, travel / metres) * area, perArea = 1 / area;
      const fall = SHADOW * plan.vertical * metres, slip = plan.repose * metres;
      const perShelter = metres / (fall * Math.max(0.3 * metres, PENUMBRA * plan.wavelength));
      const uptake = 1 - Math.exp(-metres / (SATURATION * plan.wavelength));
      const forgetting = 1 - Math.exp(-metres / (MEMORY * plan.wavelength));
      let cell = row * width + (x < 0 ? width - 1 : 0);
      if (turn === 0) {
        for (let at = 1, own = cell; at <= width; at++, own += step) {
          tops[at] = rock[own] + sand[own];
          shadows[at] = means[at] = tops[at] - swell[own];
          loads[at] = inflow(laid[own] * perHeight, full * strengths[own]);
          left -= loads[at] * (at < width ? down + diagonal : down);
        }
        for (let at = width; at >= 1; at--) loads[at] = loads[at] * down + loads[at - 1] * diagonal;
      }
      let top = rock[cell] + sand[cell], shadow = top - swell[cell], mean = shadow;
      let lastShadow = shadow, lastMean = shadow, lastTop = top;
      let load = inflow(laid[cell] * perHeight, full * strengths[cell]);
      left -= load * (along + diagonal);
      for (let at = 1; at <= width; at++, cell += step) {
        const depth = sand[cell], surface = rock[cell] + depth, ground = surface - swell[cell];
        const aboveShadow = shadows[at], aboveMean = means[at], aboveTop = tops[at];
        const arriving = along * load + loads[at], passed = diagonal * load;
        const cast = along * shadow + down * aboveShadow + diagonal * lastShadow - fall;
        const brink = along * top + down * aboveTop + diagonal * lastTop;
        shadow = cast > ground ? cast : ground;
        mean = along * mean + down * aboveMean + diagonal * lastMean;
        const rise = (shadow - mean + LEAD * (shadow - cast - fall)) * perHeight;
        mean += forgetting * (shadow - mean);
        let exposure = 1 - (shadow - ground) * perShelter;
        exposure = exposure > 0 ? exposure : 0;
        let speed = LEVEL_FLUX + SPEED_UP * rise;
        speed = (speed > 0.05 ? speed : 0.05) * exposure * strengths[cell];
        const excess = (arriving - full * speed) * perArea;
        let gain = excess * uptake;
        if (gain < -depth) gain = -depth;
        else if (exposure < 1) {
          // Sand that falls over a brink builds the slip face out, at its own slope.
          const room = brink - slip - surface;
          if (excess > 0 && room > gain) gain = room < excess ? room : excess;
        }
        sand[cell] = depth + gain;
        load = arriving - (sand[cell] - depth) * area;
        activity[cell] = speed;
        loads[at] = down * load + passed;
        shadows[at] = shadow, means[at] = mean, tops[at] = top = surface + gain;
        lastShadow = aboveShadow, lastMean = aboveMean, lastTop = aboveTop;
      }
      left += load * (along + diagonal);
    }
    return loads.reduce((sum, load) => sum + load, left);
  }
}

/** Air that arrives over sand as deep as a dune is taken to be saturated. */
function inflow(depth: number, full: number): number {
  return Math.min(1, depth) * LEVEL_FLUX * full;
}

/** In dune heights, how far each cell lies under the ramp on which the wind climbs a hill. */
export function stalledAir(terrain: Terrain, wind: Heading, plan: WindPlan): Float32Array {
  const slope = STALL * plan.vertical;
  const { width, height, rock, dx, dy } = terrain, ramps = rock.slice();
  const next = wind[0] < 0 ? -1 : 1, below = wind[1] < 0 ? -width : width;
  for (let turn = 1; turn < height; turn++) {
    const row = below < 0 ? turn : height - 1 - turn;
    const { metres, along, down, diagonal } = strideOf(wind, dx[row], dy[row]);
    let cell = row * width + (next < 0 ? 1 : width - 2);
    for (let count = 1; count < width; count++, cell -= next) {
      const ahead = along * ramps[cell + next] + down * ramps[cell + below] +
        diagonal * ramps[cell + next + below];
      ramps[cell] = Math.max(rock[cell], ahead - slope * metres);
    }
  }
  return ramps.map((ramp, cell) => (ramp - rock[cell]) / plan.height);
}
