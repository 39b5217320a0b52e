// A level's rivers on the cells of another grid. A mean over a cell would dam a narrow valley.
import { cellToWorld, locate, type Window, windowGrid } from "../../raster/grid.ts";
import { cellMetrics } from "../../raster/metrics.ts";
import { codeOf, DRY, MOUTH, type Patch, stepsIn } from "./patch.ts";
import type { Places, View } from "./resampling.ts";
import type { Source } from "./source.ts";

export interface Burnt {
  /** The height of the river in each cell, which never rises downstream; infinite without one. */
  readonly levels: Float32Array;
  readonly areas?: Float32Array;
  readonly codes?: Uint8Array;
}

interface Target {
  readonly places: Places;
  readonly around: Window;
  readonly withRivers: boolean;
}

// Over this many nodes a river is watched for turning back to a cell.
const NODES = 5;
// A stream of fewer cells than this is not cut in.
const LEAST_CELLS = 4;
// Cells. A longer reach has crossed the edge of a projection.
const LONGEST_REACH = 12;

export function burnRivers(source: Source, view: View, patch: Patch, target: Target): Burnt {
  const { around: { width, height }, withRivers } = target, cells = width * height;
  const nodes = nodesOf(patch.codes), steps = stepsIn(patch), { beds } = patch;
  const [xs, ys] = nodePlaces(source, view, patch, nodes, target.around);
  const levels = new Float32Array(cells).fill(Infinity);
  const areas = withRivers ? hillsideAreas(view, patch, target) : undefined;
  const codes = withRivers ? new Uint8Array(cells).fill(DRY) : undefined;
  const leaving = withRivers ? new Float32Array(cells) : undefined;
  const least = LEAST_CELLS * view.cellSize ** 2;
  function comesBack(node: number, col: number, row: number): boolean {
    for (let step = 0; step < NODES; step++) {
      node += steps[patch.codes[node]];
      if (Math.floor(xs[node]) === col && Math.floor(ys[node]) === row) return true;
    }
    return false;
  }
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at], next = node + steps[patch.codes[node]], x = xs[node], y = ys[node];
    const runX = xs[next] - x, runY = ys[next] - y, fall = beds[next] - beds[node];
    const parts = Math.max(1, Math.ceil(Math.max(Math.abs(runX), Math.abs(runY))));
    if (!(parts <= LONGEST_REACH)) continue;
    for (let part = 0; part < parts; part++) {
      const share = part / parts;
      const col = Math.floor(x + share * runX), row = Math.floor(y + share * runY);
      if (col < 0 || row < 0 || col >= width || row >= height) continue;
      const cell = row * width + col, area = patch.areas[node];
      if (area >= least) levels[cell] = Math.min(levels[cell], beds[node] + share * fall);
      if (!withRivers) continue;
      areas![cell] = Math.max(areas![cell], area);
      const ahead = (part + 1) / parts;
      const code = codeOf(Math.floor(x + ahead * runX) - col, Math.floor(y + ahead * runY) - row);
      if (next !== node && (code === MOUTH || comesBack(node, col, row))) continue;
      if (area > leaving![cell]) leaving![cell] = area, codes![cell] = code;
    }
  }
  return { levels, areas, codes };
}

function nodesOf(codes: Uint8Array): Int32Array {
  const nodes = new Int32Array(codes.length);
  let count = 0;
  for (let cell = 0; cell < codes.length; cell++) {
    nodes[count] = cell;
    count += Number(codes[cell] !== DRY);
  }
  return nodes.subarray(0, count);
}

/** In the columns and rows of `around`. */
function nodePlaces(
  source: Source,
  view: View,
  patch: Patch,
  nodes: Int32Array,
  around: Window,
): [Float64Array, Float64Array] {
  const xs = new Float64Array(patch.codes.length), ys = new Float64Array(xs.length);
  const scale = 2 ** -patch.level, grid = windowGrid(view.grid, around);
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at], row = Math.floor(node / patch.width), col = node - row * patch.width;
    // A little off the middle, which may be the very edge of a cell.
    const there = cellToWorld(
      source.grid,
      (patch.col + col + 0.500317 + patch.across[node]) * scale,
      (patch.row + row + 0.500713 + patch.down[node]) * scale,
    );
    const own = view.fromSource(there[0], there[1]), place = locate(grid, own[0], own[1]);
    xs[node] = place[0], ys[node] = place[1];
  }
  return [xs, ys];
}

function hillsideAreas({ grid }: View, patch: Patch, { places, around }: Target): Float32Array {
  const { area } = cellMetrics(grid), areas = new Float32Array(places.cols.length);
  for (let cell = 0; cell < areas.length; cell++) {
    const row = around.row + Math.floor(cell / around.width);
    const nearest = Math.floor(places.rows[cell] - patch.row) * patch.width +
      Math.floor(places.cols[cell] - patch.col);
    areas[cell] = Math.max(area[row] ?? 0, patch.codes[nearest] === DRY ? patch.areas[nearest] : 0);
  }
  return areas;
}
