import { draftRivers, landToCut } from "../../../src/erosion/fluvial/plan.ts";
import { type Site, siteOf } from "../../../src/erosion/site.ts";
import { rockRaster, warnOfThinStrata } from "../../../src/erosion/strata/strata.ts";
import { erodeByRivers } from "../../../src/erosion/fluvial/river_erosion.ts";
import { withBands } from "../../../src/raster/bands.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEA_LEVEL, SEED } from "../common.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK, PRECIPITATION } from "./common.ts";
import { ROCK, STRATA, STRATA_REPORT, strataOf, strataReport } from "./strata.ts";

const spec = {
  id: "river-erosion",
  group: "erosion",
  label: "River erosion",
  help:
    "Lets rivers carve branching valleys over thousands of years, and lay down what they cut.\n\n" +
    "Each cell wears down by erodibility × area^m × slope^n a year. Sediment builds fans, fills " +
    "lakes and, with a sea level, makes deltas. With uplift it raises mountains from a plain, " +
    "and in strata it cuts mesas and canyons.",
  tiling: "global",
  bytesPerCell: 80,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "young-canyons": {
          label: "Young canyons",
          values: { duration: 50000, deposition: 0, talusAngle: 50 },
        },
        "wide-valleys": { label: "Wide valleys", values: { duration: 200000, deposition: 3 } },
        "worn-hills": { label: "Worn hills", values: { duration: 600000 } },
        "mesas": { label: "Mesas and buttes", values: { strata: "mesas" } },
        "stepped-canyons": { label: "Stepped canyons", values: { strata: "canyon" } },
        "cuestas": { label: "Cuestas", values: { strata: "mesas", dip: 4 } },
      },
    },
    duration: {
      kind: "number",
      unit: "yr",
      min: 0,
      max: 1e10,
      usual: [10000, 1000000],
      optional: true,
      label: "Duration",
      help: "Longer runs cut deeper and leave less of the original shape; 0 copies the DEM. " +
        "Unset, it is 100,000, or down to 20,000 where the mountains are only a few cells wide; " +
        "in strata, at most 60,000.",
    },
    timeStep: {
      kind: "number",
      unit: "yr",
      above: 0,
      optional: true,
      advanced: true,
      usual: [100, 20000],
      label: "Time step",
      help: "Any length is stable; shorter steps let rivers shift more. It is shortened to fit " +
        "the duration. Unset, the run takes from 20 to 200 steps.",
    },
    levels: {
      kind: "integer",
      unit: "",
      min: 1,
      max: 4,
      optional: true,
      advanced: true,
      label: "Levels",
      help: "The run starts on coarser grids, each with cells twice as wide, which is faster and " +
        "gives valleys of every size. 1 keeps every step on the DEM's own cells. Unset, it is 1 " +
        "if you set time-step or diffusivity, and else as many as the DEM's valleys allow.",
    },
    erodibility: {
      kind: "field",
      unit: "m^(1−2m)/yr",
      min: 0,
      max: 1000000,
      optional: true,
      advanced: true,
      usual: [1e-06, 0.0001],
      label: "Erodibility",
      help: "K, in m^(1−2m)/yr: low for hard rock, high for soft. Unset, it is 0.00001 with the " +
        "usual exponents, and with others what erodes this DEM about as fast.",
    },
    ...STRATA,
    areaExponent: {
      kind: "number",
      unit: "",
      min: 0,
      max: 4,
      default: 0.5,
      advanced: true,
      usual: [0.3, 0.7],
      label: "Area exponent",
      help: "m: the higher, the more large rivers outcut small ones. Usually about half of n.",
    },
    slopeExponent: {
      kind: "number",
      unit: "",
      above: 0,
      max: 10,
      default: 1,
      advanced: true,
      usual: [0.7, 2],
      label: "Slope exponent",
      help: "n: the higher, the more steep reaches outcut gentle ones. 1 is much the fastest.",
    },
    uplift: {
      kind: "field",
      unit: "m/yr",
      min: -1,
      max: 1,
      usual: [0, 0.003],
      default: 0,
      label: "Uplift",
      help: "How fast the land rises: about 0.001 in young mountains. The sea, the open edges " +
        "and the cells beside nodata stay where they are.",
    },
    diffusivity: {
      kind: "number",
      unit: "m²/yr",
      min: 0,
      max: 1e9,
      optional: true,
      advanced: true,
      usual: [0.001, 1],
      label: "Diffusivity",
      help: "Soil creep, which rounds ridges and smooths away small gullies. Unset, it is just " +
        "enough to soften single cells.",
    },
    landslides: {
      kind: "choice",
      choices: ["on", "off"],
      optional: true,
      advanced: true,
      label: "Landslides",
      help: "Whether slopes steeper than the talus angle slide. Unset, they do, unless you set " +
        "diffusivity and no talus-angle.",
    },
    talusAngle: {
      kind: "field",
      unit: "°",
      min: 0,
      max: 89,
      optional: true,
      advanced: true,
      usual: [10, 60],
      label: "Talus angle",
      help: "Steeper slopes slide into the rivers, which makes V-shaped valleys and sharp " +
        "ridges. Unset, it follows the DEM's own slopes from place to place; but if you set " +
        "diffusivity, creep alone shapes the slopes.",
    },
    deposition: {
      kind: "number",
      unit: "",
      min: 0,
      max: 1000,
      default: 1,
      advanced: true,
      usual: [0, 4],
      label: "Deposition",
      help: "G: how readily sediment settles. At 0 all of it leaves the map and valleys are " +
        "narrow; above 1 they fill with wide floors and fans.",
    },
    delta: {
      kind: "number",
      unit: "%",
      min: 0,
      max: 100,
      default: 15,
      advanced: true,
      label: "Delta share",
      help: "The share of a river's load that stays at the coast; currents take the rest. A " +
        "delta needs deposition, and a sea floor below the sea level to stand on.",
    },
    precipitation: { ...PRECIPITATION, advanced: true },
    routing: {
      kind: "choice",
      choices: ["d8", "random"],
      default: "random",
      advanced: true,
      label: "Routing",
      help: "Water takes the steepest of eight directions (d8), which leaves straight streaks " +
        "on smooth slopes, or picks by chance among the steepest three (random).",
    },
    openEdges: {
      kind: "text",
      default: "nsew",
      advanced: true,
      label: "Open edges",
      help: "The edges that water and soil may leave by, as letters of the compass: s, ew, or " +
        "none. A closed edge is a wall, and rises with the land.",
    },
    frameInterval: {
      kind: "number",
      unit: "yr",
      above: 0,
      optional: true,
      advanced: true,
      usual: [1000, 100000],
      label: "Frame interval",
      help: "The time between frames, and between rows of the history. Unset, it is a tenth of " +
        "the duration. It does not change the terrain.",
    },
    seaLevel: SEA_LEVEL,
    seed: SEED,
    mask: MASK,
  },
  outputs: {
    ...EROSION_OUTPUTS,
    sediment: {
      kind: "raster",
      style: "sediment",
      optional: true,
      label: "Sediment",
      help: "The thickness of what was laid down and is still there, in the DEM's unit.",
    },
    drainageArea: {
      kind: "raster",
      style: "flow",
      optional: true,
      label: "Drainage area",
      help: "The area that drains through each cell of the new terrain, in m².",
    },
    rock: ROCK,
    frames: {
      kind: "raster",
      style: "elevation",
      bands: true,
      optional: true,
      label: "Frames",
      help: "The terrain through time, a band for each frame, the start included. QGIS's " +
        "temporal controller plays it, a year for each frame.",
    },
    history: {
      kind: "table",
      optional: true,
      label: "History",
      help: "A row for each frame: the time, the land's heights and relief in metres, and the " +
        "volumes since the start in m³.",
    },
  },
  report: {
    ...LEDGER,
    duration: { label: "Duration", unit: "yr" },
    steps: { label: "Steps" },
    timeStep: { label: "Time step", unit: "yr" },
    levels: { label: "Levels" },
    erodibility: { label: "Erodibility (the mean, if it varies)" },
    landslides: { label: "Landslides", kind: "text" },
    meanTalusAngle: { label: "Mean talus angle (90 if nothing slides)", unit: "°" },
    diffusivity: { label: "Diffusivity", unit: "m²/yr" },
    ...STRATA_REPORT,
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Lets rivers carve branching valleys over thousands of years, and lay down what they cut. */
export const riverErosion: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const even = { ...args, strata: undefined }, site = (): Site => siteOf(args.dem, args, context);
    const strata = await strataOf(args, () => landToCut(site(), even));
    if (strata) warnOfThinStrata(args.dem, strata, context);
    const { dem, ...settings } = context.draft.coarsen(
      args,
      (coarsening) => draftRivers(site(), { ...args, strata }, coarsening),
    );
    const { grid, zUnit } = dem;
    const result = await erodeByRivers(dem, { ...settings, strata }, context.wants, context);
    return {
      outputs: {
        ...erosionOutputs(dem, result.heights, settings.seaLevel),
        sediment: () => ({ grid, zUnit, values: result.sediment! }),
        drainageArea: () => ({ grid, values: result.drainageArea! }),
        rock: () => rockRaster({ grid, zUnit, values: result.bedrock! }, strata),
        frames: () => withBands({ grid, zUnit }, result.frames!),
        history: () => result.history!,
      },
      report: { ...result.ledger, ...result.chosen, ...strataReport(strata) },
    };
  },
);
