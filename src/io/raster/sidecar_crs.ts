import { DataError } from "../../core/errors.ts";
import type { Crs } from "../../raster/crs.ts";
import { crsFromDefinition } from "../crs_lookup.ts";

/** The CRS that `path`, or a .prj or .aux.xml beside it, defines. */
export async function sidecarCrs(definition: string, path: string): Promise<Crs> {
  try {
    return await crsFromDefinition(definition);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    throw new DataError(
      `Cannot use the CRS of ${path} (or of its .prj or .aux.xml). ${error.message}`,
    );
  }
}
