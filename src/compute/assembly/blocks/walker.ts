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
  return wraps ? to + (width & to >> 31) - select(width, 0, to >= width) : to;
}

export function rowBeside(row: i32, way: i32): i32 {
  return row + load<i32>(ways + (<usize> way << 2), 4 * FAR);
}

export function heightBeside(slot: usize, way: i32): f32 {
  return load<f32>(heights + slot + load<usize>(ways + (<usize> way << 2), 8 * FAR));
}

/** A word of each cell at the sides of one, in the order of the ways. */
function sidesOf(at: usize): v128 {
  const down = <usize> (width + 2 * HALO) << 2;
  const across = v128.load(at - 4), beside = v128.shuffle<i32>(across, across, 2, 0, 0, 0);
  return v128.load32_lane(at - down, v128.load32_lane(at + down, beside, 2), 3);
}

function cornersOf(at: usize): v128 {
  const down = <usize> (width + 2 * HALO) << 2;
  return v128.shuffle<i32>(v128.load(at + down - 4), v128.load(at - down - 4), 2, 4, 0, 6);
}

function fallsTo(there: v128, slot: usize): v128 {
  return f32x4.sub(v128.load32_splat(heights + slot), there);
}

function swapped(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 1, 0, 3, 2);
}

export function sideFalls(slot: usize): v128 {
  return fallsTo(inline.always(sidesOf(heights + slot)), slot);
}

/**
 * How many blocks a column stands above its four neighbours (`sign` −1: below them), as far as
 * weathering put it there. A bump or a hollow of the original ground does not count.
 */
export function protrusion(slot: usize, row: i32, falls: v128, sign: f32): f32 {
  const gains = i32x4.sub(v128.load32_splat(gained + slot), inline.always(sidesOf(gained + slot)));
  const made = f32x4.convert_i32x4_s(gains);
  // Across and along, as found and as made. Only an axis with ground on both sides counts.
  const axes = f32x4.add(
    v128.shuffle<f32>(falls, made, 0, 2, 4, 6),
    v128.shuffle<f32>(falls, made, 1, 3, 5, 7),
  );
  const whole = f32x4.eq(axes, axes),
    counted = v128.and(axes, v128.shuffle<i32>(whole, whole, 0, 1, 0, 1));
  const quarter: f32 = sign / 4,
    scale = f32x4.replace_lane(f32x4.splat(quarter), 0, quarter / thicknessIn(row));
  const both = f32x4.mul(f32x4.add(counted, swapped(counted)), scale);
  return f32x4.extract_lane(f32x4.pmin(both, v128.shuffle<f32>(both, both, 2, 2, 2, 2)), 0);
}

/** Whether a block that goes this way can come to rest. */
export function holds(col: i32, row: i32, way: i32): bool {
  const slot = slotOf(inline.always(colBeside(col, way)), rowBeside(row, way));
  const falls = inline.always(sideFalls(slot));
  return inline.always(protrusion(slot, rowBeside(row, way), falls, 1)) <= PERCH;
}

/**
 * The falls along four ways, as integers of the same order, or 0 where they are not too steep. The
 * last five bits give way to the way's number, shuffled by `tie` so that equals are equally likely.
 */
function ranked(falls: v128, row: i32, first: i32, repose: f32, tie: i32): v128 {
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

function tieOf(bits: i32): i32 {
  return bits >>> 8 & 31;
}

/** Stores the ranks of the near ways at `ranks`, and tells whether any is steep enough. */
export function rankNear(
  slot: usize,
  row: i32,
  falls: v128,
  repose: f32,
  bits: i32,
  ranks: usize,
): bool {
  const sides = inline.always(ranked(falls, row, 0, repose, tieOf(bits)));
  const diagonal = fallsTo(inline.always(cornersOf(heights + slot)), slot);
  const skipped = i32(v128.any_true(sides)) & i32((bits & 255) >= CORNER_ODDS);
  const corners = v128.and(
    inline.always(ranked(diagonal, row, 4, repose, tieOf(bits))),
    i32x4.splat(skipped - 1),
  );
  v128.store(ranks, sides);
  v128.store(ranks, corners, 16);
  return v128.any_true(v128.or(sides, corners));
}

/** The near way to the lowest cell that lies steeply enough below, or -1. */
export function dropNear(col: i32, row: i32, bits: i32, ranks: usize): i32 {
  let sides = v128.load(ranks), corners = v128.load(ranks, 16);
  for (let best: i32; (best = inline.always(greatest(i32x4.max_s(sides, corners)))) != 0;) {
    const way = best & 31 ^ tieOf(bits);
    if (inline.always(lands(col, row, slotOf(col, row), way))) return way;
    sides = without(sides, best), corners = without(corners, best);
  }
  return -1;
}

/** The same for the far ring. */
export function dropFar(col: i32, row: i32, repose: f32, bits: i32): i32 {
  const slot = slotOf(col, row), tie = tieOf(bits), down = <usize> (width + 2 * HALO) << 2;
  const at = heights + slot, north = at - 2 * down, south = at + 2 * down;
  let a = v128.load32_lane(at - 8, v128.load32_zero(at, 8), 1);
  a = v128.load32_lane(north, v128.load32_lane(south, a, 2), 3);
  let b = v128.load32_lane(at - down - 8, v128.load32_zero(at + down, 8), 1);
  b = v128.load32_lane(north + 4, v128.load32_lane(south - 4, b, 2), 3);
  let c = v128.load32_lane(north - 4, v128.load32_zero(south, 4), 1);
  c = v128.load32_lane(at - down + 8, v128.load32_lane(at + down - 8, c, 2), 3);
  a = inline.always(ranked(fallsTo(a, slot), row, 8, repose, tie));
  b = inline.always(ranked(fallsTo(b, slot), row, 12, repose, tie));
  c = inline.always(ranked(fallsTo(c, slot), row, 16, repose, tie));
  // The far corners count only when nothing else does.
  if (!v128.any_true(v128.or(a, v128.or(b, c)))) {
    a = v128.load32_lane(north - 8, v128.load32_zero(south, 8), 1);
    a = v128.load32_lane(north + 8, v128.load32_lane(south - 8, a, 2), 3);
    a = inline.always(ranked(fallsTo(a, slot), row, 20, repose, tie));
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
