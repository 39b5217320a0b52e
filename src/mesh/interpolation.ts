// A smooth surface through the values at the nodes: nearby nodes each carry their slope to a place,
// and the nearer count for more (a modified Shepard method). Unlike flat triangles, it shows no
// facets.
import type { Context } from "../core/context.ts";
import { cellToWorld, type Grid } from "../raster/grid.ts";
import { type Chart, RADIANS } from "./chart.ts";
import type { Mesh } from "./mesh.ts";

/** The square of a node's reach, against its area. It ends short of the second ring of nodes. */
const REACH = 1.55;
const NODES_AT_ONCE = 4096;

/** The surface at the nodes of a `fine` mesh. `cells` has a node near each of them. */
export function onMesh(
  mesh: Mesh,
  values: Float32Array,
  fine: Mesh,
  cells: Int32Array,
): Float32Array {
  const { first, links, points, areas } = mesh, slopes = slopesOf(mesh, values);
  const places = fine.points, result = new Float32Array(fine.size);
  for (let place = 0; place < result.length; place++) {
    const x = places[3 * place], y = places[3 * place + 1], z = places[3 * place + 2];
    const nearest = mesh.nearestTo(places, 3 * place, cells[place]);
    let sum = 0, total = 0;
    for (let link = first[nearest], end = first[nearest + 1]; link <= end; link++) {
      const node = link < end ? links[link] : nearest, at = 3 * node;
      const dx = mesh.shortX(x - points[at]), dy = mesh.shortY(y - points[at + 1]);
      const dz = z - points[at + 2];
      const rest = 1 - (dx * dx + dy * dy + dz * dz) / (REACH * areas[node]);
      const weight = (rest + Math.abs(rest)) * rest;
      sum += weight * (values[node] + dx * slopes[at] + dy * slopes[at + 1] + dz * slopes[at + 2]);
      total += weight;
    }
    result[place] = total > 0 ? sum / total : values[nearest];
  }
  return result;
}

/** A grid, and what the nodes have added to each of its cells. */
interface Canvas {
  readonly width: number;
  readonly height: number;
  readonly isGlobe: boolean;
  readonly sums: Float32Array;
  readonly totals: Float32Array;
  /** The x and y of each column on the equator, from one width before the first to one after. */
  readonly xs: Float64Array;
  readonly ys: Float64Array;
}

/**
 * The surface at the cells of a north-up grid over the whole chart. Each node adds itself to the
 * cells in its reach, which spares a search for the nodes near each cell.
 */
export async function onGrid(
  mesh: Mesh,
  values: Float32Array,
  chart: Chart,
  grid: Grid,
  context: Context,
): Promise<Float32Array> {
  const { width, height } = grid, slopes = slopesOf(mesh, values);
  const [sums, totals] = [0, 1].map(() => new Float32Array(width * height));
  const columns = Array.from(
    { length: 3 * width },
    (_, col) => chart.toSpace(cellToWorld(grid, col - width + 0.5, 0)[0], 0),
  );
  const [xs, ys] = [0, 1].map((axis) => Float64Array.from(columns, (point) => point[axis]));
  const canvas = { width, height, isGlobe: chart.isGlobe, sums, totals, xs, ys };
  const parallels = new Float64Array(2 * height).map((_, at) =>
    (at % 2 ? Math.sin : Math.cos)(cellToWorld(grid, 0, (at >> 1) + 0.5)[1] * RADIANS)
  );
  for (let start = 0; start < mesh.size; start += NODES_AT_ONCE) {
    await context.progress(start / mesh.size);
    const end = Math.min(mesh.size, start + NODES_AT_ONCE);
    for (let node = start; node < end; node++) paint(canvas, parallels, mesh, values, slopes, node);
  }
  for (let cell = 0; cell < sums.length; cell++) sums[cell] /= totals[cell];
  return sums;
}

/** On a globe, `parallels` has the cosine and the sine of each row's latitude. */
function paint(
  { width, height, isGlobe, sums, totals, xs, ys }: Canvas,
  parallels: Float64Array,
  { points, areas, space: { box } }: Mesh,
  values: Float32Array,
  slopes: Float32Array,
  node: number,
): void {
  const at = 3 * node, x = points[at], y = points[at + 1], z = points[at + 2];
  const slopeX = slopes[at], slopeY = slopes[at + 1], slopeZ = slopes[at + 2], own = values[node];
  const reach = Math.sqrt(REACH * areas[node]), fading = 1 / (reach * reach), radius = box[2] / 2;
  // Its place and its reach, as shares of the grid's width and height.
  let u = x / box[0], v = 1 - y / box[1], across = reach / box[0], down = reach / box[1];
  if (isGlobe) {
    const ring = Math.sqrt(x * x + y * y);
    u = 0.5 + Math.atan2(y, x) / (2 * Math.PI), v = Math.atan2(ring, z) / Math.PI;
    across = reach < ring ? Math.asin(reach / ring) / (2 * Math.PI) : 0.5;
    down = reach / (Math.PI * radius);
  }
  const left = Math.ceil((u - across) * width - 0.5) + width | 0;
  const end = Math.min(left + width, Math.ceil((u + across) * width - 0.5) + width) | 0;
  const bottom = (v + down) * height - 0.5;
  for (let row = Math.ceil((v - down) * height - 0.5) | 0; row <= bottom; row++) {
    if (isGlobe && (row < 0 || row >= height)) continue;
    const shrink = isGlobe ? parallels[2 * row] : 1, turn = isGlobe ? shrink : 0;
    const shift = isGlobe ? -y : box[1] * (1 - (row + 0.5) / height) - y;
    const dz = isGlobe ? radius * parallels[2 * row + 1] - z : 0;
    const room = 1 - dz * dz * fading, level = own + dz * slopeZ;
    const start = (row + height) % height * width, stop = start + width;
    for (let col = left, cell = start + left % width; col < end; col++) {
      const dx = shrink * xs[col] - x, dy = turn * ys[col] + shift;
      const rest = room - (dx * dx + dy * dy) * fading, weight = (rest + Math.abs(rest)) * rest;
      sums[cell] += weight * (level + dx * slopeX + dy * slopeY);
      totals[cell] += weight;
      if (++cell === stop) cell = start;
    }
  }
}

/** Damped, since whole slopes overshoot. */
function slopesOf(mesh: Mesh, values: Float32Array): Float32Array {
  const { size, first, links, points } = mesh, slopes = new Float32Array(3 * size);
  for (let node = 0; node < size; node++) {
    let x = 0, y = 0, z = 0, spread = 0;
    for (let link = first[node]; link < first[node + 1]; link++) {
      const other = links[link], rise = values[other] - values[node];
      const dx = mesh.shortX(points[3 * other] - points[3 * node]);
      const dy = mesh.shortY(points[3 * other + 1] - points[3 * node + 1]);
      const dz = points[3 * other + 2] - points[3 * node + 2];
      x += rise * dx, y += rise * dy, z += rise * dz;
      spread += (dx * dx + dy * dy + dz * dz) / (2 * 0.6);
    }
    slopes[3 * node] = x / spread, slopes[3 * node + 1] = y / spread;
    slopes[3 * node + 2] = z / spread;
  }
  return slopes;
}
