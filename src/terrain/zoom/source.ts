// Level 0 of the zoom: all that is learnt from the whole DEM, which is its rivers and its coast.
import type { Context } from "../../core/context.ts";
import { domainOf } from "../../flow/domain.ts";
import { accumulate, type FlowGraph, gridFlowGraph } from "../../flow/graph.ts";
import { STOP } from "../../flow/lattice.ts";
import { drain } from "../../flow/router.ts";
import { distanceTo } from "../../raster/distance.ts";
import type { Grid, Window } from "../../raster/grid.ts";
import type { CellMetrics } from "../../raster/metrics.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import { metresPerHeightUnit, type Surface, valueRange } from "../../raster/raster.ts";
import { fillGaps, splined } from "../../raster/rescale.ts";
import { grainAt } from "./grain.ts";
import {
  closed,
  DRY,
  MOST_ASPECT,
  MOUTH,
  noCourses,
  type Patch,
  RIVER_CELLS,
  type Rules,
  stepsIn,
} from "./patch.ts";

export interface ZoomSettings extends Pick<Rules, "roughness" | "coastRoughness" | "seed"> {
  /** Metres. */
  readonly seaLevel?: number;
}

export interface Source extends Omit<Patch, keyof Window | "level" | "owed" | "across" | "down"> {
  readonly grid: Grid;
  readonly rules: Rules;
  readonly metresPerUnit: number;
  /** The height, in the DEM's unit, that the zoom calls 0: the sea, or one far below the land. */
  readonly datum: number;
}

export const SOURCE_BYTES_PER_CELL = 64;

// The rest were chosen by eye, on planets and on coarsened mountains. Against the fall over one
// cell: how deep a great river lies below its cell's mean, how deep any does, and the most that a
// dam is cut.
const DEPTH = 0.35, LEAST_DEPTH = 0.12, DEEPEST_CUT = 2;
// The gentlest river, against the slope around it.
const GENTLEST = 0.01;
// A made-up sea floor, against the slope of the land. It is steep, since a cell of flat sea holds no
// land, and so the coast must lie in the cells behind it.
const FLOOR_SLOPE = 4;
// A river keeps this share of its cell's height above the sea.
const FREEBOARD = 0.3;

export async function sourceOf(
  dem: Surface,
  settings: ZoomSettings,
  context: Context,
): Promise<Source> {
  const { grid, values } = dem, metresPerUnit = metresPerHeightUnit(dem);
  const terrain = domainOf(dem, settings.seaLevel, { warn(): void {} }), { metrics } = terrain;
  const { min, max } = valueRange(values);
  const sea = Math.fround((settings.seaLevel ?? -Infinity) / metresPerUnit);
  const datum = Math.max(sea, min - Math.max(1, max - min)), hasSea = min <= sea;
  const voids = new Uint8Array(values.length), heights = new Float32Array(values.length);
  for (let cell = 0; cell < values.length; cell++) {
    voids[cell] = Number(Number.isNaN(values[cell]));
    heights[cell] = (values[cell] - datum) * metresPerUnit;
  }
  fillGaps(heights, grid);
  const flatSea = min === sea;
  const inland = inlandOf(heights, metrics, hasSea, settings.coastRoughness);
  const ruggedness = ruggednessOf(heights, metrics);
  if (flatSea) digFloor(heights, ruggedness, inland, metrics);
  const flow = await drain(terrain, context.part(0.2, 0.7));
  const graph = gridFlowGraph(flow, terrain.steps), totals = new Float64Array(values.length);
  metrics.area.forEach((area, row) => totals.fill(area, row * grid.width, (row + 1) * grid.width));
  const areas = new Float32Array(accumulate(graph, totals));
  await context.progress(0.8);
  const source = {
    ...{ grid, metresPerUnit, datum },
    rules: { ...settings, width: grid.width, metrics, hasSea, flatSea },
    ...{ heights, ruggedness, inland, voids, areas },
    codes: new Uint8Array(values.length).fill(DRY),
    beds: heights.slice(),
  };
  for (let rank = values.length - 1; rank >= 0; rank--) {
    const cell = graph.order[rank], code = flow.codes[cell];
    const least = (RIVER_CELLS - 0.5) * metrics.area[Math.floor(cell / grid.width)];
    if (code & STOP) continue;
    // The way out of a hollow counts however small, or the next level would fill it. So does a way
    // between the corners of two higher cells, which that level would close.
    const sideOf = (turn: number): number => {
      const way = code + turn & 7;
      return heights[cell + ROW_STEP[way] * grid.width + COL_STEP[way]];
    };
    const pass = Math.max(
      heights[graph.receivers[cell]],
      code & 1 ? Math.min(sideOf(1), sideOf(7)) : 0,
    );
    if (areas[cell] < least && source.codes[cell] === DRY && !(pass > heights[cell])) continue;
    source.codes[cell] = code & 7;
    source.codes[graph.receivers[cell]] = MOUTH;
  }
  gradeBeds(source, graph);
  await context.progress(1);
  return source;
}

function inlandOf(
  heights: Float32Array,
  metrics: CellMetrics,
  hasSea: boolean,
  leeway: number,
): Float32Array {
  const width = heights.length / metrics.dy.length;
  const limit = leeway + 3 * metrics.dy.reduce((a, b) => Math.max(a, b));
  if (!hasSea) return new Float32Array(heights.length).fill(limit);
  const wet = new Uint8Array(heights.length).map((_, cell) => Number(heights[cell] <= 0));
  const toSea = distanceTo(wet, metrics, limit);
  const toLand = distanceTo(wet.map((it) => 1 - it), metrics, limit);
  return toSea.map((metres, cell) => {
    const row = Math.floor(cell / width), half = Math.min(metrics.dx[row], metrics.dy[row]) / 2;
    return wet[cell] ? half - Math.min(limit, toLand[cell]) : Math.min(limit, metres) - half;
  });
}

/** The slope of the land around each cell. The drop to the sea floor does not count. */
function ruggednessOf(heights: Float32Array, { dx, dy, wraps }: CellMetrics): Float32Array {
  const height = dy.length, width = heights.length / height;
  const slopes = new Float32Array(heights.length);
  for (let row = 0, cell = 0; row < height; row++) {
    const up = row > 0 ? width : 0, down = row + 1 < height ? width : 0;
    const across = Math.max(dx[row], dy[row] / MOST_ASPECT);
    for (let col = 0; col < width; col++, cell++) {
      const left = col > 0 ? 1 : wraps ? 1 - width : 0;
      const right = col + 1 < width ? 1 : wraps ? 1 - width : 0;
      const here = Math.max(0, heights[cell]);
      const squared = (step: number): number => (Math.max(0, heights[cell + step]) - here) ** 2;
      slopes[cell] = Math.sqrt(
        (squared(-left) + squared(right)) / (left && right ? 2 : 1) / across ** 2 +
          (squared(-up) + squared(down)) / (up && down ? 2 : 1) / dy[row] ** 2,
      );
    }
  }
  const size = { width, height },
    blur = (it: Float32Array): Float32Array => splined(it, size, size, wraps);
  return blur(blur(blur(slopes)));
}

/** The floor falls away from the shore about as the land rises. */
function digFloor(
  heights: Float32Array,
  ruggedness: Float32Array,
  inland: Float32Array,
  { dy }: CellMetrics,
): void {
  const width = heights.length / dy.length;
  for (let cell = 0; cell < heights.length; cell++) {
    if (heights[cell] > 0) continue;
    const offshore = Math.min(-inland[cell], 2 * dy[Math.floor(cell / width)]);
    heights[cell] = -offshore * (FLOOR_SLOPE * ruggedness[cell] + 1e-5);
  }
}

/** Cuts what dams a river, unless that is high, and sinks each river into its valley. */
function gradeBeds(source: Source, { order, receivers, lengths }: FlowGraph): void {
  const { heights, beds, codes, areas, ruggedness, grid, rules: { metrics, roughness } } = source;
  const areaOf = (cell: number): number => metrics.area[Math.floor(cell / grid.width)];
  const fallOf = (cell: number): number => ruggedness[cell] * Math.sqrt(areaOf(cell));
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const cell = order[rank], next = receivers[cell];
    if (codes[cell] === DRY || heights[cell] <= 0) continue;
    const shallow = heights[cell] - LEAST_DEPTH * Math.min(1, roughness) * fallOf(cell);
    beds[cell] = Math.min(beds[cell], Math.max(shallow, FREEBOARD * heights[cell]));
    if (heights[next] <= 0) continue;
    const lowest = Math.max(heights[next] - DEEPEST_CUT * fallOf(next), 0.01 * heights[next]);
    beds[next] = Math.min(beds[next], Math.max(lowest, beds[cell]));
  }
  // The level of the water at each node, which in a hollow lies above the bed.
  const water = beds.slice();
  for (const cell of order) {
    if (codes[cell] === DRY || heights[cell] <= 0) continue;
    const next = receivers[cell], size = Math.min(1, (areas[cell] / areaOf(cell) / 200) ** 0.3);
    const wanted = Math.max(
      FREEBOARD * heights[cell],
      heights[cell] - DEPTH * Math.min(1.5, roughness) * size * fallOf(cell),
    );
    const base = next === cell ? 0 : Math.max(0, water[next]);
    const least = base + GENTLEST * ruggedness[cell] * lengths[cell];
    beds[cell] = Math.min(beds[cell], Math.max(wanted, beds[cell] < base ? 0 : least));
    water[cell] = Math.max(base, beds[cell]);
  }
}

/** A window of the source, which may reach beyond it. */
export function patchOf(source: Source, window: Window): Patch {
  const { grid: { width, height }, rules: { metrics: { wraps } } } = source;
  const cells = window.width * window.height, plane = (): Float32Array => new Float32Array(cells);
  const patch = {
    ...{ ...window, ...noCourses(cells), level: 0, owed: plane() },
    ...{ heights: plane(), ruggedness: plane(), inland: plane(), voids: new Uint8Array(cells) },
  };
  for (let cell = 0; cell < cells; cell++) {
    const row = window.row + Math.floor(cell / window.width), x = window.col + cell % window.width;
    const col = wraps ? (x % width + width) % width : x;
    const ownRow = Math.max(0, Math.min(height - 1, row));
    const ownCol = Math.max(0, Math.min(width - 1, col)), own = ownRow * width + ownCol;
    patch.heights[cell] = source.heights[own];
    patch.ruggedness[cell] = source.ruggedness[own];
    patch.inland[cell] = source.inland[own];
    if (row !== ownRow || col !== ownCol) {
      patch.voids[cell] = 1;
      continue;
    }
    patch.heights[cell] -= grainAt(source, col, row);
    patch.voids[cell] = source.voids[own];
    patch.codes[cell] = source.codes[own];
    patch.beds[cell] = source.beds[own];
    patch.areas[cell] = source.areas[own];
  }
  leadOut(closed(patch));
  return patch;
}

/** A river that ends beside a void goes on into it, so that its valley is open. */
function leadOut(patch: Patch): void {
  const { width, height, codes, voids, beds, areas } = patch, steps = stepsIn(patch);
  for (let row = 1; row < height - 1; row++) {
    for (let cell = row * width + 1; cell < (row + 1) * width - 1; cell++) {
      if (codes[cell] !== MOUTH || voids[cell] || patch.heights[cell] <= 0) continue;
      const code = [0, 2, 4, 6, 1, 3, 5, 7].find((code) => voids[cell + steps[code]]);
      if (code === undefined) continue;
      const next = cell + ROW_STEP[code] * width + COL_STEP[code];
      beds[next] = codes[next] === DRY ? beds[cell] : Math.min(beds[next], beds[cell]);
      areas[next] += areas[cell];
      codes[cell] = code, codes[next] = MOUTH;
    }
  }
}
