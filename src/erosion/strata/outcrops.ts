// Gives rivers and landslides the rock that lies bare. A cell takes the mean of the layers under it,
// down to its receiver's height. So a thin layer still counts, and no step cuts far into a hard one.
import type { Workspace } from "../../compute/workspace.ts";
import { shareable } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { runBands } from "../../flow/bands.ts";
import { bandCells } from "../../flow/lattice.ts";
import type { BandedGraph } from "../../flow/network_tasks.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { coverAt } from "../bedrock.ts";
import { type Ground, poolOn, type Process } from "../ground.ts";
import type { Site } from "../site.ts";
import { type Beds, bedsOn, layerAt, phaseAt, type Strata, talusOf } from "./strata.ts";

/** The strength of the stream-power law, and the talus in the DEM's unit for each metre. */
export interface Rock<Values = Field> {
  readonly strength: Values;
  readonly talus: Values;
}

interface Shared {
  readonly ground: Ground;
  readonly graph: BandedGraph;
  readonly beds: Beds;
  /** For each layer: its hardness, and its run for each unit of fall, alone and against the usual. */
  readonly traits: Float64Array;
  readonly ordinary: Rock;
  readonly layered: Rock<Float32Array>;
}

type OutcropTasks = { survey(part: number, firstBand: number): void };

const TRAITS = 3;

/** At each step it writes the `ordinary` rock, as the strata change it, into its own arrays. */
export function outcrops(
  { site, ground, workspace }: { site: Site; ground: Ground; workspace: Workspace },
  graph: BandedGraph,
  strata: Strata,
  { strength, talus }: Rock,
  context: Context,
): Process & Rock {
  const { metresPerUnit } = site, cells = ground.heights.length;
  const traits = new Float64Array(strata.layers.flatMap((layer) => {
    const { own, relative } = talusOf(layer);
    return [layer.hardness, own && metresPerUnit / own, relative && 1 / relative];
  }));
  const layered = {
    strength: workspace.take("layered strength", Float32Array, cells),
    talus: workspace.take("layered talus", Float32Array, cells),
  };
  const ordinary = { strength, talus: typeof talus === "number" ? talus : shareable(talus) };
  const beds = bedsOn(site.grid, metresPerUnit, strata);
  const shared = { ground, graph, beds, traits, ordinary, layered };
  const pool = poolOn({ url: import.meta.url, createTasks }, shared, context);
  return {
    ...layered,
    advance: (_, context) => runBands(pool, "survey", ground, context),
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

export default function createTasks(shared: Shared): OutcropTasks {
  const { ground, traits, beds: { tops } } = shared,
    sums = new Float64Array(traits.length + TRAITS);
  traits.forEach((trait, at) => {
    const layer = Math.floor(at / TRAITS);
    sums[at + TRAITS] = sums[at] + trait * (tops[layer + 1] - tops[layer]);
  });
  return {
    survey(part, first): void {
      const [start, end] = bandCells(ground, first + part);
      for (let row = start / ground.width; row < end / ground.width; row++) {
        survey(shared, sums, row);
      }
    },
  };
}

/** `sums` holds the integral of each trait down to each layer's top. */
function survey(
  { ground, graph, beds, traits, ordinary, layered }: Shared,
  sums: Float64Array,
  row: number,
): void {
  const { width, heights, uplifted, seaHeight = -Infinity, sea } = ground, { tops } = beds;
  const means = new Float64Array(TRAITS), last = traits.length;
  for (let col = 0, cell = row * width; col < width; col++, cell++) {
    const next = graph.receivers[cell], lift = uplifted ? uplifted[cell] : 0;
    const below = sea && sea[next] ? seaHeight : heights[next];
    const from = phaseAt(beds, col, row, heights[cell] - lift);
    const to = phaseAt(beds, col, row, below - lift);
    const upper = layerAt(tops, from), lower = layerAt(tops, to);
    const first = Math.floor(from), cycles = Math.floor(to) - first;
    for (let trait = 0, a = TRAITS * upper, b = TRAITS * lower; trait < TRAITS; trait++, a++, b++) {
      means[trait] = upper === lower && cycles === 0 ? traits[a] : (
        cycles * sums[last + trait] + sums[b] + traits[b] * (to - first - cycles - tops[lower]) -
        sums[a] - traits[a] * (from - first - tops[upper])
      ) / (to - from);
    }
    // What has been moved is loose, whichever layer it lies in.
    const cover = coverAt(ground, cell),
      loose = cover / (cover + Math.abs(heights[cell] - below)) || 0;
    const usual = 1 / Math.max(1e-30, fieldAt(ordinary.talus, cell)),
      run = means[1] + means[2] * usual;
    layered.strength[cell] =
      fieldAt(ordinary.strength, cell) / (means[0] + loose * (1 - means[0])) || 0;
    layered.talus[cell] = 1 / (run + loose * (usual - run)) || 0;
  }
}
