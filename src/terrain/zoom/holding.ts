// What a level keeps of its parent: its mean heights, its rivers' banks and its coast.
import type { Patch, Rules } from "./patch.ts";
import { doubled, halved, SHARP, SOFT } from "./stencils.ts";
import type { Valleys } from "./valleys.ts";

// The share of a correction that a river takes, against one for each cell away from it.
const RIVER_SHARE = 0.6;
// How much of what each parent's cell lacks is made good, by level. All of it, and new valleys
// could be no wider than two cells; too little, and a finer run would not average to a coarser.
const HOLDS = [1, 1, 0.5, 0.3];
// What a cell far from the coast keeps of its height or depth: a share, and at least these metres.
const FREEBOARD = 0.3, LEAST_HEIGHT = 0.01;

/** Spreads what the parent's cells lack over their children, and all that blocks of four lack. */
export function holdMeans(
  { flatSea }: Rules,
  parent: Patch,
  patch: Patch,
  { distances }: Valleys,
): void {
  const { heights, level } = patch, floor = flatSea ? 0 : -Infinity;
  const weights = new Float32Array(heights.length);
  for (let cell = 0; cell < heights.length; cell++) {
    weights[cell] = RIVER_SHARE + Math.min(1.5, distances[cell]);
  }
  const means = halved(weights, parent);
  const above = { width: parent.width / 2, height: parent.height / 2 };
  function lacking(): Float32Array {
    const lacks = halved(heights, parent, floor);
    for (let cell = 0; cell < lacks.length; cell++) {
      lacks[cell] = Math.max(floor, parent.heights[cell]) - lacks[cell];
    }
    return lacks;
  }
  function lift(lifts: Float32Array, share: number): void {
    for (let cell = 0; cell < heights.length; cell++) {
      heights[cell] += share * lifts[cell] * weights[cell];
    }
  }
  lift(doubled(divided(lacking(), means), parent, SOFT), HOLDS[level] ?? HOLDS.at(-1));
  if (level === 1) {
    for (let pass = 0; pass < 2; pass++) lift(doubled(divided(lacking(), means), parent, SHARP), 1);
    if (flatSea) scaleLand(parent, patch);
  } else {
    const lacks = divided(halved(lacking(), above), halved(means, above));
    lift(doubled(doubled(lacks, above, SHARP), parent, SHARP), 1);
  }
}

/** Where little of a cell is land, lifts hardly change its mean. So that land is scaled to fit. */
function scaleLand(parent: Patch, { width, height, heights }: Patch): void {
  const means = halved(heights, parent, 0);
  for (let row = 0, cell = 0; row < height; row++) {
    for (let col = 0; col < width; col++, cell++) {
      const above = (row >> 1) * parent.width + (col >> 1), wanted = parent.heights[above];
      if (heights[cell] > 0) heights[cell] *= Math.max(-1, Math.min(2, wanted / means[above]));
    }
  }
}

function divided(values: Float32Array, by: Float32Array): Float32Array {
  for (let cell = 0; cell < values.length; cell++) values[cell] /= by[cell];
  return values;
}

/** No ground beside a river lies below it, or the river would leave its course. */
export function keepBanks(
  { heights }: Patch,
  { distances, bases, powers }: Valleys,
  falls: Float32Array,
): void {
  for (let cell = 0; cell < heights.length; cell++) {
    const least = bases[cell] + 0.05 * falls[cell] * distances[cell];
    if (heights[cell] < least && distances[cell] < 1.2 && bases[cell] > 0) {
      heights[cell] += powers[cell] * (least - heights[cell]);
    }
  }
}

/**
 * Beyond its leeway from the source's coast, land stays land and sea stays sea, by a share of its
 * `smooth` height. What that adds to a cell is taken from the others of its parent.
 */
export function keepCoast(rules: Rules, patch: Patch, smooth: Float32Array): void {
  const { width, height, heights, inland, level } = patch, { coastRoughness } = rules;
  // A cell of flat sea has no depth to make up for land in it.
  const seaward = rules.flatSea && level <= 2 ? 0 : coastRoughness;
  const block = [0, 1, width, width + 1];
  function spareAt(cell: number, side: number): number {
    const leeway = side > 0 ? coastRoughness : seaward, beyond = side * inland[cell] - leeway;
    if (beyond <= 0) return NaN;
    const share = FREEBOARD * beyond / (beyond + 0.3 * leeway);
    return side * heights[cell] - Math.max(LEAST_HEIGHT, share * side * smooth[cell]);
  }
  for (let row = 0; row < height; row += 2) {
    for (let first = row * width, end = first + width; first < end; first += 2) {
      for (let side = -1; side <= 1; side += 2) {
        let lack = 0, room = 0;
        for (let at = 0; at < 4; at++) {
          const spare = spareAt(first + block[at], side);
          if (spare < 0) lack -= spare;
          else if (spare > 0) room += spare;
        }
        for (let at = 0; at < 4 && lack > 0; at++) {
          const cell = first + block[at], spare = spareAt(cell, side);
          heights[cell] -= side * spare * (spare < 0 ? 1 : Math.min(1, lack / room)) || 0;
        }
      }
    }
  }
}

export function noteOwed({ flatSea }: Rules, parent: Patch, patch: Patch): void {
  const { width, height, heights, owed } = patch, wanted = parent.heights;
  for (let row = 0, cell = 0; row < height; row++) {
    const start = (row >> 1) * parent.width;
    for (let col = 0; col < width; col++, cell++) {
      const above = wanted[start + (col >> 1)], own = heights[cell];
      owed[cell] = flatSea ? Math.max(0, above) - Math.max(0, own) : above - own;
    }
  }
}

/** Makes good, before the next level is made, what banks and coasts took from blocks of four by four. */
export function repay(patch: Patch): void {
  const half = { width: patch.width / 2, height: patch.height / 2 };
  const quarter = { width: patch.width / 4, height: patch.height / 4 }, { heights } = patch;
  const lacks = halved(halved(patch.owed, half), quarter);
  const lifts = doubled(doubled(lacks, quarter, SHARP), half, SHARP);
  for (let cell = 0; cell < heights.length; cell++) heights[cell] += lifts[cell];
}
