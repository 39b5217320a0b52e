// Writes the formats that hold one layer, with their sidecars.
import { extname } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Layer } from "../../vector/layer.ts";
import type { Provenance } from "../../core/provenance.ts";
import { exists } from "../file_errors.ts";
import { ownSidecars, requireOwnPrj, stageStyle } from "../namesakes.ts";
import { layerQml, QGIS_DOCTYPE, QGIS_VERSION } from "../qml.ts";
import { provenanceItems } from "../raster/metadata.ts";
import { withSuffix } from "../raster/sidecars.ts";
import type { Staging } from "../staging.ts";
import { element, writeXml } from "../xml.ts";
import { fitToShapefile, SHAPEFILE_OPTIONS, SHAPEFILE_SIDECARS } from "./shapefile.ts";
import { writeGeoJson } from "./write_geojson.ts";

export async function stageSingleLayer(
  staging: Staging,
  path: string,
  original: Layer,
  context: Context,
): Promise<void> {
  const format = extname(path).toLowerCase(), staged = staging.pathFor(path);
  requireOwnPrj(path, staged);
  const layer = format === ".shp" ? fitToShapefile(path, original, context) : original;
  const sidecar = (suffix: string, text: string): Promise<void> =>
    Deno.writeTextFile(withSuffix(staged, suffix), text);
  if (format === ".geojson") {
    await writeGeoJson(staged, layer, context);
  } else {
    const { writeThroughGdal } = await import("./through_gdal.ts");
    // An index reorders a FlatGeobuf's features; but without one, GDAL writes no empty layer.
    const indexed = `SPATIAL_INDEX=${layer.features.length ? "NO" : "YES"}`;
    const options = format === ".shp" ? SHAPEFILE_OPTIONS : [indexed];
    await writeThroughGdal(staged, path, layer, options, context);
    if (layer.provenance) await sidecar(".qmd", qgisMetadata(layer.provenance));
  }
  if (layer.style) await stageStyle(staging, path, layerQml(layer), context);

  for (const old of ownSidecars(path, [".qml", ".qmd"])) staging.outdate(old);
  if (format !== ".shp" || !exists(path)) return;
  for (const suffix of SHAPEFILE_SIDECARS) staging.outdate(withSuffix(path, suffix));
}

/** Neither a Shapefile nor this GDAL's FlatGeobuf has room for provenance. */
function qgisMetadata(provenance: Provenance): string {
  const history = Object.entries(provenanceItems(provenance))
    .map(([key, value]) => element("history", {}, `${key}=${value}`));
  return QGIS_DOCTYPE + writeXml(element("qgis", { version: QGIS_VERSION }, history));
}
