// The small files beside a raster: world files, .prj and GDAL's .aux.xml.
import { extname } from "node:path";
import { DataError } from "../../core/errors.ts";
import type { GeoTransform } from "../../raster/grid.ts";
import { exists, readBytes } from "../file_errors.ts";
import { element, elementsOf, optional, parseXml, textOf, writeXml } from "../xml.ts";
import type { XmlElement } from "../xml.ts";
import { numberOf, timeSpanIn } from "./metadata.ts";
import type { BandFacts } from "./source.ts";

/** The facts of a band, with the CRS as text. */
export type AuxFacts = Omit<BandFacts, "crs"> & { readonly wkt?: string };

export function withSuffix(path: string, suffix: string): string {
  return path.slice(0, path.length - extname(path).length) + suffix;
}

/** ".tfw" for ".tif", then the other spellings that GDAL looks for. */
export function worldFileSuffixes(path: string): string[] {
  const extension = extname(path).toLowerCase();
  return [`${extension.slice(0, 2)}${extension.slice(-1)}w`, `${extension}w`, ".wld"];
}

export async function readWorldFile(path: string): Promise<GeoTransform | undefined> {
  const found = findBeside(path, worldFileSuffixes(path));
  if (!found) return undefined;
  const numbers = (await readText(found)).trim().split(/\s+/).slice(0, 6).map(numberOf);
  if (numbers.length < 6 || !numbers.every(Number.isFinite)) {
    throw new DataError(`${found} is not a world file: it should hold six numbers, one a line.`);
  }
  const [a, d, b, e, x, y] = numbers as number[];
  return [x - a / 2 - b / 2, a, b, y - d / 2 - e / 2, d, e];
}

export function worldFileText([x, a, b, y, d, e]: GeoTransform): string {
  return [a, d, b, e, x + a / 2 + b / 2, y + d / 2 + e / 2, ""].join("\n");
}

export async function readPrj(path: string): Promise<string | undefined> {
  const found = findBeside(path, [".prj"]);
  return found && (await readText(found)).trim() || undefined;
}

export async function readAuxXml(path: string, band: number): Promise<AuxFacts> {
  const file = `${path}.aux.xml`, text = exists(file) ? await readText(file) : "";
  if (!text.trim()) return {};
  const xml = parseXml(text);
  if (!xml) throw new DataError(`${file} is damaged: it is not XML. Mend it or delete it.`);
  const bands = elementsOf(xml, "PAMRasterBand");
  return factsOf(xml, bands.find(({ attributes }) => Number(attributes.band) === band));
}

/** An .aux.xml and a VRT spell these alike. `about` is a band's element. */
export function factsOf(xml: XmlElement, about: XmlElement | undefined): AuxFacts {
  const transform = textOf(xml, "GeoTransform")?.split(",").map(Number);
  return {
    // ArcGIS keeps the CRS in a WKT element of its own, at a depth that varies with its version.
    wkt: textOf(xml, "SRS") ??
      [0, 1, 2, 3].map((depth) => textOf(xml, ...Array(depth).fill("*"), "WKT")).find(Boolean),
    transform: transform?.length === 6 ? transform as unknown as GeoTransform : undefined,
    nodata: numberOf(textOf(about, "NoDataValue")),
    scale: numberOf(textOf(about, "Scale")),
    offset: numberOf(textOf(about, "Offset")),
    unit: textOf(about, "UnitType"),
    description: textOf(about, "Description"),
    time: timeSpanIn((name) =>
      textOf(elementsOf(about, "Metadata", "MDI").find(({ attributes }) => attributes.key === name))
    ),
  };
}

/** The inverse of `factsOf`: the elements of the whole file, and those of its band. */
export function factElements(facts: AuxFacts): [XmlElement[], XmlElement[]] {
  const { wkt, transform, nodata, scale, offset, unit } = facts;
  return [[...optional("SRS", wkt), ...optional("GeoTransform", transform?.join(", "))], [
    ...optional("NoDataValue", Number.isNaN(nodata) ? "nan" : nodata),
    ...optional("Offset", offset),
    ...optional("Scale", scale),
    ...optional("UnitType", unit),
  ]];
}

export function auxXmlText(facts: AuxFacts): string {
  const [whole, band] = factElements(facts);
  if (band.length) whole.push(element("PAMRasterBand", { band: 1 }, band));
  return writeXml(element("PAMDataset", {}, whole));
}

export function findBeside(path: string, suffixes: string[]): string | undefined {
  return spellings(suffixes).map((suffix) => withSuffix(path, suffix)).find(exists);
}

export function spellings(suffixes: string[]): string[] {
  return suffixes.flatMap((suffix) => [suffix, suffix.toUpperCase()]);
}

async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readBytes(path));
}
