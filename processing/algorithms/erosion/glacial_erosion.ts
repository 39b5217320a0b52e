import { erodeByIce } from "../../../src/erosion/glacial/glacial_erosion.ts";
import { cirqueWidthOn, warnOfCoarseCells } from "../../../src/erosion/glacial/plan.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEA_LEVEL, SEED } from "../common.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK, PRECIPITATION } from "./common.ts";

const spec = {
  id: "glacial-erosion",
  group: "erosion",
  label: "Glacial erosion",
  help: "Lets glaciers turn valleys into U-shaped troughs, with cirques, lakes and fjords.\n\n" +
    "Snow gathers above the snow line and flows down the DEM's valleys until it melts, leaving " +
    "arêtes, hanging valleys and moraines. Noise has no valleys: run river-erosion on it first.",
  tiling: "global",
  bytesPerCell: 96,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "high-cirques": { label: "High cirques", values: { snowCover: 6, duration: 80000 } },
        "alpine-lakes": { label: "Alpine lakes", values: { snowCover: 30, duration: 130000 } },
        "deep-fjords": { label: "Deep fjords", values: { snowCover: 80, duration: 170000 } },
      },
    },
    snowLine: {
      kind: "field",
      unit: "m",
      min: -100000,
      max: 100000,
      optional: true,
      label: "Snow line",
      help: "Snow lasts above this height. The lower it is, the larger the glaciers and the " +
        "farther they reach. Unset, it follows from snow-cover.",
    },
    snowCover: {
      kind: "number",
      unit: "%",
      min: 0,
      max: 100,
      default: 65,
      advanced: true,
      label: "Snow cover",
      help: "The share of the land that lies above the snow line, if snow-line is unset.",
    },
    duration: {
      kind: "number",
      unit: "yr",
      min: 0,
      max: 1e10,
      default: 100000,
      label: "Duration",
      help: "The time under ice. Longer runs cut deeper troughs and longer fjords, and take no " +
        "longer; 0 copies the DEM.",
    },
    erodibility: {
      advanced: true,
      kind: "field",
      unit: "1/yr",
      min: 0,
      max: 1000000,
      default: 0.00001,
      label: "Erodibility",
      help: "Low for hard rock, high for soft, on the same scale as in river-erosion.",
    },
    precipitation: {
      ...PRECIPITATION,
      advanced: true,
      help:
        "More snow makes wider, thicker and longer glaciers. The raster from climate fits here.",
    },
    cirqueWidth: {
      kind: "number",
      unit: "m",
      min: 0.001,
      max: 1000000,
      optional: true,
      advanced: true,
      label: "Cirque width",
      help: "The size of the smallest glaciers, which all others follow. Unset, it is 700 m, " +
        "but less on a small map, and at least four cells.",
    },
    seaLevel: SEA_LEVEL,
    seed: SEED,
    mask: MASK,
  },
  outputs: {
    ...EROSION_OUTPUTS,
    ice: {
      kind: "raster",
      style: "depth",
      optional: true,
      label: "Ice",
      help: "The thickness of the glaciers at their largest, in the DEM's unit.",
    },
    sediment: {
      kind: "raster",
      style: "sediment",
      optional: true,
      label: "Sediment",
      help: "The thickness of the moraines and of the fill on valley floors, in the DEM's unit.",
    },
  },
  report: {
    ...LEDGER,
    meanSnowLine: { label: "Snow line (the mean, if it varies)", unit: "m" },
    cirqueWidth: { label: "Cirque width", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Lets glaciers turn valleys into U-shaped troughs, with cirques, lakes and fjords. */
export const glacialErosion: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const { cirqueWidth = cirqueWidthOn(args.dem.grid) } = args;
    const { dem, ...settings } = context.draft.coarsen(args, () => ({ cirqueWidth }));
    warnOfCoarseCells(args.dem.grid, args.cirqueWidth, context);
    const { grid, zUnit } = dem;
    const result = await erodeByIce(dem, settings, context.wants, context);
    return {
      outputs: {
        ...erosionOutputs(dem, result.heights, settings.seaLevel),
        ice: () => ({ grid, zUnit, values: result.ice! }),
        sediment: () => ({ grid, zUnit, values: result.sediment! }),
      },
      report: { ...result.ledger, ...result.chosen },
    };
  },
);
