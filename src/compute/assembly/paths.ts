// Down the paths of one band of a grid. Codes and offsets: src/flow/lattice.ts. The loops seldom
// branch on the terrain, which the processor could not predict.

const PIT: i8 = 9;

function intAt(array: usize, index: i32): i32 {
  return load<i32>(array + (<usize> index << 2));
}

function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + (<usize> index << 2), value);
}

function receiverOf(codes: usize, offsets: usize, cell: i32): i32 {
  return cell + intAt(offsets, load<u8>(codes + cell));
}

/** Of the stops, only a pit has an odd code. Sixteen bytes after the last must be no pit. */
export function countPits(codes: usize, count: i32): i32 {
  const pit = i8x16.splat(PIT);
  let pits = 0;
  for (let cell = 0; cell < count; cell += 16) {
    pits += popcnt(i8x16.bitmask(i8x16.eq(v128.and(v128.load(codes + cell), pit), pit)));
  }
  return pits;
}

/**
 * Labels each cell as the end of its path: a pit by its number from `basin` on, an outlet 0, and a
 * step out of the band, which begins at the grid's cell `start`, as `~cell` of where it leads.
 */
export function label(
  codes: usize,
  offsets: usize,
  ends: usize,
  labels: usize,
  count: i32,
  start: i32,
  basin: i32,
): void {
  // Pointer jumping, once each way, ends most paths.
  for (let cell = 0; cell < count; cell++) {
    const next = receiverOf(codes, offsets, cell);
    if (<u32> next >= <u32> count) {
      setInt(ends, cell, cell), setInt(labels, cell, ~(start + next));
      continue;
    }
    if (next == cell) setInt(labels, cell, load<u8>(codes + cell) & 1 ? basin++ : 0);
    setInt(ends, cell, next);
    setInt(ends, cell, intAt(ends, cell + (next - cell & next - cell >> 31)));
  }
  for (let cell = count - 1; cell >= 0; cell--) {
    setInt(ends, cell, intAt(ends, intAt(ends, intAt(ends, cell))));
  }
  for (let cell = 0; cell < count; cell++) {
    let end = intAt(ends, intAt(ends, cell));
    while (intAt(ends, end) != end) {
      const farther = intAt(ends, intAt(ends, end));
      setInt(ends, end, farther);
      end = farther;
    }
    setInt(ends, cell, end), setInt(labels, cell, intAt(labels, end));
  }
}

function addOne(waiting: usize, cell: i32): void {
  store<u8>(waiting + cell, load<u8>(waiting + cell) + 1);
}

/**
 * Adds to `totals` those upstream, for each cell whose catchment lies in the band and whose water
 * stays in it (Kahn's method). The rest are left `waiting`. `codes` and `waiting`, which starts at 0,
 * have two more rows before the band and after it.
 */
export function sum(
  codes: usize,
  offsets: usize,
  waiting: usize,
  totals: usize,
  queue: usize,
  width: i32,
  count: i32,
): void {
  for (let cell = -width; cell < count + width; cell++) {
    addOne(waiting, receiverOf(codes, offsets, cell));
  }
  for (let cell = 0; cell < count; cell++) {
    if (cell == width) cell = max(cell, count - width);
    if (<u32> receiverOf(codes, offsets, cell) >= <u32> count) addOne(waiting, cell);
  }
  let head = 0, tail = 0;
  // A few rows at a time, so that their totals stay in the cache.
  for (let scanned = 0; scanned < count;) {
    for (const end = min(count, scanned + 8192); scanned < end; scanned++) {
      setInt(queue, tail, scanned);
      tail += i32(load<u8>(waiting + scanned) == 0);
    }
    for (const last = scanned == count; tail - head > (last ? 0 : 64); head++) {
      const cell = intAt(queue, head), next = receiverOf(codes, offsets, cell);
      const to = totals + (<usize> next << 3), left = load<u8>(waiting + next) - 1;
      store<f64>(to, load<f64>(to) + load<f64>(totals + (<usize> cell << 3)));
      store<u8>(waiting + next, left);
      setInt(queue, tail, next);
      tail += i32(left == 0) & i32(next < scanned);
    }
  }
}
