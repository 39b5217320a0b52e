// PNG files that keep their place, in a world file and GDAL's .aux.xml.
import type { Grid } from "../../raster/grid.ts";
import type { Bitmap } from "../../raster/picture.ts";
import { encodePng } from "../png.ts";
import { isUnplaced, provenanceItems } from "./metadata.ts";
import { type AuxFacts, auxXmlText, withSuffix, worldFileText } from "./sidecars.ts";

export async function writeColourPng(path: string, bitmap: Bitmap): Promise<void> {
  const { width, height, rgba: data, grid, provenance } = bitmap;
  const text = provenanceItems(provenance);
  await Deno.writeFile(path, encodePng({ width, height, channels: 4, bits: 8, data, text }));
  if (grid) await writeSidecars(path, await imageSidecars("png", grid));
}

/** The sidecars of a PNG or BMP, by the suffix that replaces its extension. */
export async function imageSidecars(
  extension: string,
  grid: Grid,
  band: AuxFacts = {},
): Promise<Record<string, string>> {
  const auxName = `.${extension}.aux.xml`;
  if (isUnplaced(grid)) return Object.keys(band).length ? { [auxName]: auxXmlText(band) } : {};
  const wkt = grid.crs ? await (await import("../crs_lookup.ts")).wktOf(grid.crs) : undefined;
  return {
    [`.${extension[0]}${extension.at(-1)}w`]: worldFileText(grid.transform),
    [auxName]: auxXmlText({ ...band, wkt, transform: grid.transform }),
  };
}

export async function writeSidecars(path: string, sidecars: Record<string, string>): Promise<void> {
  for (const [suffix, text] of Object.entries(sidecars)) {
    const name = suffix.endsWith(".aux.xml") ? `${path}.aux.xml` : withSuffix(path, suffix);
    await Deno.writeTextFile(name, text);
  }
}
