// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// The land between a level's rivers: how steep it is to be, and its ridges.
import { luckOf, Patch } from "./patch";
import {
  add,
  copy,
  Floats,
  floats,
  mark,
  mul,
  positive,
  release,
  sub,
  times,
  zeros,
} from "./planes";
import { blur } from "./stencils";
import { bases, distances, powers } from "./valleys";

// All were chosen by eye, on planets and on real mountains and hills coarsened eightfold.
// The detail against the slope around it: in fine cells, and how much more in cells of many km.
const DETAIL: f32 = 0.83, COARSE_DETAIL: f32 = 0.9, COARSE: f32 = 5000;
// Metres: a hillside. Smaller cells show few new valleys, and get only this share of the detail.
const HILLSIDE: f32 = 90, FINE_SHARE: f32 = 0.3;
// The source's slope grows by this much with each halving of cells wider than `GROWTH_ENDS` metres.
const GROWTH: f32 = 0.25, GROWTH_ENDS: f32 = 500;
// How much the level's own slope counts against that, and a sea floor's against the land's.
const OWN_SHARE: f32 = 0.35, SEA_SHARE: f32 = 0.4;
const ROCK_CONTRAST: f32 = 1.5, ROCK_STREAM = 3;
// Against the fall over a cell, the rise of a ridge for each cell from its streams.
const RIDGES: f32 = 2.2;
// How far a river's banks move to its bed, and how far where they stand high above it.
const BANK_PULL: f32 = 0.5, GORGE_PULL: f32 = 0.8;
// Walls are straightened in these rounds, at this rate, toward this much of the slope around them.
const ROUNDS = 3, RATE: f32 = 0.4, STEEPENING: f32 = 1.1;
// How much creep rounds off everywhere, and how much more it fills hollows.
const CREEP: f32 = 0.2, FILL: f32 = 0.35;

/** The slope of the detail that the next level adds, at each cell of this one. */
export function slopesOf(patch: Patch, roughness: f32): Floats {
  const width = patch.width, height = patch.height, slopes = risesOf(patch, SEA_SHARE);
  const start = mark(), rock = luckOf(patch, ROCK_STREAM), one = f32x4.splat(1);
  blur(slopes, slopes, width, height, 1), blur(rock, rock, width, height, 2);
  for (let row = 0, cell = 0; row < height; row++) {
    const size = patch.sizes[row], small = HILLSIDE / size;
    let growth: f32 = 1;
    for (let level = 0, above = size; level < patch.level; level++, above *= 2) {
      growth *= 1 + GROWTH * above / (above + GROWTH_ENDS);
    }
    const gain = roughness * (DETAIL + COARSE_DETAIL * size / (size + COARSE)) *
      (FINE_SHARE + (1 - FINE_SHARE) / (1 + small * small));
    for (const end = cell + width; cell < end; cell += 4) {
      // A floodplain among mountains stays flat.
      const own = times(1 / size, slopes.four(cell)), rugged = patch.ruggedness.four(cell);
      const due = f32x4.pmin(times(growth, rugged), add(times(4, own), times(0.3, rugged)));
      const slope = add(times(OWN_SHARE, own), times(1 - OWN_SHARE, due));
      // No slope stands much beyond 35°.
      const standing = f32x4.div(slope, f32x4.sqrt(add(one, times(2, mul(slope, slope)))));
      const strength = f32x4.pmax(
        f32x4.splat(0.2),
        add(one, times(ROCK_CONTRAST, rock.four(cell))),
      );
      slopes.setFour(cell, times(gain, mul(standing, strength)));
    }
  }
  release(start);
  return slopes;
}

function squares(a: v128, b: v128): v128 {
  return add(mul(a, a), mul(b, b));
}

/** The rise over one cell, to both sides, so that a crest or a valley floor has that of its walls. */
function risesOf(patch: Patch, seaShare: f32): Floats {
  const width = patch.width, heights = patch.heights, rises = zeros(width * patch.height);
  for (let row = 1; row < patch.height - 1; row++) {
    const squared = patch.aspects[row] * patch.aspects[row], first = row * width;
    for (let cell = first; cell < first + width; cell += 4) {
      const here = heights.four(cell);
      const x = squares(sub(heights.four(cell - 1), here), sub(heights.four(cell + 1), here));
      const y = squares(
        sub(heights.four(cell - width), here),
        sub(heights.four(cell + width), here),
      );
      const rise = f32x4.sqrt(add(times(0.5 / squared, x), times(0.5 * squared, y)));
      const isWet = f32x4.le(here, f32x4.splat(0));
      rises.setFour(cell, v128.bitselect(times(seaShare, rise), rise, isWet));
    }
    rises[first] = 0, rises[first + width - 1] = 0;
  }
  return rises;
}

/** Raises ridges between the streams, and makes their walls plane. */
export function shapeHillsides(patch: Patch, falls: Floats, roughness: f32): void {
  const start = mark(), width = patch.width, height = patch.height, cells = width * height;
  const heights = patch.heights, one = f32x4.splat(1);
  for (let cell = 0; cell < cells; cell += 4) {
    distances.setFour(cell, positive(distances.four(cell)));
  }
  const near = blur(floats(cells), distances, width, height, 1);
  const usual = blur(floats(cells), near, width, height, 3);
  for (let cell = 0; cell < cells; cell += 4) {
    const ridge = sub(times(0.5, add(distances.four(cell), near.four(cell))), usual.four(cell));
    heights.setFour(cell, add(heights.four(cell), times(RIDGES, mul(falls.four(cell), ridge))));
  }
  const talus = risesOf(patch, 1), rates = usual, strength = min<f32>(1, roughness);
  blur(talus, talus, width, height, 2);
  for (let cell = 0; cell < cells; cell += 4) {
    const distance = distances.four(cell), own = heights.four(cell);
    const rise = times(STEEPENING, talus.four(cell));
    const pin = f32x4.pmin(one, positive(times(1.25, sub(f32x4.splat(1.3), distance))));
    const gap = sub(add(bases.four(cell), mul(rise, distance)), own);
    const deep = f32x4.pmin(f32x4.splat(0), add(gap, times(0.5, rise)));
    const bank = times(strength * BANK_PULL, mul(pin, f32x4.pmin(rise, sub(gap, deep))));
    const gorge = times(GORGE_PULL, mul(positive(sub(one, times(0.45, distance))), deep));
    // All of it fades out under the sea.
    const dry = f32x4.pmin(one, positive(add(one, f32x4.div(own, add(rise, f32x4.splat(1e-9))))));
    heights.setFour(cell, add(own, mul(mul(dry, powers.four(cell)), add(bank, gorge))));
    talus.setFour(cell, rise), rates.setFour(cell, times(strength * RATE, mul(dry, sub(one, pin))));
  }
  for (let round = 0; round < ROUNDS; round++) {
    straighten(patch, copy(near, heights, cells), talus, rates);
  }
  const soft = blur(near, heights, width, height, 1), softer = blur(usual, soft, width, height, 1);
  for (let cell = 0; cell < cells; cell += 4) {
    const own = heights.four(cell), hollow = sub(soft.four(cell), own);
    const creep = times(CREEP, add(hollow, sub(soft.four(cell), softer.four(cell))));
    heights.setFour(cell, add(own, add(creep, times(FILL, positive(hollow)))));
  }
  release(start);
}

/** The square of how far the lower of two opposite neighbours lies below. */
function dropOf(heights: Floats, cell: i32, step: i32): v128 {
  const lower = f32x4.pmin(heights.four(cell - step), heights.four(cell + step));
  const drop = positive(sub(heights.four(cell), lower));
  return mul(drop, drop);
}

/**
 * Moves each cell toward standing at its talus above the ground below it, which makes walls plane
 * and crests sharp: a step of the eikonal equation, upwind along the axes and the diagonals.
 */
function straighten(patch: Patch, last: Floats, talus: Floats, rates: Floats): void {
  const width = patch.width, heights = patch.heights;
  for (let row = 1; row < patch.height - 1; row++) {
    const perY = patch.aspects[row] * patch.aspects[row], perX: f32 = 1 / perY, first = row * width;
    for (let cell = first; cell < first + width; cell += 4) {
      const x = inline.always(dropOf(last, cell, 1)), y = inline.always(dropOf(last, cell, width));
      const p = inline.always(dropOf(last, cell, width + 1));
      const q = inline.always(dropOf(last, cell, width - 1));
      const straight = add(times(0.6 * perX, x), times(0.6 * perY, y));
      const slope = f32x4.sqrt(add(straight, times(0.4 / (perX + perY), add(p, q))));
      heights.setFour(
        cell,
        add(last.four(cell), mul(rates.four(cell), sub(talus.four(cell), slope))),
      );
    }
    heights[first] = last[first], heights[first + width - 1] = last[first + width - 1];
  }
}
