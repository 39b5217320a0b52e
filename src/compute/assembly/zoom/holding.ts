// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// What a level keeps of its parent: its mean heights and its coast. `floor` is 0 under a flat sea,
// whose made-up depths do not count.
import { Patch } from "./patch";
import { add, Floats, floats, greater, lesser, mark, mul, release, sub, times } from "./planes";
import { double, doubled, halved, SHARP, SOFT } from "./stencils";
import { distances } from "./valleys";

// The share of a correction that a river takes, against one for each cell away from it.
const RIVER_SHARE: f32 = 0.6;
// How much of what each parent's cell lacks is made good, on level 2 and below it. With all of it,
// new valleys could be no wider than two cells; with none, finer runs would stray from coarser.
const SECOND_HOLD: f32 = 0.5, HOLD: f32 = 0.3;
// What a cell far from the coast keeps of its height or depth: a share, and at least these metres.
const FREEBOARD: f32 = 0.3, LEAST_HEIGHT: f32 = 0.01;
const NO_FLOOR: f32 = -Infinity;

/** Spreads what the parent's cells lack over their children, and all that blocks of four lack. */
export function holdMeans(parent: Patch, child: Patch, floor: f32): void {
  const start = mark(), width = parent.width, height = parent.height, cells = 4 * width * height;
  const weights = floats(cells), lifts = floats(cells), level = child.level;
  for (let cell = 0; cell < cells; cell += 4) {
    const far = f32x4.pmin(f32x4.splat(1.5), distances.four(cell));
    weights.setFour(cell, add(f32x4.splat(RIVER_SHARE), far));
  }
  const means = halved(weights, 2 * width, 2 * height, NO_FLOOR);
  for (let pass = 0; pass < (level == 1 ? 3 : 1); pass++) {
    const lacks = divided(lacking(parent, child, floor), means, cells / 4);
    double(lifts, lacks, width, height, pass == 0 ? SOFT : SHARP);
    lift(child, lifts, weights, level == 1 ? 1 : level == 2 ? SECOND_HOLD : HOLD);
  }
  if (level > 1) {
    const lacks = halved(lacking(parent, child, floor), width, height, NO_FLOOR);
    divided(lacks, halved(means, width, height, NO_FLOOR), cells / 16);
    double(lifts, doubled(lacks, width / 2, height / 2, SHARP), width, height, SHARP);
    lift(child, lifts, weights, 1);
  } else if (floor == 0) scaleLand(parent, child);
  release(start);
}

function lacking(parent: Patch, child: Patch, floor: f32): Floats {
  const lacks = halved(child.heights, child.width, child.height, floor);
  for (let cell = 0; cell < parent.width * parent.height; cell += 4) {
    const wanted = f32x4.pmax(f32x4.splat(floor), parent.heights.four(cell));
    lacks.setFour(cell, sub(wanted, lacks.four(cell)));
  }
  return lacks;
}

function divided(values: Floats, by: Floats, cells: i32): Floats {
  for (let at = 0; at < cells; at += 4) values.setFour(at, f32x4.div(values.four(at), by.four(at)));
  return values;
}

function lift(patch: Patch, lifts: Floats, weights: Floats, share: f32): void {
  const heights = patch.heights, cells = patch.width * patch.height;
  for (let cell = 0; cell < cells; cell += 4) {
    const change = times(share, mul(lifts.four(cell), weights.four(cell)));
    heights.setFour(cell, add(heights.four(cell), change));
  }
}

/** Where little of a cell is land, lifts hardly change its mean. So that land is scaled to fit. */
function scaleLand(parent: Patch, child: Patch): void {
  const heights = child.heights, means = halved(heights, child.width, child.height, 0);
  for (let row = 0, cell = 0; row < child.height; row++) {
    for (let col = 0; col < child.width; col++, cell++) {
      const above = (row >> 1) * parent.width + (col >> 1);
      if (heights[cell] <= 0) continue;
      heights[cell] *= greater(-1, lesser(2, parent.heights[above] / (means[above] + 1e-30)));
    }
  }
}

/** The four cells of a block. */
function blockAt(values: Floats, cell: i32, width: i32): v128 {
  return v128.shuffle<f32>(values.four(cell), values.four(cell + width), 0, 1, 4, 5);
}

function sumOf(values: v128): f32 {
  const pairs = add(values, v128.shuffle<f32>(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/**
 * Beyond `leeway` from the source's coast, on the `side` of the land (1) or the sea (−1), a cell
 * keeps a share of its `smooth` height. What that adds to it is taken from the others of its parent.
 */
export function keepCoast(patch: Patch, smooth: Floats, side: f32, leeway: f32): void {
  const width = patch.width, heights = patch.heights, zero = f32x4.splat(0);
  for (let row = 0; row < patch.height; row += 2) {
    for (let cell = row * width; cell < (row + 1) * width; cell += 2) {
      const beyond = sub(times(side, blockAt(patch.inland, cell, width)), f32x4.splat(leeway));
      const share = f32x4.div(beyond, add(beyond, f32x4.splat(0.3 * leeway)));
      const due = times(FREEBOARD * side, mul(share, blockAt(smooth, cell, width)));
      const own = blockAt(heights, cell, width), least = f32x4.pmax(f32x4.splat(LEAST_HEIGHT), due);
      const spare = v128.and(sub(times(side, own), least), f32x4.gt(beyond, zero));
      if (!v128.any_true(f32x4.lt(spare, zero))) continue;
      const lack = f32x4.pmin(zero, spare), room = f32x4.pmax(zero, spare);
      const taken = times(lesser(1, -sumOf(lack) / (sumOf(room) + 1e-30)), room);
      const kept = sub(own, times(side, add(lack, taken)));
      heights[cell] = f32x4.extract_lane(kept, 0), heights[cell + 1] = f32x4.extract_lane(kept, 1);
      heights[cell + width] = f32x4.extract_lane(kept, 2);
      heights[cell + width + 1] = f32x4.extract_lane(kept, 3);
    }
  }
}

export function noteOwed(parent: Patch, child: Patch, floor: f32): void {
  for (let row = 0, cell = 0; row < child.height; row++) {
    const start = (row >> 1) * parent.width;
    for (let col = 0; col < child.width; col++, cell++) {
      const wanted = greater(floor, parent.heights[start + (col >> 1)]);
      child.owed[cell] = wanted - greater(floor, child.heights[cell]);
    }
  }
}

/** Makes good, before the next level is made, what beds and coasts took from blocks of four by four. */
export function repay(patch: Patch): void {
  const start = mark(), width = patch.width, height = patch.height, heights = patch.heights;
  const halves = halved(patch.owed, width, height, NO_FLOOR);
  const lacks = halved(halves, width / 2, height / 2, NO_FLOOR);
  const lifts = doubled(doubled(lacks, width / 4, height / 4, SHARP), width / 2, height / 2, SHARP);
  for (let cell = 0; cell < width * height; cell += 4) {
    heights.setFour(cell, add(heights.four(cell), lifts.four(cell)));
  }
  release(start);
}
