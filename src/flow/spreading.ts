// Flow that is shared among several lower neighbours. It runs on the filled surface, and where
// that is level, in lakes and on flats, it follows the one direction that the router found.
import type { Context } from "../core/context.ts";
import { ROW_STEP } from "../raster/neighbours.ts";
import { type AccumulatedFlow, type Runoff, startTotals } from "./accumulation.ts";
import { raiseToLevels } from "./depressions/fill_tasks.ts";
import type { FlowDomain } from "./domain.ts";
import { bandCells, bandCount, codeOffsets, type Lattice, stepCode, STOP } from "./lattice.ts";
import type { Drainage } from "./router.ts";

/** `mfd` is Quinn, Beven, Chevallier and Planchon 1991; `dinf` is Tarboton 1997. */
export type Spreading = "mfd" | "dinf";

interface Spread extends AccumulatedFlow {
  readonly surface: Float32Array;
  readonly steps: Float64Array;
  /** A bit for each direction in which a cell sends water. */
  readonly rings: Uint8Array;
  /** How many neighbours have yet to send theirs. */
  readonly waiting: Uint8Array;
  /** For `dinf`: the share that goes to the corner, where there are two receivers. */
  readonly cornerShares?: Float32Array;
  /** To the eight neighbours of an inner cell, then of the first column, then of the last. */
  readonly reach: Int32Array;
}

/** Overwrites the drainage's labels with the filled surface, which it also returns. */
export async function accumulateSpread(
  { heights, steps }: FlowDomain,
  drainage: Drainage,
  method: Spreading,
  runoff: Runoff,
  context: Context,
): Promise<AccumulatedFlow & { readonly surface: Float32Array }> {
  const { width, height, wraps, codes, basins } = drainage, cells = codes.length;
  const surface = new Float32Array(basins.labels.buffer, 0, cells);
  for (let band = 0; band < bandCount(drainage); band++) {
    raiseToLevels(heights, basins, surface, ...bandCells(drainage, band));
  }
  const flow = { width, height, wraps, codes, surface, totals: new Float64Array(cells) };
  const spread: Spread = {
    ...flow,
    steps,
    rings: new Uint8Array(cells),
    waiting: new Uint8Array(cells),
    cornerShares: method === "dinf" ? new Float32Array(cells) : undefined,
    reach: reachOf(flow),
  };
  await startTotals(flow, runoff, context.part(0, 0.05));
  for (let row = 0; row < height; row++) {
    findReceivers(spread, row);
    if (row % 64 === 0) await context.progress(0.05 + 0.3 * row / height);
  }
  const pending: number[] = [];
  for (let row = 0; row < height; row++) {
    release(spread, row, pending);
    if (row % 64 === 0) await context.progress(0.35 + 0.65 * row / height);
  }
  return flow;
}

function reachOf(lattice: Lattice): Int32Array {
  const offsets = codeOffsets(lattice), cols = [1, 0, lattice.width - 1];
  return Int32Array.from(
    { length: 24 },
    (_, at) => offsets[stepCode(lattice, cols[at >> 3], at & 7)],
  );
}

function sideOf(col: number, { width, wraps }: Lattice): number {
  return !wraps ? 0 : col === 0 ? 8 : col === width - 1 ? 16 : 0;
}

function findReceivers(spread: Spread, row: number): void {
  const { width, height, rings, cornerShares } = spread, start = row * width;
  const drops = new Float64Array(8), isInner = row > 0 && row < height - 1 && width > 2;
  // Inner cells are counted in fours.
  const end = start + 1 + (isInner ? width - 2 & ~3 : 0);
  if (cornerShares) {
    for (let cell = start + 1; cell < end; cell++) rings[cell] = ringOf(spread, row, cell, drops);
  } else lowerRings(spread, start + 1, end);
  for (let direction = 0; isInner && direction < 8; direction++) {
    countSenders(spread, direction, start + 1, end);
  }
  for (let cell = start; cell < start + width; cell = Math.max(cell + 1, end)) {
    const ring = rings[cell] = ringOf(spread, row, cell, drops),
      side = sideOf(cell - start, spread);
    for (let direction = 0; direction < 8; direction++) {
      if (ring >> direction & 1) spread.waiting[cell + spread.reach[side + direction]]++;
    }
  }
}

function ringOf(spread: Spread, row: number, cell: number, drops: Float64Array): number {
  const { width, height, codes, surface, reach, cornerShares } = spread;
  if (codes[cell] & STOP) return 0;
  const side = sideOf(cell - row * width, spread);
  let ring = 0;
  for (let direction = 0; direction < 8; direction++) {
    const to = row + ROW_STEP[direction], isWall = to < 0 || to === height;
    const drop = isWall ? NaN : surface[cell] - surface[cell + reach[side + direction]];
    drops[direction] = drop;
    ring |= Number(drop > 0) << direction;
  }
  if (ring === 0) return 1 << (codes[cell] & 7);
  return cornerShares ? steepestFacet(drops, spread, row, cell) : ring;
}

/** As `ringOf` for the inner cells of a row under `mfd`, in a window that slides along it. */
function lowerRings({ width, codes, surface, rings }: Spread, start: number, end: number): void {
  if (start >= end) return;
  let nw = surface[start - width - 1], w = surface[start - 1], sw = surface[start + width - 1];
  let n = surface[start - width], z = surface[start], s = surface[start + width];
  for (let cell = start; cell < end; cell++) {
    const ne = surface[cell - width + 1], e = surface[cell + 1], se = surface[cell + width + 1];
    const ring = +(e < z) | +(se < z) << 1 | +(s < z) << 2 | +(sw < z) << 3 | +(w < z) << 4 |
      +(nw < z) << 5 | +(n < z) << 6 | +(ne < z) << 7;
    const code = codes[cell];
    rings[cell] = code & STOP ? 0 : ring || 1 << (code & 7);
    nw = n, w = z, sw = s, n = ne, z = e, s = se;
  }
}

/** Makes the neighbour in one direction wait for each inner cell that sends to it. */
function countSenders(spread: Spread, direction: number, start: number, end: number): void {
  const rings = new DataView(spread.rings.buffer), waiting = new DataView(spread.waiting.buffer);
  for (let cell = start, to = start + spread.reach[direction]; cell < end; cell += 4, to += 4) {
    const sent = rings.getInt32(cell, true) >> direction & 0x01010101;
    waiting.setInt32(to, waiting.getInt32(to, true) + sent, true);
  }
}

/** The one or two receivers of the steepest of the eight triangles around a cell. */
function steepestFacet(drops: Float64Array, spread: Spread, row: number, cell: number): number {
  const { steps, cornerShares } = spread, first = 8 * row;
  let steepest = 0, ring = 0, tangent = 0, widest = 1;
  for (let direction = 0; direction < 8; direction++) {
    const slope = drops[direction] / steps[first + direction];
    if (slope > 0 && slope * slope > steepest) steepest = slope * slope, ring = 1 << direction;
  }
  for (let facet = 0; facet < 8; facet++) {
    const side = facet + 1 & 6, corner = facet | 1;
    const length = steps[first + side], breadth = steps[first + (side & 2 ? 0 : 2)];
    const ahead = drops[side] / length, across = (drops[corner] - drops[side]) / breadth;
    if (!(across > 0 && across * length < ahead * breadth)) continue;
    if (ahead * ahead + across * across <= steepest) continue;
    steepest = ahead * ahead + across * across, ring = 1 << side | 1 << corner;
    tangent = across / ahead, widest = breadth / length;
  }
  cornerShares![cell] = Math.atan(tangent) / Math.atan(widest);
  return ring;
}

/** Passes on the water of each cell of a row that waits for none, and of those that this frees. */
function release(spread: Spread, row: number, pending: number[]): void {
  const { width, surface, steps, rings, waiting, totals, reach, cornerShares } = spread;
  const weights = new Float64Array(8), receivers = new Int32Array(8), perWidth = 1 / width;
  for (let start = row * width, end = start + width; start < end; start++) {
    if (waiting[start] !== 0) continue;
    for (let cell = start;; cell = pending.pop()!) {
      const ring = rings[cell], own = (cell + 0.5) * perWidth | 0, height = surface[cell];
      const side = sideOf(cell - own * width, spread), isSole = (ring & ring - 1) === 0;
      let sum = 0, count = 0;
      for (let left = ring; left !== 0; left &= left - 1) {
        const direction = 31 - Math.clz32(left & -left), step = steps[8 * own + direction];
        const next = receivers[count] = cell + reach[side + direction] | 0;
        // Slope times the length of contour, which is the cell's area over the step.
        sum += weights[count++] = isSole
          ? 1
          : cornerShares
          ? direction & 1 ? cornerShares[cell] : 1 - cornerShares[cell]
          : (height - surface[next]) / (step * step);
      }
      const share = totals[cell] / sum;
      for (let index = 0; index < count; index++) {
        const next = receivers[index];
        totals[next] += share * weights[index];
        if ((--waiting[next] - 1 & next - start) < 0) pending.push(next);
      }
      if (pending.length === 0) break;
    }
  }
}
