import { withHeights } from "../../../src/raster/raster.ts";
import { bombard } from "../../../src/craters/bombard.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEED } from "../common.ts";
import { layerIn } from "../reproject.ts";

const spec = {
  id: "impact-craters",
  group: "planets",
  label: "Impact craters",
  help: "Digs craters into a DEM, at your points or at random.\n\n" +
    "Small ones are bowls; large ones have a flat floor and a central peak or ring. Each has a " +
    "raised rim and a blanket of ejecta.",
  tiling: "global",
  bytesPerCell: 12,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "lone-crater": { label: "Lone crater", values: { count: 1 } },
        "scattered-bowls": {
          label: "Scattered bowls",
          values: { count: 30, complexDiameter: 1e7 },
        },
        "pockmarked": { label: "Pockmarked", values: { count: 1500 } },
      },
    },
    points: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Points",
      help: "Where the craters lie, the oldest first. An attribute diameter sets each one's size.",
    },
    count: {
      kind: "integer",
      unit: "",
      min: 1,
      max: 1000000,
      optional: true,
      usual: [1, 2000],
      rival: "points",
      label: "Count",
      help: "Random craters, in place of points. Unset, 12.",
    },
    diameter: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      label: "Diameter",
      help:
        "From rim to rim, of each point's crater or of the largest random one. Unset, a fifth " +
        "of the DEM's shorter side.",
    },
    complexDiameter: {
      kind: "number",
      unit: "m",
      above: 0,
      default: 3000,
      advanced: true,
      usual: [1000, 30000],
      label: "Flat floors from",
      help: "Wider craters collapse into a flat floor and a peak: 3,000 m on the Earth, 15,000 m " +
        "on the Moon.",
    },
    seed: SEED,
  },
  outputs: {
    output: {
      kind: "raster",
      style: "elevation",
      edits: "dem",
      label: "Cratered terrain",
      help: "The new heights, on the same grid and in the same unit.",
    },
  },
  report: {
    count: { label: "Craters", recorded: { unless: ["points"] } },
    diameter: { label: "Diameter", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Digs craters into a DEM, at your points or at random. */
export const impactCraters: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, points, ...settings }, context) => {
    const placed = points && await layerIn(points, dem.grid.crs);
    const { heights, ...report } = await bombard(dem, { ...settings, points: placed }, context);
    return { outputs: { output: () => withHeights(dem, heights) }, report };
  },
);
