// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
import { colStep, MOUTH, Patch, rowStep } from "./patch";
import { add, Floats, floats, Ints, ints, mark, release, zeros } from "./planes";

/**
 * For the corner below and to the right of each cell: infinite if a reach from one of the `nodes`
 * runs through it, and 0 elsewhere. Water that slipped by there would pass under the river.
 */
export function wallsOf(patch: Patch, nodes: Ints): Floats {
  const walls = zeros(patch.width * patch.height);
  for (let at = 0; at < nodes[-1]; at++) {
    const cell = nodes[at], code = patch.codes[cell];
    if (code < MOUTH && code & 1) walls[cell + cornerOf(code, patch.width)] = Infinity;
  }
  return walls;
}

/** What to add to a cell's index for the corner that a diagonal step passes. */
export function cornerOf(code: i32, width: i32): i32 {
  return min(0, rowStep(code)) * width + min(0, colStep(code));
}

/**
 * Fills hollows as far as `reach` cells from an outlet, and so depends on nothing farther away.
 * `levels` has the height of each outlet, and is infinite elsewhere. Each cell in reach falls to its
 * floor, or if that is too low to drain, to its rise above a neighbour that does. The rim stays.
 */
export function flood(
  levels: Floats,
  floors: Floats,
  rises: Floats,
  walls: Floats,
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
        f32x4.pmin(add(levels.four(up - 1), walls.four(up - 1)), levels.four(up)),
        f32x4.pmin(add(levels.four(up + 1), walls.four(up)), levels.four(cell - 1)),
      );
      const below = f32x4.pmin(
        f32x4.pmin(add(levels.four(down - 1), walls.four(cell - 1)), levels.four(down)),
        f32x4.pmin(add(levels.four(down + 1), walls.four(cell)), levels.four(cell + 1)),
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
