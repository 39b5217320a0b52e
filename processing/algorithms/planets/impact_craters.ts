import { DataError, ParameterError } from "../../../src/core/errors.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import { pathsOf } from "../../../src/vector/shapes.ts";
import { cellMetrics, meanCellSize } from "../../../src/raster/metrics.ts";
import { withHeights } from "../../../src/raster/raster.ts";
import { digCraters, type Impact, randomImpacts } from "../../../src/craters/impact_craters.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEED } from "../common.ts";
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
      label: "Complex from",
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

const USUAL_COUNT = 12;

/** @internal */
type Declaration = typeof spec;

/** Digs craters into a DEM, at your points or at random. */
export const impactCraters: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, points, count, complexDiameter, seed, ...args }, context) => {
    if (points && count) throw new ParameterError("Give points or count, not both.");
    const { grid } = dem, cellSize = meanCellSize(cellMetrics(grid));
    const diameter = args.diameter ??
      Number((Math.min(grid.width, grid.height) * cellSize / 5).toPrecision(2));
    const impacts = points
      ? impactsAt(await layerIn(points, grid.crs), diameter)
      : randomImpacts(grid, count ?? USUAL_COUNT, diameter, seed);
    const { heights, missed } = await digCraters(dem, impacts, complexDiameter, context);
    if (missed > 0 || !impacts.length) {
      context.warn(
        `${missed} of ${impacts.length} craters change nothing: they lie off the DEM, or are ` +
          `smaller than its cells of ${cellSize.toPrecision(3)} m.`,
      );
    }
    return {
      outputs: { output: () => withHeights(dem, heights) },
      report: { count: impacts.length, diameter },
    };
  },
);

function impactsAt({ features, fields }: Layer, usual: number): Impact[] {
  const field = Object.keys(fields).find((name) => name.toLowerCase() === "diameter") ?? "";
  return features.flatMap(({ geometry, properties }, index) => {
    const diameter = Number(properties[field] ?? usual);
    if (diameter > 0 && diameter < Infinity) {
      return pathsOf(geometry).flat().map((place) => ({ place, diameter }));
    }
    throw new DataError(
      `points, point ${index + 1}: diameter must be metres above 0; found ${properties[field]}.`,
    );
  });
}
