// The transform of a GeoTIFF, to and from its tags.
import type { GeoTiffKeys } from "../../raster/crs.ts";
import type { GeoTransform } from "../../raster/grid.ts";
import type { Directory } from "./directory.ts";
import { asPixelArea, isPixelPoint } from "./geokeys.ts";
import { FIELD_TYPE, TAG } from "./tags.ts";
import { encodingFor, type Entry, TiffWriter } from "./tiff_writer.ts";

export function readTransform(
  { numbers, keys }: Directory,
): GeoTransform | undefined {
  const scale = numbers(TAG.pixelScale), tie = numbers(TAG.tiePoints);
  const matrix = numbers(TAG.transformation);
  let transform: GeoTransform;
  if (scale?.[0] && scale[1] && tie && tie.length >= 6) {
    // GDAL takes a negative y scale for a writer's slip, and the image to be north-up.
    const dx = scale[0], dy = -Math.abs(scale[1]);
    transform = [tie[3] - tie[0] * dx, dx, 0, tie[4] - tie[1] * dy, 0, dy];
  } else if (matrix?.length === 16) {
    transform = [matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]];
  } else return undefined;
  return isPixelPoint(keys) ? shifted(transform, -0.5) : transform;
}

export function georeferenceEntries(
  corner: GeoTransform | undefined,
  givenKeys: GeoTiffKeys | undefined,
): Entry[] {
  // A point grid stays one, unless moving to its first centre and back would round.
  const centre = corner && isPixelPoint(givenKeys) ? shifted(corner, 0.5) : undefined;
  const staysPoint = centre && shifted(centre, -0.5).every((value, i) => value === corner![i]);
  const keys = staysPoint ? givenKeys : givenKeys && asPixelArea(givenKeys);
  const entries = corner ? transformEntries(staysPoint ? centre : corner) : [];
  if (keys) entries.push([TAG.geoKeys, FIELD_TYPE.short, keys.directory]);
  if (keys?.doubles?.length) entries.push([TAG.geoDoubles, FIELD_TYPE.double, keys.doubles]);
  if (keys?.ascii) {
    const bytes = Array.from(`${keys.ascii}\0`, (character) => character.charCodeAt(0));
    entries.push([TAG.geoAscii, FIELD_TYPE.ascii, bytes]);
  }
  return entries;
}

/** A TIFF of one pixel that carries the keys. */
export function pixelWith(keys: GeoTiffKeys): Uint8Array {
  const entries = georeferenceEntries(undefined, keys);
  const bytes = new Uint8Array(entries.reduce((sum, entry) => sum + 8 * entry[2].length, 1024));
  const shape = { width: 1, height: 1, tiled: false, blockWidth: 1, blockHeight: 1 };
  const encoding = encodingFor("uint8", 1, "none");
  const writer = new TiffWriter((part, at) => bytes.set(part, at), { ...shape, encoding });
  writer.put(0, new Uint8Array(1));
  writer.finish(entries);
  return bytes;
}

function transformEntries([x, a, b, y, d, e]: GeoTransform): Entry[] {
  if (b === 0 && d === 0 && a > 0 && e < 0) {
    return [
      [TAG.pixelScale, FIELD_TYPE.double, [a, -e, 0]],
      [TAG.tiePoints, FIELD_TYPE.double, [0, 0, 0, x, y, 0]],
    ];
  }
  const matrix = [a, b, 0, x, d, e, 0, y, 0, 0, 0, 0, 0, 0, 0, 1];
  return [[TAG.transformation, FIELD_TYPE.double, matrix]];
}

function shifted([x, a, b, y, d, e]: GeoTransform, cells: number): GeoTransform {
  return [x + (a * cells + b * cells), a, b, y + (d * cells + e * cells), d, e];
}
