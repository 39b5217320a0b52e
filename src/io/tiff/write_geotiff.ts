// Writes a whole raster or bitmap as a striped GeoTIFF, a few rows at a time.
import type { Context } from "../../core/context.ts";
import { bandsOf } from "../../raster/bands.ts";
import type { Bitmap } from "../../raster/picture.ts";
import type { Raster } from "../../raster/raster.ts";
import { chooseStorage, storedBytes } from "../raster/storage.ts";
import { describeImage, type Description } from "./describe.ts";
import { type Encoding, rowBytes } from "./layout.ts";
import { CODEC } from "./tags.ts";
import {
  type Compression,
  encodingFor,
  fileSink,
  type ImageShape,
  packBlock,
  TiffWriter,
} from "./tiff_writer.ts";

const STRIP_BYTES = 2 ** 18;

export async function writeGeoTiff(
  path: string,
  raster: Raster,
  compress: Compression,
  context: Context,
): Promise<void> {
  const { grid } = raster, { width } = grid, bands = bandsOf(raster);
  const storage = chooseStorage(raster);
  const shape = { ...stripsOf(grid, encodingFor(storage.type, 1, compress)), planes: bands.length };
  const scratch = new ArrayBuffer(rowBytes(shape.encoding, width) * shape.blockHeight);
  const description = { ...raster, bands, nodata: storage.nodata };
  await writeStrips(path, shape, description, context, (first, end, band) => {
    const rows = bands[band].values.subarray(first * width, end * width);
    const asItIs = compress === "none" && !storage.fillsHoles &&
      storage.type === `float${8 * rows.BYTES_PER_ELEMENT}`;
    return asItIs
      ? new Uint8Array(rows.buffer, rows.byteOffset, rows.byteLength)
      : storedBytes(rows, storage, scratch);
  });
}

export async function writeColourGeoTiff(
  path: string,
  bitmap: Bitmap,
  compress: Compression,
  context: Context,
): Promise<void> {
  const { width, rgba } = bitmap;
  const shape = stripsOf(bitmap, encodingFor("uint8", 4, compress));
  await writeStrips(path, shape, bitmap, context, (first, end) => {
    const rows = rgba.subarray(4 * first * width, 4 * end * width);
    return shape.encoding.codec === CODEC.none ? rows : new Uint8Array(rows);
  });
}

function stripsOf(
  { width, height }: { width: number; height: number },
  encoding: Encoding,
): ImageShape {
  const blockHeight = Math.min(height, Math.ceil(STRIP_BYTES / rowBytes(encoding, width)));
  return { width, height, tiled: false, blockWidth: width, blockHeight, encoding };
}

async function writeStrips(
  path: string,
  shape: ImageShape,
  description: Description,
  context: Context,
  bytesOfRows: (first: number, end: number, plane: number) => Uint8Array,
): Promise<void> {
  const { height, blockHeight, planes = 1 } = shape;
  const { entries, auxXml } = await describeImage(description);
  using file = Deno.createSync(path);
  const writer = new TiffWriter(fileSink(file), shape);
  for (let plane = 0, strip = 0; plane < planes; plane++) {
    for (let row = 0; row < height; row += blockHeight) {
      const end = Math.min(height, row + blockHeight);
      writer.put(strip++, packBlock(bytesOfRows(row, end, plane), shape));
      await context.progress((plane + end / height) / planes);
    }
  }
  writer.finish(entries);
  if (auxXml) await Deno.writeTextFile(`${path}.aux.xml`, auxXml);
}
