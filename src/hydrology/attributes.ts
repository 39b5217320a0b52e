// What a DEM says of each of its cells: how steep, facing where, how bent, how wet, how high.
import type { Context } from "../core/context.ts";
import { accumulateFlow } from "../flow/accumulation.ts";
import { raiseToLevels } from "../flow/depressions/fill_tasks.ts";
import type { DemDomain } from "../flow/domain.ts";
import { codeOffsets, STOP } from "../flow/lattice.ts";
import { drain } from "../flow/router.ts";
import { accumulateSpread } from "../flow/spreading.ts";
import { derivativeRows } from "../raster/derivatives.ts";
import { cellToWorld, type Grid } from "../raster/grid.ts";
import { type CellMetrics, metresPerUnitAt } from "../raster/metrics.ts";
import { warnOfVoids } from "./voids/warning.ts";

export type LocalAttribute = "slope" | "aspect" | "curvature";

const DEGREES = 180 / Math.PI;
/** Level ground would be infinitely wet. A metre in a kilometre is about what a DEM can tell. */
const LEAST_GRADIENT = 0.001;
const ROUTING_BYTES = 36;

/** `heights` and `metrics` may be those of a window of `grid`. `metres` is the heights' unit. */
export async function localAttribute(
  name: LocalAttribute,
  { heights, metrics }: { heights: Float32Array; metrics: CellMetrics },
  { grid, metres }: { grid: Grid; metres: number },
  context: Context,
): Promise<Float32Array> {
  const rows = metrics.dx.length, width = heights.length / rows;
  const rowAt = derivativeRows(heights, metrics, metres), values = new Float32Array(heights.length);
  const bearing = bearingOf(grid);
  for (let row = 0; row < rows; row++) {
    const { along, down, convexity } = rowAt(row), start = row * width;
    if (name === "curvature") values.set(convexity, start);
    for (let col = 0; name !== "curvature" && col < width; col++) {
      const x = along[col], y = down[col];
      values[start + col] = name === "slope" ? slopeDegrees(x, y) : bearing(x, y);
    }
    if (row % 64 === 0) await context.progress(row / rows);
  }
  return values;
}

export function slopeDegrees(along: number, down: number): number {
  return DEGREES * Math.atan(Math.sqrt(along * along + down * down));
}

/** From the rises along a grid's axes to the way downhill, clockwise from north; −1 if level. */
function bearingOf(grid: Grid): (along: number, down: number) => number {
  const { transform: t } = grid, [, y] = cellToWorld(grid, grid.width / 2, grid.height / 2);
  const [east, north] = metresPerUnitAt(grid.crs, y);
  const unit = (x: number, y: number): number[] => [x, y].map((it) => it / Math.hypot(x, y));
  const [a, b] = unit(t[1] * east, t[4] * north), [c, d] = unit(t[2] * east, t[5] * north);
  const sign = Math.sign(a * d - b * c);
  return (along, down) => {
    if (along === 0 && down === 0) return -1;
    const uphill = Math.atan2(sign * (along * d - down * b), sign * (down * a - along * c));
    return Math.fround(180 + DEGREES * uphill) % 360;
  };
}

/** ln(a / tan β), where a is the area drained for each metre of contour (Beven and Kirkby 1979). */
export async function wetnessIndex(
  terrain: DemDomain,
  metres: number,
  context: Context,
): Promise<Float32Array> {
  const { width, height, heights, metrics } = terrain;
  context.requireMemory(ROUTING_BYTES * heights.length, "wetness on this DEM");
  const drainage = await drain(terrain, context.part(0, 0.4)),
    runoff = { perRow: metrics.area, weight: 1 };
  const { totals, surface } = await accumulateSpread(
    terrain,
    drainage,
    "mfd",
    runoff,
    context.part(0.4, 1),
  );
  await warnOfVoids(terrain, drainage, context);
  const rowAt = derivativeRows(surface, metrics, metres), values = new Float32Array(heights.length);
  for (let row = 0, cell = 0; row < height; row++) {
    const { along, down } = rowAt(row), contour = Math.sqrt(metrics.area[row]);
    for (let col = 0; col < width; col++, cell++) {
      const gradient = Math.max(LEAST_GRADIENT, Math.sqrt(along[col] ** 2 + down[col] ** 2));
      values[cell] = Math.log(totals[cell] / contour / gradient);
    }
  }
  return values;
}

/** Metres above the water of the first river, sea or outlet downstream (Rennó and others 2008). */
export async function heightAboveRiver(
  terrain: DemDomain,
  { minArea, metres }: { minArea: number; metres: number },
  context: Context,
): Promise<Float32Array> {
  const { heights, metrics, outlets: sea, seaHeight } = terrain;
  context.requireMemory(ROUTING_BYTES * heights.length, "height-above-river on this DEM");
  const drainage = await drain(terrain, context.part(0, 0.4)), { codes } = drainage;
  const flow = { ...drainage, totals: new Float64Array(codes.length) };
  await accumulateFlow(flow, { perRow: metrics.area, weight: 1 }, context.part(0.4, 1));
  await warnOfVoids(terrain, flow, context);
  const water = new Float32Array(codes.length), offsets = codeOffsets(flow);
  raiseToLevels(heights, drainage.basins, water);
  const known = codes.map((code, cell) =>
    Number((code & STOP) !== 0 || flow.totals[cell] >= minArea)
  );
  for (let first = 0; first < codes.length; first++) {
    let last = first;
    while (!known[last]) last += offsets[codes[last]];
    const level = sea?.[last] ? seaHeight! : water[last];
    for (let cell = first; cell !== last; cell += offsets[codes[cell]]) {
      water[cell] = level, known[cell] = 1;
    }
  }
  return water.map((level, cell) => metres * Math.max(0, heights[cell] - level));
}
