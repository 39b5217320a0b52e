// Where water stands and flows, from a real routing of the rain.
import type { Context } from "../../core/context.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { codeOffsets, STOP } from "../../flow/lattice.ts";
import type { Router } from "../../flow/router.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { walkDownstream } from "../../flow/walk.ts";

/** From `STREAM` up, each class carries √2 times the water of the one before. */
export const DRY = 0, DAMP = 1, SHORE = 2, LAKE = 3, SEA = 4, PLUNGE = 5, STREAM = 6;
export const STREAM_CLASSES = 40;
/** A stream of this class runs between storms too. */
export const RIVER = STREAM + 7;

// A stream starts where this many cells' worth of storm has gathered.
const STREAM_CELLS = 20;
// A waterfall ends where the slope drops to this share of its own.
const PLUNGE_BREAK = 0.3;

export interface WaterRules {
  readonly rain: Field;
  /** Shallower hollows hold no lake. */
  readonly puddle: number;
  /** A stream that is steeper falls. In the DEM's unit for each metre. */
  readonly fallSlope: number;
  readonly key: number;
}

export async function surveyWaters(
  waters: Uint8Array,
  terrain: DemDomain,
  router: Router,
  { rain, puddle, fallSlope, key }: WaterRules,
  context: Context,
): Promise<void> {
  const { heights, width, steps, metrics, outlets: sea, seaHeight = -Infinity } = terrain;
  const drainage = await router.route(
    context.part(0, 0.7),
    key,
  );
  const { codes, basins: { labels, levels } } = drainage, offsets = codeOffsets(drainage);
  // Each label is read once, just before its place is needed.
  const runoff = new Float32Array(labels.buffer), unit = STREAM_CELLS * meanCellSize(metrics) ** 2;
  for (let row = 0, cell = 0; cell < waters.length; row++) {
    for (const end = cell + width, share = metrics.area[row] / unit; cell < end; cell++) {
      const falling = fieldAt(rain, cell), pooled = levels[labels[cell]] > heights[cell] + puddle;
      waters[cell] = sea?.[cell] && heights[cell] <= seaHeight
        ? SEA
        : pooled && falling
        ? LAKE
        : DRY;
      runoff[cell] = falling * share;
    }
  }
  const slopeAt = (cell: number): number =>
    (heights[cell] - heights[cell + offsets[codes[cell]]]) /
    steps[8 * (cell / width | 0) + (codes[cell] & 7)];
  await walkDownstream(drainage, context.part(0.7, 1), (cells, count) => {
    for (let index = 0; index < count; index++) {
      const cell = cells[index], next = cell + offsets[codes[cell]];
      runoff[next] += runoff[cell];
      if (runoff[cell] < 1 || waters[cell] !== DRY) continue;
      waters[cell] = STREAM + Math.min(STREAM_CLASSES - 1, 2 * Math.log2(runoff[cell]));
      if (waters[cell] < RIVER) continue;
      const slope = slopeAt(cell), ends = slope > fallSlope && slopeAt(next) < PLUNGE_BREAK * slope;
      if (ends && !(codes[next] & STOP)) waters[next] = PLUNGE;
    }
  });
}

/**
 * Marks the dry cells of some rows that lie one or two cells from water. The marks are not water
 * themselves, so other rows may be marked at the same time.
 */
export function dampen(waters: Uint8Array, width: number, first: number, end: number): void {
  // For each column, a bit for each of five rows. Without branches, which would be mispredicted.
  const wet = new Uint8Array(width + 4), height = waters.length / width;
  for (let row = first - 4; row < end; row++) {
    const ahead = row + 2 >= 0 && row + 2 < height ? (row + 2) * width : -1;
    for (let col = 0; col < width; col++) {
      wet[col + 2] = wet[col + 2] << 1 & 31 |
        (ahead < 0 ? 0 : LAKE - 1 - waters[ahead + col] >>> 31);
    }
    for (let col = 0, cell = row * width; row >= first && col < width; col++, cell++) {
      const near = wet[col + 1] | wet[col + 2] | wet[col + 3], far = near | wet[col] | wet[col + 4];
      const mark = DAMP * (-far >>> 31) + (SHORE - DAMP) * (-(near & 14) >>> 31);
      waters[cell] += mark & waters[cell] - 1 >> 31;
    }
  }
}
