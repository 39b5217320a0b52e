// The conventions that reading and writing share, whatever the format.
import type { GeoTransform, Grid } from "../../raster/grid.ts";
import type { TimeSpan, ZUnit } from "../../raster/raster.ts";
import type { Provenance } from "../../core/provenance.ts";

export const UNIT_NAMES: Readonly<Record<ZUnit, string>> = {
  "m": "m",
  "ft": "ft",
  "us-ft": "US survey foot",
};

/** The items of a band's metadata that hold its time span. */
export const TIME_ITEMS = { start: "TERRARILL_START", end: "TERRARILL_END" } as const;

/** The span that a band's metadata states, if it states a whole one. */
export function timeSpanIn(item: (name: string) => string | undefined): TimeSpan | undefined {
  const start = item(TIME_ITEMS.start), end = item(TIME_ITEMS.end);
  return start && end ? { start, end } : undefined;
}

/** The unit of heights that a band's or a vertical CRS's unit name spells, if any. */
export function zUnitNamed(name: string | undefined): ZUnit | undefined {
  const plain = name?.toLowerCase().replace(/[^a-z]/g, "") ?? "";
  if (/^(m|met(er|re)s?)$/.test(plain)) return "m";
  if (/^(international)?(ft|foot|feet)$/.test(plain)) return "ft";
  return /^(us|survey)+(ft|foot|feet)$|^(ft|foot|feet)(us|survey)+$/.test(plain)
    ? "us-ft"
    : undefined;
}

/** Where an image without a place goes: below and right of the origin, as QGIS shows it. */
export function plainTransform(cellSize = 1): GeoTransform {
  return [0, cellSize, 0, 0, 0, -cellSize];
}

/** Such a grid is written as it came, with no transform. */
export function isUnplaced({ crs, transform }: Grid): boolean {
  return !crs && plainTransform().every((value, index) => value === transform[index]);
}

export function provenanceItems(provenance: Provenance | undefined): Record<string, string> {
  return provenance
    ? {
      TERRARILL_ALGORITHM: provenance.algorithm,
      TERRARILL_VERSION: provenance.version,
      TERRARILL_PARAMETERS: JSON.stringify(provenance.parameters),
    }
    : {};
}

/** A number as C prints it, "nan" and "-inf" included; undefined for anything else. */
export function numberOf(text: string | undefined): number | undefined {
  if (!text?.trim()) return undefined;
  if (/nan|#IND/i.test(text)) return NaN;
  if (/inf/i.test(text)) return text.includes("-") ? -Infinity : Infinity;
  const number = Number(text.replace(",", "."));
  return Number.isNaN(number) ? undefined : number;
}
