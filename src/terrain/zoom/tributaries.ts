// The streams that a level adds: the land between its rivers is routed to them.
import { floodFromOutlets } from "./flooding.ts";
import { DRY, MOUTH, type Patch, RIVER_CELLS, type Spacing, stepsIn } from "./patch.ts";

/** In cells. No new stream is longer, which few would be, since rivers lie closer than this. */
export const LONGEST_STREAM = 13;

// By eye, against the fall over one cell: the rise across a filled hollow, and a new bed's depth.
const FLAT_RISE = 0.08, DEPTH = 0.3;

/**
 * Adds them to the patch, gives every cell its catchment, and returns the new nodes. Water runs on
 * `surface`; `falls` is the usual fall over a cell, and `luck` a number from −1 to 1.
 */
export function addTributaries(
  patch: Patch,
  surface: Float32Array,
  falls: Float32Array,
  luck: Float32Array,
  spacing: Spacing,
): Int32Array {
  const { codes, beds, voids, heights } = patch, cells = codes.length;
  const levels = new Float32Array(cells), rises = new Float32Array(cells);
  const outlets = new Uint8Array(cells);
  for (let cell = 0; cell < cells; cell++) {
    const isRiver = codes[cell] !== DRY, isOutlet = isRiver || voids[cell] || heights[cell] <= 0;
    outlets[cell] = Number(isOutlet);
    levels[cell] = !isOutlet ? Infinity : isRiver ? beds[cell] : surface[cell];
    if (isRiver) surface[cell] = beds[cell];
    rises[cell] = FLAT_RISE * falls[cell] * (1.2 + luck[cell]) + 1e-6 * Math.abs(surface[cell]);
  }
  floodFromOutlets(levels, surface, rises, patch, LONGEST_STREAM);
  const ways = steepestWays(patch, levels, outlets, luck, spacing);
  const order = fromOutletsUp(patch, ways, outlets);
  return markStreams(patch, { order, ways, outlets, levels }, falls, spacing);
}

function steepestWays(
  patch: Patch,
  levels: Float32Array,
  outlets: Uint8Array,
  luck: Float32Array,
  { aspects }: Spacing,
): Uint8Array {
  const { width, height, codes } = patch, steps = stepsIn(patch);
  const ways = new Uint8Array(levels.length).fill(DRY);
  for (let row = 1; row < height - 1; row++) {
    const perX = 1 / aspects[row], perY = aspects[row], perXY = 1 / Math.hypot(perX, perY);
    for (let cell = row * width + 1, end = cell + width - 2; cell < end; cell++) {
      const here = levels[cell];
      if (outlets[cell] || here === Infinity) continue;
      // Diagonals count as longer or shorter by chance, as in Rho8.
      const slant = perXY * (1 + 0.2 * luck[cell]);
      let steepest = 0, way = DRY;
      for (let code = 0; code < 8; code++) {
        const slope = (here - levels[cell + steps[code]]) *
          (code & 1 ? slant : code & 2 ? perY : perX);
        if (slope > steepest) steepest = slope, way = code;
      }
      if (way < MOUTH && way & 1) {
        // A stream joins a river that it would cross.
        const left = way - 1, right = way + 1 & 7;
        if (codes[cell + steps[left]] === (way + 2 & 7) && levels[cell + steps[right]] < here) {
          way = right;
        } else if (
          codes[cell + steps[right]] === (way + 6 & 7) && levels[cell + steps[left]] < here
        ) way = left;
      }
      ways[cell] = way;
    }
  }
  return ways;
}

/** The cells within `LONGEST_STREAM` steps of an outlet, by their number of steps. */
function fromOutletsUp(patch: Patch, ways: Uint8Array, outlets: Uint8Array): Int32Array {
  const steps = stepsIn(patch), order = new Int32Array(ways.length);
  const depths = outlets.slice(), waiting = new Int32Array(ways.length);
  let left = 0, count = 0;
  for (let cell = 0; cell < ways.length; cell++) {
    waiting[left] = cell;
    left += Number(ways[cell] < MOUTH);
  }
  for (let depth = 1; depth <= LONGEST_STREAM; depth++) {
    let kept = 0;
    for (let at = 0; at < left; at++) {
      const cell = waiting[at], ready = Number(depths[cell + steps[ways[cell]]] === depth);
      depths[cell] = ready * (depth + 1);
      order[count] = waiting[kept] = cell;
      count += ready, kept += 1 - ready;
    }
    left = kept;
  }
  return order.subarray(0, count);
}

interface Routed {
  readonly order: Int32Array;
  readonly ways: Uint8Array;
  readonly outlets: Uint8Array;
  readonly levels: Float32Array;
}

function markStreams(
  patch: Patch,
  { order, ways, outlets, levels }: Routed,
  falls: Float32Array,
  spacing: Spacing,
): Int32Array {
  const { width, height, codes, beds, areas } = patch, steps = stepsIn(patch);
  const counts = new Uint16Array(ways.length).fill(1), streams = new Int32Array(ways.length);
  for (let at = order.length - 1; at >= 0; at--) {
    const cell = order[at], next = cell + steps[ways[cell]];
    if (!outlets[next]) counts[next] += counts[cell];
  }
  for (let row = 0, cell = 0; row < height; row++) {
    for (const end = cell + width; cell < end; cell++) {
      if (codes[cell] === DRY) areas[cell] = counts[cell] * spacing.areas[row];
    }
  }
  let count = 0;
  for (let at = 0; at < order.length; at++) {
    const cell = order[at], next = cell + steps[ways[cell]];
    if (counts[cell] < RIVER_CELLS) continue;
    if (codes[next] === DRY) codes[next] = MOUTH, beds[next] = levels[next];
    // A river's catchment is settled, so no new tributary may seem to be the larger.
    if (codes[next] !== MOUTH) areas[cell] = Math.min(areas[cell], 0.95 * areas[next]);
    else areas[next] = Math.max(areas[next], areas[cell]);
    const depth = DEPTH * falls[cell];
    const least = beds[next] + 0.3 * (levels[cell] - levels[next]);
    beds[cell] = Math.max(least, levels[cell] - depth, 0.4 * levels[cell]);
    codes[cell] = ways[cell];
    streams[count++] = cell;
  }
  return streams.subarray(0, count);
}
