// The plain loops that every cell of a raster passes through. AssemblyScript; see ../cells.ts.

/** Stores four lanes each of the least value, the greatest, and a mask of NaN. */
export function scan(at: usize, end: usize, result: usize): void {
  let least = f32x4.splat(Infinity), most = f32x4.splat(-Infinity), holes = i32x4.splat(0);
  for (; at < end; at += 32) {
    const a = v128.load(at), b = v128.load(at, 16);
    // With NaN as the second operand, these keep the first.
    least = f32x4.pmin(f32x4.pmin(least, a), b);
    most = f32x4.pmax(f32x4.pmax(most, a), b);
    holes = v128.or(holes, v128.or(f32x4.ne(a, a), f32x4.ne(b, b)));
  }
  v128.store(result, least);
  v128.store(result, most, 16);
  v128.store(result, holes, 32);
}

/** As `scan`, for float64: two lanes of each. */
export function scanWide(at: usize, end: usize, result: usize): void {
  let least = f64x2.splat(Infinity), most = f64x2.splat(-Infinity), holes = i32x4.splat(0);
  for (; at < end; at += 32) {
    const a = v128.load(at), b = v128.load(at, 16);
    least = f64x2.pmin(f64x2.pmin(least, a), b);
    most = f64x2.pmax(f64x2.pmax(most, a), b);
    holes = v128.or(holes, v128.or(f64x2.ne(a, a), f64x2.ne(b, b)));
  }
  v128.store(result, least);
  v128.store(result, most, 16);
  v128.store(result, holes, 32);
}

/** Lists, counting from `first`, the bytes that have a bit of `mask`. Returns their number. */
export function flagged(bytes: usize, count: i32, mask: i8, first: i32, list: usize): i32 {
  const masks = i8x16.splat(mask), none = i8x16.splat(0);
  let found = 0;
  for (let at = 0; at < count; at += 32) {
    const low = i8x16.bitmask(i8x16.ne(v128.and(v128.load(bytes + at), masks), none));
    const high = i8x16.bitmask(i8x16.ne(v128.and(v128.load(bytes + at, 16), masks), none));
    for (let bits = low | high << 16; bits != 0; bits &= bits - 1) {
      store<i32>(list + 4 * found++, first + at + ctz(bits));
    }
  }
  return found;
}

function pairAt(at: usize, wide: bool): v128 {
  return wide ? v128.load(at) : f64x2.promote_low_f32x4(v128.load64_zero(at));
}

/** Stores two lanes each of the sum of the changes, that of their sizes, the greatest and the least. */
export function compare(
  before: usize,
  after: usize,
  bytes: usize,
  wide: bool,
  result: usize,
): void {
  let net = f64x2.splat(0), moved = net, highest = net, lowest = net;
  for (let at: usize = 0; at < bytes; at += wide ? 16 : 8) {
    const both = f64x2.sub(
      pairAt(after + at, wide),
      pairAt(before + at, wide),
    );
    const change = v128.and(both, f64x2.eq(both, both));
    net = f64x2.add(net, change), moved = f64x2.add(moved, f64x2.abs(change));
    highest = f64x2.pmax(highest, change), lowest = f64x2.pmin(lowest, change);
  }
  v128.store(result, net), v128.store(result, moved, 16);
  v128.store(result, highest, 32), v128.store(result, lowest, 48);
}

/** TIFF's predictor 3 for one row of `count` float32. Both may be overrun by 64 bytes. */
export function undoFloatRow(from: usize, to: usize, count: usize, sums: usize): void {
  const zero = i8x16.splat(0), last = i8x16.splat(15);
  let carry = zero;
  for (let i: usize = 0; i < 4 * count; i += 16) {
    let sum = v128.load(from + i);
    sum = i8x16.add(sum, i64x2.shl(sum, 8));
    sum = i8x16.add(sum, i64x2.shl(sum, 16));
    sum = i8x16.add(sum, i64x2.shl(sum, 32));
    sum = i8x16.add(sum, v128.swizzle(sum, i64x2(-1, 0x0707070707070707)));
    v128.store(sums + i, i8x16.add(sum, carry));
    carry = i8x16.add(carry, v128.swizzle(sum, last));
  }
  for (let i: usize = 0; i < count; i += 8) {
    const low = zipBytes(v128.load(sums + 3 * count + i), v128.load(sums + 2 * count + i));
    const high = zipBytes(v128.load(sums + count + i), v128.load(sums + i));
    v128.store(to + 4 * i, v128.shuffle<u16>(low, high, 0, 8, 1, 9, 2, 10, 3, 11));
    v128.store(to + 4 * i, v128.shuffle<u16>(low, high, 4, 12, 5, 13, 6, 14, 7, 15), 16);
  }
}

function zipBytes(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

const CLEAR: u32 = 256, END: u32 = 257, FIRST: u32 = 258, TABLE_SIZE: u32 = 4096;

/**
 * TIFF 6.0, section 13. Every string in the table already stands in the output, and each starts
 * where the one before it ended, so one array of positions is the whole table. The 256 single
 * bytes stand at `singles`, so that they take the same path. Returns where the output ends.
 */
export function decodeLzw(
  from: usize,
  byteCount: usize,
  to: usize,
  end: usize,
  starts: usize,
  singles: usize,
): usize {
  for (let code: u32 = 0; code <= CLEAR; code++) {
    store<u8>(singles + code, code);
    store<usize>(starts + 4 * code, singles + code);
  }
  const bits = <u64> byteCount << 3;
  let bit: u64 = 0, width: u32 = 9, next = FIRST, ahead = bitsAt(from, 0);
  while (to < end && bit + width <= bits) {
    const code = ahead >> 32 - width;
    bit += width;
    // Before this round's stores, so that it need not wait for them.
    ahead = bitsAt(from, bit);
    if (code - CLEAR < 2) {
      if (code == END) break;
      width = 9;
      next = FIRST;
      continue;
    }
    if (code >= next) break;
    store<usize>(starts + 4 * next, to);
    const source = load<usize>(starts + 4 * code);
    const count = load<usize>(starts + 4 * code, 4) - source - <usize> (code < CLEAR);
    for (let i: usize = 0; i <= count; i += 16) v128.store(to + i, v128.load(source + i));
    // The newest string ends in the first byte of this very copy.
    if (source + count == to) store<u8>(to + count, load<u8>(to));
    to += count + 1;
    if (next <= TABLE_SIZE && ++next == 1 << width && width < 12) width++;
  }
  return to;
}

/** The 17 or more bits from a position on, at the top of a word. */
function bitsAt(from: usize, bit: u64): u32 {
  const at = from + <usize> (bit >> 3);
  const word = <u32> load<u8>(at) << 24 | <u32> load<u8>(at, 1) << 16 | <u32> load<u8>(at, 2) << 8;
  return word << (<u32> bit & 7);
}
