import { metresPerHeightUnit, withHeights } from "../../../src/raster/raster.ts";
import { breachTerrain } from "../../../src/flow/depressions/breach.ts";
import { difference, earthworks } from "../../../src/hydrology/earthworks.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import { warnOfVoids } from "../../../src/hydrology/voids/warning.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";

const spec = {
  id: "breach-depressions",
  group: "water",
  label: "Breach depressions",
  help: "Cuts a channel out of every hollow, through its lowest pass.\n\n" +
    "It moves far less earth than filling, and keeps the valley floor behind a dam, a road or an " +
    "error in the DEM. Afterwards every cell but an outlet has a lower neighbour.",
  tiling: "global",
  bytesPerCell: 24,
  parameters: {
    dem: DEM,
    maxDepth: {
      kind: "number",
      unit: "m",
      min: 0,
      optional: true,
      label: "Deepest cut",
      help: "No cell is lowered by more; what a cut this deep leaves dammed is filled. " +
        "Unset, there is no limit and nothing is filled.",
    },
    seaLevel: SEA_LEVEL,
  },
  outputs: {
    output: {
      kind: "raster",
      style: "elevation",
      edits: "dem",
      label: "Breached",
      help: "A DEM that drains.",
    },
    change: {
      kind: "raster",
      style: "change",
      optional: true,
      label: "Change",
      help: "After minus before, in the DEM's unit.",
    },
  },
  report: {
    cutVolume: { label: "Cut", unit: "m³" },
    deepestCut: { label: "Deepest cut", unit: "m" },
    filledVolume: { label: "Filled", unit: "m³" },
    deepestFill: { label: "Deepest fill", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Cuts a channel out of every hollow, through its lowest pass. */
export const breachDepressions: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, maxDepth = Infinity, seaLevel }, context) => {
    const terrain = domainOf(dem, seaLevel, context);
    await warnOfVoids(terrain, undefined, context.part(0, 0));
    const heights = await breachTerrain(terrain, maxDepth / metresPerHeightUnit(dem), context);
    const report = earthworks(dem, heights, terrain.metrics);
    if (report.deepestCut + report.deepestFill === 0) {
      context.warn("The DEM has no depression and no flat, so nothing changed.");
    }
    return {
      outputs: { output: () => withHeights(dem, heights), change: () => difference(dem, heights) },
      report,
    };
  },
);
