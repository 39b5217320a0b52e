import type { Context } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import { cellMetrics } from "../../../src/raster/metrics.ts";
import type { Surface } from "../../../src/raster/raster.ts";
import {
  type AccumulatedFlow,
  accumulateFlow,
  accumulateTerrain,
  type Runoff,
} from "../../../src/flow/accumulation.ts";
import { decodeD8 } from "../../../src/flow/d8.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";

const spec = {
  id: "flow-accumulation",
  group: "water",
  label: "Flow accumulation",
  help: "Measures how much land drains through each cell, the cell included.\n\n" +
    "Give a raw DEM, or a raster of directions. Rivers stand out as lines of high values.",
  tiling: "global",
  bytesPerCell: 24,
  parameters: {
    dem: { ...DEM, optional: true },
    direction: {
      kind: "raster",
      optional: true,
      label: "Flow direction",
      help: "In place of the DEM: ESRI's D8 codes, as flow-direction writes them.",
    },
    unit: {
      kind: "choice",
      choices: ["area", "cells"],
      default: "area",
      label: "Unit",
      help: "Sum the true area of the cells, in m², or count them.",
    },
    weight: {
      kind: "field",
      unit: "",
      default: 1,
      label: "Weight",
      help: "Multiplies each cell's share. With runoff in m/yr, an area becomes a flow in m³/yr.",
    },
    seaLevel: SEA_LEVEL,
  },
  outputs: {
    output: {
      kind: "raster",
      style: "flow",
      label: "Flow accumulation",
      help: "The sum over each cell and all the cells upstream of it.",
    },
  },
  report: {},
} as const;

/** @internal */
type Declaration = typeof spec;

/** Measures how much land drains through each cell, the cell included. */
export const flowAccumulation: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, direction, unit, weight, seaLevel }, context) => {
    const source = dem ?? direction;
    if (!source || (dem && direction)) {
      throw new ParameterError(`Give either dem or direction; found ${dem ? "both" : "neither"}.`);
    }
    if (direction && seaLevel !== undefined) {
      throw new ParameterError("sea-level needs a dem; a direction raster has no heights.");
    }
    const { grid } = source, { area } = cellMetrics(grid);
    const runoff = { perRow: unit === "area" ? area : area.map(() => 1), weight };
    const { totals } = dem
      ? await accumulateTerrain(domainOf(dem, seaLevel, context), runoff, context)
      : await accumulateDirections(source, runoff, context);
    const dataType = unit === "cells" && weight === 1 ? "int32" : "float64";
    return { outputs: { output: () => ({ grid, values: totals, dataType }) }, report: {} };
  },
);

async function accumulateDirections(
  direction: Surface,
  runoff: Runoff,
  context: Context,
): Promise<AccumulatedFlow> {
  const directions = await decodeD8(direction, context.part(0, 0.4));
  const flow = { ...directions, totals: new Float64Array(direction.values.length) };
  await accumulateFlow(flow, runoff, context.part(0.4, 1));
  return flow;
}
