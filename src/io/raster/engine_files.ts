// The files that a game engine reads: an image of the whole terrain, and one for each tile.
import { ParameterError } from "../../core/errors.ts";
import { wholeOf, type Window, windowGrid } from "../../raster/grid.ts";
import { metresPerHeightUnit, type Surface } from "../../raster/raster.ts";
import { cropped } from "../../raster/tiling.ts";
import { encodePng } from "../png.ts";
import { encodeGreyImage, type GreyRange } from "./grey_image.ts";
import { provenanceItems } from "./metadata.ts";

interface Encoded {
  bytes: Uint8Array;
  sidecars?: Record<string, Uint8Array>;
}

interface Files {
  encode(extension: string): Promise<Encoded>;
}

/** Windows by the suffix of their names. */
type Tiles = ReadonlyMap<string, Window>;

interface GreyOptions extends GreyRange {
  readonly bits?: 8 | 16;
  /** Of a RAW. */
  readonly southFirst?: boolean;
}

/** The format behind each extension, then the bits that it can have, the usual first. */
const FORMATS = {
  png: ["png", 16, 8],
  raw: ["raw", 16, 8],
  r16: ["raw", 16],
  bmp: ["bmp", 8],
  exr: ["exr", 32],
} as const;

export function greyFiles(map: Surface, tiles: Tiles, options: GreyOptions): Files {
  return withTiles(map, tiles, async (window, extension) => {
    if (!Object.hasOwn(FORMATS, extension)) {
      const known = Object.keys(FORMATS).join(", ");
      throw new ParameterError(`A heightmap is one of ${known}; found ${extension}.`);
    }
    const [format, usual, other] = FORMATS[extension as keyof typeof FORMATS], { bits } = options;
    if (bits && bits !== usual && bits !== other) {
      throw new ParameterError(`A .${extension} has ${usual} bits; for ${bits}, use .png or .raw.`);
    }
    let values = cropped(map.values, wholeOf(map.grid), window);
    if (format === "raw" && options.southFirst) values = upsideDown(values, window.width);
    const part = { ...map, grid: windowGrid(map.grid, window), values };
    if (format === "exr") return { bytes: await encodeExr(part, options.black) };
    const { bytes, sidecars } = await encodeGreyImage(part, options, format, bits ?? usual);
    const encoded = Object.entries(sidecars)
      .map(([suffix, text]) => [suffix, new TextEncoder().encode(text)]);
    return { bytes, sidecars: Object.fromEntries(encoded) };
  });
}

/** `samples` holds three or four for each pixel of `map`. */
export function colourFiles(samples: Uint8Array, map: Surface, tiles: Tiles): Files {
  const channels = samples.length / map.values.length as 3 | 4;
  const inSamples = (it: Window): Window => ({
    ...it,
    col: it.col * channels,
    width: it.width * channels,
  });
  return withTiles(map, tiles, (window, extension) => {
    if (extension !== "png") throw new ParameterError(`This map is a png; found ${extension}.`);
    const data = cropped(samples, inSamples(wholeOf(map.grid)), inSamples(window));
    const text = provenanceItems(map.provenance);
    return { bytes: encodePng({ ...window, channels, bits: 8, data, text }) };
  });
}

function withTiles(
  { grid }: Surface,
  tiles: Tiles,
  encodePart: (window: Window, extension: string) => Encoded | Promise<Encoded>,
): Files {
  return {
    async encode(extension): Promise<Encoded> {
      const { bytes, sidecars = {} } = await encodePart(wholeOf(grid), extension);
      for (const [suffix, window] of tiles) {
        sidecars[`${suffix}.${extension}`] = (await encodePart(window, extension)).bytes;
      }
      return { bytes, sidecars };
    },
  };
}

function upsideDown(values: Float32Array, width: number): Float32Array {
  const turned = new Float32Array(values.length);
  for (let start = 0; start < values.length; start += width) {
    turned.set(values.subarray(start, start + width), values.length - width - start);
  }
  return turned;
}

/** Metres in red, green and blue. Nodata takes the height of black. */
async function encodeExr(map: Surface, black: number): Promise<Uint8Array> {
  const { writeExr } = await import("hdrify");
  const data = new Float32Array(4 * map.values.length).fill(1), metres = metresPerHeightUnit(map);
  map.values.forEach((value, cell) => {
    const at = 4 * cell;
    data[at] = data[at + 1] = data[at + 2] = metres * (Number.isNaN(value) ? black : value);
  });
  const { width, height } = map.grid;
  // The library compresses only half floats, whose steps are a metre high above 1,024 m.
  const options = { compression: "none", sanitize: false } as const;
  return writeExr({ width, height, data, linearColorSpace: "linear-rec709" }, options);
}
