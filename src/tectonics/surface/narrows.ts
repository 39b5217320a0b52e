// Water one node wide, between high shores, closes when the mesh is sampled.
import type { Mesh } from "../../mesh/mesh.ts";
import { plus } from "../../mesh/vector.ts";
import { worldToCell } from "../../raster/grid.ts";
import type { Surface } from "../../raster/raster.ts";
import type { ModelDomain } from "../model_domain.ts";

const DEPTH = 30;
// Cells narrow towards the poles, so a line is marked far more often than once for each.
const MARKS_PER_CELL = 8;
// For each node. On a coarser raster, a line would drown the land on both sides.
const FEWEST_CELLS = 6;

/** Puts under water the line from each such node of `surface` to the water on either side. */
export function openNarrows(
  { mesh, chart }: ModelDomain,
  surface: Float32Array,
  { grid, values }: Surface,
): void {
  if (values.length < FEWEST_CELLS * mesh.size) return;
  const { space } = mesh, marks = Math.ceil(MARKS_PER_CELL * Math.sqrt(values.length / mesh.size));
  for (let node = 0; node < mesh.size; node++) {
    if (surface[node] > 0 || shoresAround(mesh, surface, node) < 2) continue;
    for (const next of mesh.neighbours(node)) {
      if (surface[next] > 0) continue;
      const from = mesh.point(node), way = space.between(from, mesh.point(next));
      for (let mark = 0; mark <= marks; mark++) {
        const [col, row] = worldToCell(grid, ...chart.toMap(plus(from, way, mark / marks)));
        const cell = Math.floor(row) * grid.width + Math.min(grid.width - 1, Math.floor(col));
        if (values[cell] > 0) values[cell] = -DEPTH;
      }
    }
  }
}

/** How many separate stretches of land lie around a node, whose neighbours are in turning order. */
function shoresAround({ first, links }: Mesh, surface: Float32Array, node: number): number {
  const end = first[node + 1];
  let shores = 0;
  for (let link = first[node], before = end - 1; link < end; before = link++) {
    if (surface[links[link]] > 0 && surface[links[before]] <= 0) shores++;
  }
  return shores;
}
