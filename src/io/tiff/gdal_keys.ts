// The GeoTIFF keys that take GDAL's database of CRSs to read or to write.
import { DataError } from "../../core/errors.ts";
import type { Crs, GeoTiffKeys } from "../../raster/crs.ts";
import { crsFromDefinition, wktOf } from "../crs_lookup.ts";
import { loadGdal } from "../gdal.ts";
import { auxXmlText } from "../raster/sidecars.ts";
import { bytesInMemory } from "./byte_source.ts";
import { readDirectories } from "./directory.ts";

const ONE_PIXEL = '<VRTDataset rasterXSize="1" rasterYSize="1">' +
  '<GeoTransform>0,1,0,1,0,-1</GeoTransform><VRTRasterBand dataType="Byte" band="1"/></VRTDataset>';

/** Undefined for keys that define no CRS after all. */
export async function crsThroughGdal(geoTiffKeys: GeoTiffKeys): Promise<Crs | undefined> {
  try {
    const wkt = await wktOf({ geoTiffKeys, geometry: { kind: "projected", metresPerUnit: 1 } });
    return { ...await crsFromDefinition(wkt), geoTiffKeys };
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
  }
}

/** The keys that GDAL would write, and a sidecar if it would need one. */
export async function keysThroughGdal(crs: Crs): Promise<{ keys?: GeoTiffKeys; auxXml?: string }> {
  const wkt = await wktOf(crs);
  const files = (await loadGdal()).using(
    { "crs.vrt": ONE_PIXEL },
    "raster",
    (pixel) => pixel.translate("crs.tif", ["-of", "GTiff", "-a_srs", wkt]),
    { failure: "Cannot store the CRS in a GeoTIFF" },
  );
  const [{ keys }] = await readDirectories(bytesInMemory(files.get("crs.tif")!, "crs.tif"));
  return { keys, auxXml: !keys || files.has("crs.tif.aux.xml") ? auxXmlText({ wkt }) : undefined };
}
