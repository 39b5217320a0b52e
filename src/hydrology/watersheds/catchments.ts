// All the land above each outlet, with the basins upstream, and what is measured over it.
import type { Context } from "../../core/context.ts";
import { createFlowGraph, type FlowGraph, sortNodes } from "../../flow/graph.ts";
import { codeOffsets } from "../../flow/lattice.ts";
import { walkDownstream } from "../../flow/walk.ts";
import { derivativeRows } from "../../raster/derivatives.ts";
import { windowGrid } from "../../raster/grid.ts";
import { metresPerHeightUnit } from "../../raster/raster.ts";
import { Tiling } from "../../raster/tiling.ts";
import { feature, type Geometry, type Layer } from "../../vector/layer.ts";
import { slopeDegrees } from "../attributes.ts";
import { outlines } from "../outlines.ts";
import { requireRoomForShapes } from "../shape_budget.ts";
import type { Basins } from "./basins.ts";
import { withGaugeAttributes } from "./gauges.ts";
import { nestWatersheds } from "./watersheds.ts";

/** Sums are weighted by area. */
class Tally {
  heights = 0;
  slopes = 0;
  values = 0;
  areaWithValues = 0;
  basins = 1;
  lowest = Infinity;
  highest = -Infinity;
  left = Infinity;
  right = -Infinity;
  top = Infinity;
  bottom = -Infinity;

  add(other: Tally): void {
    for (const sum of ["heights", "slopes", "values", "areaWithValues", "basins"] as const) {
      this[sum] += other[sum];
    }
    for (const it of ["lowest", "left", "top"] as const) this[it] = Math.min(this[it], other[it]);
    for (const it of ["highest", "right", "bottom"] as const) {
      this[it] = Math.max(this[it], other[it]);
    }
  }
}

const BYTES_PER_CELL = 40;

/** The largest first, so that each is drawn over the one that holds it. */
export async function catchmentLayer(
  basins: Basins,
  { values, smooth }: { values?: Float32Array; smooth: boolean },
  context: Context,
): Promise<Layer> {
  const { cells, ids, indices, flow, dem } = basins, metres = metresPerHeightUnit(dem);
  context.requireMemory(BYTES_PER_CELL * indices.length, "catchments on this DEM");
  requireRoomForShapes("catchments", cells.length, 0, context);
  const { next } = nestWatersheds(flow, cells, indices),
    graph = createFlowGraph(cells.length, Infinity);
  graph.receivers.set(next.map((below, basin) => below < 0 ? basin : below));
  sortNodes(graph);
  const tallies = tallyBasins(basins, values);
  for (const basin of graph.order.toReversed()) tallies[next[basin]]?.add(tallies[basin]);
  const shapes = await wholeShapes(basins, graph, tallies, smooth, context);
  const lengths = await longestPaths(basins, context);
  const features = tallies.map((tally, basin) => {
    const area = flow.totals[cells[basin]];
    return feature(shapes[basin], {
      id: ids[basin],
      next_id: ids[next[basin]] ?? null,
      area,
      mean_height: metres * tally.heights / area,
      relief: metres * (tally.highest - tally.lowest),
      mean_slope: tally.slopes / area,
      longest_river: lengths[cells[basin]],
      mean_value: tally.areaWithValues ? tally.values / tally.areaWithValues : null,
    });
  });
  return withGaugeAttributes({
    name: "catchments",
    geometryKind: "polygon",
    crs: dem.grid.crs,
    fields: {
      id: "integer",
      next_id: "integer",
      area: "real",
      mean_height: "real",
      relief: "real",
      mean_slope: "real",
      longest_river: "real",
      mean_value: "real",
    },
    features: features.sort((a, b) => Number(b.properties.area) - Number(a.properties.area)),
  }, basins.gauges);
}

function tallyBasins({ cells, indices, dem, terrain }: Basins, values?: Float32Array): Tally[] {
  const { width, height, heights, metrics } = terrain, tallies = cells.map(() => new Tally());
  const rowAt = derivativeRows(heights, metrics, metresPerHeightUnit(dem));
  for (let row = 0, cell = 0; row < height; row++) {
    const { along, down } = rowAt(row), area = metrics.area[row];
    for (let col = 0; col < width; col++, cell++) {
      if (indices[cell] < 0) continue;
      const tally = tallies[indices[cell]], value = values ? values[cell] : NaN;
      tally.heights += area * heights[cell];
      tally.slopes += area * slopeDegrees(along[col], down[col]);
      if (!Number.isNaN(value)) tally.values += area * value, tally.areaWithValues += area;
      tally.lowest = Math.min(tally.lowest, heights[cell]);
      tally.highest = Math.max(tally.highest, heights[cell]);
      tally.left = Math.min(tally.left, col), tally.right = Math.max(tally.right, col);
      tally.top = Math.min(tally.top, row), tally.bottom = row;
    }
  }
  return tallies;
}

async function wholeShapes(
  { indices, dem: { grid } }: Basins,
  { order, receivers }: FlowGraph,
  tallies: readonly Tally[],
  smooth: boolean,
  context: Context,
): Promise<Geometry[]> {
  const attributes = tallies.map(() => ({})), tiling = new Tiling(grid, grid, false);
  const shapes = outlines("catchments", { indices, attributes }, grid, smooth, context)
    .map(({ geometry }) => geometry);
  // Ranked so that the basins of each catchment follow its own without a gap.
  const ranks = new Int32Array(order.length), free = new Int32Array(order.length);
  let roots = 0;
  for (const basin of order) {
    const below = receivers[basin], count = tallies[basin].basins;
    ranks[basin] = (below === basin ? roots += count : free[below] += count) - count;
    free[basin] = ranks[basin] + 1;
  }
  for (const [basin, { basins, left, right, top, bottom }] of tallies.entries()) {
    if (basins === 1) continue;
    const box = { col: left, row: top, width: right - left + 1, height: bottom - top + 1 };
    const window = tiling.widened(box, { cols: 1, rows: 1 }), { col, row, width, height } = window;
    const inside = new Int32Array(width * height);
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0, cell = (row + y) * grid.width + col; x < width; x++, cell++) {
        const rank = indices[cell] < 0 ? -1 : ranks[indices[cell]] - ranks[basin];
        inside[at++] = rank >= 0 && rank < basins ? 0 : -1;
      }
    }
    const part = { indices: inside, attributes: [{}] };
    shapes[basin] =
      outlines("catchments", part, windowGrid(grid, window), smooth, context)[0].geometry;
    await context.progress(1);
  }
  return shapes;
}

/** For each cell, the metres that water runs to it from the farthest divide. */
async function longestPaths({ flow, terrain }: Basins, context: Context): Promise<Float64Array> {
  const { codes, width } = flow, offsets = codeOffsets(flow);
  const lengths = new Float64Array(codes.length);
  await walkDownstream(flow, context.part(1, 1), (cells, count) => {
    for (let index = 0; index < count; index++) {
      const cell = cells[index], next = cell + offsets[codes[cell]];
      const length = lengths[cell] + terrain.steps[8 * (cell / width | 0) + (codes[cell] & 7)];
      if (length > lengths[next]) lengths[next] = length;
    }
  });
  return lengths;
}
