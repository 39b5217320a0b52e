import type { Context } from "../../core/context.ts";
import type { PassArrays } from "./basin_tasks.ts";
import { listFlagged } from "../../compute/cells.ts";
import {
  bandCells,
  bandRows,
  codeOffsets,
  FLAT,
  type FlowDirections,
  reversed,
  stepCode,
  STOP,
} from "../lattice.ts";
import type { Passes, SpillTree } from "./spill_tree.ts";

/** Passes with their place: a step from a cell of basin `from` to one of `to` that is no higher. */
export interface GridPasses extends Passes {
  readonly cells: Int32Array;
  readonly codes: Uint8Array;
}

/** Counting ends here, so that a long flat cannot make the work quadratic. */
export const MAX_STEPS = 1024;
const BASINS_BETWEEN_CHECKS = 2 ** 18;

/** Lists the passes that `keepPasses` marked and counted. */
export async function collectPasses(
  arrays: PassArrays,
  measureFlats: boolean,
  context: Context,
): Promise<GridPasses> {
  const { terrain, tallies } = arrays, offsets = codeOffsets(terrain);
  const count = tallies.reduce((sum, passes) => sum + passes, 0);
  const passes: GridPasses = {
    from: new Int32Array(count),
    to: new Int32Array(count),
    heights: new Float32Array(count),
    steps: measureFlats ? new Uint16Array(count) : undefined,
    cells: new Int32Array(count),
    codes: new Uint8Array(count),
  };
  const list = new Int32Array(bandRows(terrain) * terrain.width);
  for (let band = 0, first = 0; band < tallies.length; first += tallies[band++]) {
    const saddles = listFlagged(arrays.saddles, 255, ...bandCells(terrain, band), list);
    collectBand(arrays, offsets, passes, list.subarray(0, saddles), first);
    await context.progress(band / tallies.length);
  }
  return passes;
}

function collectBand(
  arrays: PassArrays,
  offsets: Int32Array,
  { from, to, heights, steps, cells, codes }: GridPasses,
  list: Int32Array,
  first: number,
): void {
  const { terrain, saddles, labels } = arrays;
  for (let index = 0, pass = first; index < list.length; index++) {
    const cell = list[index];
    for (let left = saddles[cell]; left !== 0; left &= left - 1, pass++) {
      const direction = 31 - Math.clz32(left & -left);
      const code = terrain.wraps ? stepCode(terrain, cell % terrain.width, direction) : direction;
      const other = cell + offsets[code], height = terrain.heights[cell];
      from[pass] = labels[cell];
      to[pass] = labels[other];
      heights[pass] = height;
      cells[pass] = cell;
      codes[pass] = code;
      if (steps && terrain.heights[other] === height) {
        steps[pass] = stepsOnFlat(arrays, offsets, cell) + stepsOnFlat(arrays, offsets, other);
      }
    }
  }
}

function stepsOnFlat({ terrain, codes }: PassArrays, offsets: Int32Array, start: number): number {
  const { heights } = terrain;
  let steps = 0;
  for (let cell = start; steps < MAX_STEPS && heights[cell] === heights[start]; steps++) {
    if (codes[cell] & (STOP | FLAT)) break;
    cell += offsets[codes[cell]];
  }
  return steps;
}

/**
 * Reverses the path from each basin's spill down to its pit. Water then crosses a lake along the
 * floor of the drowned valley, and no other cell changes its direction.
 */
export async function openSpillways(
  flow: FlowDirections,
  basins: SpillTree & { readonly passes: GridPasses },
  context: Context,
): Promise<void> {
  const offsets = codeOffsets(flow), count = basins.spills.length;
  for (let first = 1; first < count; first += BASINS_BETWEEN_CHECKS) {
    const end = Math.min(count, first + BASINS_BETWEEN_CHECKS);
    reversePaths(flow.codes, offsets, basins.passes, basins.spills, first, end);
    await context.progress(end / count);
  }
}

function reversePaths(
  codes: Uint8Array,
  offsets: Int32Array,
  passes: GridPasses,
  spills: Int32Array,
  first: number,
  end: number,
): void {
  for (let basin = first; basin < end; basin++) {
    const pass = spills[basin];
    if (pass < 0) continue;
    let cell = passes.cells[pass], code = passes.codes[pass];
    if (passes.to[pass] === basin) {
      cell += offsets[code];
      code = reversed(code);
    }
    for (;;) {
      const old = codes[cell];
      codes[cell] = code | old & FLAT;
      if (old & STOP) break;
      cell += offsets[old];
      code = reversed(old);
    }
  }
}
