import type { Picture } from "../../../src/raster/picture.ts";
import { hexMap, type HexSheet } from "../../../src/render/hex_map.ts";

/** @internal */
export const MAP = {
  kind: "picture",
  extensions: ["svg", "png"],
  optional: true,
  label: "Map",
  help: "A page to print, with labels, signs, a legend and a scale.",
} as const;

export async function drawHexMap(sheet: HexSheet): Promise<Picture> {
  return hexMap(sheet, (await import("../../../src/io/picture_file.ts")).pngDataUri);
}
