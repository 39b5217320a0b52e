// Heights as grey levels: PNG and BMP with the sidecars that bring the heights back, and RAW.
import type { Raster } from "../../raster/raster.ts";
import { encodePng } from "../png.ts";
import { provenanceItems, UNIT_NAMES } from "./metadata.ts";
import { imageSidecars } from "./write_png.ts";

export type GreyFormat = "png" | "bmp" | "raw";

/** The heights of black and of white. Where there are holes, black is theirs alone. */
export interface GreyRange {
  readonly black: number;
  readonly white: number;
  readonly holes: boolean;
}

/** The range that uses every level. It is the same for 8 and for 16 bits. */
export function fullRange(min: number, max: number, holes: boolean): GreyRange {
  const white = max > min ? max : min + 1;
  return { black: holes ? min - (white - min) / 254 : min, white, holes };
}

export async function encodeGreyImage(
  { grid, values, zUnit, provenance }: Raster,
  { black, white, holes }: GreyRange,
  format: GreyFormat,
  bits: 8 | 16,
): Promise<{ bytes: Uint8Array; sidecars: Record<string, string> }> {
  const { width, height } = grid, scale = (white - black) / (2 ** bits - 1);
  const data = bits === 8 ? new Uint8Array(values.length) : new Uint16Array(values.length);
  const least = Number(holes), most = 2 ** bits - 1;
  for (let cell = 0; cell < data.length; cell++) {
    // NaN is stored as 0.
    data[cell] = Math.max(least, Math.min(most, (values[cell] - black) / scale + 0.5));
  }
  if (format === "raw") return { bytes: new Uint8Array(data.buffer), sidecars: {} };
  return {
    bytes: format === "bmp"
      ? encodeBmp(data, width, height)
      : encodePng({ width, height, channels: 1, bits, data, text: provenanceItems(provenance) }),
    sidecars: await imageSidecars(format, grid, {
      scale,
      offset: black,
      nodata: holes ? 0 : undefined,
      unit: zUnit && UNIT_NAMES[zUnit],
    }),
  };
}

/** A Windows bitmap: two headers, a palette of greys, then padded rows from the bottom up. */
function encodeBmp(levels: Uint8Array | Uint16Array, width: number, height: number): Uint8Array {
  const fileHeader = 14, infoHeader = 40, palette = fileHeader + infoHeader;
  const start = palette + 4 * 256, stride = Math.ceil(width / 4) * 4;
  const bytes = new Uint8Array(start + stride * height), view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode("BM"));
  const onePlaneOf8Bits = 1 | 8 << 16;
  [
    bytes.length,
    0,
    start,
    infoHeader,
    width,
    height,
    onePlaneOf8Bits,
    0,
    stride * height,
    0,
    0,
    256,
  ]
    .forEach((field, index) => view.setUint32(2 + 4 * index, field, true));
  for (let grey = 0; grey < 256; grey++) bytes.set([grey, grey, grey], palette + 4 * grey);
  for (let row = 0; row < height; row++) {
    bytes.set(levels.subarray(row * width, (row + 1) * width), start + (height - 1 - row) * stride);
  }
  return bytes;
}
