import { erodeThermally } from "../../../src/erosion/hillslope/thermal.ts";
import { landOf, rockRaster, warnOfThinStrata } from "../../../src/erosion/strata/strata.ts";
import { metresPerHeightUnit, valueRange } from "../../../src/raster/raster.ts";
import { NO_SEA } from "../../../src/render/run_relief.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET } from "../common.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK } from "./common.ts";
import { ROCK, STRATA, STRATA_REPORT, strataOf, strataReport } from "./strata.ts";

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
    preset: {
      ...PRESET,
      presets: {
        "scree-slopes": { label: "Scree slopes", values: { iterations: 200, abrasion: 80 } },
        "thin-ridges": { label: "Thin ridges", values: { iterations: 120, deposit: 0 } },
        "cliffs-and-scree": { label: "Cliffs and scree", values: { strata: "canyon" } },
        "ledges": { label: "Ledges", values: { strata: "ledges", deposit: 30 } },
        "benches": {
          label: "Bare benches",
          values: { strata: "mesas", deposit: 0, iterations: 150 },
        },
      },
    },
    iterations: {
      kind: "integer",
      unit: "",
      min: 0,
      max: 1000000,
      default: 50,
      usual: [5, 500],
      label: "Iterations",
      help: "Debris moves one cell in each. More erode more and take longer; 0 copies the DEM.",
    },
    talusAngle: {
      kind: "field",
      unit: "°",
      min: 0,
      max: 89,
      optional: true,
      usual: [5, 60],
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
    ...STRATA,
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
  outputs: { ...EROSION_OUTPUTS, rock: ROCK },
  report: {
    ...LEDGER,
    talusAngle: { label: "Talus angle (the least, if it varies)", unit: "°" },
    ...STRATA_REPORT,
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Crumbles slopes that are too steep and piles the debris below them. */
export const thermalErosion: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const strata = await strataOf(
      args,
      () => landOf(valueRange(args.dem.values), metresPerHeightUnit(args.dem)),
    );
    if (strata) warnOfThinStrata(args.dem, strata, context);
    // Talus spreads by diffusion.
    const { dem, ...settings } = context.draft.coarsen(args, (coarsening) => ({
      iterations: Math.ceil(args.iterations / coarsening ** 2),
    }));
    const { heights, ledger, talusAngle } = await erodeThermally(
      dem,
      { ...settings, strata },
      context,
    );
    const bedrock = (): Float32Array =>
      heights.map((height, cell) => Math.min(height, dem.values[cell]));
    return {
      outputs: {
        ...erosionOutputs(dem, heights, NO_SEA),
        rock: () => rockRaster({ ...dem, values: bedrock() }, strata),
      },
      report: { ...ledger, talusAngle, ...strataReport(strata) },
    };
  },
  () => import("./thermal_erosion_tiles.ts"),
);
