// Writes a table as CSV that spreadsheets, GDAL and scripts all read alike.
import { stringify } from "csv-stringify/sync";
import type { AttributeTable, AttributeType } from "../table/table.ts";
import { storedValue } from "./vector/attributes.ts";

const GDAL_TYPES: Readonly<Record<AttributeType, string>> = {
  text: "String",
  integer: "Integer64",
  real: "Real",
  boolean: "Integer(Boolean)",
  datetime: "DateTime",
};

/** Text that a spreadsheet would run as a formula gets an apostrophe before it. */
export function csvText({ fields, records }: AttributeTable): string {
  const columns = Object.entries(fields);
  const rows = records.map((record) =>
    columns.map(([name, type]) => storedValue(record[name], type))
  );
  const text = stringify([Object.keys(fields), ...rows], {
    // Else the one empty cell of a row would be a blank line, which readers skip.
    quoted_empty: columns.length === 1,
    quoted_match: /[\r\n;\t]|^\s|\s$/,
    cast: {
      boolean: (value) => `${+value}`,
      string: (value) => ({ value, escape_formulas: true }),
    },
  });
  // Excel takes a file without a byte-order mark for Windows-1252.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}

/** The .csvt file from which GDAL and QGIS learn the type of each column. */
export function csvTypes({ fields }: AttributeTable): string {
  return stringify([Object.values(fields).map((type) => GDAL_TYPES[type])]);
}
