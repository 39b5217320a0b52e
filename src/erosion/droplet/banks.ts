// Water cuts a narrow slot. Its banks then slump, which turns the slot into a V.
import type { Context } from "../../core/context.ts";
import type { DemDomain } from "../../flow/domain.ts";

// A bank loses at most this share of what the cell below it lost, so steep slopes outlast a stream.
// Chosen by eye on noise: nearer to 1, hills turn into facets.
const FADE = 0.82, DIAGONAL_FADE = FADE ** Math.SQRT2;

// In cells, how far a notch reaches to each side.
const NOTCH_REACH = 3;

export interface Banks {
  /** The heights before the cuts. */
  readonly before: Float32Array;
  /** Gains the volume that the banks lose. */
  readonly loads: Float32Array;
  readonly mask?: Float32Array;
}

/** Returns a function that lowers a cell to `bed`, in a notch whose sides have at least `slope`. */
export function notcher(
  { heights, width, height, wraps, metrics: { dx, dy, area }, outlets: sea, seaHeight = -Infinity }:
    DemDomain,
  { before, loads, mask }: Banks,
  slope: number,
): (cell: number, bed: number) => void {
  return (cell, bed) => {
    const col = cell % width, row = (cell - col) / width, cut = before[cell] - bed;
    const size = Math.sqrt(area[row]), fade = cut / ((NOTCH_REACH + 1) * size);
    const shore = Math.max(bed, seaHeight);
    for (
      let y = Math.max(0, row - NOTCH_REACH);
      y <= Math.min(height - 1, row + NOTCH_REACH);
      y++
    ) {
      for (let x = col - NOTCH_REACH; x <= col + NOTCH_REACH; x++) {
        if (!wraps && (x < 0 || x >= width)) continue;
        const bank = y * width + (x < 0 ? x + width : x < width ? x : x - width),
          was = before[bank];
        const east = (x - col) * dx[row], south = (y - row) * dy[row];
        const distance = Math.sqrt(east * east + south * south);
        const room = was - (was > seaHeight ? shore : bed) - slope * distance;
        if (!(room > 0) || sea?.[bank]) continue;
        const weight = mask && bank !== cell ? mask[bank] : 1, here = heights[bank];
        const after = was - Math.min(room, cut - fade * distance) * weight;
        if (after >= here) continue;
        heights[bank] = after;
        loads[bank] += (here - heights[bank]) * area[y];
      }
    }
  };
}

/**
 * Lowers the banks beside what was cut since `before` toward `slope`, and adds their volume to
 * `loads`. Two sweeps do it, as in a chamfer distance transform. No pit is made.
 */
export async function undercutBanks(
  { heights, width, height, wraps, metrics, outlets: sea, seaHeight = -Infinity }: DemDomain,
  { before, loads, mask }: Banks,
  slope: number,
  context: Context,
): Promise<void> {
  /** What a bank loses to a cell at its foot, which is stable at `stable`; at least `least`. */
  const lossBeside = (
    foot: number,
    stable: number,
    cut: number,
    fade: number,
    least: number,
  ): number => {
    const excess = stable - heights[foot], follows = fade * (before[foot] - heights[foot]) - cut;
    // One branch, and a rare one, for both tests. Nodata fails them.
    return +(follows > least) & +(excess > least) ? Math.min(follows, excess) : least;
  };

  function sweepRow(row: number, way: number): void {
    const dx = metrics.dx[row], dy = metrics.dy[row], start = row * width;
    const along = slope * dx, across = slope * dy, diagonal = slope * Math.hypot(dx, dy);
    const behind = row - way < 0 || row - way >= height ? 0 : -way * width;
    for (let col = way > 0 ? 0 : width - 1; col >= 0 && col < width; col += way) {
      const cell = start + col, here = heights[cell], cut = before[cell] - here;
      const west = col > 0 ? cell - 1 : wraps ? cell + width - 1 : cell;
      const east = col < width - 1 ? cell + 1 : wraps ? start : cell;
      let loss = lossBeside(way > 0 ? west : east, here - along, cut, FADE, 0);
      loss = lossBeside(cell + behind, here - across, cut, FADE, loss);
      loss = lossBeside(west + behind, here - diagonal, cut, DIAGONAL_FADE, loss);
      loss = lossBeside(east + behind, here - diagonal, cut, DIAGONAL_FADE, loss);
      if (loss === 0 || sea?.[cell] || here > seaHeight && here - loss <= seaHeight) continue;
      heights[cell] -= loss * (mask ? mask[cell] : 1);
      loads[cell] += (here - heights[cell]) * metrics.area[row];
    }
  }

  for (let done = 0; done < 2 * height; done++) {
    if (done < height) sweepRow(done, 1);
    else sweepRow(2 * height - 1 - done, -1);
    if (done % 64 === 0) await context.progress(done / (2 * height));
  }
}
