// Which files beside an output are its own. A .prj or a .qml goes by the stem alone, so site.asc
// and site.shp would each take the other's.
import { basename, extname } from "node:path";
import type { Context } from "../core/context.ts";
import { FileError } from "../core/errors.ts";
import { streamKey } from "../core/numeric/random.ts";
import { exists } from "./file_errors.ts";
import { findBeside, spellings, withSuffix, worldFileSuffixes } from "./raster/sidecars.ts";
import { requireReplaceable } from "./replace.ts";
import type { Staging } from "./staging.ts";

const WRITE_A_PRJ = [".shp", ".asc"];
const STYLED_BY_QML = [...WRITE_A_PRJ, ".tif", ".tiff", ".hgt", ".vrt", ".geojson", ".fgb"];
const RASTERS = [".tif", ".tiff", ".asc", ".hgt", ".vrt", ".png", ".bmp", ".gpkg"];
const DATA = [...new Set([...STYLED_BY_QML, ...RASTERS, ".jpg", ".bil", ".img"])];
const SHAPEFILE_PARTS = [".shx", ".dbf", ".prj", ".cpg", ".qpj", ".qix", ".sbn", ".sbx"];
const GDAL_SIDECARS = [".aux.xml", ".ovr", ".msk", ".msk.ovr"];
const NOTES = { ".qml": "style", ".qmd": "metadata" } as const;

/** Reserves a file and its sidecars, or refuses them. Returns where to write the file. */
export function reserveFile(staging: Staging, path: string): string {
  const extension = extname(path).toLowerCase();
  staging.reserve(path);
  requireOwnPrj(path, staging.pathFor(path));
  if (extension === ".vrt") staging.reserve(`${path}.tif`);
  // Without a .shx, it is no leftover of a Shapefile but somebody's table.
  if (extension === ".shp" && !findBeside(path, [".shx"])) {
    staging.reserve(findBeside(path, [".dbf"]) ?? withSuffix(path, ".dbf"));
  }
  outdateSidecars(staging, path);
  return staging.pathFor(path);
}

/** Removes, on commit, what would misdescribe a new file at `path`. */
export function outdateSidecars(staging: Staging, path: string): void {
  const extension = extname(path).toLowerCase(), isRaster = RASTERS.includes(extension);
  const suffixes: string[] = [];
  if (exists(path) && staging.options.overwrite && DATA.includes(extension)) {
    if (extension === ".shp") suffixes.push(...SHAPEFILE_PARTS);
    if (isRaster) suffixes.push(...worldFileSuffixes(path).filter((it) => it !== ".wld"));
    if (!namesake(path, DATA)) suffixes.push(".qml", ...isRaster ? [".prj", ".wld"] : [".qmd"]);
  }
  const appended = isRaster ? GDAL_SIDECARS.map((suffix) => path + suffix) : [];
  for (const old of [...appended, ...spellings(suffixes).map((it) => withSuffix(path, it))]) {
    requireReplaceable(old, { overwrite: true });
    staging.outdate(old);
  }
}

/** Stages QGIS's style or metadata for `path`, unless that would replace somebody else's. */
export async function stageNote(
  staging: Staging,
  path: string,
  suffix: keyof typeof NOTES,
  xml: string,
  context: Context,
): Promise<void> {
  const target = withSuffix(path, suffix), staged = staging.pathFor(target), text = stamped(xml);
  const old = exists(target) ? await Deno.readTextFile(target).catch(() => "") : undefined;
  const other = exists(staged)
    ? namesake(staging.pathFor(path), DATA)
    : old !== undefined && namesake(path, exists(path) ? STYLED_BY_QML : DATA);
  const isUsers = old !== undefined && old !== xml && old !== stamped(old.replace(STAMP, ""));
  if (!other && (!isUsers || staging.options.overwrite)) {
    return await Deno.writeTextFile(staged, text);
  }
  if (old === text || old === xml) return;
  context.warn(
    `The ${NOTES[suffix]} of ${path} is not saved, since ${basename(target)} ` +
      (other
        ? `may be that of ${basename(other)}. Give the two files different names.`
        : "exists already. Pass --overwrite to replace it."),
  );
}

const STAMP = /<!-- terrarill \w+ -->\n$/;

/** A checksum tells a file that is still as we wrote it, and so is nobody's work. */
function stamped(xml: string): string {
  return `${xml}<!-- terrarill ${(streamKey(0, xml) >>> 0).toString(16)} -->\n`;
}

/** Refuses a file whose .prj would become, or replace, that of another. */
function requireOwnPrj(path: string, staged: string): void {
  if (!WRITE_A_PRJ.includes(extname(path).toLowerCase())) return;
  const isTaken = !exists(path) && findBeside(path, [".prj"]);
  const other = namesake(path, isTaken ? DATA : WRITE_A_PRJ) ?? namesake(staged, WRITE_A_PRJ);
  if (other) throw sharedPrjError(path, other);
}

/** Refuses, among the files of one run, two that would write one .prj. */
export function requireOwnPrjs(staging: Staging, paths: readonly string[]): void {
  const writers = paths.filter((path) => WRITE_A_PRJ.includes(extname(path).toLowerCase()));
  const byPrj = Map.groupBy(writers, (path) => staging.identityOf(withSuffix(path, ".prj")));
  for (const [first, second] of byPrj.values()) if (second) throw sharedPrjError(second, first);
}

function sharedPrjError(path: string, other: string): FileError {
  return new FileError(
    `Cannot write ${path}: it would share ${basename(withSuffix(path, ".prj"))}, and so its CRS, ` +
      `with ${basename(other)}. Choose another name.`,
  );
}

function namesake(path: string, extensions: readonly string[]): string | undefined {
  return findBeside(path, extensions.filter((other) => other !== extname(path).toLowerCase()));
}
