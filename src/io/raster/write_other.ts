// Writes a raster in the formats other than GeoTIFF.
import { basename, dirname, extname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { ParameterError } from "../../core/errors.ts";
import { describeSize, type Grid, wholeOf } from "../../raster/grid.ts";
import { type Raster, valueRange } from "../../raster/raster.ts";
import { wktOf } from "../crs_lookup.ts";
import { loadGdal } from "../gdal.ts";
import type { Compression } from "../tiff/tiff_writer.ts";
import { writeGeoTiff } from "../tiff/write_geotiff.ts";
import { encodeGreyImage, fullRange } from "./grey_image.ts";
import { isUnplaced, provenanceItems, UNIT_NAMES } from "./metadata.ts";
import { chooseStorage } from "./storage.ts";
import { vrtText } from "./vrt.ts";
import { requireSrtmTile, writeHgt } from "./write_hgt.ts";
import { writeSidecars } from "./write_png.ts";

// GDAL builds the whole file in memory, and it is then copied out.
const BYTES_PER_CELL = { ".asc": 48, ".gpkg": 20 };

/** Refuses a grid that the format of `path` cannot hold. */
export function requireGridFits(path: string, grid: Grid): void {
  const extension = extname(path).toLowerCase(), [, a, b, , d, e] = grid.transform;
  if (extension === ".hgt") requireSrtmTile(path, grid);
  if (extension in BYTES_PER_CELL && (b !== 0 || d !== 0 || a < 0 || e > 0)) {
    throw new ParameterError(
      `Cannot write ${path}: ${extension} cannot hold a rotated or flipped grid. Use .tif.`,
    );
  }
}

/** `staged` is where to write; `path` is the name that the user knows. */
export async function writeOther(
  staged: string,
  path: string,
  raster: Raster,
  compress: Compression,
  context: Context,
): Promise<void> {
  const extension = extname(path).toLowerCase();
  requireGridFits(path, raster.grid);
  if (extension === ".hgt") return await writeHgt(staged, path, raster, context);
  if (extension === ".png") return await writePng(staged, path, raster, context);
  if (extension === ".vrt") return await writeVrt(staged, raster, compress, context);
  const bytes = raster.values.length * BYTES_PER_CELL[extension as keyof typeof BYTES_PER_CELL];
  context.requireMemory(bytes, `Writing ${describeSize(raster.grid)} as ${extension}`);
  if (extension === ".asc") {
    const digits = raster.values instanceof Float32Array ? 9 : 17;
    const args = ["-of", "AAIGrid", "-co", `SIGNIFICANT_DIGITS=${digits}`];
    return await translate(staged, path, raster, args, context);
  }
  if (raster.values instanceof Float64Array) {
    context.warn(`${path} holds 32-bit numbers, so values were rounded to about seven digits.`);
  }
  const narrow = { ...raster, values: new Float32Array(raster.values), dataType: undefined };
  await translate(staged, path, narrow, ["-of", "GPKG"], context);
}

async function translate(
  staged: string,
  path: string,
  raster: Raster,
  args: string[],
  context: Context,
): Promise<void> {
  const source = `${staged}.source.tif`, { grid } = raster;
  const { nodata } = chooseStorage(raster, false);
  await writeGeoTiff(source, { ...raster, nodata }, "none", context.part(0, 0.2));
  // Without a transform, GDAL would take the image to be south-up.
  const corners = isUnplaced(grid) ? ["-a_ullr", 0, 0, grid.width, -grid.height].map(String) : [];
  const files = (await loadGdal()).using(
    source,
    "raster",
    (dataset) => dataset.translate(basename(staged), [...args, ...corners]),
    { failure: `Cannot write ${path}` },
  );
  for (const name of [source, `${source}.aux.xml`]) await Deno.remove(name).catch(() => {});
  for (const [name, bytes] of files) await Deno.writeFile(join(dirname(staged), name), bytes);
}

async function writePng(
  staged: string,
  path: string,
  raster: Raster,
  context: Context,
): Promise<void> {
  const { values } = raster, { min, max } = valueRange(values), holes = values.includes(NaN);
  const black = min > max || (min >= +holes && max <= 65535) ? 0 : min - +holes;
  const exact = max - black <= 65535 && values.every((value) => !(value % 1));
  const range = exact ? { black, white: black + 65535, holes } : fullRange(min, max, holes);
  if (!exact) {
    const step = ((range.white - range.black) / 65535).toPrecision(2);
    context.warn(`${path} holds 16-bit grey levels, so values were rounded to steps of ${step}.`);
  }
  const { bytes, sidecars } = await encodeGreyImage(raster, range, "png", 16);
  await Deno.writeFile(staged, bytes);
  await writeSidecars(staged, sidecars);
}

/** A VRT holds no cells, so they go into a GeoTIFF beside it. */
async function writeVrt(
  staged: string,
  raster: Raster,
  compress: Compression,
  context: Context,
): Promise<void> {
  const { grid, zUnit } = raster, { type, nodata } = chooseStorage(raster);
  await writeGeoTiff(`${staged}.tif`, raster, compress, context);
  const source = { name: `${basename(staged)}.tif`, size: grid, place: wholeOf(grid) };
  const text = vrtText([source], { ...grid, type }, {
    wkt: grid.crs ? await wktOf(grid.crs) : undefined,
    transform: isUnplaced(grid) ? undefined : grid.transform,
    nodata,
    unit: zUnit && UNIT_NAMES[zUnit],
  }, provenanceItems(raster.provenance));
  await Deno.writeTextFile(staged, text);
}
