import type { Size } from "../../raster/rescale.ts";
import { stepsIn } from "./patch.ts";

/**
 * Fills hollows as far as `reach` cells from an outlet, and so depends on nothing farther away.
 * `levels` has the height of each outlet and is infinite elsewhere. Each cell in reach gets its
 * height, or if that is too low to drain, its rise above a neighbour that does.
 */
export function floodFromOutlets(
  levels: Float32Array,
  heights: Float32Array,
  rises: Float32Array,
  size: Size,
  reach: number,
): void {
  const { width, height } = size, steps = stepsIn(size), cells = levels.length;
  // The round in which each cell last fell. The rim never does.
  const rounds = new Uint8Array(cells).fill(FIXED), offered = new Float32Array(cells);
  let front = new Int32Array(cells), next = new Int32Array(cells), count = 0;
  for (let row = 1; row < height - 1; row++) {
    for (let cell = row * width + 1, end = cell + width - 2; cell < end; cell++) {
      rounds[cell] = 0;
      front[count] = cell;
      count += Number(levels[cell] < Infinity);
    }
  }
  for (let round = 1; round <= reach && count > 0; round++) {
    // A round works from the levels of the last, so the order of the cells does not matter.
    for (let at = 0; at < count; at++) offered[at] = levels[front[at]];
    let fallen = 0;
    for (let at = 0; at < count; at++) {
      const from = front[at], base = offered[at];
      for (let code = 0; code < 8; code++) {
        const cell = from + steps[code], own = levels[cell];
        if (own <= heights[cell] || rounds[cell] === FIXED) continue;
        const level = Math.fround(Math.max(heights[cell], base + rises[cell]));
        if (!(level < own)) continue;
        levels[cell] = level;
        if (rounds[cell] !== round) rounds[cell] = round, next[fallen++] = cell;
      }
    }
    [front, next, count] = [next, front, fallen];
  }
}

const FIXED = 255;
