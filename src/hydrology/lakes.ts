// A lake is the water of basins whose passes to each other lie under it.
import type { Context } from "../core/context.ts";
import { codeOffsets } from "../flow/lattice.ts";
import { cellCentre, type Grid } from "../raster/grid.ts";
import { feature, type Layer } from "../vector/layer.ts";
import type { Regions } from "./outlines.ts";
import type { BasinGraph, Drainage } from "../flow/router.ts";
import { requireRoomForShapes } from "./shape_budget.ts";
import type { DemDomain } from "../flow/domain.ts";

/** `level` and `max_depth` are in the DEM's unit, `area` in m² and `volume` in m³. */
export type Lake = Record<"id" | "level" | "max_depth" | "area" | "volume", number>;

/** The lakes, the largest first. */
export interface Lakes extends Regions<Lake> {
  /** For each, the cell of its shore over which all its water leaves; −1 if none does. */
  readonly outlets: readonly number[];
}

/** `minDepth` is in metres. */
export interface LakeLimits {
  readonly minArea: number;
  readonly minDepth: number;
  readonly metresPerUnit: number;
}

/** Sums by the basin that holds each lake's outlet. */
interface Soundings {
  readonly areas: Float64Array;
  readonly volumes: Float64Array;
  readonly deepestCells: Int32Array;
}

/** Overwrites the drainage's labels. */
export async function findLakes(
  terrain: DemDomain,
  drainage: Drainage,
  { minArea, minDepth, metresPerUnit }: LakeLimits,
  context: Context,
): Promise<Lakes> {
  const { labels, levels } = drainage.basins, { heights, width } = terrain;
  const roots = lakeRoots(drainage.basins);
  const soundings: Soundings = {
    areas: new Float64Array(roots.length),
    volumes: new Float64Array(roots.length),
    deepestCells: new Int32Array(roots.length),
  };
  for (let row = 0; row < terrain.height; row++) {
    soundRow(terrain, drainage.basins, roots, soundings, row);
    if (row % 64 === 0) await context.progress(0.7 * row / terrain.height);
  }
  const { areas, volumes, deepestCells } = soundings;
  const depthOf = (root: number): number => levels[root] - heights[deepestCells[root]];
  const kept = drainage.basins.order.filter((root) =>
    areas[root] > 0 && areas[root] >= minArea && depthOf(root) * metresPerUnit >= minDepth
  ).sort((a, b) => areas[b] - areas[a] || a - b);
  requireRoomForShapes("lakes", kept.length, 0, context);

  const offsets = codeOffsets(drainage), indexOf = new Int32Array(roots.length).fill(-1);
  const outlets = Array.from(kept, (root, index) => {
    indexOf[root] = index;
    let cell = deepestCells[root];
    while (heights[cell] < levels[root]) cell += offsets[drainage.codes[cell]];
    return cell;
  });
  for (let row = 0, cell = 0; row < terrain.height; row++) {
    for (const end = cell + width; cell < end; cell++) {
      const root = roots[labels[cell]];
      labels[cell] = heights[cell] < levels[root] ? indexOf[root] : -1;
    }
    if (row % 64 === 0) await context.progress(0.7 + 0.3 * row / terrain.height);
  }
  const attributes = Array.from(kept, (root, index) => ({
    id: index + 1,
    level: levels[root],
    max_depth: depthOf(root),
    area: areas[root],
    volume: volumes[root] * metresPerUnit,
  }));
  return { indices: labels, attributes, outlets };
}

function lakeRoots({ spills, levels, order, passes }: BasinGraph): Int32Array {
  const roots = new Int32Array(spills.length);
  for (const basin of order) {
    const pass = spills[basin], below = passes.from[pass] ^ passes.to[pass] ^ basin;
    roots[basin] = passes.heights[pass] < levels[basin] ? roots[below] : basin;
  }
  return roots;
}

function soundRow(
  { heights, width, metrics }: DemDomain,
  { labels, levels }: BasinGraph,
  roots: Int32Array,
  { areas, volumes, deepestCells }: Soundings,
  row: number,
): void {
  const area = metrics.area[row];
  for (let cell = row * width, end = cell + width; cell < end; cell++) {
    const root = roots[labels[cell]], depth = levels[root] - heights[cell];
    if (!(depth > 0)) continue;
    if (areas[root] === 0 || heights[cell] < heights[deepestCells[root]]) deepestCells[root] = cell;
    areas[root] += area;
    volumes[root] += area * depth;
  }
}

export function outletLayer({ attributes, outlets }: Lakes, grid: Grid): Layer {
  return {
    name: "outlets",
    geometryKind: "point",
    crs: grid.crs,
    fields: { id: "integer", level: "real" },
    features: attributes.flatMap(({ id, level }, index) =>
      outlets[index] < 0
        ? []
        : feature({ type: "Point", coordinates: cellCentre(grid, outlets[index]) }, { id, level })
    ),
  };
}
