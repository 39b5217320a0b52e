// Flow that is shared among several lower neighbours. It runs on the filled surface, and where
// that is level, in lakes and on flats, it follows the one direction that the router found.
import type { Context } from "../core/context.ts";
import { ROW_STEP } from "../raster/neighbours.ts";
import { type AccumulatedFlow, type Runoff, startTotals } from "./accumulation.ts";
import { raiseToLevels } from "./depressions/fill.ts";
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
  const { width, height, codes, surface, rings, waiting, reach, cornerShares } = spread;
  const drops = new Float64Array(8);
  const isWall = ROW_STEP.map((step) => row + step < 0 || row + step === height);
  for (let col = 0, cell = row * width; col < width; col++, cell++) {
    if (codes[cell] & STOP) continue;
    const side = sideOf(col, spread);
    let ring = 0;
    for (let direction = 0; direction < 8; direction++) {
      const drop = isWall[direction]
        ? NaN
        : surface[cell] - surface[cell + reach[side + direction]];
      drops[direction] = drop;
      ring |= Number(drop > 0) << direction;
    }
    if (ring === 0) ring = 1 << (codes[cell] & 7);
    else if (cornerShares) ring = steepestFacet(drops, spread, row, cell);
    rings[cell] = ring;
    for (let direction = 0; direction < 8; direction++) {
      waiting[cell + reach[side + direction]] += ring >> direction & 1;
    }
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
  const weights = new Float64Array(8);
  for (let start = row * width, end = start + width; start < end; start++) {
    if (waiting[start] !== 0) continue;
    for (let cell: number | undefined = start; cell !== undefined; cell = pending.pop()) {
      const ring = rings[cell], own = cell / width | 0, side = sideOf(cell - own * width, spread);
      let sum = 0;
      for (let left = ring; left !== 0; left &= left - 1) {
        const direction = 31 - Math.clz32(left & -left), step = steps[8 * own + direction];
        // Slope times the length of contour, which is the cell's area over the step.
        sum += weights[direction] = (ring & ring - 1) === 0
          ? 1
          : cornerShares
          ? direction & 1 ? cornerShares[cell] : 1 - cornerShares[cell]
          : (surface[cell] - surface[cell + reach[side + direction]]) / (step * step);
      }
      const share = totals[cell] / sum;
      for (let left = ring; left !== 0; left &= left - 1) {
        const direction = 31 - Math.clz32(left & -left);
        const next: number = cell + reach[side + direction];
        totals[next] += share * weights[direction];
        if (--waiting[next] === 0 && next < start) pending.push(next);
      }
    }
  }
}
