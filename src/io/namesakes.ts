// A .prj or a .qml goes by the stem alone, so site.asc and site.shp would each take the other's.
import { basename, extname } from "node:path";
import type { Context } from "../core/context.ts";
import { FileError } from "../core/errors.ts";
import { exists } from "./file_errors.ts";
import { findBeside, spellings, withSuffix, worldFileSuffixes } from "./raster/sidecars.ts";
import type { Staging } from "./staging.ts";

const WRITE_A_PRJ = [".shp", ".asc"];
const STYLED_BY_QML = [...WRITE_A_PRJ, ".tif", ".tiff", ".hgt", ".vrt", ".geojson", ".fgb"];
const DATA = [...STYLED_BY_QML, ".png", ".jpg", ".bmp", ".bil", ".img", ".gpkg"];

/** Refuses a file whose .prj would become, or replace, that of another. */
export function requireOwnPrj(path: string, staged?: string): void {
  if (!WRITE_A_PRJ.includes(extname(path).toLowerCase())) return;
  const isTaken = !exists(path) && findBeside(path, [".prj"]);
  const other = namesake(path, isTaken ? DATA : WRITE_A_PRJ) ??
    (staged && namesake(staged, WRITE_A_PRJ));
  if (!other) return;
  throw new FileError(
    `Cannot write ${path}: it would share ${basename(withSuffix(path, ".prj"))}, and so its CRS, ` +
      `with ${basename(other)}. Choose another name.`,
  );
}

/** Stages a style, unless it would replace that of another file. */
export async function stageStyle(
  staging: Staging,
  path: string,
  qml: string,
  context: Context,
): Promise<void> {
  const target = withSuffix(path, ".qml"), staged = staging.pathFor(target);
  const other = exists(staged)
    ? namesake(staging.pathFor(path), DATA)
    : exists(target) && namesake(path, exists(path) ? STYLED_BY_QML : DATA);
  if (!other) return await Deno.writeTextFile(staged, qml);
  if (exists(target) && await Deno.readTextFile(target) === qml) return;
  context.warn(
    `The style of ${path} is not saved, since ${basename(target)} may be that of ` +
      `${basename(other)}. Give the two files different names.`,
  );
}

/** Those of the sidecars by these suffixes that can only describe the old file at `path`. */
export function ownSidecars(path: string, suffixes: readonly string[]): string[] {
  if (!exists(path) || namesake(path, DATA)) return [];
  return suffixes.map((suffix) => withSuffix(path, suffix));
}

/** Removes, on commit, what would misdescribe a new raster or picture at `path`. */
export function outdateRasterSidecars(staging: Staging, path: string): void {
  const appended = [".aux.xml", ".ovr", ".msk", ".msk.ovr"].map((suffix) => path + suffix);
  const world = exists(path) ? spellings(worldFileSuffixes(path)) : [];
  const shared = ownSidecars(path, spellings([".prj", ".qml"]));
  for (const sidecar of [...appended, ...world.map((it) => withSuffix(path, it)), ...shared]) {
    staging.outdate(sidecar);
  }
}

function namesake(path: string, extensions: readonly string[]): string | undefined {
  return findBeside(path, extensions.filter((other) => other !== extname(path).toLowerCase()));
}
