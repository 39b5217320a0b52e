// What the processes of ice share: glaciers as lines of cells, each of which acts on a disc.
import { hash } from "../../core/numeric/random.ts";
import { bandCells } from "../../flow/lattice.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import type { Ground } from "../ground.ts";
import type { GlacierPlan } from "./plan.ts";

/** Every thread sees its arrays. Heights are in the DEM's unit. */
export interface Glaciers extends Pick<GlacierPlan, "cirqueWidth" | "steepness" | "relief"> {
  readonly ground: Ground;
  /** The heights before any ice. */
  readonly before: Float32Array;
  /** The ice that a cell gains, against the usual precipitation. Below 0 it melts. */
  readonly balance: Float32Array;
  /** K times the duration: 1 with the usual settings. */
  readonly work: Field;
  /** How far the rock stands out of a smooth bed. */
  readonly knobs: Float32Array;
  /** Of the glacier whose middle lies on a cell: half its width in metres, or 0 for none. */
  readonly radii: Float32Array;
  readonly thicknesses: Float32Array;
  readonly surfaces: Float32Array;
}

/** One advance of the ice: its share of the work, the share done after it, and its glaciers' size. */
export type Stage = Readonly<Record<"share" | "done" | "size", number>>;

/** The early ones straighten the valleys. The last is the largest, so the walls are all its own. */
export const STAGES: readonly Stage[] = [
  { share: 0.25, done: 0.25, size: 0.7 },
  { share: 0.25, done: 0.5, size: 0.7 },
  { share: 0.5, done: 1, size: 1 },
];

/** In thicknesses of the ice, how far a work of 1 lowers its bed. Chosen by eye. */
export const DEEPENING = 2;

/** The bed under a line. It does not follow a trunk's wall down, so a side valley is left hanging. */
export function floorAt(glaciers: Glaciers, node: number, { done }: Stage): number {
  const { before, work, thicknesses, surfaces } = glaciers, thickness = thicknesses[node];
  const deepest = before[node] - DEEPENING * done * fieldAt(work, node) * thickness;
  return Math.max(deepest, surfaces[node] - thickness);
}

/**
 * Acts on the cells from `start` up to `end` of one row, for the line at `node`. The squared
 * distance of a cell from it, in radii, is `offset² + aside`, and the offset grows by `stride`.
 */
export type Stroke = (
  node: number,
  start: number,
  end: number,
  offset: number,
  stride: number,
  aside: number,
) => void;

/** In radii: the walls above the ice are undercut this far. */
export const REACH = 1.6;
// Discs to a radius of line. More would cost time and change nothing that shows.
const DISCS = 8;

/** Visits all of a band that lies within reach of a line. No radius exceeds `widest`. */
export function forDiscs(
  { ground, radii }: Glaciers,
  band: number,
  widest: number,
  stroke: Stroke,
): void {
  const { width, height, wraps, metrics: { dx, dy } } = ground;
  const [firstRow, endRow] = bandCells(ground, band).map((cell) => cell / width);
  for (let row = 0; row < height; row++) {
    const away = Math.max(firstRow - row, row - endRow + 1) * dy[row];
    if (away > REACH * widest) continue;
    const sparse = DISCS * Math.max(dx[row], dy[row]) * 2 ** 32;
    for (let col = 0, node = row * width; col < width; col++, node++) {
      const radius = radii[node];
      if (radius === 0 || away > REACH * radius || hash(0, node) * radius > sparse) continue;
      const rows = Math.floor(REACH * radius / dy[row]), last = Math.min(endRow - 1, row + rows);
      for (let y = Math.max(firstRow, row - rows); y <= last; y++) {
        const aside = ((y - row) * dy[row] / radius) ** 2, stride = dx[y] / radius;
        const cols = Math.min(Math.sqrt(REACH * REACH - aside) / stride, width) | 0;
        for (
          let middle = wraps ? col - width : col;
          middle <= (wraps ? col + width : col);
          middle += width
        ) {
          const from = Math.max(0, middle - cols), to = Math.min(width, middle + cols + 1);
          if (from >= to) continue;
          stroke(node, y * width + from, y * width + to, (from - middle) * stride, stride, aside);
        }
      }
    }
  }
}
