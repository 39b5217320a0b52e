// Writes the formats that hold one layer, with their sidecars.
import { extname } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Layer } from "../../vector/layer.ts";
import type { Provenance } from "../../core/provenance.ts";
import { stageNote } from "../namesakes.ts";
import { layerQml, QGIS_DOCTYPE, QGIS_VERSION } from "../qml.ts";
import { provenanceItems } from "../raster/metadata.ts";
import type { Staging } from "../staging.ts";
import { element, writeXml } from "../xml.ts";
import { fitToShapefile, SHAPEFILE_OPTIONS } from "./shapefile.ts";
import { writeGeoJson } from "./write_geojson.ts";

export async function stageSingleLayer(
  staging: Staging,
  path: string,
  original: Layer,
  context: Context,
): Promise<void> {
  const format = extname(path).toLowerCase(), staged = staging.pathFor(path);
  const layer = format === ".shp" ? fitToShapefile(path, original, context) : original;
  if (format === ".geojson") {
    await writeGeoJson(staged, layer, context);
    if (layer.crs && layer.crs.geometry.kind !== "geographic") {
      context.warn(
        `${path} is not in longitude and latitude. QGIS places it, but web maps do not. ` +
          `For them: ogr2ogr -lco RFC7946=YES web.geojson "${path}"`,
      );
    }
  } else {
    const { writeThroughGdal } = await import("./through_gdal.ts");
    // An index reorders a FlatGeobuf's features; but without one, GDAL writes no empty layer.
    const indexed = `SPATIAL_INDEX=${layer.features.length ? "NO" : "YES"}`;
    const options = format === ".shp" ? SHAPEFILE_OPTIONS : [indexed];
    await writeThroughGdal(staged, path, layer, options, context);
    if (layer.provenance) {
      await stageNote(staging, path, ".qmd", qgisMetadata(layer.provenance), context);
    }
  }
  if (layer.style) await stageNote(staging, path, ".qml", layerQml(layer), context);
}

/** Neither a Shapefile nor this GDAL's FlatGeobuf has room for provenance. */
function qgisMetadata(provenance: Provenance): string {
  const history = Object.entries(provenanceItems(provenance))
    .map(([key, value]) => element("history", {}, `${key}=${value}`));
  return QGIS_DOCTYPE + writeXml(element("qgis", { version: QGIS_VERSION }, history));
}
