import { ParameterError } from "../../../src/core/errors.ts";
import { colourFiles, greyFiles } from "../../../src/io/raster/engine_files.ts";
import { ENGINES, NO_ENGINE, tilesOf, unrealScales } from "../../../src/terrain/export/engines.ts";
import { exportTerrain } from "../../../src/terrain/export/export.ts";
import { normalMap, splatMap } from "../../../src/terrain/export/textures.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { provenanceOf } from "../../declaration/finish.ts";
import { DEM } from "../common.ts";

const spec = {
  id: "export-heightmap",
  group: "terrain",
  label: "Export heightmap",
  help: "Saves a terrain as a grey image for a game engine, and reports the scale to type in.\n\n" +
    "Black is the lowest height and white the highest. A PNG or BMP gets two small files beside " +
    "it, with which it opens again with its heights and place. Any other raster, such as flow or " +
    "biomes, becomes a mask that lies on the heightmap of the same settings.",
  tiling: "global",
  bytesPerCell: 16,
  parameters: {
    dem: { ...DEM, anyContent: true },
    engine: {
      kind: "choice",
      choices: ["unity", "unreal", "godot"],
      optional: true,
      label: "Game engine",
      help: "Makes a square of the size nearest to the DEM's that this engine takes, " +
        "with its row order, normals and names of tiles.",
    },
    size: {
      kind: "integer",
      unit: "pixels",
      min: 2,
      max: 16385,
      optional: true,
      label: "Size",
      help: "The side of a square heightmap, such as 1025 for Unity and Godot or 1009 for " +
        "Unreal. With no size and no engine, each cell becomes one pixel.",
    },
    fit: {
      kind: "choice",
      choices: ["stretch", "crop", "whole"],
      default: "stretch",
      label: "Fit to the square",
      help: "Stretch keeps the whole DEM, and the engine's two horizontal scales give it its " +
        "shape back. Crop keeps the largest square of ground in its middle, for equal scales. " +
        "Whole keeps both the DEM and equal scales, and so is no square. Godot has one scale, " +
        "and crops in place of stretching.",
    },
    tiles: {
      kind: "integer",
      unit: "",
      min: 1,
      max: 64,
      default: 1,
      label: "Tiles a side",
      help: "Also cuts each output into this many tiles across and down, which share their " +
        "edges. Size is then that of one tile.",
    },
    minHeight: {
      kind: "number",
      unit: "m",
      optional: true,
      advanced: true,
      label: "Height of black",
      help: "Give separate exports the same two heights, and their greys match. Unset, the lowest.",
    },
    maxHeight: {
      kind: "number",
      unit: "m",
      optional: true,
      advanced: true,
      label: "Height of white",
      help: "Unset, the highest.",
    },
    sediment: {
      kind: "raster",
      align: "bilinear",
      optional: true,
      advanced: true,
      label: "Sediment",
      help: "For the splat map: the depth of loose cover, as erosion writes it. Unset, " +
        "sediment lies on gentle ground that water reaches.",
    },
    flow: {
      kind: "raster",
      align: "bilinear",
      optional: true,
      advanced: true,
      label: "Flow",
      help: "For the splat map: flow accumulation, in any unit. Unset, it is found from the DEM.",
    },
    content: {
      kind: "choice",
      choices: ["heights", "flow", "classes"],
      optional: true,
      advanced: true,
      label: "Content",
      help: "What the raster holds. Flow goes on a log scale, and classes are never blended. " +
        "Unset, it is told from the values.",
    },
    keepVoids: {
      kind: "boolean",
      default: false,
      advanced: true,
      label: "Keep voids",
      help: "Leave nodata black, in place of closing it with the heights around it.",
    },
    bits: {
      kind: "integer",
      unit: "",
      min: 8,
      max: 16,
      optional: true,
      advanced: true,
      label: "Bits",
      help: "8 or 16 bits a pixel. With 8, slopes show as steps. Unset, it is 16, or 8 for a BMP.",
    },
  },
  outputs: {
    output: {
      kind: "file",
      extensions: ["png", "raw", "r16", "bmp", "exr"],
      label: "Heightmap",
      help: "A grey PNG, an 8-bit BMP, RAW with no header and the low byte first (for Unity), " +
        "or EXR with heights in metres (for Godot).",
    },
    splat: {
      kind: "file",
      extensions: ["png"],
      optional: true,
      label: "Splat map",
      help: "Weights that sum to 255: red for rock, green for soil, blue for sediment and alpha " +
        "for wet ground.",
    },
    normals: {
      kind: "file",
      extensions: ["png"],
      optional: true,
      label: "Normal map",
      help: "Red is east and blue is up. Green is north, or south for Unreal.",
    },
  },
  report: {
    columns: { label: "Pixels across" },
    rows: { label: "Pixels down" },
    north: { label: "North is", kind: "text" },
    content: { label: "Exported as", kind: "text" },
    terrainWidth: { label: "Terrain width, west to east", unit: "m" },
    terrainLength: { label: "Terrain length, north to south", unit: "m" },
    terrainHeight: { label: "Terrain height, black to white", unit: "m" },
    baseHeight: { label: "Height of black", unit: "m" },
    spacingX: { label: "Pixel spacing, west to east", unit: "m" },
    spacingY: { label: "Pixel spacing, north to south", unit: "m" },
    unrealScaleX: { label: "Unreal scale X" },
    unrealScaleY: { label: "Unreal scale Y" },
    unrealScaleZ: { label: "Unreal scale Z" },
    unrealLocationZ: { label: "Unreal location Z", unit: "cm" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Saves a terrain as a grey image for a game engine, and reports the scale to type in. */
export const exportHeightmap: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const { dem, bits, tiles } = args, engine = args.engine ? ENGINES[args.engine] : NO_ENGINE;
    if (bits !== undefined && bits !== 8 && bits !== 16) {
      throw new ParameterError(`bits must be 8 or 16; found ${bits}.`);
    }
    const made = await exportTerrain(dem, { ...args, engine }, context.part(0, 0.8));
    const { size, content, greys, scales } = made;
    const provenance = provenanceOf(spec, { ...args, size, content }, {});
    const map = { ...made.map, provenance }, pieces = tilesOf(map.grid, tiles, engine);
    return {
      outputs: {
        output: () => greyFiles(map, pieces, { ...greys, bits, southFirst: engine.southFirst }),
        splat: async () =>
          colourFiles(await splatMap(made, args, context.part(0.8, 1)), map, pieces),
        normals: () => colourFiles(normalMap(made, engine), map, pieces),
      },
      report: { ...scales, content, ...unrealScales(scales) },
    };
  },
);
