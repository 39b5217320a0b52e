// Elevation data that cannot be read as it is: what it is, and the command that converts it.
import { basename, extname, join } from "node:path";
import { DataError, FileError } from "../../core/errors.ts";
import { succeeds } from "../file_errors.ts";

const SIGNATURES: readonly (readonly [string, string])[] = [
  ["CDF", "netCDF"],
  ["\x89HDF", "netCDF-4 or HDF5"],
  ["\0\0\0\x0cjP  ", "JPEG 2000"],
  ["\xff\x4f\xff\x51", "JPEG 2000"],
];
const SRTM_BYTES = [1201, 3601].map((side) => 2 * side * side);
const SRTM_NAME = /^[NS]\d\d[EW]\d{3}(\..*)?\.hgt$/i;
const TILES = /^\.(tiff?|hgt|asc|img|bil|dem|dt\d|jp2)$/i;

/** Refuses a file by its first bytes, a character for each, or by its name. */
export function refuseForeign(path: string, head: string): void {
  const format = SIGNATURES.find(([signature]) => head.startsWith(signature))?.[1];
  if (format) {
    throw new DataError(
      `${path} is ${format}, which cannot be read. Convert it: gdal_translate "${path}" dem.tif`,
    );
  }
  // GDAL would take snowdon.hgt for a tile at 0° S, 0° W.
  if (/\.hgt$/i.test(path) && !SRTM_NAME.test(basename(path))) throw srtmError(path);
  if (head.startsWith("PK\x03\x04") && !/\.hgt\.zip$/i.test(path)) {
    throw new DataError(`${path} is an archive; expected a raster. Unpack it first.`);
  }
}

/** GDAL's refusal, or a better one if the file has the very size of an SRTM tile. */
export function explained(error: unknown, path: string, size: number): unknown {
  const isUnknown = error instanceof DataError && /not recognized/.test(error.message);
  return isUnknown && SRTM_BYTES.includes(size) ? srtmError(path) : error;
}

function srtmError(path: string): DataError {
  const corner = /[NS]\d\d[EW]\d{3}/i.exec(basename(path))?.[0] ?? "N42E001";
  const copy = Deno.build.os === "windows" ? "copy" : "cp";
  return new DataError(
    `${path} is an SRTM tile, which only its name places on the map. Name it after its ` +
      `south-west corner, as in: ${copy} "${path}" ${corner}.hgt`,
  );
}

export function folderError(path: string): FileError {
  const names: string[] = [];
  succeeds(() => Deno.readDirSync(path)[Symbol.iterator]().forEach(({ name }) => names.push(name)));
  const [tiles] = [...Map.groupBy(names.map(extname).filter((it) => TILES.test(it)), (it) => it)]
    .map(([, group]) => group).sort((a, b) => b.length - a.length);
  const what = names.some((name) => /^hdr\.adf$/i.test(name))
    ? `an ArcInfo grid. Convert it: gdal_translate "${path}" dem.tif`
    : tiles
    ? `a folder of tiles. Join them: gdalbuildvrt dem.vrt "${join(path, "/")}"*${tiles[0]}`
    : "a folder.";
  return new FileError(`Cannot read ${path}: it is ${what}`);
}

/** Refuses a web map's tile whose colours are the digits of its heights, by a row of them. */
export function refuseHeightsAsColours(
  path: string,
  red: ArrayLike<number>,
  green: ArrayLike<number>,
): void {
  let least = Infinity, most = -Infinity, together = 0, greenSteps = 0;
  for (let at = 1; at < red.length; at++) {
    const [r, g] = [red[at] - red[at - 1], green[at] - green[at - 1]];
    if (Number.isNaN(r + g)) continue;
    [least, most] = [Math.min(least, red[at]), Math.max(most, red[at])];
    together += r * g;
    greenSteps += Math.abs(g);
  }
  // In a picture the colours brighten together. Here green falls back as it carries into red.
  if (together > 0 || !greenSteps) return;
  // The reds of the Earth's heights, from −11 km to 9 km.
  const [name, formula] = most >= 1 && most <= 2
    ? ["Terrain-RGB", "(A*65536.0+B*256.0+C)/10-10000"]
    : least >= 85 && most <= 163
    ? ["Terrarium", "A*256.0+B+C/256.0-32768"]
    : [];
  if (!name) return;
  const bands = ["A", "B", "C"].map((it, index) => `-${it} "${path}" --${it}_band=${index + 1}`);
  throw new DataError(
    `${path} looks like a ${name} tile, whose colours encode its heights. If it is not, pass ` +
      `--band 1. Else convert it: gdal_calc.py ${bands.join(" ")} --type=Float32 ` +
      `--calc="${formula}" --outfile=dem.tif`,
  );
}
