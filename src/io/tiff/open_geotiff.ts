// A GeoTIFF's header and sidecars, understood as GDAL understands them.
import type { Crs, GeoTiffKeys } from "../../raster/crs.ts";
import { exists } from "../file_errors.ts";
import { numberOf, timeSpanIn } from "../raster/metadata.ts";
import { readAuxXml, readPrj, readWorldFile } from "../raster/sidecars.ts";
import { type BandFacts, type BandSource, requireBand } from "../raster/source.ts";
import { elementsOf, parseXml, textOf, type XmlElement } from "../xml.ts";
import { type ByteSource, openBytes } from "./byte_source.ts";
import { type Directory, readDirectories } from "./directory.ts";
import { crsOfKeys, definesCrs, verticalUnitOf } from "./geokeys.ts";
import { readTransform } from "./georeference.ts";
import { type Layout, layoutOf, requireWhole } from "./layout.ts";
import { type Plane, readPlane } from "./read_window.ts";
import { CODEC, TAG } from "./tags.ts";

const MASK_SUBFILE = 4;

/** Takes over `source`, unless it throws or leaves the file to GDAL by returning undefined. */
export async function openGeoTiff(
  source: ByteSource,
  band: number,
  wantsCrs: boolean,
): Promise<BandSource | undefined> {
  const { path } = source;
  const [main, ...others] = await readDirectories(source);
  const layout = layoutOf(main, source);
  const metadata = parseXml(main.text(TAG.gdalMetadata) || "<GDALMetadata/>");
  if (!layout || !metadata) return undefined;
  requireBand(path, band, layout.bands);
  requireWhole(layout, source);

  const { wkt, ...aux } = await readAuxXml(path, band);
  const inner = bandFacts(main, elementsOf(metadata, "Item"), band);
  const transform = aux.transform ?? readTransform(main) ?? await readWorldFile(path);
  const nodata = aux.nodata ?? inner.nodata;
  const crs = wantsCrs ? await findCrs(path, main.keys, wkt) : undefined;
  const mask = maskIn(others, source, layout) ?? await maskBeside(path, layout) ??
    (nodata === undefined ? alphaIn(main, source, layout, band) : undefined);
  const { width, height, bands, encoding } = layout;

  return {
    width,
    height,
    bands,
    storedType: encoding.format + encoding.bits,
    block: encoding.codec === CODEC.none
      ? { width: 1, height: 1 }
      : { width: layout.blockWidth, height: layout.blockHeight },
    hasControlPoints: !transform && (main.numbers(TAG.tiePoints)?.length ?? 0) > 6,
    transform,
    crs,
    nodata,
    scale: aux.scale ?? inner.scale,
    offset: aux.offset ?? inner.offset,
    unit: aux.unit ?? inner.unit,
    description: aux.description ?? inner.description,
    time: aux.time ?? inner.time,
    async read(window, target, rule, context): Promise<boolean> {
      const request = { window, target, rule, masking: false };
      const values = { source, layout, band: band - 1 };
      if (!await readPlane(values, request, context.part(0, mask ? 0.8 : 1))) return false;
      return !mask || readPlane(mask, { ...request, masking: true }, context.part(0.8, 1));
    },
    close(): void {
      source.close();
      mask?.source.close();
    },
  };
}

function bandFacts(
  main: Directory,
  items: XmlElement[],
  band: number,
): BandFacts {
  const item = (roleOrName: string): string | undefined => {
    const found = items.find(({ attributes }) =>
      (attributes.role ?? attributes.name) === roleOrName && Number(attributes.sample) === band - 1
    );
    // GDAL escapes each value twice; other writers do it once.
    const text = textOf(found);
    return text && (textOf(parseXml(`<Item>${text}</Item>`)) ?? text);
  };
  const verticalUnit = verticalUnitOf(main.keys);
  const facts = {
    nodata: numberOf(main.text(TAG.gdalNodata)),
    scale: numberOf(item("scale")),
    offset: numberOf(item("offset")),
    unit: item("unittype") || verticalUnit,
    description: item("description"),
    time: timeSpanIn(item),
  };
  // With a vertical CRS, the third pixel scale and the tie point's height scale the values.
  const zScale = main.numbers(TAG.pixelScale)?.[2], tie = main.numbers(TAG.tiePoints);
  const unscaled = facts.scale === undefined && facts.offset === undefined;
  if (!verticalUnit || !zScale || tie?.length !== 6 || !unscaled) return facts;
  return { ...facts, scale: zScale, offset: tie[5] - tie[2] * zScale };
}

async function findCrs(
  path: string,
  keys: GeoTiffKeys | undefined,
  auxWkt: string | undefined,
): Promise<Crs | undefined> {
  if (!auxWkt && keys && definesCrs(keys)) {
    const crs = crsOfKeys(keys) ?? await (await import("./gdal_keys.ts")).crsThroughGdal(keys);
    if (crs) return crs;
  }
  const wkt = auxWkt ?? await readPrj(path);
  if (wkt) return await (await import("../raster/sidecar_crs.ts")).sidecarCrs(wkt, path);
}

function maskIn(directories: Directory[], source: ByteSource, image: Layout): Plane | undefined {
  const found = directories.find(({ number }) => number(TAG.subfileType) === MASK_SUBFILE);
  return found && maskPlane(found, source, image);
}

async function maskBeside(path: string, image: Layout): Promise<Plane | undefined> {
  if (!exists(`${path}.msk`)) return undefined;
  const source = openBytes(`${path}.msk`);
  let plane: Plane | undefined;
  try {
    return plane = maskPlane((await readDirectories(source))[0], source, image);
  } finally {
    if (!plane) source.close();
  }
}

function maskPlane(directory: Directory, source: ByteSource, image: Layout): Plane | undefined {
  const layout = layoutOf(directory, source);
  if (layout?.width !== image.width || layout.height !== image.height) return undefined;
  requireWhole(layout, source);
  return { source, layout, band: 0 };
}

function alphaIn(
  main: Directory,
  source: ByteSource,
  layout: Layout,
  band: number,
): Plane | undefined {
  const { bands } = layout, lastExtra = main.numbers(TAG.extraSamples)?.at(-1);
  const hasAlpha = (bands === 2 || bands === 4) && (lastExtra === 1 || lastExtra === 2);
  return hasAlpha && band < bands ? { source, layout, band: bands - 1 } : undefined;
}
