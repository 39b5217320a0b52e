import { drainedArea } from "../../../src/hydrology/drained_area.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";

const spec = {
  id: "flow-accumulation",
  group: "water",
  label: "Flow accumulation",
  help: "Measures how much land drains through each cell, the cell included.\n\n" +
    "Give a raw DEM, or a raster of directions. Rivers stand out as lines of high values.",
  tiling: "staged",
  bytesPerCell: 24,
  parameters: {
    dem: { ...DEM, optional: true },
    direction: {
      kind: "raster",
      optional: true,
      label: "Flow direction",
      help: "In place of the DEM: D8 codes, from flow-direction or another program.",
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
    routing: {
      kind: "choice",
      choices: ["d8", "mfd", "dinf"],
      default: "d8",
      label: "Routing",
      help: "D8 sends a cell's water to one neighbour, which suits rivers. MFD shares it among " +
        "all that are lower, and D-infinity between two, which suits hillsides and fans.",
    },
    codes: {
      kind: "choice",
      choices: ["esri", "whitebox", "taudem", "grass"],
      default: "esri",
      advanced: true,
      label: "Direction codes",
      help: "The program whose codes the directions are in. Terrarill writes ESRI's.",
    },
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
  async (args, context) => {
    const output = await drainedArea(args, args, context);
    return { outputs: { output: () => output }, report: {} };
  },
  () => import("./flow_accumulation_tiles.ts"),
);
