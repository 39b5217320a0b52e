// Sweeps over a window of float32 heights, four cells at a time. The window's outermost rows and
// columns are only read. `rows` holds four numbers for each row; NaN is a wall.

function positive(values: v128): v128 {
  return f32x4.pmax(f32x4.splat(0), values);
}

/** The drop to the lower of two neighbours, or 0. */
function dropTo(z: v128, one: v128, other: v128): v128 {
  return f32x4.pmax(positive(f32x4.sub(z, one)), f32x4.sub(z, other));
}

/**
 * Lowers each cell by `rates` times the row's stride times the excess of its upwind gradient (Rouy
 * and Tourin 1992) over `talus`. A row's numbers: the inverse of dx, dy and the diagonal; a stride.
 */
export function slide(
  from: usize,
  to: usize,
  talus: usize,
  rates: usize,
  rows: usize,
  width: i32,
  first: i32,
  end: i32,
): void {
  const pitch = <usize> width << 2;
  for (let row = first; row < end; row++) {
    const own = rows + (<usize> row << 4);
    const perX = v128.load32_splat(own), perY = v128.load32_splat(own, 4);
    const perDiagonal = v128.load32_splat(own, 8), stride = v128.load32_splat(own, 12);
    for (let at = pitch * row, last = at + pitch; at < last; at += 16) {
      const here = from + at, above = here - pitch, below = here + pitch, z = v128.load(here);
      const x = f32x4.mul(inline.always(dropTo(z, v128.load(here - 4), v128.load(here + 4))), perX);
      const y = f32x4.mul(inline.always(dropTo(z, v128.load(above), v128.load(below))), perY);
      const u = inline.always(dropTo(z, v128.load(above - 4), v128.load(below + 4)));
      const v = inline.always(dropTo(z, v128.load(above + 4), v128.load(below - 4)));
      const straight = f32x4.sqrt(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)));
      const slope = f32x4.pmax(straight, f32x4.mul(f32x4.pmax(u, v), perDiagonal));
      const excess = inline.always(positive(f32x4.sub(slope, v128.load(talus + at))));
      v128.store(
        to + at,
        f32x4.sub(z, f32x4.mul(f32x4.mul(excess, stride), v128.load(rates + at))),
      );
    }
  }
}

/** What flows in from a neighbour, through a face as mobile as the more mobile of the two cells. */
function inflow(z: v128, mobility: v128, other: usize, otherMobility: usize): v128 {
  const rise = f32x4.sub(v128.load(other), z);
  const flux = f32x4.mul(rise, f32x4.pmax(mobility, v128.load(otherMobility)));
  return v128.and(flux, f32x4.eq(flux, flux));
}

/**
 * One explicit step of diffusion. Changes are also added to `moved`, where rounding cannot lose
 * them. A row's numbers: the weights of its faces to the side, above and below.
 */
export function wash(
  from: usize,
  to: usize,
  mobilities: usize,
  moved: usize,
  rows: usize,
  width: i32,
  first: i32,
  end: i32,
): void {
  const pitch = <usize> width << 2;
  for (let row = first; row < end; row++) {
    const own = rows + (<usize> row << 4), side = v128.load32_splat(own);
    const up = v128.load32_splat(own, 4), down = v128.load32_splat(own, 8);
    for (let at = pitch * row, last = at + pitch; at < last; at += 16) {
      const here = from + at, there = mobilities + at, z = v128.load(here), m = v128.load(there);
      const sideways = f32x4.add(
        inline.always(inflow(z, m, here - 4, there - 4)),
        inline.always(inflow(z, m, here + 4, there + 4)),
      );
      const lengthways = f32x4.add(
        f32x4.mul(inline.always(inflow(z, m, here - pitch, there - pitch)), up),
        f32x4.mul(inline.always(inflow(z, m, here + pitch, there + pitch)), down),
      );
      const change = f32x4.add(f32x4.mul(sideways, side), lengthways);
      v128.store(to + at, f32x4.add(z, change));
      v128.store(moved + at, f32x4.add(v128.load(moved + at), change));
    }
  }
}
