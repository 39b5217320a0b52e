// Light on terrain. A cell's light depends only on the cells within RELIEF_HALO of it.
import type { Grid, Window } from "../raster/grid.ts";
import type { CellMetrics } from "../raster/metrics.ts";
import type { ReliefLook } from "./relief_look.ts";

export const RELIEF_HALO = 8;
/** The light on level ground. */
export const LEVEL_LIGHT = 0.72;

// From the north-west, with weaker lights on either side so that no ridge runs along all of them.
const MAIN = towards(315, 42), WEST = towards(265, 42), NORTH = towards(5, 42);
const SIDE_SHARE = 0.19;
// The share of the slope that comes from the smoothed terrain, which lets ranges read as wholes.
const BROAD_SHARE = 0.36;
const HOLLOW_SHADE = 0.11;

function towards(azimuth: number, altitude: number): readonly [number, number, number] {
  const around = azimuth * Math.PI / 180, up = altitude * Math.PI / 180;
  return [Math.sin(around) * Math.cos(up), Math.cos(around) * Math.cos(up), Math.sin(up)];
}

/** The heights of a window and its halo: NaN beyond the grid, unless the grid wraps. */
export function withHalo(
  values: Float32Array,
  grid: Grid,
  wraps: boolean,
  window: Window,
): Float32Array {
  const stride = window.width + 2 * RELIEF_HALO, rows = window.height + 2 * RELIEF_HALO;
  const padded = new Float32Array(stride * rows).fill(NaN);
  for (let y = 0; y < rows; y++) {
    const row = window.row + y - RELIEF_HALO;
    if (row < 0 || row >= grid.height) continue;
    for (let x = 0; x < stride; x++) {
      let col = window.col + x - RELIEF_HALO;
      if (col < 0 || col >= grid.width) {
        if (!wraps) continue;
        col = (col % grid.width + grid.width) % grid.width;
      }
      padded[y * stride + x] = values[row * grid.width + col];
    }
  }
  return padded;
}

/**
 * The light on each cell of a window, from 0 to 1; NaN on nodata. `padded` is as `withHalo` gives
 * it, and `grid` and `metrics` are those of the whole DEM.
 */
export function shadeWindow(
  padded: Float32Array,
  window: Window,
  { transform: t }: Grid,
  metrics: CellMetrics,
  look: Pick<ReliefLook, "exaggeration" | "metresPerUnit">,
): Float32Array {
  const { width, height } = window;
  const stride = width + 2 * RELIEF_HALO;
  const broad = smoothed(padded, stride);
  const light = new Float32Array(width * height);
  const colLength = Math.hypot(t[1], t[4]), rowLength = Math.hypot(t[2], t[5]);
  const colEast = t[1] / colLength, colNorth = t[4] / colLength;
  const rowEast = t[2] / rowLength, rowNorth = t[5] / rowLength;
  const lift = look.exaggeration * look.metresPerUnit;
  const toLevel = LEVEL_LIGHT / MAIN[2];

  for (let y = 0; y < height; y++) {
    const dy = metrics.dy[window.row + y];
    // Near a pole, cells are slivers between which every rounding step would be a cliff.
    const dx = Math.max(metrics.dx[window.row + y], metrics.uniform ? 0 : dy / 6);
    const perCol = lift / dx, perRow = lift / dy, perCell = lift / Math.sqrt(dx * dy);
    for (let x = 0; x < width; x++) {
      const at = (y + RELIEF_HALO) * stride + x + RELIEF_HALO;
      const across = perCol *
        (rise(padded, at, 1, stride) + BROAD_SHARE * plainRise(broad, at, 1));
      const down = perRow *
        (rise(padded, at, stride, 1) + BROAD_SHARE * plainRise(broad, at, stride));
      const east = across * colEast + down * rowEast, north = across * colNorth + down * rowNorth;
      const upright = 1 / Math.sqrt(1 + east * east + north * north);
      const direct = (1 - 2 * SIDE_SHARE) * lit(MAIN, east, north, upright) +
        SIDE_SHARE * (lit(WEST, east, north, upright) + lit(NORTH, east, north, upright));
      // Hollows see less of the sky, and crests more.
      const prominence = (padded[at] - broad[at]) * perCell;
      const sky = HOLLOW_SHADE * prominence / (0.7 + Math.abs(prominence));
      light[y * width + x] = Math.max(0, Math.min(1, direct * toLevel + sky));
    }
  }
  return light;
}

/** Lambert's law, with a soft edge so that slopes facing away keep their detail. */
function lit(sun: readonly number[], east: number, north: number, upright: number): number {
  const cosine = (sun[2] - sun[0] * east - sun[1] * north) * upright;
  return cosine > 0.2 ? cosine : 0.04 / (0.4 - cosine);
}

/** The rise over one cell along `step`, with a little from the lines on either side. */
function rise(heights: Float32Array, at: number, step: number, side: number): number {
  const middle = heights[at + step] - heights[at - step];
  const beside = heights[at + side + step] - heights[at + side - step] +
    heights[at - side + step] - heights[at - side - step];
  const weighted = (4 * middle + beside) / 12;
  return Number.isNaN(weighted) ? plainRise(heights, at, step) : weighted;
}

function plainRise(heights: Float32Array, at: number, step: number): number {
  const ahead = heights[at + step] - heights[at], behind = heights[at] - heights[at - step];
  const mean = (ahead + behind) / 2;
  return Number.isNaN(mean) ? ahead || behind || 0 : mean;
}

/** A tent filter of radius 7, in three doubling steps. It keeps planes, also beside nodata. */
function smoothed(heights: Float32Array, stride: number): Float32Array {
  let from = heights.slice(), to = heights.slice();
  for (const step of [1, stride, 2, 2 * stride, 4, 4 * stride]) {
    for (let at = step; at < from.length - step; at++) {
      const mean = (from[at - step] + from[at + step] + 2 * from[at]) / 4;
      to[at] = Number.isNaN(mean) ? from[at] : mean;
    }
    [from, to] = [to, from];
  }
  return from;
}
