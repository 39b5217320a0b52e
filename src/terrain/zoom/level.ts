// One level from the last. Every step reaches only a few cells, so a window of a level is the same
// to the bit from whichever larger window of its parent it is made.
import { Chance } from "./chance.ts";
import { inherit, liftBeds, nodesOf, roundBends } from "./courses.ts";
import { holdMeans, keepBanks, keepCoast, noteOwed, repay } from "./holding.ts";
import { fallsOf, shapeHillsides, slopesOf } from "./hillsides.ts";
import { closed, type Patch, type Rules, spacingOf } from "./patch.ts";
import { blurred, doubled, doubledShores, SHARP, SOFT } from "./stencils.ts";
import { addTributaries } from "./tributaries.ts";
import { noValleys, traceValleys } from "./valleys.ts";

/**
 * In cells of the parent: all that a level reaches. In its own cells, rivers take 13, new streams
 * twice `LONGEST_STREAM` and 7, hillsides 12, the holding of means 16 and the beds 3.
 */
export const HALO = 40;

// By eye, against the fall over a cell: bumps of the ground, further ones that only steer new
// streams, and the slope that leads those to the nearest river.
const BUMPS = 0.5, STEERING = 1, LEAD = 0.3;

export function childOf(rules: Rules, parent: Patch): Patch {
  repay(parent);
  const coarse = spacingOf(rules, parent), chanceAbove = new Chance(rules, parent);
  const slopes = slopesOf(rules, parent, coarse, chanceAbove);
  const patch: Patch = closed({
    level: parent.level + 1,
    ...{ col: 2 * parent.col, row: 2 * parent.row },
    ...{ width: 2 * parent.width, height: 2 * parent.height },
    ...inherit(parent, slopes, coarse, chanceAbove),
    heights: doubledShores(parent.heights, parent),
    owed: new Float32Array(4 * parent.owed.length),
    ruggedness: doubled(parent.ruggedness, parent, SOFT),
    inland: doubled(parent.inland, parent, SHARP),
    voids: doubledVoids(parent),
  });
  const spacing = spacingOf(rules, patch), falls = fallsOf(slopes, parent, spacing);
  const valleys = noValleys(falls.length);
  const rivers = nodesOf(patch.codes), luck = new Chance(rules, patch).field("bumps");
  roundBends(patch, rivers);
  traceValleys(valleys, patch, rivers, spacing);
  const surface = roughen(patch, falls, luck, valleys.distances);
  const shore = rules.hasSea && doubled(parent.heights, parent, SOFT);
  if (shore) keepCoast(rules, patch, shore);
  const streams = addTributaries(patch, surface, falls, luck, spacing);
  roundBends(patch, streams);
  traceValleys(valleys, patch, streams, spacing);
  shapeHillsides(rules, patch, valleys, falls, spacing);
  holdMeans(rules, parent, patch, valleys);
  keepBanks(patch, valleys, falls);
  if (shore) keepCoast(rules, patch, shore);
  noteOwed(rules, parent, patch);
  liftBeds(patch, patch.heights, 3);
  return patch;
}

/** Adds bumps, and returns a yet rougher surface, on which new streams find ways of their own. */
function roughen(
  patch: Patch,
  falls: Float32Array,
  luck: Float32Array,
  distances: Float32Array,
): Float32Array {
  const { heights } = patch, bumps = blurred(luck, patch), surface = new Float32Array(luck.length);
  for (let cell = 0; cell < heights.length; cell++) {
    heights[cell] += BUMPS * falls[cell] * bumps[cell];
    surface[cell] = heights[cell] +
      falls[cell] * (STEERING * (bumps[cell] + 0.3 * luck[cell]) + LEAD * (distances[cell] - 1));
  }
  return surface;
}

function doubledVoids({ voids, width, height }: Patch): Uint8Array {
  const result = new Uint8Array(4 * voids.length);
  if (!voids.includes(1)) return result;
  for (let row = 0, cell = 0; row < 2 * height; row++) {
    const start = (row >> 1) * width;
    for (let col = 0; col < 2 * width; col++) result[cell++] = voids[start + (col >> 1)];
  }
  return result;
}
