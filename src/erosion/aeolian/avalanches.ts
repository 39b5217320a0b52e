// Sand moves downhill: slowly where the wind stirs it, and at once where it is too steep.
import type { Context } from "../../core/context.ts";
import type { Heading } from "./plan.ts";
import type { Terrain } from "./terrain.ts";

/** Cells in which sand settles. Sand that slides into a `closed` one is lost. */
export interface Slopes extends Terrain {
  readonly wraps?: boolean;
  readonly closed?: Uint8Array;
}

// The share of a difference in height that one face may level in a sweep.
const MOST_CREEP = 0.2;
// The share of creep that goes every way, which keeps the weight of each face above 0.
const EVEN = 0.21;
// The cells of a row that rest or are looked at together.
const RUN = 32;

/** A mark for each run of cells, all set. */
export function restlessOn({ width, height }: Terrain): Uint8Array {
  return new Uint8Array(height * Math.ceil(width / RUN)).fill(1);
}

/** Diffusion across the wind, by `spread` m² times the wind's activity. Rock gives nothing. */
export function creep(
  { width, height, rock, dx, dy }: Terrain,
  sand: Float32Array,
  activity: Float32Array,
  [x, y]: Heading,
  spread: number,
): void {
  // The diagonal that lies across the wind, so that no direction of the wind is favoured.
  const aside = x * y > 0 ? -1 : 1, skew = Math.abs(x * y);
  const faces = [[1, 0, y * y - skew + EVEN], [0, 1, x * x - skew + EVEN], [aside, 1, skew]];
  for (let row = 0; row < height; row++) {
    for (const [cols, rows, weight] of faces) {
      if (weight < 1e-3 || row + rows === height) continue;
      const ratio = dx[row] * dy[row] / (dx[row + rows] * dy[row + rows]),
        step = rows * width + cols;
      const length = (cols ? dx[row] : dy[row]) * (rows ? dy[row] : dx[row]);
      const rate = Math.min(MOST_CREEP, weight * spread / length) / Math.max(1, ratio);
      const end = (row + 1) * width - Math.max(0, cols);
      for (let cell = row * width - Math.min(0, cols); cell < end; cell++) {
        const other = cell + step, own = sand[cell], theirs = sand[other];
        if (own + theirs === 0) continue;
        const stir = activity[cell] < activity[other] ? activity[cell] : activity[other];
        let moved = rate * stir * (rock[cell] + own - rock[other] - theirs);
        moved = moved > own ? own : moved * ratio < -theirs ? -theirs / ratio : moved;
        sand[cell] = own - moved, sand[other] = theirs + moved * ratio;
      }
    }
  }
}

/**
 * One sweep: wherever the upwind gradient (Rouy and Tourin 1992) exceeds `steepest`, sand slides to
 * the two lower neighbours until it is `repose`. Only runs that are `restless` are looked at, and
 * those that may still be are marked. Returns the volume lost.
 */
export function avalanche(
  { width, height, rock, dx, dy, wraps, closed }: Slopes,
  sand: Float32Array,
  restless: Uint8Array,
  { steepest, repose, backward }: { steepest: number; repose: number; backward: boolean },
): number {
  const limit = steepest * steepest, step = backward ? -1 : 1, seam = wraps ? width - 1 : 0;
  let lost = 0;
  const runs = Math.ceil(width / RUN);
  for (let turn = 0; turn < restless.length; turn++) {
    const run = backward ? restless.length - 1 - turn : turn;
    if (!restless[run]) continue;
    const row = Math.floor(run / runs), start = row * width, last = start + width - 1;
    const first = start + run % runs * RUN, length = Math.min(RUN, last + 1 - first);
    const up = Math.max(0, row - 1), down = Math.min(height - 1, row + 1);
    const above = (up - row) * width, below = (down - row) * width, area = dx[row] * dy[row];
    const perX = 1 / (dx[row] * dx[row]), perY = 1 / (dy[row] * dy[row]);
    let slid = false;
    for (
      let count = 0, cell = backward ? first + length - 1 : first;
      count < length;
      count++, cell += step
    ) {
      const depth = sand[cell];
      if (!(depth > 0)) continue;
      const top = rock[cell] + depth;
      const west = cell > start ? cell - 1 : cell + seam,
        east = cell < last ? cell + 1 : cell - seam;
      const toWest = top - rock[west] - sand[west], toEast = top - rock[east] - sand[east];
      const toNorth = top - rock[cell + above] - sand[cell + above];
      const toSouth = top - rock[cell + below] - sand[cell + below];
      let x = toWest > toEast ? toWest : toEast, y = toNorth > toSouth ? toNorth : toSouth;
      x = x > 0 ? x : 0, y = y > 0 ? y : 0;
      const squared = x * x * perX + y * y * perY;
      if (squared <= limit) continue;
      const a = x * perX, b = y * perY, share = a / (a + b), slope = Math.sqrt(squared);
      // The cell falls and its neighbours rise.
      const easing = (a * (1 + share) + b * (2 - share)) / slope;
      sand[cell] = Math.max(0, depth - (slope - repose) / easing);
      const moved = depth - sand[cell], side = toWest > toEast ? west : east;
      const other = toNorth > toSouth ? up : down, under = cell + (other - row) * width;
      if (closed?.[side]) lost += moved * share * area;
      else sand[side] += moved * share;
      if (closed?.[under]) lost += moved * (1 - share) * area;
      else sand[under] += moved * (1 - share) * area / (dx[other] * dy[other]);
      slid ||= moved > 0;
    }
    restless[run] = 0;
    for (let near = up; slid && near <= down; near++) {
      for (let aside = -1; aside <= 1; aside++) {
        restless[near * runs + (run + runs + aside) % runs] = 1;
      }
    }
  }
  return lost;
}

/** Avalanches until no sand is steeper than `steepest`. Returns the volume lost. */
export async function settle(
  slopes: Slopes,
  sand: Float32Array,
  angles: { steepest: number; repose: number },
  context: Context,
): Promise<number> {
  const restless = restlessOn(slopes);
  let lost = 0;
  for (let sweep = 0; restless.includes(1); sweep++) {
    lost += avalanche(slopes, sand, restless, { ...angles, backward: sweep % 2 === 1 });
    await context.progress(sweep / (sweep + 20));
  }
  return lost;
}
