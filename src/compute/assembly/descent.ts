// The way down from each cell of a row, four cells at a time. Codes: src/flow/lattice.ts.
//
// Of two equal cells the one with the smaller index counts as lower. That makes the order total,
// so a flat drains to a few pits instead of being all pits.

const OUTLET = 8, PIT = 9, NODATA = 10, FLAT = 32, RIM = 64;

function storeBytes(to: usize, lanes: v128): void {
  const halves = i16x8.narrow_i32x4_u(lanes, lanes);
  v128.store32_lane(to, i8x16.narrow_i16x8_u(halves, halves), 0);
}

/**
 * The slope to a lower neighbour as a whole number whose last three bits name its direction, so
 * that the greatest is the steepest and the earlier direction wins a tie. -1 if it is not lower.
 */
function rank(z: v128, other: v128, lower: v128, weights: usize, direction: i32): v128 {
  const slope = f32x4.mul(f32x4.sub(z, other), v128.load32_splat(weights + (direction << 2)));
  // A drop so small that its slope rounds to 0 must still beat no drop at all.
  const drop = v128.and(f32x4.lt(other, z), i32x4.splat(8));
  const bits = i32x4.add(v128.and(slope, i32x4.splat(0x7ffffff8)), drop);
  return v128.or(v128.or(bits, i32x4.splat(7 - direction)), v128.not(lower));
}

/** Orders as `rank` does wherever the greatest is not from 0 to 7. A rise is negative by its sign. */
function quickRank(z: v128, other: v128, weights: usize, direction: i32): v128 {
  const slope = f32x4.mul(f32x4.sub(z, other), v128.load32_splat(weights + (direction << 2)));
  return i32x4.sub(v128.or(slope, i32x4.splat(7)), i32x4.splat(direction));
}

/** Each bit of an 8-bit ring moved one place clockwise. */
function turned(ring: v128): v128 {
  return v128.and(v128.or(i32x4.shl(ring, 1), i32x4.shr_u(ring, 7)), i32x4.splat(255));
}

function bitWhere(mask: v128, bit: i32): v128 {
  return v128.and(mask, i32x4.splat(bit));
}

/**
 * `above`, `here` and `below` are rows of heights with one more cell at each end: NaN beyond an
 * open edge, infinity beyond a wall. `outlets` holds a byte for each cell, `weights` the inverse
 * of the eight step lengths. Writes each cell's code, and to `saddles` the ring of its lower
 * neighbours wherever they might lie in another basin than its own. Returns whether any is flat.
 * `first` and `last` are the cells of the row that lie in the first and last column of the grid.
 */
export function descendRow(
  above: usize,
  here: usize,
  below: usize,
  outlets: usize,
  weights: usize,
  codes: usize,
  saddles: usize,
  width: i32,
  first: i32,
  last: i32,
): bool {
  const zero = i32x4.splat(0), firstCol = i32x4.splat(first), lastCol = i32x4.splat(last);
  let anyFlat = zero, cols = i32x4(0, 1, 2, 3);
  for (let col = 0; col < width; col += 4) {
    const at = <usize> col << 2;
    // Adding 0 turns −0 into 0, so that no level step has the sign of a rise.
    const z = f32x4.add(v128.load(here + at, 4), zero);
    const e = v128.load(here + at, 8), w = v128.load(here + at);
    const sw = v128.load(below + at), s = v128.load(below + at, 4), se = v128.load(below + at, 8);
    const nw = v128.load(above + at), n = v128.load(above + at, 4), ne = v128.load(above + at, 8);

    // Across the seam of a planet, east has the smaller index and west the greater.
    const toE = v128.or(f32x4.lt(e, z), v128.and(f32x4.eq(e, z), i32x4.eq(cols, lastCol)));
    const toW = v128.or(f32x4.lt(w, z), v128.andnot(f32x4.eq(w, z), i32x4.eq(cols, firstCol)));
    const toSE = f32x4.lt(se, z), toS = f32x4.lt(s, z), toSW = f32x4.lt(sw, z);
    const toNW = f32x4.le(nw, z), toN = f32x4.le(n, z), toNE = f32x4.le(ne, z);
    cols = i32x4.add(cols, i32x4.splat(4));

    const given = i32x4.extend_low_i16x8_u(
      i16x8.extend_low_i8x16_u(v128.load32_zero(outlets + col)),
    );
    let inland = i32x4.eq(given, zero), flat = zero;

    let steepest = inline.always(quickRank(z, e, weights, 0));
    steepest = i32x4.max_s(steepest, inline.always(quickRank(z, se, weights, 1)));
    steepest = i32x4.max_s(steepest, inline.always(quickRank(z, s, weights, 2)));
    steepest = i32x4.max_s(steepest, inline.always(quickRank(z, sw, weights, 3)));
    steepest = i32x4.max_s(steepest, inline.always(quickRank(z, w, weights, 4)));
    steepest = i32x4.max_s(steepest, inline.always(quickRank(z, nw, weights, 5)));
    steepest = i32x4.max_s(steepest, inline.always(quickRank(z, n, weights, 6)));
    steepest = i32x4.max_s(steepest, inline.always(quickRank(z, ne, weights, 7)));
    let code = v128.bitselect(
      i32x4.splat(PIT),
      v128.andnot(i32x4.splat(7), steepest),
      i32x4.shr_s(steepest, 31),
    );
    const sum = f32x4.add(
      f32x4.add(f32x4.add(f32x4.add(e, se), f32x4.add(s, sw)), z),
      f32x4.add(f32x4.add(w, nw), f32x4.add(n, ne)),
    );
    // Most cells have a clear way down or none at all, and are not near nodata or an outlet.
    const isLevel = i32x4.eq(i32x4.shr_u(steepest, 3), zero);
    if (v128.any_true(v128.or(v128.or(isLevel, given), f32x4.ne(sum, sum)))) {
      steepest = inline.always(rank(z, e, toE, weights, 0));
      steepest = i32x4.max_s(steepest, inline.always(rank(z, se, toSE, weights, 1)));
      steepest = i32x4.max_s(steepest, inline.always(rank(z, s, toS, weights, 2)));
      steepest = i32x4.max_s(steepest, inline.always(rank(z, sw, toSW, weights, 3)));
      steepest = i32x4.max_s(steepest, inline.always(rank(z, w, toW, weights, 4)));
      steepest = i32x4.max_s(steepest, inline.always(rank(z, nw, toNW, weights, 5)));
      steepest = i32x4.max_s(steepest, inline.always(rank(z, n, toN, weights, 6)));
      steepest = i32x4.max_s(steepest, inline.always(rank(z, ne, toNE, weights, 7)));

      const lowest = f32x4.pmin(
        f32x4.pmin(f32x4.pmin(e, se), f32x4.pmin(s, sw)),
        f32x4.pmin(f32x4.pmin(w, nw), f32x4.pmin(n, ne)),
      );
      const highest = f32x4.pmax(
        f32x4.pmax(f32x4.pmax(e, se), f32x4.pmax(s, sw)),
        f32x4.pmax(f32x4.pmax(w, nw), f32x4.pmax(n, ne)),
      );
      const enclosed = v128.and(
        v128.and(
          v128.and(f32x4.eq(e, e), f32x4.eq(se, se)),
          v128.and(f32x4.eq(s, s), f32x4.eq(sw, sw)),
        ),
        v128.and(
          v128.and(f32x4.eq(w, w), f32x4.eq(nw, nw)),
          v128.and(f32x4.eq(n, n), f32x4.eq(ne, ne)),
        ),
      );
      inland = v128.and(enclosed, inland);
      flat = v128.and(f32x4.eq(lowest, z), inland);
      anyFlat = v128.or(anyFlat, flat);

      code = v128.andnot(i32x4.splat(7), steepest);
      code = v128.bitselect(i32x4.splat(PIT), code, i32x4.lt_s(steepest, zero));
      code = v128.or(
        code,
        v128.and(flat, v128.or(i32x4.splat(FLAT), bitWhere(f32x4.gt(highest, z), RIM))),
      );
      code = v128.bitselect(code, i32x4.splat(OUTLET), inland);
      code = v128.bitselect(code, i32x4.splat(NODATA), f32x4.eq(z, z));
    }
    inline.always(storeBytes(codes + col, code));

    const ring = v128.or(
      v128.or(
        v128.or(bitWhere(toE, 1), bitWhere(toSE, 2)),
        v128.or(bitWhere(toS, 4), bitWhere(toSW, 8)),
      ),
      v128.or(
        v128.or(bitWhere(toW, 16), bitWhere(toNW, 32)),
        v128.or(bitWhere(toN, 64), bitWhere(toNE, 128)),
      ),
    );
    // Two side neighbours touch across the corner between them.
    const corners = bitWhere(
      v128.and(inline.always(turned(ring)), v128.or(i32x4.shr_u(ring, 1), i32x4.shl(ring, 7))),
      0xaa,
    );
    const joined = v128.or(ring, corners);
    const starts = v128.andnot(joined, inline.always(turned(joined)));
    const oneGroup = i32x4.eq(v128.and(starts, i32x4.sub(starts, i32x4.splat(1))), zero);
    const plain = v128.andnot(v128.and(oneGroup, inland), flat);
    inline.always(storeBytes(saddles + col, v128.andnot(ring, plain)));
  }
  return v128.any_true(anyFlat);
}
