// How much of each cell lies inside a layer's polygons.
import { type Grid, gridBounds, wholeOf, type Window, worldToCell } from "../raster/grid.ts";
import type { Layer, Position } from "./layer.ts";
import { worldWidth } from "./reproject.ts";
import { boundsOf, polygonsOf } from "./shapes.ts";

// Cover is exact along a scan line, and sampled across this many lines in each row.
const LINES_PER_ROW = 16;

/** For each scan line, the columns at which covered stretches start and end, in pairs. */
type Spans = (number[] | undefined)[];

/**
 * The part of each cell, from 0 to 1, inside the union of the polygons. The layer must be in the
 * grid's CRS. Within a polygon the even-odd rule holds, so winding and self-crossing do no harm.
 */
export function polygonCoverage(
  layer: Pick<Layer, "features">,
  grid: Grid,
  window: Window = wholeOf(grid),
): Float32Array {
  const spans: Spans = new Array((window.row + window.height) * LINES_PER_ROW);
  const [west, , east] = gridBounds(grid), turn = grid.crs ? worldWidth(grid.crs) : 0;
  for (const { geometry } of layer.features) {
    for (const rings of polygonsOf(geometry)) {
      const [left, , right] = boundsOf(rings);
      // A polygon may lie a whole turn from the grid, or reach it from both sides.
      const first = turn && Math.max(Math.ceil((west - right) / turn), -2);
      const last = turn && Math.min(Math.floor((east - left) / turn), 2);
      for (let turns = first; turns <= last; turns++) {
        const inCells = rings.map((ring) =>
          ring.map(([x, y]) => worldToCell(grid, x + turns * turn, y))
        );
        addSpans(spans, inCells, grid.width, window);
      }
    }
  }
  return coverage(spans, grid, window);
}

function addSpans(spans: Spans, rings: Position[][], width: number, window: Window): void {
  const lineAfter = (row: number): number =>
    Math.ceil(
      Math.min(Math.max(row, window.row), window.row + window.height) * LINES_PER_ROW - 0.5,
    );
  const crossings = new Map<number, number[]>();
  for (const ring of rings) {
    ring.forEach((from, index) => {
      const to = ring[(index + 1) % ring.length];
      const [[x0, y0], [x1, y1]] = from[1] < to[1] ? [from, to] : [to, from];
      for (let line = lineAfter(y0), end = lineAfter(y1); line < end; line++) {
        const x = x0 + (x1 - x0) * ((line + 0.5) / LINES_PER_ROW - y0) / (y1 - y0);
        if (!crossings.has(line)) crossings.set(line, []);
        crossings.get(line)!.push(Math.min(Math.max(x, 0), width));
      }
    });
  }
  for (const [line, xs] of crossings) {
    xs.sort((a, b) => a - b);
    for (let at = 0; at < xs.length; at += 2) {
      if (xs[at] < xs[at + 1]) (spans[line] ??= []).push(xs[at], xs[at + 1]);
    }
  }
}

function coverage(spans: Spans, { width }: Grid, window: Window): Float32Array {
  const cover = new Float32Array(window.width * window.height);
  // Whole cells are counted apart from parts of cells, so that insides are exactly 1.
  const steps = new Int32Array(width + 1), parts = new Float64Array(width + 1);
  const coverFrom = (x: number, sign: number): void => {
    const col = Math.floor(x);
    steps[col] += sign;
    parts[col] -= sign * (x - col);
  };
  for (let row = window.row; row < window.row + window.height; row++) {
    const crossed = spans.slice(row * LINES_PER_ROW, (row + 1) * LINES_PER_ROW).filter(Boolean);
    if (crossed.length === 0) continue;
    for (const line of crossed) {
      union(line!).forEach((x, index) => coverFrom(x, index % 2 ? -1 : 1));
    }
    for (let col = 0, lines = 0; col < window.col + window.width; col++) {
      lines += steps[col];
      if (col < window.col) continue;
      const part = (lines + parts[col]) / LINES_PER_ROW;
      cover[(row - window.row) * window.width + col - window.col] = part < 1e-7 ? 0 : part;
    }
    steps.fill(0);
    parts.fill(0);
  }
  return cover;
}

function union(spans: number[]): number[] {
  if (spans.length <= 2) return spans;
  const [starts, ends] = [0, 1].map((side) =>
    new Float64Array(spans.length / 2).map((_, index) => spans[2 * index + side]).sort()
  );
  const merged = [starts[0]];
  for (let index = 1; index < starts.length; index++) {
    if (starts[index] > ends[index - 1]) merged.push(ends[index - 1], starts[index]);
  }
  merged.push(ends[ends.length - 1]);
  return merged;
}
