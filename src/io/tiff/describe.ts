// The tags that say where an image lies, what its values mean and how it was made.
import type { Grid } from "../../raster/grid.ts";
import type { Band, ZUnit } from "../../raster/raster.ts";
import type { Provenance } from "../../core/provenance.ts";
import { escapeXml } from "../../core/xml.ts";
import { isUnplaced, provenanceItems, TIME_ITEMS, UNIT_NAMES } from "../raster/metadata.ts";
import { type Attributes, element, optional, writeXml, type XmlElement } from "../xml.ts";
import { keysOfCrs } from "./geokeys.ts";
import { georeferenceEntries } from "./georeference.ts";
import { TAG } from "./tags.ts";
import { type Entry, textEntry } from "./tiff_writer.ts";

export interface Description {
  readonly grid?: Grid;
  readonly bands?: readonly Omit<Band, "values">[];
  readonly nodata?: number;
  readonly zUnit?: ZUnit;
  readonly provenance?: Provenance;
}

/** `auxXml` is the sidecar for a CRS that GeoTIFF keys cannot express. */
export async function describeImage(
  { grid, bands = [{ description: "" }], nodata, zUnit, provenance }: Description,
): Promise<{ entries: Entry[]; auxXml?: string }> {
  const simple = grid?.crs ? keysOfCrs(grid.crs) : undefined;
  const { keys, auxXml } = grid?.crs && !simple
    ? await (await import("./gdal_keys.ts")).keysThroughGdal(grid.crs)
    : { keys: simple, auxXml: undefined };
  const entries = georeferenceEntries(grid && !isUnplaced(grid) ? grid.transform : undefined, keys);

  const items = Object.entries(provenanceItems(provenance))
    .flatMap(([name, value]) => item({ name }, value));
  bands.forEach(({ description, time }, sample) =>
    items.push(
      ...item({ name: "UNITTYPE", sample, role: "unittype" }, zUnit && UNIT_NAMES[zUnit]),
      ...item({ name: "DESCRIPTION", sample, role: "description" }, description),
      ...item({ name: TIME_ITEMS.start, sample }, time?.start),
      ...item({ name: TIME_ITEMS.end, sample }, time?.end),
    )
  );
  if (items.length) {
    entries.push(textEntry(TAG.gdalMetadata, writeXml(element("GDALMetadata", {}, items))));
  }
  if (nodata !== undefined) entries.push(textEntry(TAG.gdalNodata, String(nodata).toLowerCase()));
  return { entries, auxXml };
}

/** GDAL escapes each value twice. */
function item(attributes: Attributes, value: string | undefined): XmlElement[] {
  return optional("Item", value ? escapeXml(value) : undefined, attributes);
}
