import { warnOfCoarseCells, wavelengthOn } from "../../../src/erosion/aeolian/plan.ts";
import { erodeByWind } from "../../../src/erosion/aeolian/wind_erosion.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEA_LEVEL, SEED } from "../common.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK } from "./common.ts";

const BEARING = { kind: "number", unit: "°", min: 0, max: 360 } as const;

const spec = {
  id: "wind-erosion",
  group: "erosion",
  label: "Wind erosion",
  help: "Lays sand on the terrain, and lets the wind build dunes of it.\n\n" +
    "Thin sand makes barchans, deep sand ridges across the wind, and two winds linear dunes. " +
    "Sand gathers in low ground and banks against hills. The DEM is the rock, and is never cut.",
  tiling: "global",
  bytesPerCell: 96,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "barchans": { label: "Barchans", values: { sandCover: 32 } },
        "sand-sea": { label: "Sand sea", values: { sandCover: 160 } },
        "linear-dunes": {
          label: "Linear dunes",
          values: { sandCover: 60, windDirection: 315, secondWind: 195 },
        },
      },
    },
    sand: {
      kind: "field",
      unit: "m",
      min: 0,
      max: 10000,
      usual: [0, 100],
      optional: true,
      label: "Sand depth",
      help: "The sand that is laid on the DEM, as an even sheet. A 200th of the wavelength makes " +
        "barchans, and a 40th covers the ground. Unset, it follows from sand-cover.",
    },
    sandCover: {
      kind: "number",
      unit: "%",
      min: 0,
      max: 1000,
      usual: [10, 200],
      default: 80,
      advanced: true,
      label: "Sand cover",
      help: "About how much of a plain the dunes cover, if sand is unset. Above 100, they stand " +
        "on a bed of sand.",
    },
    windDirection: {
      ...BEARING,
      default: 270,
      label: "Wind from",
      help: "Where the wind comes from, clockwise from north: 270 is a west wind.",
    },
    secondWind: {
      advanced: true,
      ...BEARING,
      optional: true,
      label: "Second wind from",
      help: "A wind that takes turns with the first. More than 90° from it, dunes run along " +
        "their mean direction.",
    },
    wavelength: {
      kind: "number",
      unit: "m",
      min: 0.001,
      max: 10000000,
      usual: [50, 5000],
      optional: true,
      label: "Dune spacing",
      help: "From crest to crest. Dunes grow about a 20th as high, up to 200 m. Unset, 16 fit " +
        "across a plain and 32 across mountains, but it is at most 2,500 m and at least 12 cells. Thin sand makes it less.",
    },
    vegetation: {
      kind: "field",
      unit: "",
      min: 0,
      max: 1,
      default: 0,
      advanced: true,
      label: "Vegetation",
      help: "From 0 (bare) to 1, where plants hold all the sand and trap what blows in.",
    },
    seaLevel: {
      ...SEA_LEVEL,
      help: "Cells at or below this height that connect to an edge are sea, where no sand stays. " +
        "Unset, there is none; a whole planet takes 0.",
    },
    seed: SEED,
    mask: { ...MASK, advanced: true },
  },
  outputs: {
    ...EROSION_OUTPUTS,
    sediment: {
      kind: "raster",
      style: "sediment",
      optional: true,
      label: "Sand",
      help: "The depth of the sand on the rock, in the DEM's unit.",
    },
  },
  report: {
    ...LEDGER,
    meanSand: { label: "Sand depth (the mean, if it varies)", unit: "m" },
    wavelength: { label: "Dune spacing", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Lays sand on the terrain, and lets the wind build dunes of it. */
export const windErosion: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const { wavelength = wavelengthOn(args.dem, args.sand) } = args;
    const { dem, ...settings } = context.draft.coarsen(args);
    warnOfCoarseCells(args.dem.grid, args.wavelength, context);
    const result = await erodeByWind(dem, { ...settings, wavelength }, context);
    return {
      outputs: {
        ...erosionOutputs(dem, result.heights, settings.seaLevel),
        sediment: () => ({ grid: dem.grid, zUnit: dem.zUnit, values: result.sand }),
      },
      report: { ...result.ledger, meanSand: result.meanSand, wavelength },
    };
  },
);
