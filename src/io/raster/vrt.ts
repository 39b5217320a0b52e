// GDAL's VRT format: what one says of a band, and a VRT that stands for some GeoTIFFs.
import type { Window } from "../../raster/grid.ts";
import type { Size } from "../../raster/rescale.ts";
import { element, elementsOf, textOf, writeXml, type XmlElement } from "../xml.ts";
import { type AuxFacts, factElements, factsOf } from "./sidecars.ts";
import { type BandSource, requireBand } from "./source.ts";

export interface VrtBand {
  readonly header: Omit<BandSource, "crs" | "block" | "read" | "close">;
  readonly wkt: string | undefined;
  readonly element: XmlElement;
  /** A mask or an alpha band says which cells hold data. */
  readonly masked: boolean;
}

export function parseVrt(xml: XmlElement, band: number, path: string): VrtBand {
  const bands = elementsOf(xml, "VRTRasterBand");
  requireBand(path, band, bands.length);
  const element = bands[band - 1], { wkt, ...facts } = factsOf(xml, element);
  const hasAlpha = band < bands.length &&
    /^alpha$/i.test(textOf(bands.at(-1), "ColorInterp") ?? "");
  return {
    header: {
      ...facts,
      width: Number(xml.attributes.rasterxsize),
      height: Number(xml.attributes.rasterysize),
      bands: bands.length,
      storedType: storedTypeOf(element.attributes.datatype),
      hasControlPoints: !facts.transform && elementsOf(xml, "GCPList").length > 0,
    },
    // A GeoPackage has to name a CRS even when there is none.
    wkt: /^\w+\["Undefined /.test(wkt ?? "") ? undefined : wkt,
    element,
    masked: [xml, element].some((it) => elementsOf(it, "MaskBand").length) ||
      (hasAlpha && facts.nodata === undefined),
  };
}

/** "int16" for GDAL's "Int16". */
export function storedTypeOf(gdalType: string | number = "Byte"): string {
  return String(gdalType).toLowerCase().replace("byte", "uint8");
}

/** A file, whose first cells lie at `place`. */
export interface VrtSource {
  readonly name: string;
  readonly size: Size;
  readonly place: Window;
}

export function vrtText(
  sources: readonly VrtSource[],
  { width, height, type }: { width: number; height: number; type: string },
  facts: AuxFacts,
  metadata: Readonly<Record<string, string>>,
): string {
  const dataType = type.replace("uint8", "Byte").replace(/^u?./, (start) => start.toUpperCase());
  const [whole, band] = factElements(facts);
  return writeXml(element("VRTDataset", { rasterXSize: width, rasterYSize: height }, [
    ...whole,
    element(
      "Metadata",
      {},
      Object.entries(metadata).map(([key, text]) => element("MDI", { key }, text)),
    ),
    element("VRTRasterBand", { dataType, band: 1 }, [
      ...band,
      ...sources.map(({ name, size, place: { col, row, width: xSize, height: ySize } }) =>
        element("SimpleSource", {}, [
          element("SourceFilename", { relativeToVRT: 1 }, name),
          element("SourceBand", {}, "1"),
          element("SourceProperties", {
            RasterXSize: size.width,
            RasterYSize: size.height,
            DataType: dataType,
          }),
          element("SrcRect", { xOff: 0, yOff: 0, xSize, ySize }),
          element("DstRect", { xOff: col, yOff: row, xSize, ySize }),
        ])
      ),
    ]),
  ]));
}
