import type { Provenance } from "../core/provenance.ts";

/** The cells of a spreadsheet as text, with any title rows, header and blank rows still in place. */
export interface Table {
  /** What messages call it, such as its file name. */
  readonly name: string;
  /** The first is row 1 of the sheet. */
  readonly rows: readonly (readonly string[])[];
}

/** A table that a user gave to a run, and how to warn them about it. */
export interface GivenTable extends Table {
  warn?(message: string): void;
}

/** The type of an attribute. A `datetime` value is ISO 8601 text. */
export type AttributeType = "text" | "integer" | "real" | "boolean" | "datetime";

/** The value of an attribute. */
export type AttributeValue = string | number | boolean | null;

/** Typed columns with no place on the map: what a table output is. */
export interface AttributeTable {
  /** Its name in a GeoPackage. */
  readonly name: string;
  /** The type of each column, in order. */
  readonly fields: Readonly<Record<string, AttributeType>>;
  /** The rows, each by field name. A missing value, null and NaN all leave the cell empty. */
  readonly records: readonly Readonly<Record<string, AttributeValue>>[];
  /** How it was made. */
  readonly provenance?: Provenance;
}

export function isAttributeTable(value: unknown): value is AttributeTable {
  const table = value as AttributeTable | undefined;
  return Array.isArray(table?.records) && !!table.fields && typeof table.name === "string";
}

/** The same table as a spreadsheet would hold it, under a row of headings. */
export function cellsOf({ name, fields, records }: AttributeTable): Table {
  const names = Object.keys(fields);
  const text = (value?: AttributeValue): string => Number.isNaN(value) ? "" : `${value ?? ""}`;
  return { name, rows: [names, ...records.map((record) => names.map((key) => text(record[key])))] };
}
