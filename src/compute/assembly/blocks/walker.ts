// Finds where a block drops to. A way is one of the 24 offsets within two cells, in the order of
// `WAYS` in src/erosion/blocks/tables.ts: six groups of four, of which two make the near ring.
import { gained, HALO, heights, slotOf, thicknessIn, width, wraps } from "./columns";

export const NEAR = 8, FAR = 24;
// The near corners count in this many of 256 attempts, which makes the ring round.
const CORNER_ODDS = 150;
// In blocks. A column that protrudes more sheds what lands on it. Chosen by eye on smooth hills.
const PERCH: f32 = 0.5;

// For each way: its step in columns, in rows and in bytes, and the bytes to the near cell that it
// passes over. Then its length in each row.
let ways: usize, lengths: usize;

export function setWalker(waysAt: usize, lengthsAt: usize): void {
  ways = waysAt, lengths = lengthsAt;
}

export function colBeside(col: i32, way: i32): i32 {
  const to = col + load<i32>(ways + (<usize> way << 2));
  return wraps ? (to + width) % width : to;
}

export function rowBeside(row: i32, way: i32): i32 {
  return row + load<i32>(ways + (<usize> way << 2), 4 * FAR);
}

export function heightBeside(slot: usize, way: i32): f32 {
  return load<f32>(heights + slot + load<usize>(ways + (<usize> way << 2), 8 * FAR));
}

/**
 * Whether a column stands more than `blocks` above its four neighbours (`sign` −1: below them),
 * and weathering put it there. A bump or a hollow of the original ground does not count.
 */
export function protrudes(col: i32, row: i32, sign: f32, blocks: f32): bool {
  const slot = slotOf(col, row), down = <usize> (width + 2 * HALO) << 2;
  const z = heights + slot, here: f32 = 2 * load<f32>(z), n = gained + slot, own = 2 * load<i32>(n);
  const across = here - load<f32>(z - 4) - load<f32>(z, 4);
  const along = here - load<f32>(z - down) - load<f32>(z + down);
  // Only an axis with ground on both sides counts.
  const hasAcross = -i32(across == across), hasAlong = -i32(along == along);
  const found = reinterpret<f32>(reinterpret<i32>(across) & hasAcross) +
    reinterpret<f32>(reinterpret<i32>(along) & hasAlong);
  const made = (own - load<i32>(n - 4) - load<i32>(n, 4) & hasAcross) +
    (own - load<i32>(n - down) - load<i32>(n + down) & hasAlong);
  return <bool> (i32(sign * <f32> made > 4 * blocks) &
    i32(sign * found > 4 * blocks * thicknessIn(row)));
}

/** Whether a block that goes this way can come to rest. */
export function holds(col: i32, row: i32, way: i32): bool {
  const toCol = inline.always(colBeside(col, way));
  return !inline.always(protrudes(toCol, rowBeside(row, way), 1, PERCH));
}

/**
 * The falls along four ways, as integers of the same order, or 0 where they are not too steep. The
 * last five bits give way to the way's number, shuffled by `tie` so that equals are equally likely.
 */
function steepFalls(slot: usize, row: i32, first: i32, repose: f32, tie: i32): v128 {
  let there = f32x4.splat(inline.always(heightBeside(slot, first)));
  there = f32x4.replace_lane(there, 1, inline.always(heightBeside(slot, first + 1)));
  there = f32x4.replace_lane(there, 2, inline.always(heightBeside(slot, first + 2)));
  there = f32x4.replace_lane(there, 3, inline.always(heightBeside(slot, first + 3)));
  const falls = f32x4.sub(v128.load32_splat(heights + slot), there);
  const runs = v128.load(lengths + (<usize> (FAR * row + first) << 2));
  const steep = f32x4.gt(falls, f32x4.mul(runs, f32x4.splat(repose)));
  const numbers = v128.xor(i32x4(0, 1, 2, 3), i32x4.splat(first ^ tie));
  return v128.and(v128.or(v128.and(falls, i32x4.splat(~31)), numbers), steep);
}

function greatest(lanes: v128): i32 {
  const pairs = i32x4.max_s(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(i32x4.max_s(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2)), 0);
}

function without(lanes: v128, value: i32): v128 {
  return v128.andnot(lanes, i32x4.eq(lanes, i32x4.splat(value)));
}

/** The block must not end higher than it was, nor perch. */
function lands(col: i32, row: i32, slot: usize, way: i32): bool {
  const fall = load<f32>(heights + slot) - inline.always(heightBeside(slot, way));
  return fall > thicknessIn(row) && fall > thicknessIn(rowBeside(row, way)) &&
    inline.always(holds(col, row, way));
}

/** The way to the lowest cell of the nearest ring that lies more steeply below than `repose`, or -1. */
export function drop(col: i32, row: i32, repose: f32, reach: i32, bits: i32): i32 {
  const slot = slotOf(col, row), tie = bits >>> 8 & 31;
  let sides = inline.always(steepFalls(slot, row, 0, repose, tie));
  let corners = inline.always(steepFalls(slot, row, 4, repose, tie));
  const skipped = i32(v128.any_true(sides)) & i32((bits & 255) >= CORNER_ODDS);
  corners = v128.and(corners, i32x4.splat(skipped - 1));
  for (let best: i32; (best = inline.always(greatest(i32x4.max_s(sides, corners)))) != 0;) {
    if (inline.always(lands(col, row, slot, best & 31 ^ tie))) return best & 31 ^ tie;
    sides = without(sides, best), corners = without(corners, best);
  }
  return reach > NEAR ? dropFar(col, row, slot, repose, tie) : -1;
}

function dropFar(col: i32, row: i32, slot: usize, repose: f32, tie: i32): i32 {
  let a = inline.always(steepFalls(slot, row, 8, repose, tie));
  let b = inline.always(steepFalls(slot, row, 12, repose, tie));
  let c = inline.always(steepFalls(slot, row, 16, repose, tie));
  // The far corners count only when nothing else does.
  if (!v128.any_true(v128.or(a, v128.or(b, c)))) {
    a = inline.always(steepFalls(slot, row, 20, repose, tie));
  }
  for (let best: i32; (best = inline.always(greatest(i32x4.max_s(a, i32x4.max_s(b, c))))) != 0;) {
    const way = best & 31 ^ tie;
    // No block jumps a wall.
    const between = heights + slot + load<usize>(ways + (<usize> way << 2), 12 * FAR);
    if (load<f32>(between) <= load<f32>(heights + slot) && lands(col, row, slot, way)) return way;
    a = without(a, best), b = without(b, best), c = without(c, best);
  }
  return -1;
}
