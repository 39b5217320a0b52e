// One band of any raster that GDAL reads.
import { basename } from "node:path";
import { DataError } from "../../core/errors.ts";
import { type GdalDataset, loadGdal } from "../gdal.ts";
import { hasJournal, snapshotOf } from "../vector/sqlite.ts";
import { elementsOf, parseXml, type XmlElement } from "../xml.ts";
import { sidecarCrs } from "./sidecar_crs.ts";
import { type BandSource, convertRow, fitsFloat32, maskRow } from "./source.ts";
import { parseVrt } from "./vrt.ts";

const CELLS_AT_ONCE = 2 ** 21;

export async function openOther(
  path: string,
  band: number,
  wantsCrs: boolean,
  layer?: string,
): Promise<BandSource> {
  const failure = `Cannot read ${path} as a raster`;
  // GDAL sees the host's files without their locks, so it cannot follow SQLite's journal.
  const source = hasJournal(path) ? { [basename(path)]: await snapshotOf(path) } : path;
  const options = layer === undefined ? [] : [`TABLE=${layer}`];
  const dataset = (await loadGdal()).open(source, "raster", { failure, options });
  try {
    const { header, wkt, element, masked } = parseVrt(describe(dataset, path), band, path);
    if (header.storedType.startsWith("c")) {
      throw new DataError(`${path} holds complex numbers; expected heights.`);
    }
    const narrow = fitsFloat32(header.storedType);
    const choice = [
      ...["-of", "ENVI", "-co", "INTERLEAVE=BSQ", "-ot", narrow ? "Float32" : "Float64"],
      // ENVI's header cannot hold every transform.
      ...["-a_ullr", "0", "1", "1", "0"],
      ...["-b", `${band}`, ...masked ? ["-b", `mask,${band}`] : []],
    ];
    const greys = greyPalette(element);
    return {
      ...header,
      nodata: greys ? undefined : header.nodata,
      crs: wantsCrs && wkt ? await sidecarCrs(wkt, path) : undefined,
      block: { width: header.width, height: 1 },
      async read({ col, row, width, height }, target, rule, context): Promise<boolean> {
        const step = Math.ceil(CELLS_AT_ONCE / width);
        for (let done = 0; done < height; done += step) {
          const rows = Math.min(step, height - done), count = rows * width;
          const window = ["-srcwin", col, row + done, width, rows].map(String);
          const { buffer } = dataset.translate("cells", [...choice, ...window]).get("cells")!;
          const samples = narrow ? new Float32Array(buffer) : new Float64Array(buffer);
          for (let i = 0; greys && i < count; i++) {
            samples[i] = samples[i] === header.nodata ? NaN : greys[samples[i]];
          }
          if (!convertRow(samples, 0, 1, target, done * width, count, rule)) return false;
          if (masked) maskRow(samples, count, 1, target, done * width, count);
          await context.progress((done + rows) / height);
        }
        return true;
      },
      close: () => dataset.close(),
    };
  } catch (error) {
    dataset.close();
    throw error;
  }
}

/** The file as a VRT, which unlike gdalinfo's JSON keeps every digit. */
function describe(dataset: GdalDataset, path: string): XmlElement {
  const vrt = new TextDecoder().decode(dataset.translate("as.vrt", ["-of", "VRT"]).get("as.vrt"));
  const xml = parseXml(vrt);
  if (xml && elementsOf(xml, "VRTRasterBand").length) return xml;
  const { metadata } = dataset.info<{ metadata?: { SUBDATASETS?: Record<string, string> } }>();
  const names = Object.entries(metadata?.SUBDATASETS ?? {})
    .filter(([key]) => key.endsWith("_NAME")).map(([, name]) => name.split(":").at(-1));
  throw new DataError(
    names.length
      ? `${path} holds several rasters (${names.join(", ")}). ` +
        `Name one, as in "${path}|layername=${names[0]}".`
      : `${path} holds no raster band.`,
  );
}

/** Image editors shrink a grey picture by giving it a palette, whose order means nothing. */
function greyPalette(band: XmlElement): number[] | undefined {
  const colours = elementsOf(band, "ColorTable", "Entry").map(({ attributes }) => attributes);
  const allGrey = colours.length > 0 && colours.every(({ c1, c2, c3 }) => c1 === c2 && c1 === c3);
  const inOrder = colours.every(({ c1 }, index) => Number(c1) === index);
  return allGrey && !inOrder ? colours.map(({ c1 }) => Number(c1)) : undefined;
}
