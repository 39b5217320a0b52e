// Dams in invented ground: where it holds water back, and the least cut that lets the water
// through (least-cost breaching, Lindsay and Dhun 2015). Water leaves at the patch's border.
import { MinHeap } from "../../core/numeric/heap.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import type { Size } from "../../raster/rescale.ts";

/** A small piece of a DEM, without nodata. */
export interface Patch extends Size {
  readonly heights: Float32Array;
  /** 1 for each cell that may be changed. None lies on the border. */
  readonly loose: Uint8Array;
}

/** What a step costs besides its cut, as a share of the dam's height. Chosen by eye on SRTM. */
const STEP_COST = 0.05;

/** The level to which water rises in each cell (priority flood). NaN lets it pass at any level. */
export function waterLevels(size: Size, heights: Float32Array): Float32Array {
  const { width, height } = size, levels = new Float32Array(heights.length).fill(Infinity);
  const heap = new MinHeap();
  for (let cell = 0; cell < heights.length; cell++) {
    const col = cell % width;
    if (cell >= width && cell < width * (height - 1) && col > 0 && col < width - 1) continue;
    heap.push(cell, levels[cell] = heights[cell]);
  }
  flood(size, heights, levels, heap);
  return levels;
}

/** Lowers loose cells, in place, until they dam no other cell. Returns those that were cut. */
export function breachDams(patch: Patch): number[] {
  const { heights, loose } = patch, cut: number[] = [];
  const levels = waterLevels(patch, heights);
  const free = waterLevels(patch, heights.map((height, cell) => loose[cell] ? NaN : height));
  const isDammed = (cell: number): boolean => !loose[cell] && levels[cell] > free[cell];
  const dammed = [...heights.keys()].filter(isDammed).sort((a, b) => free[a] - free[b] || a - b);
  for (const start of dammed) {
    if (!isDammed(start)) continue;
    const top = free[start], path = cheapestWayOut(patch, levels, start, top);
    const heap = new MinHeap(), fall = top - levels[path[0]];
    path.forEach((cell, fromEnd) => {
      const bed = Math.fround(top - fall * (1 - fromEnd / (path.length - 1)));
      if (!loose[cell] || heights[cell] <= bed) return;
      heights[cell] = bed;
      cut.push(cell);
    });
    // Each cell of the path may now drain lower than it did.
    for (const cell of path) heap.push(cell, levels[cell]);
    flood(patch, heights, levels, heap);
  }
  return cut;
}

function flood(size: Size, heights: Float32Array, levels: Float32Array, heap: MinHeap): void {
  while (heap.size > 0) {
    const level = heap.lowest, cell = heap.pop();
    if (level > levels[cell]) continue;
    for (let direction = 0; direction < 8; direction++) {
      const other = neighbour(size, cell, direction);
      if (other < 0) continue;
      const reached = heights[other] > level ? heights[other] : level;
      if (reached < levels[other]) heap.push(other, levels[other] = reached);
    }
  }
}

/** The cells from one that drains at `top` or lower back to `start`. */
function cheapestWayOut(patch: Patch, levels: Float32Array, start: number, top: number): number[] {
  const { heights, loose } = patch, step = STEP_COST * (levels[start] - top);
  const costs = new Map([[start, 0]]), previous = new Map<number, number>(), heap = new MinHeap();
  let cell = start;
  for (; levels[cell] > top; cell = heap.pop()) {
    for (let direction = 0; direction < 8; direction++) {
      const other = neighbour(patch, cell, direction);
      if (other < 0 || (!loose[other] && heights[other] > top)) continue;
      const depth = heights[other] > top ? heights[other] - top : 0;
      const cost = costs.get(cell)! + (depth + step) * (direction & 1 ? Math.SQRT2 : 1);
      if (cost >= (costs.get(other) ?? Infinity)) continue;
      costs.set(other, cost);
      previous.set(other, cell);
      heap.push(other, cost);
    }
  }
  const path = [cell];
  while (cell !== start) path.push(cell = previous.get(cell)!);
  return path;
}

function neighbour({ width, height }: Size, cell: number, direction: number): number {
  const col = cell % width + COL_STEP[direction], row = (cell / width | 0) + ROW_STEP[direction];
  return col < 0 || row < 0 || col === width || row === height ? -1 : row * width + col;
}
