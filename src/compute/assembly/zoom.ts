// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// One level of a zoom from the last. Every step reaches only a few cells, so a window of a level is
// the same to the bit from whichever larger window of its parent it is made.
import { fillHollows, liftBeds, raiseBanks, sinkBeds } from "./zoom/beds";
import { inherit, roundBends, taperHeads } from "./zoom/courses";
import { flood } from "./zoom/flooding";
import { shapeHillsides, slopesOf } from "./zoom/hillsides";
import { holdMeans, keepCoast, noteOwed, repay } from "./zoom/holding";
import { close, nodesOf, Patch } from "./zoom/patch";
import { copy, Floats, floats, lesser, times, zeros } from "./zoom/planes";
import { double, doubled, SHARP, SHORES, SOFT } from "./zoom/stencils";
import { addTributaries } from "./zoom/tributaries";
import { clearValleys, traceValleys } from "./zoom/valleys";

export { newPatch } from "./zoom/patch";
export { floats, release } from "./zoom/planes";

// What finer levels owe is too little to move the mean of a cell of the source.
const REPAYING_LEVELS = 4;
// Metres above the sea.
const SHORE: f32 = 0.01;

/** `leeway` is how far the coast may move, and below 0 without a sea. */
export function descend(
  parent: Patch,
  child: Patch,
  roughness: f32,
  leeway: f32,
  flatSea: bool,
  last: bool,
): void {
  const width = parent.width, height = parent.height, floor: f32 = flatSea ? 0 : -Infinity;
  close(parent);
  if (parent.level > 0 && parent.level < REPAYING_LEVELS) repay(parent);
  const slopes = slopesOf(parent, roughness), falls = fallsOf(slopes, parent, child);
  enlarge(parent, child);
  inherit(parent, child, slopes, min<f32>(1, 2 * roughness));
  clearValleys(4 * width * height);
  const rivers = nodesOf(child);
  roundBends(child, rivers), traceValleys(child, rivers);
  const streams = addTributaries(child, rivers, falls);
  roundBends(child, streams), traceValleys(child, streams);
  shapeHillsides(child, falls, roughness);
  holdMeans(parent, child, floor);
  raiseBanks(child, falls);
  const nodes = nodesOf(child);
  taperHeads(child, nodes);
  sinkBeds(child, nodes, falls);
  fillHollows(child, nodes, falls);
  if (leeway >= 0) {
    const smooth = doubled(parent.heights, width, height, SOFT);
    keepCoast(child, smooth, 1, leeway);
    // A cell of flat sea has no depth to make up for land in it.
    keepCoast(child, smooth, -1, flatSea && child.level <= 2 ? 0 : leeway);
  }
  liftBeds(child, nodes, falls, last);
  if (child.level < REPAYING_LEVELS) noteOwed(parent, child, floor);
}

/** The fall over one cell of the child, from `slopes` on its parent. */
function fallsOf(slopes: Floats, parent: Patch, child: Patch): Floats {
  const falls = doubled(slopes, parent.width, parent.height, SOFT);
  for (let row = 0, cell = 0; row < child.height; row++) {
    for (const end = cell + child.width; cell < end; cell += 4) {
      falls.setFour(cell, times(child.sizes[row], falls.four(cell)));
    }
  }
  return falls;
}

function enlarge(parent: Patch, child: Patch): void {
  const width = parent.width, height = parent.height, from = parent.voids, to = child.voids;
  double(child.heights, parent.heights, width, height, SHORES);
  double(child.ruggedness, parent.ruggedness, width, height, SOFT);
  double(child.inland, parent.inland, width, height, SHARP);
  for (let row = 0, cell = 0; row < 2 * height; row++) {
    for (let col = 0; col < 2 * width; col++) to[cell++] = from[(row >> 1) * width + (col >> 1)];
  }
}

/** The `ground` of any grid, cut down to the `levels` of its rivers, and with its pits filled. */
export function drain(ground: Floats, levels: Floats, width: i32, height: i32, reach: i32): void {
  const cells = width * height, floors = copy(floats(cells), ground, cells), rises = floats(cells);
  for (let cell = 0; cell < cells; cell++) {
    const own = ground[cell];
    rises[cell] = 1e-4 + 2e-7 * abs(own);
    if (own > 0) {
      // A river below the sea leaves the coast where it is.
      if (levels[cell] < SHORE) levels[cell] = lesser(SHORE, own);
      floors[cell] = lesser(own, levels[cell]);
    } else {
      const level: f32 = own == own ? 0 : Infinity;
      levels[cell] = level, floors[cell] = level, rises[cell] = 0;
    }
  }
  flood(levels, floors, rises, zeros(cells), width, height, reach);
  for (let cell = 0; cell < cells; cell++) {
    if (ground[cell] > 0 && levels[cell] < Infinity) ground[cell] = levels[cell];
  }
}
