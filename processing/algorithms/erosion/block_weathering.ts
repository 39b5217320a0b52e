import { readMaterials } from "../../../src/erosion/blocks/materials.ts";
import { FULL_COVER, topMaterial } from "../../../src/erosion/blocks/columns.ts";
import { sedimentOf, weatherBlocks } from "../../../src/erosion/blocks/weathering.ts";
import type { Surface } from "../../../src/raster/raster.ts";
import { tableOf } from "../../../src/io/table_file.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEA_LEVEL, SEED } from "../common.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK } from "./common.ts";

const SHARE = { kind: "field", unit: "", min: 0, max: 1 } as const;

const spec = {
  id: "block-weathering",
  group: "erosion",
  label: "Block weathering",
  help: "Breaks rock down into gravel, dirt, sand and clay, and lets each tumble to its own " +
    "slope.\n\nEach cell is a stack of blocks, of which only the top one changes or moves. No " +
    "block is made or lost. Water speeds both processes, and plants slow them.",
  tiling: "global",
  bytesPerCell: 56,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "dry-rubble": { label: "Dry rubble", values: { steps: 200, rain: 0 } },
        "green-hills": { label: "Green hills", values: { steps: 200, vegetation: 0.8 } },
        "washed-out": { label: "Washed out", values: { steps: 400, rain: 1 } },
      },
    },
    steps: {
      kind: "integer",
      unit: "",
      min: 0,
      max: 1000000,
      default: 100,
      usual: [10, 1000],
      label: "Steps",
      help: "Attempts on each column, on average. More erode more and take longer.",
    },
    blockHeight: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      advanced: true,
      usual: [0.05, 20],
      label: "Block height",
      help: "Taller blocks erode faster and leave rougher ground. Unset, it is a tenth of the " +
        "usual fall from one cell to the next, or less on smooth land.",
    },
    soilDepth: {
      kind: "field",
      unit: "m",
      min: 0,
      max: 100000,
      optional: true,
      advanced: true,
      usual: [0.5, 200],
      label: "Soil depth",
      help: "Of the loose cover over the bedrock. Unset, twice the usual fall between cells.",
    },
    rain: {
      ...SHARE,
      default: 0.5,
      label: "Rain",
      help: "From drought (0) to endless storm (1). It also feeds the streams and lakes.",
    },
    vegetation: {
      ...SHARE,
      default: 0,
      advanced: true,
      label: "Vegetation",
      help: "Plant cover. It holds slopes and shields them from rain, until a block falls on it.",
    },
    seaLevel: SEA_LEVEL,
    materials: {
      kind: "table",
      builtIn: ["standard"],
      default: "standard",
      advanced: true,
      label: "Materials",
      help: "Columns material, hardness, mobility (both 0 to 1) and repose (°), and optionally " +
        "repose_water, becomes, where and color. The first row is the bedrock.",
    },
    surface: {
      kind: "raster",
      align: "nearest",
      optional: true,
      advanced: true,
      label: "Surface",
      help: "What the soil is made of, by the rows of the table: 1 stone, 2 cobble, 3 gravel, " +
        "4 dirt, 5 sand, 6 silt, 7 clay. Unset, dirt.",
    },
    activity: {
      ...SHARE,
      default: 1,
      advanced: true,
      label: "Activity",
      help: "How often a column is picked, as loaded chunks are in a game. At 0 it never erodes, " +
        "though blocks may land on it.",
    },
    exaggeration: {
      kind: "number",
      unit: "",
      above: 0,
      max: 1000000,
      optional: true,
      advanced: true,
      usual: [1, 50],
      label: "Exaggeration",
      help: "Slopes count as this many times steeper against the angles of repose: 1 is true to " +
        "life. Unset, gentle or coarse terrain is exaggerated until its soil moves.",
    },
    waveDepth: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      advanced: true,
      label: "Wave depth",
      help: "Below it, the chance of a move halves with each further such depth, and from twice " +
        "it the sea is deep. Unset, one and a half times the usual fall between cells.",
    },
    seed: SEED,
    mask: {
      ...MASK,
      help: "Where the operator acts: polygons, or a raster from 0 to 1. At 0 no block leaves, " +
        "lands or changes.",
    },
  },
  outputs: {
    ...EROSION_OUTPUTS,
    material: {
      kind: "raster",
      optional: true,
      label: "Material",
      help: "What lies on top, numbered as for surface.",
    },
    sediment: {
      kind: "raster",
      style: "sediment",
      optional: true,
      label: "Sediment",
      help: "The thickness of the blocks that came from elsewhere, in the DEM's unit.",
    },
    vegetationLeft: {
      kind: "raster",
      style: "vegetation",
      optional: true,
      label: "Vegetation left",
      help: "The cover that was neither crushed nor carried away.",
    },
  },
  report: {
    ...LEDGER,
    blocksBefore: { label: "Blocks before" },
    blocksAfter: { label: "Blocks after" },
    blocksBeforeByMaterial: { kind: "counts", label: "Before" },
    blocksAfterByMaterial: { kind: "counts", label: "After" },
    attempts: { label: "Attempts" },
    moves: { label: "Moves" },
    blockHeight: { label: "Block height", unit: "m" },
    exaggeration: { label: "Exaggeration" },
    waveDepth: { label: "Wave depth", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Breaks rock down into gravel, dirt, sand and clay, and lets each tumble to its own slope. */
export const blockWeathering: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (given, context) => {
    // Blocks spread by diffusion.
    const { dem, surface, ...args } = context.draft.coarsen(given, (coarsening) => ({
      steps: Math.ceil(given.steps / coarsening ** 2),
    }));
    const materials = readMaterials(await tableOf(args.materials, "materials"));
    const settings = { ...args, materials, surface: surface?.values };
    const { heights, columns, ledger, before, after, figures } = await weatherBlocks(
      dem,
      settings,
      context,
    );
    const rasterOf = (valueAt: (cell: number) => number): Surface => ({
      grid: dem.grid,
      values: dem.values.map((height, cell) => Number.isNaN(height) ? NaN : valueAt(cell)),
    });
    const entries = materials.map(({ name, color }, at) => ({ value: at + 1, label: name, color }));
    const named = (counts: Float64Array): Record<string, number> =>
      Object.fromEntries(materials.map(({ name }, at) => [name, counts[at]]));
    return {
      outputs: {
        ...erosionOutputs(dem, heights, args.seaLevel),
        material: () => ({
          ...rasterOf((cell) => topMaterial(columns, cell) + 1),
          dataType: "uint8",
          nodata: 0,
          style: { kind: "classes", entries },
        }),
        sediment: () => {
          const depths = sedimentOf(columns);
          return { ...rasterOf((cell) => depths[cell]), zUnit: dem.zUnit };
        },
        vegetationLeft: () => rasterOf((cell) => columns.arrays.plants[cell] / FULL_COVER),
      },
      report: {
        ...ledger,
        ...figures,
        blocksBefore: before.reduce((a, b) => a + b),
        blocksAfter: after.reduce((a, b) => a + b),
        blocksBeforeByMaterial: named(before),
        blocksAfterByMaterial: named(after),
      },
    };
  },
);
