// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// The streams that a level adds: the land between its rivers is routed to them.
import { cornerOf, flood, wallsOf } from "./flooding";
import { DRY, luckOf, MOUTH, newList, Patch } from "./patch";
import {
  add,
  Bytes,
  bytes,
  Floats,
  floats,
  greater,
  Ints,
  ints,
  lesser,
  mark,
  mul,
  positive,
  release,
  sub,
  times,
} from "./planes";
import { blur } from "./stencils";
import { distances } from "./valleys";

// As in src/terrain/zoom/patch.ts.
const RIVER_CELLS = 5;
// In cells. A level's rivers lie within twice `RIVER_CELLS` of any place, and new ones wind.
const LONGEST_STREAM = 13;
// By eye, against the fall over a cell: bumps of the ground, further ones on the sea floor, ones
// that only steer new streams, and the slope that leads those to the nearest river.
const BUMPS: f32 = 0.5, SEA_BUMPS: f32 = 1.5, STEERING: f32 = 1, LEAD: f32 = 0.3;
// The rise across a filled hollow, and a new bed's depth.
const FLAT_RISE: f32 = 0.08, DEPTH: f32 = 0.3;
const BUMPS_STREAM = 2;

/** Roughens the ground, adds the streams, gives every cell its catchment, and returns the new nodes. */
export function addTributaries(patch: Patch, rivers: Ints, falls: Floats): Ints {
  const width = patch.width, height = patch.height, cells = width * height, heights = patch.heights;
  const streams = newList(cells), start = mark(), luck = luckOf(patch, BUMPS_STREAM);
  const surface = blur(floats(cells), luck, width, height, 1);
  const levels = floats(cells), rises = floats(cells), outlets = bytes(cells, 0);
  for (let cell = 0; cell < cells; cell += 4) {
    const fall = falls.four(cell), bump = surface.four(cell), own = luck.four(cell);
    const depth = positive(f32x4.neg(heights.four(cell)));
    const deep = f32x4.div(depth, add(add(depth, fall), f32x4.splat(1e-9)));
    const size = add(f32x4.splat(BUMPS), times(SEA_BUMPS, deep));
    const ground = add(heights.four(cell), mul(mul(size, fall), bump));
    const lead = times(LEAD, sub(positive(distances.four(cell)), f32x4.splat(1)));
    const steered = add(ground, mul(fall, add(times(STEERING, add(bump, times(0.3, own))), lead)));
    const rise = times(FLAT_RISE, mul(fall, add(own, f32x4.splat(1.2))));
    heights.setFour(cell, ground), surface.setFour(cell, positive(steered));
    rises.setFour(cell, add(add(rise, times(3e-6, positive(steered))), f32x4.splat(1e-6)));
    levels.setFour(cell, f32x4.splat(Infinity));
  }
  for (let cell = 0; cell < cells; cell++) {
    if (heights[cell] <= 0) surface[cell] = 0;
    if (heights[cell] <= 0 || patch.voids[cell]) outlets[cell] = 1, levels[cell] = surface[cell];
  }
  for (let at = 0; at < rivers[-1]; at++) {
    const cell = rivers[at], bed = greater(0, patch.beds[cell]);
    outlets[cell] = 1, levels[cell] = bed, surface[cell] = bed;
  }
  const walls = wallsOf(patch, rivers);
  flood(levels, surface, rises, walls, width, height, LONGEST_STREAM);
  const ways = steepestWays(patch, levels, walls, outlets, luck);
  const counts = changetype<Ints>(rises), order = fromOutletsUp(patch, ways, outlets);
  for (let cell = 0; cell < cells; cell++) counts[cell] = 1;
  for (let at = order[-1] - 1; at >= 0; at--) {
    const cell = order[at], next = cell + patch.steps[ways[cell]];
    counts[next] += counts[cell] & outlets[next] - 1;
  }
  for (let row = 0, cell = 0; row < height; row++) {
    for (const end = cell + width; cell < end; cell++) {
      const area = <f32> counts[cell] * patch.cellAreas[row];
      patch.areas[cell] = select<f32>(area, patch.areas[cell], patch.codes[cell] == DRY);
    }
  }
  let count = 0;
  for (let at = 0; at < order[-1]; at++) {
    streams[count] = order[at];
    count += i32(counts[order[at]] >= RIVER_CELLS);
  }
  streams[-1] = count;
  for (let at = 0; at < count; at++) join(patch, streams[at], ways[streams[at]], levels, falls);
  release(start);
  return streams;
}

/** Makes a cell a node, after the one that it flows to. */
function join(patch: Patch, cell: i32, way: i32, levels: Floats, falls: Floats): void {
  const codes = patch.codes, beds = patch.beds, areas = patch.areas, next = cell + patch.steps[way];
  if (codes[next] == DRY) {
    codes[next] = MOUTH, beds[next] = lesser(patch.heights[next], levels[next]);
    patch.across[next] = 0, patch.down[next] = 0;
  }
  // A river's catchment is settled, so no new tributary may seem to be the larger.
  if (codes[next] != MOUTH) areas[cell] = lesser(areas[cell], 0.95 * areas[next]);
  else areas[next] = greater(areas[next], areas[cell]);
  const level = levels[cell], least = beds[next] + 0.3 * (level - levels[next]);
  beds[cell] = greater(least, greater(level - DEPTH * falls[cell], 0.4 * level));
  codes[cell] = way, patch.across[cell] = 0, patch.down[cell] = 0;
}

function steepestWays(
  patch: Patch,
  levels: Floats,
  walls: Floats,
  outlets: Bytes,
  luck: Floats,
): Bytes {
  const width = patch.width, steps = patch.steps;
  const ways = bytes(width * patch.height, DRY), found = floats(width);
  for (let row = 1; row < patch.height - 1; row++) {
    const perY = patch.aspects[row], perX: f32 = 1 / perY, first = row * width;
    const perXY: f32 = 1 / sqrt(perX * perX + perY * perY);
    for (let col = 1; col < width - 1; col += 4) {
      const cell = first + col, here = levels.four(cell);
      // Diagonals count as longer or shorter by chance, as in Rho8. Were one to count as shorter than
      // a side, two streams could cross.
      const chance = times(perXY, add(f32x4.splat(1), times(0.2, luck.four(cell))));
      const slant = f32x4.pmin(chance, f32x4.splat(lesser(perX, perY)));
      let steepest = f32x4.splat(0), way = i32x4.splat(DRY);
      for (let code = 0; code < 8; code++) {
        const perLength = code & 1 ? slant : f32x4.splat(code & 2 ? perY : perX);
        const wall = code & 1 ? walls.four(cell + cornerOf(code, width)) : f32x4.splat(0);
        const slope = mul(sub(here, add(levels.four(cell + steps[code]), wall)), perLength);
        way = v128.bitselect(i32x4.splat(code), way, f32x4.gt(slope, steepest));
        steepest = f32x4.pmax(steepest, slope);
      }
      const isReached = f32x4.lt(here, f32x4.splat(Infinity));
      found.setFour(col, v128.bitselect(way, i32x4.splat(DRY), isReached));
    }
    for (let col = 1; col < width - 1; col++) {
      ways[first + col] = select<i32>(DRY, changetype<Ints>(found)[col], outlets[first + col]);
    }
  }
  return ways;
}

/** The cells within `LONGEST_STREAM` steps of an outlet, by their number of steps. */
function fromOutletsUp(patch: Patch, ways: Bytes, outlets: Bytes): Ints {
  const cells = patch.width * patch.height, steps = patch.steps;
  const order = newList(cells), waiting = ints(cells), depths = bytes(cells, 0);
  memory.copy(changetype<usize>(depths), changetype<usize>(outlets), cells);
  let left = 0, count = 0;
  for (let cell = 0; cell < cells; cell++) {
    waiting[left] = cell;
    left += i32(ways[cell] < MOUTH);
  }
  for (let depth = 1; depth <= LONGEST_STREAM; depth++) {
    let kept = 0;
    for (let at = 0; at < left; at++) {
      const cell = waiting[at], ready = i32(depths[cell + steps[ways[cell]]] == depth);
      depths[cell] = ready * (depth + 1);
      order[count] = cell, waiting[kept] = cell;
      count += ready, kept += 1 - ready;
    }
    left = kept;
  }
  order[-1] = count;
  return order;
}
