// The tables that the kernel, src/compute/assembly/blocks.ts, looks its numbers up in.
import type { CellMetrics } from "../../raster/metrics.ts";
import { type Material, SETTINGS } from "./materials.ts";
import { LAKE, PLUNGE, RIVER, SEA, STREAM, STREAM_CLASSES } from "./waters.ts";

/**
 * The offsets within two cells, nearest first, as columns and rows. Each lies beside its opposite,
 * so that the kernel's way of settling ties favours no direction.
 */
export const WAYS: readonly (readonly [col: number, row: number])[] = [
  [1, 0],
  [1, 1],
  [2, 0],
  [2, 1],
  [1, 2],
  [2, 2],
].flatMap(([col, row]) => [[col, row], [-col, -row], [-row, col], [row, -col]] as const);

// What water adds to the force on a column, from dry land to a plunge pool. Up to still water the
// figures are the Sedimentology plug-in's; the pool's and the streams' were chosen by eye.
const FORCE = [0, 0.125, 0.25, 0.5, 0.5, 40];

/** `stride` is the length of a row of heights. */
export function wayTable(stride: number): number[] {
  return [
    ...WAYS.map(([col]) => col),
    ...WAYS.map(([, row]) => row),
    ...WAYS.map(([col, row]) => 4 * (row * stride + col)),
    ...WAYS.map(([col, row]) => 4 * (Math.sign(row) * stride + Math.sign(col))),
  ];
}

/** The length of each way in each row, in metres. */
export function lengthTable({ dx, dy }: Pick<CellMetrics, "dx" | "dy">): number[] {
  return [...dx].flatMap((across, at) =>
    WAYS.map(([col, row]) => Math.hypot(col * across, row * dy[at]))
  );
}

export function materialTable(materials: readonly Material[]): number[] {
  return materials.flatMap((
    it,
  ) => [it.degrades, it.moves, it.dryRepose, it.wetRepose, it.becomes, it.needs, 0, 0]);
}

/** For each class of water: its force, its share of the angle of repose, and its setting. */
export function waterTable(): number[] {
  return Array.from({ length: STREAM + STREAM_CLASSES }, (_, water) => {
    // Brooks run only in storms, so they do not count as water for what needs it to break down.
    const wet = water === LAKE || water === PLUNGE || water >= RIVER;
    const setting = SETTINGS.indexOf(water === SEA ? "sea" : wet ? "water" : "anywhere");
    if (water < STREAM) return [FORCE[water], 1, setting, 0];
    // A stream carries blocks down ever gentler slopes as it grows.
    const discharge = 2 ** ((water - STREAM) / 2);
    return [discharge ** 0.35, 0.8 * discharge ** -0.3, setting, 0];
  }).flat();
}
