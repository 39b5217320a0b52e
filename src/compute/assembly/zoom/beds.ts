// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// Keeps the rivers' beds and the ground together. A bed moves only as far as its river falls
// within a few nodes, so it never ceases to fall, and depends on nothing farther away.
import { flood, wallsOf } from "./flooding";
import { MOUTH, Patch } from "./patch";
import {
  add,
  Floats,
  floats,
  greater,
  Ints,
  lesser,
  mark,
  mul,
  positive,
  release,
  sub,
  times,
} from "./planes";
import { bases, distances, powers } from "./valleys";

// A bed keeps this share of its fall when it moves, and of its height above the sea.
const KEPT_FALL: f32 = 0.3, KEPT_HEIGHT: f32 = 0.6;
// By eye, against the fall over a cell: how far a bed lies below the mean of its cell, and the
// slope of a filled hollow or a raised bank.
const DEPTH: f32 = 0.1, FLAT_RISE: f32 = 0.04;
// Against the same. A higher bank, where a river slants down a wall, would show as a scratch.
const HIGHEST_BANK: f32 = 0.5;
const NODES = 3, FILL_REACH = 5, BANK: f32 = 1.2;

/** No ground beside a river lies below it, or the river would leave its course. */
export function raiseBanks(patch: Patch, falls: Floats): void {
  const heights = patch.heights, cells = patch.width * patch.height;
  for (let cell = 0; cell < cells; cell += 4) {
    const distance = distances.four(cell), base = bases.four(cell), own = heights.four(cell);
    const least = add(base, times(FLAT_RISE, mul(falls.four(cell), distance)));
    const isBank = v128.and(f32x4.lt(distance, f32x4.splat(BANK)), f32x4.gt(base, f32x4.splat(0)));
    const rise = f32x4.pmin(times(HIGHEST_BANK, falls.four(cell)), positive(sub(least, own)));
    const lift = v128.and(isBank, mul(powers.four(cell), rise));
    heights.setFour(cell, add(own, lift));
  }
}

export function sinkBeds(patch: Patch, nodes: Ints, falls: Floats): void {
  const start = mark(), count = nodes[-1], codes = patch.codes, beds = patch.beds;
  const wanted = floats(count), kept = floats(count), sunk = floats(count), steps = patch.steps;
  for (let at = 0; at < count; at++) {
    const cell = nodes[at], bed = beds[cell], fall = bed - beds[cell + steps[codes[cell]]];
    const deep = greater(patch.heights[cell] - DEPTH * falls[cell], KEPT_HEIGHT * bed);
    // A mouth sinks freely, and the way out of a hollow not at all.
    wanted[at] = fall < 0 ? bed : lesser(bed, deep);
    kept[at] = fall < 0 || codes[cell] == MOUTH ? -Infinity : KEPT_FALL * fall;
  }
  for (let round = 0; round < NODES; round++) {
    for (let at = 0; at < count; at++) {
      const cell = nodes[at], below = beds[cell + steps[codes[cell]]], ground = patch.heights[cell];
      // Where the sea has come up to it, a river drowns. It would else run out on a dyke.
      const drowns = below <= 0 && ground <= 0;
      sunk[at] = greater(drowns ? lesser(wanted[at], ground) : wanted[at], below + kept[at]);
    }
    for (let at = 0; at < count; at++) beds[nodes[at]] = sunk[at];
  }
  release(start);
}

/** Fills the land that lies too low to drain to the beds. */
export function fillHollows(patch: Patch, nodes: Ints, falls: Floats): void {
  const start = mark(), cells = patch.width * patch.height, heights = patch.heights;
  const levels = floats(cells), floors = floats(cells), rises = floats(cells);
  const zero = f32x4.splat(0), unknown = f32x4.splat(Infinity);
  for (let cell = 0; cell < cells; cell += 4) {
    const own = heights.four(cell);
    levels.setFour(cell, v128.and(unknown, f32x4.gt(own, zero)));
    floors.setFour(cell, positive(own)), rises.setFour(cell, times(FLAT_RISE, falls.four(cell)));
  }
  for (let cell = 0; cell < cells; cell++) if (patch.voids[cell]) levels[cell] = floors[cell];
  // A river's cell drains at its bed, whatever its mean height.
  for (let at = 0; at < nodes[-1]; at++) {
    const cell = nodes[at], bed = greater(0, patch.beds[cell]);
    levels[cell] = bed, floors[cell] = bed;
  }
  flood(levels, floors, rises, wallsOf(patch, nodes), patch.width, patch.height, FILL_REACH);
  for (let cell = 0; cell < cells; cell += 4) {
    const level = levels.four(cell), own = heights.four(cell);
    const counts = v128.and(f32x4.gt(level, zero), f32x4.lt(level, unknown));
    heights.setFour(cell, v128.bitselect(f32x4.pmax(own, level), own, counts));
  }
  release(start);
}

/**
 * Raises the beds toward the ground. On the `last` level that is the highest that a cell of another
 * grid over the node may show, so that only what dams a river is cut.
 */
export function liftBeds(patch: Patch, nodes: Ints, falls: Floats, last: bool): void {
  const start = mark(), count = nodes[-1], codes = patch.codes, beds = patch.beds;
  const heights = patch.heights, width = patch.width, steps = patch.steps;
  const ceilings = floats(count), kept = floats(count), offered = floats(count);
  for (let at = 0; at < count; at++) {
    const cell = nodes[at], code = codes[cell], fall = beds[cell] - beds[cell + steps[code]];
    let ground = heights[cell] - DEPTH * falls[cell];
    if (last && code != MOUTH) {
      const beside = greater(heights[cell - 1], heights[cell + 1]);
      ground = greater(beside, greater(heights[cell - width], heights[cell + width]));
    }
    ceilings[at] = greater(beds[cell], ground);
    kept[at] = fall < 0 || code == MOUTH ? -Infinity : KEPT_FALL * fall;
  }
  for (let round = 0; round < NODES; round++) {
    for (let at = 0; at < count; at++) {
      offered[at] = beds[nodes[at]] - kept[at];
      beds[nodes[at]] = ceilings[at];
    }
    for (let at = 0; at < count; at++) {
      const next = nodes[at] + steps[codes[nodes[at]]];
      beds[next] = lesser(beds[next], offered[at]);
    }
  }
  release(start);
}
