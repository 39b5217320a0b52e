import { erodeByDroplets } from "../../../src/erosion/droplet/droplets.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEA_LEVEL, SEED } from "../common.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK, PRECIPITATION } from "./common.ts";

const spec = {
  id: "droplet-erosion",
  group: "erosion",
  label: "Droplet erosion",
  help: "Rains on the terrain, cutting gullies into slopes and spreading the debris below.\n\n" +
    "Each droplet runs downhill, picks up soil where it is fast and drops it where it slows. " +
    "It adds detail and keeps the large shapes; for whole valleys, use river-erosion.",
  tiling: "global",
  bytesPerCell: 60,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "fine-rills": { label: "Fine rills", values: { droplets: 0.25, radius: 1.5 } },
        "deep-gullies": {
          label: "Deep gullies",
          values: { droplets: 1, capacity: 8, radius: 2, depositionRate: 0.1 },
        },
        "washed-slopes": {
          label: "Washed slopes",
          values: { droplets: 2, radius: 5, depositionRate: 0.6 },
        },
      },
    },
    droplets: {
      kind: "number",
      unit: "per cell",
      min: 0,
      max: 1000,
      default: 0.3,
      usual: [0.03, 3],
      label: "Droplets",
      help: "More erode more and take longer; 0 copies the DEM.",
    },
    inertia: {
      kind: "number",
      unit: "",
      min: 0,
      max: 0.99,
      default: 0.05,
      advanced: true,
      label: "Inertia",
      help: "How much of its direction a droplet keeps. High values give long, sweeping gullies.",
    },
    capacity: {
      kind: "number",
      unit: "",
      min: 0,
      max: 1000,
      default: 4,
      advanced: true,
      usual: [1, 16],
      label: "Capacity",
      help: "How much soil a droplet can carry for its slope and speed. More cuts deeper.",
    },
    erosionRate: {
      kind: "field",
      unit: "",
      min: 0,
      max: 1,
      default: 0.3,
      advanced: true,
      label: "Erosion rate",
      help: "The share of its spare capacity that a droplet fills in each cell: low for hard " +
        "rock, high for soft.",
    },
    depositionRate: {
      kind: "number",
      unit: "",
      min: 0,
      max: 1,
      default: 0.3,
      advanced: true,
      label: "Deposition rate",
      help: "The share of its excess load that a droplet drops in each cell. Low values carry " +
        "debris farther.",
    },
    evaporation: {
      kind: "number",
      unit: "",
      min: 0,
      max: 1,
      default: 0.01,
      advanced: true,
      usual: [0, 0.1],
      label: "Evaporation",
      help: "The share of its water that a droplet loses in each cell. More gives shorter gullies.",
    },
    radius: {
      kind: "number",
      unit: "cells",
      min: 1,
      max: 16,
      default: 3,
      usual: [1, 8],
      label: "Gully radius",
      help: "How far to each side a droplet cuts and fills: small for fine rills, large for " +
        "broad hollows.",
    },
    precipitation: { ...PRECIPITATION, advanced: true },
    pits: {
      kind: "choice",
      choices: ["stop", "overflow"],
      default: "overflow",
      advanced: true,
      label: "Pits",
      help: "Water ends in the first hollow (stop), or fills it, cuts through its rim and runs " +
        "on to the sea, so that channels are continuous (overflow).",
    },
    seaLevel: SEA_LEVEL,
    seed: SEED,
    mask: MASK,
  },
  outputs: {
    ...EROSION_OUTPUTS,
    flow: {
      kind: "raster",
      style: "flow",
      optional: true,
      label: "Flow",
      help: "The water that passed each cell, as the m² of land that shed it at 1,000 mm/yr. " +
        "It makes a good mask for texturing.",
    },
  },
  report: LEDGER,
} as const;

/** @internal */
type Declaration = typeof spec;

/** Rains on the terrain, cutting gullies into slopes and spreading the debris below. */
export const dropletErosion: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    // A droplet cuts in proportion to its cell.
    const { dem, ...settings } = context.draft.coarsen(args, (coarsening) => ({
      droplets: args.droplets / coarsening,
      radius: Math.max(1, args.radius / coarsening),
    }));
    const { heights, ledger, flow } = await erodeByDroplets(
      dem,
      settings,
      context.wants("flow"),
      context,
    );
    return {
      outputs: {
        ...erosionOutputs(dem, heights, settings.seaLevel),
        flow: () => ({ grid: dem.grid, values: flow! }),
      },
      report: ledger,
    };
  },
);
