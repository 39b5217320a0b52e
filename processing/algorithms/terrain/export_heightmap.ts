import { DataError, ParameterError } from "../../../src/core/errors.ts";
import { describeSize } from "../../../src/raster/grid.ts";
import { metresPerHeightUnit, type Raster, valueRange } from "../../../src/raster/raster.ts";
import { encodeGreyImage, fullRange, type GreyRange } from "../../../src/io/raster/grey_image.ts";
import {
  ENGINE_SIZES,
  latticeOf,
  nearestSize,
  sampleLattice,
} from "../../../src/terrain/export/heightmap.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { provenanceOf } from "../../declaration/finish.ts";
import type { FileContents } from "../../declaration/values.ts";
import { DEM } from "../common.ts";

const spec = {
  id: "export-heightmap",
  group: "terrain",
  label: "Export heightmap",
  help: "Saves a terrain as a grey image for a game engine, and reports the scale to type in.\n\n" +
    "Black is the lowest height and white the highest; north is at the top. A PNG or BMP gets " +
    "two small files beside it, with which it opens again with its heights and place.",
  tiling: "global",
  bytesPerCell: 12,
  parameters: {
    dem: DEM,
    engine: {
      kind: "choice",
      choices: ["unity", "unreal", "godot"],
      optional: true,
      label: "Game engine",
      help: "Makes a square of the size nearest to the DEM's that this engine takes.",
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
      choices: ["stretch", "crop"],
      default: "stretch",
      label: "Fit to the square",
      help: "Stretch keeps the whole DEM, and the engine's two horizontal scales give it its " +
        "shape back. Crop keeps the largest square of ground in its middle, for equal scales.",
    },
    bits: {
      kind: "integer",
      unit: "",
      min: 8,
      max: 16,
      optional: true,
      label: "Bits",
      help: "8 or 16 bits a pixel. With 8, slopes show as steps. Unset, it is 16, or 8 for a BMP.",
    },
  },
  outputs: {
    output: {
      kind: "file",
      extensions: ["png", "raw", "r16", "bmp"],
      label: "Heightmap",
      help: "A grey PNG, an 8-bit BMP, or RAW with no header and the low byte first.",
    },
  },
  report: {
    columns: { label: "Pixels across" },
    rows: { label: "Pixels down" },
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

// At a Z scale of 1, Unreal puts level 32768 at its origin and 128 levels in a centimetre.
const UNREAL_ORIGIN = 32768, UNREAL_LEVELS_PER_CM = 128;

/** @internal */
type Declaration = typeof spec;

/** Saves a terrain as a grey image for a game engine, and reports the scale to type in. */
export const exportHeightmap: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const { dem, engine, bits } = args, crop = args.fit === "crop";
    if (bits !== undefined && bits !== 8 && bits !== 16) {
      throw new ParameterError(`bits must be 8 or 16; found ${bits}.`);
    }
    const sizes: readonly number[] | undefined = engine && ENGINE_SIZES[engine];
    const size = args.size ?? (sizes && nearestSize(sizes, dem.grid, crop));
    if (sizes && !sizes.includes(size!)) {
      context.warn(`A size of ${size} may not suit ${engine}, which wants ${sizes.join(", ")}.`);
    }
    if (size === undefined && crop) throw new ParameterError("fit crop needs a size or an engine.");
    if (size !== undefined) {
      if (dem.grid.width < 2 || dem.grid.height < 2) {
        throw new DataError(`dem has ${describeSize(dem.grid)}; resizing needs at least 2 × 2.`);
      }
      const bytes = 4 * (dem.values.length + size * dem.grid.height) + 12 * size ** 2;
      context.requireMemory(bytes, `A heightmap of size ${size}`);
    }

    const lattice = latticeOf(dem.grid, size, crop), [spacingX, spacingY] = lattice.spacing;
    const map = await sampleLattice(dem, lattice, context), { width, height } = map.grid;
    const { min, max } = valueRange(map.values);
    if (min > max) throw new DataError("The heightmap would hold nothing but nodata.");
    const range = fullRange(min, max, map.values.includes(NaN));
    if (range.holes) context.warn("dem has nodata cells. They are black: pits, to a game engine.");

    const baseHeight = range.black * metresPerHeightUnit(dem);
    const terrainHeight = (range.white - range.black) * metresPerHeightUnit(dem);
    const centimetresPerLevel = 100 * terrainHeight / 65535;
    const provenance = provenanceOf(spec, { ...args, size }, {});
    return {
      outputs: { output: () => heightmapFile({ ...map, provenance }, range, bits) },
      report: {
        columns: width,
        rows: height,
        terrainWidth: (width - 1) * spacingX,
        terrainLength: (height - 1) * spacingY,
        terrainHeight,
        baseHeight,
        spacingX,
        spacingY,
        unrealScaleX: 100 * spacingX,
        unrealScaleY: 100 * spacingY,
        unrealScaleZ: centimetresPerLevel * UNREAL_LEVELS_PER_CM,
        unrealLocationZ: 100 * baseHeight + centimetresPerLevel * UNREAL_ORIGIN,
      },
    };
  },
);

const FORMATS = {
  png: ["png", 16, 8],
  raw: ["raw", 16, 8],
  r16: ["raw", 16],
  bmp: ["bmp", 8],
} as const;

function heightmapFile(map: Raster, range: GreyRange, bits?: 8 | 16): FileContents {
  return {
    async encode(extension) {
      if (!Object.hasOwn(FORMATS, extension)) {
        const known = Object.keys(FORMATS).join(", ");
        throw new ParameterError(`A heightmap is one of ${known}; found ${extension}.`);
      }
      const [format, usual, other] = FORMATS[extension as keyof typeof FORMATS];
      if (bits && bits !== usual && bits !== other) {
        throw new ParameterError(
          `A .${extension} has ${usual} bits; for ${bits}, use .png or .raw.`,
        );
      }
      const { bytes, sidecars } = await encodeGreyImage(map, range, format, bits ?? usual);
      const encoded = Object.entries(sidecars)
        .map(([suffix, text]) => [suffix, new TextEncoder().encode(text)]);
      return { bytes, sidecars: Object.fromEntries(encoded) };
    },
  };
}
