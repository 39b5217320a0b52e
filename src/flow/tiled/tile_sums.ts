// Accumulation, tile by tile: what each tile sends over its rim, and then what it gets.
import type { Context } from "../../core/context.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { cropped, padded } from "../../raster/tiling.ts";
import { passDownstream, type Runoff, startTotals } from "../accumulation.ts";
import { accumulate, type FlowGraph } from "../graph.ts";
import { NODATA } from "../lattice.ts";
import { innerRim, placeOf, type Ringed, type Slots, withRing } from "./paths.ts";
import { rimCells } from "./rims.ts";

/** The runoff of the tile's cells, summed at the cell where each one's path ends. */
export function sumsAtEnds(
  tile: Ringed,
  ends: Int32Array,
  { perRow, weight }: Runoff,
): Float64Array {
  const { codes, window: { width, height } } = tile, sums = new Float64Array(codes.length);
  const addRow = (row: number): void => {
    for (let col = 0, cell = (row + 1) * tile.width + 1; col < width; col++, cell++) {
      if (codes[cell] !== NODATA) {
        sums[ends[cell]] += perRow[row] * fieldAt(weight, row * width + col);
      }
    }
  };
  for (let row = 0; row < height; row++) addRow(row);
  return sums;
}

/** From `sumsAtEnds`: pairs of a slot of another tile and what this one sends to it. */
export function outflowsOf(tile: Ringed, sums: Float64Array, slots: Slots): Float64Array {
  return Float64Array.from(
    [...new Set(rimCells(tile))].filter((cell) => sums[cell] !== 0)
      .flatMap((cell) => [slots.at(...placeOf(tile, cell, slots.tiling)), sums[cell]]),
  );
}

/** What enters each slot from beyond its tile. */
export function inflowsOf(graph: FlowGraph, outflows: Iterable<Float64Array>): Float64Array {
  const inflows = new Float64Array(graph.order.length);
  for (const pairs of outflows) {
    for (let at = 0; at < pairs.length; at += 2) inflows[pairs[at]] += pairs[at + 1];
  }
  return accumulate(graph, inflows);
}

export async function accumulateTile(
  tile: Ringed,
  { perRow, weight }: Runoff,
  inflows: Float64Array,
  context: Context,
): Promise<Float64Array> {
  const { window } = tile, flow = { ...tile, totals: new Float64Array(tile.codes.length) };
  const weights: Field = typeof weight === "number" ? weight : withRing(weight, window, 0);
  const runoff = { perRow: Float64Array.from([0, ...perRow, 0]), weight: weights };
  await startTotals(flow, runoff, context.part(0, 0.2));
  innerRim(tile).forEach((cell, slot) => flow.totals[cell] += inflows[slot]);
  await passDownstream(flow, context.part(0.2, 1));
  return cropped(flow.totals, padded(window, { cols: 1, rows: 1 }), window);
}
