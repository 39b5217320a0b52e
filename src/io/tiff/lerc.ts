// The geotiff package decodes LERC too, but drops the mask that marks a block's NaN cells.
import Lerc from "lerc";
import { type Encoding, rowBytes } from "./layout.ts";

export function lercDecoder(
  encoding: Encoding,
  unwrap: (stored: Uint8Array, length: number) => Uint8Array,
): (stored: Uint8Array, width: number, rows: number) => Float32Array {
  const { samples, format } = encoding;
  return (stored, width, rows) => {
    const blob = new Uint8Array(unwrap(stored, rowBytes(encoding, width) * rows));
    // The decoder allocates what the blob claims: after "Lerc2 ", a version and a checksum.
    const header = new DataView(blob.buffer), version = header.getInt32(6, true);
    const size = (index: number): number =>
      header.getUint32((version < 3 ? 10 : 14) + 4 * index, true);
    const depth = version < 4 ? 1 : size(2);
    if (size(1) !== width || size(0) > Math.max(rows, 2 ** 24 / width) || depth > samples) {
      throw new Error("it is of another size");
    }
    const { pixels: [values], mask }: { pixels: Float32Array[]; mask?: Uint8Array } = Lerc.decode(
      blob.buffer,
      { returnPixelInterleavedDims: true },
    );
    if (values.length < width * rows * samples) throw new Error("it ends too soon");
    if (mask && format === "float") {
      for (let i = 0; i < values.length; i++) if (!mask[Math.floor(i / samples)]) values[i] = NaN;
    }
    return values;
  };
}
