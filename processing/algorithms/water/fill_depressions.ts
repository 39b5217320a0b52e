import { describeSize } from "../../../src/raster/grid.ts";
import { withHeights } from "../../../src/raster/raster.ts";
import { breachTerrain } from "../../../src/flow/depressions/breach.ts";
import { difference, earthworks } from "../../../src/hydrology/earthworks.ts";
import { fillPrecisely, fillTerrain } from "../../../src/flow/depressions/fill.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import { warnOfVoids } from "../../../src/hydrology/voids/warning.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";

const PRECISE_BYTES_PER_CELL = 48;

const spec = {
  id: "fill-depressions",
  group: "water",
  label: "Fill depressions",
  help: "Raises every hollow to the height at which it overflows.\n\n" +
    "Water can then leave each cell without climbing. Terrarill's own algorithms need no filled " +
    "DEM; this one is for other programs, and for measuring hollows.",
  tiling: "staged",
  bytesPerCell: 24,
  parameters: {
    dem: DEM,
    seaLevel: SEA_LEVEL,
    drainFlats: {
      kind: "boolean",
      default: false,
      label: "Drain flats",
      help: "Tilt filled hollows and other flats toward their outlets by the least step that a " +
        "height can hold, so that every cell has a lower neighbour.",
    },
  },
  outputs: {
    output: {
      kind: "raster",
      style: "elevation",
      edits: "dem",
      label: "Filled",
      help: "The DEM with its hollows filled.",
    },
    depth: {
      kind: "raster",
      style: "depth",
      optional: true,
      label: "Depth",
      help: "How far each cell was raised, in the DEM's unit.",
    },
  },
  report: {
    filledVolume: { label: "Filled", unit: "m³" },
    deepestFill: { label: "Deepest fill", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Raises every hollow to the height at which it overflows. */
export const fillDepressions: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, seaLevel, drainFlats }, context) => {
    const terrain = domainOf(dem, seaLevel, context);
    await warnOfVoids(terrain, undefined, context.part(0, 0));
    const precise = drainFlats ? undefined : context.precise("dem");
    if (precise) {
      const what = `Filling ${describeSize(dem.grid)} of float64`;
      context.requireMemory(precise.length * PRECISE_BYTES_PER_CELL, what);
    }
    const values = precise
      ? await fillPrecisely(terrain, precise, context)
      : await (drainFlats ? breachTerrain(terrain, 0, context) : fillTerrain(terrain, context));
    const before = { ...dem, values: precise ?? dem.values };
    const { filledVolume, deepestFill } = earthworks(before, values, terrain.metrics);
    if (deepestFill === 0) context.warn("The DEM has no depression, so nothing changed.");
    return {
      outputs: {
        output: () => ({ ...withHeights(dem, dem.values), values }),
        depth: () => difference(before, values),
      },
      report: { filledVolume, deepestFill },
    };
  },
  () => import("./fill_depressions_tiles.ts"),
);
