// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
import { Floats, floats, ints, mark, release } from "./planes";

/**
 * Fills hollows as far as `reach` cells from an outlet, and so depends on nothing farther away.
 * `levels` has the height of each outlet, and is infinite elsewhere. Each cell in reach falls to its
 * floor, or if that is too low to drain, to its rise above a neighbour that does. The rim stays.
 */
export function flood(
  levels: Floats,
  floors: Floats,
  rises: Floats,
  width: i32,
  height: i32,
  reach: i32,
): void {
  // Runs of four cells. The last of a row overlaps the one before it.
  const start = mark(), open = ints(height * (width / 4 + 1)), next = floats(height * (width + 4));
  let count = 0;
  for (let row = 1; row < height - 1; row++) {
    for (let col = 1; col < width - 1; col += 4) open[count++] = row * width + min(col, width - 5);
  }
  // A round works from the levels of the last, so the order of the cells does not matter.
  for (let round = 0; round < reach && count > 0; round++) {
    for (let at = 0; at < count; at++) {
      const cell = open[at], up = cell - width, down = cell + width;
      const above = f32x4.pmin(
        f32x4.pmin(levels.four(up - 1), levels.four(up)),
        f32x4.pmin(levels.four(up + 1), levels.four(cell - 1)),
      );
      const below = f32x4.pmin(
        f32x4.pmin(levels.four(down - 1), levels.four(down)),
        f32x4.pmin(levels.four(down + 1), levels.four(cell + 1)),
      );
      const offered = f32x4.add(f32x4.pmin(above, below), rises.four(cell));
      next.setFour(4 * at, f32x4.pmin(levels.four(cell), f32x4.pmax(floors.four(cell), offered)));
    }
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const cell = open[at], own = next.four(4 * at);
      levels.setFour(cell, own);
      open[kept] = cell;
      kept += i32(v128.any_true(f32x4.gt(own, floors.four(cell))));
    }
    count = kept;
  }
  release(start);
}
