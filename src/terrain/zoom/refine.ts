// A grid of any CRS and cell size, as a view of one level of the zoom. Like a level, it depends
// only on what lies near each cell.
import type { Context } from "../../core/context.ts";
import type { Window } from "../../raster/grid.ts";
import type { Size } from "../../raster/rescale.ts";
import { padded } from "../../raster/tiling.ts";
import { burnRivers } from "./burning.ts";
import { AIM, footprintReach, holdFootprints, LIMIT } from "./footprints.ts";
import { drained } from "./kernel.ts";
import { blocksOf, patchAt } from "./levels.ts";
import { DRY } from "./patch.ts";
import { placesOf, resampled, type View } from "./resampling.ts";
import { type Source, SOURCE_BYTES_PER_CELL } from "./source.ts";

export interface Refined {
  /** In the DEM's unit. */
  readonly heights: Float32Array;
  /** The catchment of each cell in m², and the way of its river, if they were asked for. */
  readonly areas?: Float32Array;
  readonly codes?: Uint8Array;
}

// In cells: how far from a river the pits that resampling leaves are filled.
const REACH = 10;
// A window is made in pieces of at most this many cells, and about this many of its level.
const PIECE_CELLS = 1.3e6, PATCH_CELLS = 5e6;

/** For each cell of a piece, with the several cells of its level. */
export const WORKING_BYTES_PER_CELL = 300;

export function zoomBytes(source: Size, { width, height }: Size, withRivers: boolean): number {
  return source.width * source.height * SOURCE_BYTES_PER_CELL +
    width * height * (withRivers ? 32 : 12) +
    WORKING_BYTES_PER_CELL * Math.min((width + 128) * (height + 128), PIECE_CELLS);
}

export async function refine(
  source: Source,
  view: View,
  window: Window,
  withRivers: boolean,
  context: Context,
): Promise<Refined> {
  const cells = window.width * window.height;
  const result = {
    heights: new Float32Array(cells).fill(NaN),
    areas: withRivers ? new Float32Array(cells).fill(NaN) : undefined,
    codes: withRivers ? new Uint8Array(cells).fill(DRY) : undefined,
  };
  const holding = footprintReach(view.level), margin = REACH + 3 + (holding && 2 * holding + REACH);
  const pieces = blocksOf(window, Math.ceil(cells / PIECE_CELLS));
  for (let piece, done = 0; (piece = pieces.shift());) {
    await context.progress(done / cells);
    const around = padded(piece, { cols: margin, rows: margin }),
      places = placesOf(source, view, around);
    const { under } = places, count = piece.width * piece.height;
    // Toward a pole, a few cells span very many of the source's.
    if (under && under.width * under.height > PATCH_CELLS && count > 64 ** 2) {
      pieces.unshift(...blocksOf(piece, 4));
      continue;
    }
    const part = context.part(done / cells, (done += count) / cells);
    if (!under) continue;
    const patch = await patchAt(source, view.level, under, part.part(0.1, 0.8));
    const ground = resampled(patch, places, around);
    await part.progress(0.9);
    const burnt = burnRivers(source, view, patch, { places, around, withRivers });
    const { levels } = burnt;
    let heights = drained(ground, levels, around, REACH);
    const held = [source, view.level, { ...places, under }] as const;
    if (holdFootprints(...held, { ground, heights, levels, around }, AIM)) {
      heights = drained(ground, levels, around, REACH);
    }
    holdFootprints(...held, { ground: heights, heights, levels, around }, LIMIT);
    for (let row = piece.row; row < piece.row + piece.height; row++) {
      let from = (row - around.row) * around.width + margin;
      let to = (row - window.row) * window.width + piece.col - window.col;
      for (const end = to + piece.width; to < end; from++, to++) {
        const height = source.rules.flatSea ? Math.max(0, heights[from]) : heights[from];
        result.heights[to] = source.datum + height / source.metresPerUnit;
        if (!withRivers) continue;
        if (height <= 0) result.areas![to] = 0;
        if (height > 0) {
          result.areas![to] = burnt.areas![from], result.codes![to] = burnt.codes![from];
        }
      }
    }
  }
  return result;
}
