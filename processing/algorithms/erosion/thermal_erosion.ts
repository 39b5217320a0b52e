import { erodeThermally } from "../../../src/erosion/hillslope/thermal.ts";
import { NO_SEA } from "../../../src/render/run_relief.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM } from "../common.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK } from "./common.ts";

const spec = {
  id: "thermal-erosion",
  group: "erosion",
  label: "Thermal erosion",
  help: "Crumbles slopes that are too steep and piles the debris below them.\n\n" +
    "Peaks wear down, cliffs turn into scree and small valleys fill. Water plays no part.",
  tiling: "local",
  bytesPerCell: 20,
  parameters: {
    dem: DEM,
    iterations: {
      kind: "integer",
      unit: "",
      min: 0,
      max: 1000000,
      default: 50,
      label: "Iterations",
      help: "Debris moves one cell in each. More erode more and take longer; 0 copies the DEM.",
    },
    talusAngle: {
      kind: "field",
      unit: "°",
      min: 0,
      max: 89,
      optional: true,
      label: "Talus angle",
      help: "Only steeper slopes shed debris. Dry sand rests at about 34°. Unset, it is the " +
        "slope that two fifths of this DEM's sloping cells exceed, at most 34°.",
    },
    abrasion: {
      kind: "number",
      unit: "%",
      min: 0,
      max: 100,
      default: 50,
      label: "Abrasion",
      help: "How much debris moves in one iteration, as a share of the most that is stable.",
    },
    deposit: {
      kind: "number",
      unit: "%",
      min: 0,
      max: 100,
      default: 100,
      label: "Deposit",
      help: "The share of the debris that lands; the rest blows away. At 100 the volume is kept " +
        "and valleys fill; at 0 mountains only grow thinner.",
    },
    distribution: {
      kind: "choice",
      choices: ["multi-moore", "multi-neumann", "single-moore", "single-neumann"],
      default: "multi-moore",
      advanced: true,
      label: "Distribution",
      help: "Debris goes to every lower neighbour (multi) or only to the lowest (single), of " +
        "eight (moore) or of four (neumann). Four give a faceted, stylised look.",
    },
    smooth: {
      kind: "boolean",
      default: false,
      advanced: true,
      label: "Smooth",
      help: "Blur the terrain a little after each iteration. It keeps the volume and costs detail.",
    },
    mask: MASK,
  },
  outputs: EROSION_OUTPUTS,
  report: { ...LEDGER, talusAngle: { label: "Talus angle (the least, if it varies)", unit: "°" } },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Crumbles slopes that are too steep and piles the debris below them. */
export const thermalErosion: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    // Talus spreads by diffusion.
    const { dem, ...settings } = context.draft.coarsen(args, (coarsening) => ({
      iterations: Math.ceil(args.iterations / coarsening ** 2),
    }));
    const { heights, ledger, talusAngle } = await erodeThermally(dem, settings, context);
    return { outputs: erosionOutputs(dem, heights, NO_SEA), report: { ...ledger, talusAngle } };
  },
  () => import("./thermal_erosion_tiles.ts"),
);
