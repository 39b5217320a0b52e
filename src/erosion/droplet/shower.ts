// One shower of droplets, in parallel and yet the same at any thread count. The grid is cut into
// tiles in four colours, each wider than two droplets can reach, so tiles of one colour never meet.
// A thread copies a tile and its surroundings into a window that fits its cache, and works there.
import { WASM } from "../../compute/kernels/droplets.ts";
import { createArena, instantiate } from "../../compute/memory.ts";
import type { Work } from "../../compute/pool.ts";
import { type CellMetrics, meanCellSize } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import type { OpenEdges } from "../../flow/edges.ts";
import { hash, randomAt } from "../../core/numeric/random.ts";
import {
  type Brush,
  BRUSH_SIZES,
  brushesOf,
  type DropletRules,
  LIFE,
  MAX_BRUSH_REACH,
  MAX_ROLLS,
  rowSteps,
} from "./rules.ts";

/** Marks in `rates`. A wall is the far side of a pole, or of the cut in a grid that wraps. */
export const SEA = -1;
const WALL = -2;
// In cells of catchment, the least that is cut wider than a rill, at the start and end of a run. So
// broad gullies come first, and rills then branch from them. Chosen by eye on noise.
const FIRST_GULLY = 12, LAST_GULLY = 110;
const BRUSH_CELLS = (2 * MAX_BRUSH_REACH + 4) ** 2;

/** Arrays the size of the grid are shared between threads. */
export interface Shower {
  readonly width: number;
  readonly height: number;
  readonly metrics: CellMetrics;
  readonly edges: OpenEdges;
  readonly rules: DropletRules;
  /** For each cell, in all showers together. */
  readonly droplets: number;
  readonly key: number;
  readonly heights: Float32Array;
  readonly rates: Field;
  /** 1 for ordinary rain. */
  readonly rain: Field;
  readonly mask?: Float32Array;
  /** The water that passed each cell, and that ended on it, as m² of ordinary rain. */
  readonly flow: Float32Array;
  readonly pooled?: Float32Array;
  /**
   * The volume that spent droplets left on each cell for the streams, in m² times the DEM's unit.
   */
  readonly loads?: Float32Array;
  /** The volume that left the land, for each colour of each tile. */
  readonly exported: Float64Array;
}

interface Kernel {
  setArrays(...pointersAndStride: number[]): void;
  setRules(...rules: number[]): void;
  setShower(perFlow: number, leastGully: number, footprint: number): void;
  setPlace(col: number, row: number, key: number): void;
  fall(x: number, y: number, water: number, bits: number): number;
}

export interface Checkerboard {
  /** Cells that a droplet can touch beyond its tile. */
  readonly halo: number;
  readonly side: number;
  /** Tiles of one colour, across and in all. */
  readonly across: number;
  readonly count: number;
}

export function tilingOf(
  { width, height, metrics, rules }: Pick<Shower, "width" | "height" | "metrics" | "rules">,
): Checkerboard {
  const steps = rowSteps(metrics);
  let stride = 0, narrowest = Infinity;
  for (let row = 0; row < height; row++) {
    stride = Math.max(stride, steps[4 * row], steps[4 * row + 1]);
    narrowest = Math.min(narrowest, metrics.dx[row], metrics.dy[row]);
  }
  const reach = Math.min(MAX_BRUSH_REACH, Math.ceil(rules.radius / narrowest));
  const halo = Math.ceil(LIFE * stride) + MAX_ROLLS + reach + 6 & ~1, side = 2 * halo;
  const across = Math.ceil((width + side) / (2 * side));
  return { halo, side, across, count: across * Math.ceil((height + side) / (2 * side)) };
}

type ShowerTasks = {
  /** Rains on one tile, in the shower of that `index`. */
  rain(part: number, first: number, colour: number, index: number, showers: number): void;
};

export default function createTasks(shower: Shower): ShowerTasks {
  const { width, height, metrics, edges, rules } = shower;
  const { halo, side, across } = tilingOf(shower);
  const span = side + 2 * halo, plane = [Float32Array, span * span] as const;
  const { memory, arrays: local } = createArena({
    heights: plane,
    mask: plane,
    rates: plane,
    flow: plane,
    ending: [Float32Array, 4],
    rows: [Float32Array, 4 * span],
    brushes: [Int32Array, 3 * BRUSH_SIZES.length],
    weights: [Float32Array, BRUSH_CELLS * BRUSH_SIZES.length],
  });
  const kernel = instantiate<Kernel>(WASM, memory), steps = rowSteps(metrics);
  kernel.setArrays(
    local.heights.byteOffset,
    local.mask.byteOffset,
    local.rates.byteOffset,
    local.flow.byteOffset,
    local.ending.byteOffset,
    local.rows.byteOffset,
    local.brushes.byteOffset,
    span,
  );
  const { inertia, capacity, depositionRate, evaporation, typicalDrop, seaLevel } = rules;
  kernel.setRules(
    LIFE,
    inertia,
    capacity,
    depositionRate,
    evaporation,
    typicalDrop,
    seaLevel,
    Number(!!shower.loads),
  );
  const usualRate = typeof shower.rates === "number" ? shower.rates : 0;
  const walled = Object.values(edges).includes(false);
  local.mask.fill(1);
  local.rates.fill(usualRate);

  function rain(part: number, first: number, colour: number, index: number, showers: number): void {
    const key = hash(shower.key, index) | 0, done = (index + 1) / showers;
    // Tiles, and the cut in a grid that wraps, lie elsewhere in each shower and so leave no seam.
    // Columns are kept even, since shared memory is copied three times as fast in aligned pairs.
    const tile = first + part, turn = edges.firstCol ? 0 : hash(key, -1) % width & ~1;
    const left = (2 * (tile % across) + (colour & 1)) * side - (hash(key, -2) % side & ~1);
    const top = (2 * Math.floor(tile / across) + (colour >> 1)) * side - hash(key, -3) % side;
    const [fromCol, toCol] = [Math.max(0, left), Math.min(width, left + side)];
    const [fromRow, toRow] = [Math.max(0, top), Math.min(height, top + side)];
    if (fromCol >= toCol || fromRow >= toRow) return;

    const eachRun = (visit: (cell: number, slot: number, length: number) => void): void => {
      const from = Math.max(0, left - halo), length = Math.min(width, left + side + halo) - from;
      const start = (from + turn) % width, head = Math.min(length, width - start);
      for (let row = Math.max(0, top - halo); row < Math.min(height, top + side + halo); row++) {
        const slot = (row - top + halo) * span + from - left + halo;
        visit(row * width + start, slot, head);
        if (head < length) visit(row * width, slot + head, length - head);
      }
    };
    const { heights, mask, rates, flow, pooled, loads } = shower;
    const middle = fromRow + toRow >> 1,
      brushes = brushesOf(rules.radius, metrics.dx[middle], metrics.dy[middle]);
    loadSurroundings(left - halo, top - halo, brushes);
    kernel.setPlace((left + turn) % width - halo, top - halo, shower.key);
    eachRun((cell, slot, length) => {
      copy(heights, cell, local.heights, slot, length);
      copy(flow, cell, local.flow, slot, length);
      if (mask) copy(mask, cell, local.mask, slot, length);
      if (typeof rates !== "number") copy(rates, cell, local.rates, slot, length);
    });

    const cols = toCol - fromCol, rows = toRow - fromRow, tileKey = hash(key, tile, colour) | 0;
    const count = Math.floor(shower.droplets / showers * cols * rows + randomAt(tileKey, -1));
    const leastGully = FIRST_GULLY * (LAST_GULLY / FIRST_GULLY) ** done;
    kernel.setShower(
      1 / (done * shower.droplets * meanCellSize(metrics) ** 2),
      leastGully,
      1 / Math.max(...brushes.at(-1)!.weights),
    );
    let exported = 0;
    for (let droplet = 0; droplet < count; droplet++) {
      const x = fromCol + cols * randomAt(tileKey, droplet, 0);
      const y = fromRow + rows * randomAt(tileKey, droplet, 1), row = Math.floor(y);
      const cell = row * width + (Math.floor(x) + turn) % width;
      const water = fieldAt(shower.rain, cell) * metrics.area[row];
      if (water === 0 || fieldAt(shower.rates, cell) === SEA) continue;
      const bits = hash(tileKey, droplet, 2) | 0, { ending } = local;
      exported += kernel.fall(x - 0.5 - left + halo, y - 0.5 - top + halo, water, bits);
      if (!pooled || !loads || ending[0] + ending[1] === 0) continue;
      const end = (ending[3] + top - halo) * width + (ending[2] + left - halo + turn) % width;
      pooled[end] += ending[0];
      loads[end] += ending[1];
    }
    shower.exported[4 * tile + colour] += exported;
    eachRun((cell, slot, length) => {
      copy(local.heights, slot, heights, cell, length);
      copy(local.flow, slot, flow, cell, length);
    });
  }

  /** Sets what lies beyond the grid, and what the rows of the window are like. */
  function loadSurroundings(firstCol: number, firstRow: number, brushes: Brush[]): void {
    for (let slot = 0; slot < span; slot++) {
      const row = firstRow + slot, nearest = Math.max(0, Math.min(height - 1, row));
      for (let at = 0; at < 4; at++) local.rows[4 * slot + at] = steps[4 * nearest + at];
      const open = row < 0 ? edges.firstRow : row >= height ? edges.lastRow : edges.firstCol;
      const start = slot * span, from = row === nearest ? Math.max(0, -firstCol) : span;
      const to = Math.min(span, width - firstCol), mark = open ? usualRate : WALL;
      local.heights.fill(NaN, start, start + from).fill(NaN, start + to, start + span);
      if (walled) {
        local.rates.fill(mark, start, start + span).fill(usualRate, start + from, start + to);
      }
    }
    brushes.forEach((brush, at) => {
      const weights = local.weights.subarray(at * BRUSH_CELLS);
      weights.set(brush.weights);
      local.brushes.set([brush.cols, brush.rows, weights.byteOffset], 3 * at);
    });
  }

  return { rain };
}

function copy(
  source: Float32Array,
  from: number,
  target: Float32Array,
  to: number,
  length: number,
): void {
  target.set(source.subarray(from, from + length), to);
}

export const SHOWER_WORK: Work<Shower, ShowerTasks> = { url: import.meta.url, createTasks };
