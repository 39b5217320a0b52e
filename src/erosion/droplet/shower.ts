// One shower of droplets, in parallel and yet the same at any thread count. The grid is cut into
// tiles in four colours, each wider than two droplets can reach, so tiles of one colour never meet.
// A thread copies a tile and its surroundings into a window that fits its cache, and works there.
import { WASM } from "../../compute/kernels/droplets.ts";
import { createArena, instantiate } from "../../compute/memory.ts";
import type { Work } from "../../compute/pool.ts";
import type { CellMetrics } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import type { OpenEdges } from "../../flow/edges.ts";
import { hash, randomAt } from "../../core/numeric/random.ts";
import { brushOf, type DropletRules, LIFE, MAX_BRUSH_REACH, MAX_ROLLS, rowSteps } from "./rules.ts";

/** Marks in `rates`. A wall is the far side of a pole, or of the cut in a grid that wraps. */
export const SEA = -1;
const WALL = -2;

/** Arrays the size of the grid are shared between threads. */
export interface Shower {
  readonly width: number;
  readonly height: number;
  readonly metrics: CellMetrics;
  readonly edges: OpenEdges;
  readonly rules: DropletRules;
  readonly heights: Float32Array;
  readonly rates: Field;
  /** 1 for ordinary rain. */
  readonly rain: Field;
  readonly mask?: Float32Array;
  /** The water that passed each cell, and that ended on it, as m² of ordinary rain. */
  readonly flow?: Float32Array;
  readonly pooled?: Float32Array;
}

interface Kernel {
  setArrays(...pointersAndStride: number[]): void;
  setRules(...rules: number[]): void;
  setBrush(cols: number, rows: number): void;
  fall(x: number, y: number, water: number): number;
}

export interface Checkerboard {
  /** Cells that a droplet can touch beyond its tile. */
  readonly halo: number;
  readonly side: number;
  /** Tiles of one colour, across and in all. */
  readonly across: number;
  readonly count: number;
}

export function tilingOf({ width, height, metrics, rules }: Shower): Checkerboard {
  const steps = rowSteps(metrics);
  let stride = 0, narrowest = Infinity;
  for (let row = 0; row < height; row++) {
    stride = Math.max(stride, steps[4 * row], steps[4 * row + 1]);
    narrowest = Math.min(narrowest, metrics.dx[row], metrics.dy[row]);
  }
  const reach = Math.min(MAX_BRUSH_REACH, Math.ceil(rules.radius / narrowest));
  const halo = Math.ceil(LIFE * stride) + MAX_ROLLS + reach + 5, side = 2 * halo;
  const across = Math.ceil((width + side) / (2 * side));
  return { halo, side, across, count: across * Math.ceil((height + side) / (2 * side)) };
}

type ShowerTasks = {
  /** `key` sets where the droplets fall; `density` is droplets for each cell. */
  rain(part: number, first: number, colour: number, key: number, density: number): void;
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
    pooled: plane,
    rows: [Float32Array, 4 * span],
    brush: [Float32Array, (2 * MAX_BRUSH_REACH + 4) ** 2],
  });
  const kernel = instantiate<Kernel>(WASM, memory), steps = rowSteps(metrics);
  kernel.setArrays(
    local.heights.byteOffset,
    local.mask.byteOffset,
    local.rates.byteOffset,
    shower.flow ? local.flow.byteOffset : 0,
    shower.pooled ? local.pooled.byteOffset : 0,
    local.rows.byteOffset,
    local.brush.byteOffset,
    span,
  );
  const { inertia, capacity, depositionRate, evaporation, typicalDrop, seaLevel } = rules;
  kernel.setRules(LIFE, inertia, capacity, depositionRate, evaporation, typicalDrop, seaLevel);
  local.mask.fill(1);

  function rain(part: number, first: number, colour: number, key: number, density: number): void {
    // Tiles, and the cut in a grid that wraps, lie elsewhere in each shower and so leave no seam.
    const tile = first + part, turn = edges.firstCol ? 0 : hash(key, -1) % width;
    const left = (2 * (tile % across) + (colour & 1)) * side - hash(key, -2) % side;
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
    loadSurroundings(top - halo, (fromRow + toRow) >> 1);
    for (const name of ["heights", "mask", "rates", "flow", "pooled"] as const) {
      const source = shower[name], target = local[name];
      if (typeof source === "number") eachRun((_, slot, n) => target.fill(source, slot, slot + n));
      else if (source) {
        eachRun((cell, slot, n) => target.set(source.subarray(cell, cell + n), slot));
      }
    }

    const cols = toCol - fromCol, rows = toRow - fromRow, tileKey = hash(key, tile, colour) | 0;
    const count = Math.floor(density * cols * rows + randomAt(tileKey, -1));
    for (let droplet = 0; droplet < count; droplet++) {
      const x = fromCol + cols * randomAt(tileKey, droplet, 0);
      const y = fromRow + rows * randomAt(tileKey, droplet, 1), row = Math.floor(y);
      const cell = row * width + (Math.floor(x) + turn) % width;
      const water = fieldAt(shower.rain, cell) * metrics.area[row];
      if (water === 0 || fieldAt(shower.rates, cell) === SEA) continue;
      kernel.fall(x - 0.5 - left + halo, y - 0.5 - top + halo, water);
    }

    for (const name of ["heights", "flow", "pooled"] as const) {
      const source = local[name], target = shower[name];
      if (target) eachRun((cell, slot, n) => target.set(source.subarray(slot, slot + n), cell));
    }
  }

  function loadSurroundings(firstRow: number, middleRow: number): void {
    local.heights.fill(NaN);
    for (let slot = 0; slot < span; slot++) {
      const row = firstRow + slot, nearest = Math.max(0, Math.min(height - 1, row));
      local.rows.set(steps.subarray(4 * nearest, 4 * nearest + 4), 4 * slot);
      const open = row < 0 ? edges.firstRow : row >= height ? edges.lastRow : edges.firstCol;
      local.rates.fill(open ? 0 : WALL, slot * span, (slot + 1) * span);
    }
    const brush = brushOf(rules.radius, metrics.dx[middleRow], metrics.dy[middleRow]);
    local.brush.set(brush.weights);
    kernel.setBrush(brush.cols, brush.rows);
  }

  return { rain };
}

export const SHOWER_WORK: Work<Shower, ShowerTasks> = { url: import.meta.url, createTasks };
