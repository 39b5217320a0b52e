import { meander } from "../../../src/erosion/meanders/meander_rivers.ts";
import { cellMetrics, meanCellSize } from "../../../src/raster/metrics.ts";
import { LAKE_STYLE, riverStyle } from "../../../src/render/water_styles.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET, SEA_LEVEL, SEED } from "../common.ts";
import { layerIn } from "../reproject.ts";
import { EROSION_OUTPUTS, erosionOutputs, LEDGER, MASK } from "./common.ts";

const spec = {
  id: "meander-rivers",
  group: "erosion",
  label: "Meander rivers",
  help: "Lets lowland rivers wander into bends and oxbows, on a floodplain between bluffs.\n\n" +
    "Rivers keep their course in gorges, on steep ground and through lakes. Tributaries stay " +
    "joined, and the DEM drains along the new channels.",
  tiling: "global",
  bytesPerCell: 64,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "young-bends": { label: "Young bends", values: { duration: 2200, incision: 1 } },
        "oxbow-country": { label: "Oxbow country", values: { duration: 9000, incision: 1.2 } },
        "high-bluffs": { label: "High bluffs", values: { duration: 6000, incision: 5 } },
      },
    },
    rivers: {
      kind: "vector",
      geometry: "line",
      optional: true,
      label: "Rivers",
      help: "The lines that wander, drawn either way, with an optional field width in metres. " +
        "Unset, the DEM's larger rivers are traced.",
    },
    duration: {
      kind: "number",
      unit: "yr",
      min: 0,
      max: 50000,
      usual: [500, 15000],
      default: 4000,
      label: "Duration",
      help: "Bends grow for about 2,500 years, and then begin to be cut off. Longer runs leave a " +
        "wider floodplain and more oxbows; 0 copies the DEM.",
    },
    width: {
      kind: "number",
      unit: "m",
      min: 0.001,
      max: 1000000,
      usual: [20, 1000],
      optional: true,
      label: "River width",
      help: "Of the largest river, which the others follow. A pair of bends is about ten widths " +
        "long. Unset, it comes from the lines, or is a 200th of the map and at least two cells.",
    },
    incision: {
      kind: "number",
      unit: "",
      min: 0,
      max: 100,
      usual: [0, 8],
      default: 2,
      advanced: true,
      label: "Bluff height",
      help: "How far the floodplain sinks below the old valley floor, in depths of the channel. " +
        "A channel 200 m wide is 6 m deep.",
    },
    seaLevel: SEA_LEVEL,
    seed: SEED,
    mask: { ...MASK, advanced: true },
  },
  outputs: {
    ...EROSION_OUTPUTS,
    channels: {
      kind: "vector",
      layer: "channels",
      geometry: "line",
      optional: true,
      label: "Channels",
      help: "A line for each reach, drawn downstream: id, next_id (empty at a mouth), length " +
        "(m), width (m) and sinuosity, which is its length against the distance of its ends.",
    },
    oxbows: {
      kind: "vector",
      layer: "oxbows",
      geometry: "polygon",
      optional: true,
      label: "Oxbows",
      help: "A lake for each loop that was cut off: id and age (yr).",
    },
  },
  report: {
    ...LEDGER,
    width: { label: "Width of the largest river", unit: "m" },
    oxbowCount: { label: "Oxbows" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Lets lowland rivers wander into bends and oxbows, on a floodplain between bluffs. */
export const meanderRivers: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const { dem, ...settings } = context.draft.coarsen(args), { grid } = args.dem;
    const rivers = args.rivers && await layerIn(args.rivers, grid.crs);
    const cellSize = meanCellSize(cellMetrics(grid));
    const result = await meander(dem, { ...settings, rivers, cellSize }, context);
    return {
      outputs: {
        ...erosionOutputs(dem, result.heights, settings.seaLevel),
        channels: () => ({ ...result.channels, style: riverStyle(result.channels.features) }),
        oxbows: () => ({ ...result.oxbows, style: LAKE_STYLE }),
      },
      report: { ...result.ledger, width: result.width, oxbowCount: result.oxbows.features.length },
    };
  },
);
