// Arrays without bounds or lengths, on a stack that fills the memory.

@unmanaged
export class Floats {
  @inline @operator("[]")
  get(at: i32): f32 {
    return load<f32>(changetype<usize>(this) + (<usize> at << 2));
  }

  @inline @operator("[]=")
  set(at: i32, value: f32): void {
    store<f32>(changetype<usize>(this) + (<usize> at << 2), value);
  }

  /** Four at once. They may overhang the end. */
  @inline
  four(at: i32): v128 {
    return v128.load(changetype<usize>(this) + (<usize> at << 2));
  }

  @inline
  setFour(at: i32, values: v128): void {
    v128.store(changetype<usize>(this) + (<usize> at << 2), values);
  }
}

@unmanaged
export class Ints {
  @inline @operator("[]")
  get(at: i32): i32 {
    return load<i32>(changetype<usize>(this) + (<usize> at << 2));
  }

  @inline @operator("[]=")
  set(at: i32, value: i32): void {
    store<i32>(changetype<usize>(this) + (<usize> at << 2), value);
  }
}

@unmanaged
export class Bytes {
  @inline @operator("[]")
  get(at: i32): i32 {
    return load<u8>(changetype<usize>(this) + at);
  }

  @inline @operator("[]=")
  set(at: i32, value: i32): void {
    store<u8>(changetype<usize>(this) + at, value);
  }
}

const GUARD: usize = 64;
let top: usize = GUARD;

export function mark(): usize {
  return top;
}

/** Frees all that was taken since a mark; without one, everything. */
export function release(to: usize): void {
  top = max(GUARD, to);
}

/** It holds whatever was there before. */
export function take(bytes: i32): usize {
  const start = top;
  top += (<usize> bytes + 2 * GUARD) & ~(GUARD - 1);
  const missing = <i32> (top >> 16) + 1 - memory.size();
  if (missing > 0 && memory.grow(missing) < 0) unreachable();
  return start;
}

export function floats(count: i32): Floats {
  return changetype<Floats>(take(4 * count));
}

export function ints(count: i32): Ints {
  return changetype<Ints>(take(4 * count));
}

export function bytes(count: i32, value: i32): Bytes {
  const start = take(count);
  memory.fill(start, <u8> value, count);
  return changetype<Bytes>(start);
}

export function zeros(count: i32): Floats {
  return changetype<Floats>(bytes(4 * count, 0));
}

export function copy(to: Floats, from: Floats, count: i32): Floats {
  memory.copy(changetype<usize>(to), changetype<usize>(from), 4 * count);
  return to;
}

/** These have no branch to mispredict, as `min` and `max` do. */
export function lesser(a: f32, b: f32): f32 {
  return f32x4.extract_lane(f32x4.pmin(f32x4.splat(a), f32x4.splat(b)), 0);
}

export function greater(a: f32, b: f32): f32 {
  return f32x4.extract_lane(f32x4.pmax(f32x4.splat(a), f32x4.splat(b)), 0);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function times(factor: f32, values: v128): v128 {
  return f32x4.mul(f32x4.splat(factor), values);
}

export function positive(values: v128): v128 {
  return f32x4.pmax(f32x4.splat(0), values);
}
