import { erodeCoast } from "../../../src/erosion/coastal/coastal.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEA_LEVEL, SEED } from "../common.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK } from "./common.ts";

const spec = {
  id: "coastal-erosion",
  group: "erosion",
  label: "Coastal erosion",
  help: "Cuts cliffs, with wave-cut platforms at their feet.\n\n" +
    "Land between the water and the highest waves is worn towards the water, the more the lower " +
    "it lies. The debris is carried off, and the sea floor is left as it is.",
  tiling: "local",
  bytesPerCell: 18,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "sea-cliffs": { label: "Sea cliffs", values: { power: 25, noiseBlend: 0.2 } },
        "headlands-and-stacks": {
          label: "Headlands and stacks",
          values: { power: 14, noiseBlend: 1 },
        },
        "soft-bluffs": { label: "Soft bluffs", values: { power: 3, edgeSoftness: 1 } },
      },
    },
    minWaveHeight: {
      kind: "number",
      unit: "% or m",
      metresIf: ["waveUnit", "metres"],
      optional: true,
      advanced: true,
      label: "Least wave height",
      help: "Land below this height is worn the most. Unset: a fifth of the way from the water " +
        "to the greatest wave height.",
    },
    maxWaveHeight: {
      kind: "number",
      unit: "% or m",
      metresIf: ["waveUnit", "metres"],
      optional: true,
      advanced: true,
      label: "Greatest wave height",
      help: "Land above this height is untouched: it is the top of the cliffs. Unset: 12% of the " +
        "way from the water to the highest peak.",
    },
    waveUnit: {
      kind: "choice",
      choices: ["percent", "metres"],
      default: "percent",
      advanced: true,
      label: "Unit of the wave heights",
      help: "In percent, 0 is the DEM's lowest point, sea floor included, and 100 its highest. " +
        "Metres are heights as the DEM counts them.",
    },
    seaLevel: {
      ...SEA_LEVEL,
      help: "The height of the water, below which nothing is cut. Unset: 0 if the DEM has " +
        "heights on both sides of 0 and the waves reach above it, else its lowest point.",
    },
    power: {
      kind: "number",
      unit: "",
      min: 0,
      max: 100,
      default: 8,
      usual: [0, 30],
      label: "Power",
      help: "The strength. At 1 the shore is only flattened; from about 5 there are cliffs, and " +
        "more makes them steeper and the platform lower.",
    },
    edgeSoftness: {
      kind: "number",
      unit: "",
      min: 0,
      max: 10,
      default: 0,
      advanced: true,
      usual: [0, 3],
      label: "Edge softness",
      help: "Rounds the top of the cliffs. 0 leaves a hard edge; 1 gives bluffs.",
    },
    noiseScale: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      advanced: true,
      label: "Size of hard patches",
      help: "The size of the patches of harder and softer rock. Unset: about 60 cells.",
    },
    noiseBlend: {
      kind: "number",
      unit: "",
      min: 0,
      max: 1,
      default: 0.5,
      advanced: true,
      label: "Resistance of hard patches",
      help: "How much harder rock resists, and stays as headlands and stacks. At 0 the cliffs " +
        "follow one contour.",
    },
    reach: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      label: "Reach",
      help: "Only land this near the open sea is cut. The open sea is water or nodata that " +
        "connects to an edge. Unset: low land is cut everywhere, inland valleys too.",
    },
    seed: SEED,
    mask: MASK,
  },
  outputs: EROSION_OUTPUTS,
  report: {
    ...LEDGER,
    minWaveHeight: { label: "Least wave height, in the wave unit", unit: "" },
    maxWaveHeight: { label: "Greatest wave height, in the wave unit", unit: "" },
    seaLevel: { label: "Sea level", unit: "m" },
    noiseScale: { label: "Noise scale", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Cuts cliffs, with wave-cut platforms at their feet. */
export const coastalErosion: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const { dem, ...settings } = context.draft.coarsen(args);
    const { heights, ledger, waves, noiseScale } = await erodeCoast(dem, settings, context);
    return {
      outputs: erosionOutputs(dem, heights, { level: waves.chosen.seaLevel }),
      report: { ...ledger, ...waves.chosen, noiseScale },
    };
  },
  () => import("./coastal_erosion_tiles.ts"),
);
