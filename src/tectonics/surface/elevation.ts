// The DEM of a world. Its cells are smaller than the mesh's, so rivers cut finer valleys into it,
// and fill the hollows that sampling has made in theirs.
import type { Context } from "../../core/context.ts";
import { hash, streamKey } from "../../core/numeric/random.ts";
import { type DemDomain, domainOf } from "../../flow/domain.ts";
import { gridPartGraph, type PartGraph } from "../../flow/graph.ts";
import { Router } from "../../flow/router.ts";
import { cellToWorld, type Grid } from "../../raster/grid.ts";
import type { Surface } from "../../raster/raster.ts";
import { weightedQuantile } from "../../mesh/values.ts";
import { cellMetrics } from "../../raster/metrics.ts";
import { createCubicSampler } from "../../raster/cubic.ts";
import { ramp } from "../crust/crust.ts";
import { gridWith, rasterOf } from "../layers/scene.ts";
import type { ModelDomain } from "../model_domain.ts";
import type { Settings } from "../world.ts";
import { openNarrows } from "./narrows.ts";
import { keepSeas, type Land, runRivers, SILTED, writeBack } from "./rivers.ts";

// Chosen by eye, beside ETOPO5. The mesh has had the great rivers, so none cuts faster here than one
// that drains this many of its cells.
const ERODIBILITY = 0.6, LARGEST_RIVER = 5;
// In cells for each node. On more, valleys would be grooves down the smooth slopes between nodes.
const MOST_CELLS = 20, USUAL_CELLS = 12;
// Valleys fade out over this many cells from the edge of a flat map, so that it still tiles.
const EDGE = 6;
// The mesh has chosen the seas, so a deep one is filled here only under this share of the world.
const KEPT_SEA = 0.001;
// In metres, the land and the sea that share in a change of the shore.
const COASTAL_PLAIN = 150, SLOPE = 1500;
// A prime, so that samples do not fall in columns.
const SAMPLE_STEP = 11;

/** `surface` has a height for each node, not yet scaled. */
export async function elevationOf(
  domain: ModelDomain,
  surface: Float32Array,
  grid: Grid,
  { seed, landPercent }: Settings,
  context: Context,
): Promise<Surface> {
  const key = streamKey(seed, "valleys"), last = context.part(0.6, 1);
  const dem = await rasterOf(domain, surface, grid, context.part(0, 0.4));
  const tooFine = dem.values.length > MOST_CELLS * domain.mesh.size;
  if (tooFine) {
    const usual = gridWith(domain, USUAL_CELLS);
    const { values } = await rasterOf(domain, surface, usual, context.part(0.4, 0.45));
    const cut = { grid: usual, values: values.slice() };
    await erode(domain, cut, ERODIBILITY, key, context.part(0.45, 0.5));
    values.forEach((height, cell) => cut.values[cell] -= height);
    await addChange(dem, cut, context.part(0.5, 0.6));
  }
  restoreLand(dem, landPercent);
  openNarrows(domain, surface, dem);
  await erode(domain, dem, tooFine ? 0 : ERODIBILITY, key, last);
  const { values } = dem, { heightScale } = domain;
  for (let cell = 0; heightScale < 1 && cell < values.length; cell++) values[cell] *= heightScale;
  return dem;
}

/** Low land beside deep water shrinks when it is sampled. It gets that back as a coastal plain. */
function restoreLand({ grid, values }: Surface, landPercent: number): void {
  const { area } = cellMetrics(grid), count = Math.ceil(values.length / SAMPLE_STEP);
  const samples = new Float32Array(count), weights = new Float64Array(count);
  for (let at = 0; at < count; at++) {
    samples[at] = values[at * SAMPLE_STEP], weights[at] = area[at * SAMPLE_STEP / grid.width | 0];
  }
  const shore = weightedQuantile(samples, weights, 1 - landPercent / 100), foot = shore - SLOPE;
  for (let cell = 0; shore < 0 && cell < values.length; cell++) {
    const above = values[cell] - shore;
    if (values[cell] >= COASTAL_PLAIN || values[cell] <= foot) continue;
    values[cell] = above * (above > 0 ? COASTAL_PLAIN / (COASTAL_PLAIN - shore) : -foot / SLOPE);
  }
}

async function addChange(
  { grid, values }: Surface,
  change: Surface,
  context: Context,
): Promise<void> {
  const sample = createCubicSampler(change, { bounded: true });
  for (let row = 0, cell = 0; row < grid.height; row++) {
    for (let col = 0; col < grid.width; col++) {
      const [x, y] = cellToWorld(grid, col + 0.5, row + 0.5);
      values[cell++] += sample(x, y) || 0;
    }
    await context.progress(row / grid.height);
  }
}

/** In place. With no erodibility, it only drains the hollows. */
async function erode(
  domain: ModelDomain,
  dem: Surface,
  erodibility: number,
  key: number,
  context: Context,
): Promise<void> {
  const { mesh, metresPerKm } = domain, terrain = domainOf(dem, 0, { warn() {} });
  using router = new Router(terrain, context);
  const flow = await router.route(context.part(0, 0.5), key);
  const steps = terrain.steps.map((metres) => metres / metresPerKm);
  const graph = gridPartGraph(flow, steps, flow.basins.labels);
  await context.progress(0.7);
  const { strength, ...land } = landOf(domain, terrain, graph, erodibility, key);
  // Any water gets a strait if it can. Of the rest, only deep seas stay.
  const straits = keepSeas(land, Infinity, 0)
    .concat(keepSeas(land, KEPT_SEA * mesh.space.area, SILTED));
  await context.progress(0.8);
  runRivers(land, { strength, largest: LARGEST_RIVER * mesh.spacing ** 2, drown: erodibility > 0 });
  writeBack(land, straits, dem.values);
}

function landOf(
  { chart, metresPerKm }: ModelDomain,
  { width, height, heights: all, metrics }: DemDomain,
  graph: PartGraph,
  erodibility: number,
  key: number,
): Land & { strength: Float32Array } {
  const { members } = graph, strength = new Float32Array(members.length);
  const heights = new Float64Array(members.length), areas = new Float64Array(members.length);
  for (let at = 0; at < members.length; at++) {
    const cell = members[at], row = cell / width | 0, col = cell - row * width;
    const inland = chart.isGlobe ? EDGE : Math.min(row, col, height - 1 - row, width - 1 - col);
    const softness = (hash(key, cell) >>> 8) / 2 ** 24;
    heights[at] = all[cell], areas[at] = metrics.area[row] / (metresPerKm * metresPerKm);
    strength[at] = erodibility * ramp(inland, 0, EDGE) * 3 * softness * softness;
  }
  return { graph, heights, areas, strength };
}
