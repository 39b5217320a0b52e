import { basename } from "node:path";
import { CsvError, parse } from "csv-parse/sync";
import { DataError } from "../core/errors.ts";
import type { Table } from "../table/table.ts";
import { readBundled } from "./bundled.ts";
import { readBytes } from "./file_errors.ts";
import { splitAddress } from "./vector/source.ts";

// The first wins a tie: commas turn up inside cells, as decimal marks, far more than the others.
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 50;
const DECLARED_DELIMITER = /^"?sep=(.)"?[ \t]*(?=[\r\n])/i;

/**
 * Reads a sheet of an `.xlsx` or `.ods` workbook, or text in any common encoding whose cells are
 * separated by commas, semicolons, tabs or bars. Name one of several sheets with `|layername=…`.
 */
export async function readTable(address: string): Promise<Table> {
  const { path, layer } = splitAddress(address), bytes = await readBytes(path);
  if (/\.(xls[xm]|ods)$/i.test(path) && bytes[0] === 0x50 && bytes[1] === 0x4b) {
    const csv = await (await import("./spreadsheet.ts")).sheetAsCsv(path, layer);
    return parseTable(csv, basename(path), ",");
  }
  return parseTable((await import("./text.ts")).decodeText(bytes), basename(path));
}

/** A table parameter's value as a table. A name is that of `data/tables/<folder>/<name>.csv`. */
export async function tableOf(value: Table | string, folder: string): Promise<Table> {
  if (typeof value !== "string") return value;
  const bytes = await readBundled(`tables/${folder}/${value}.csv`);
  return { name: `the ${value} table`, rows: split(new TextDecoder().decode(bytes), ",") };
}

export function parseTable(content: string, name: string, delimiter?: string): Table {
  // DOS programs end a file with Ctrl-Z.
  const whole = content.replace("\x1a", "");
  if (whole.includes("\0") || whole.startsWith("PK\x03\x04")) {
    throw new DataError(
      `${name} is not a text table. Save it from the spreadsheet as CSV or .xlsx.`,
    );
  }
  if (!whole.trim()) throw new DataError(`${name} is empty.`);
  const declared = DECLARED_DELIMITER.exec(whole);
  const text = whole.slice(declared?.[0].length);
  try {
    return { name, rows: split(text, delimiter ?? declared?.[1] ?? likeliestDelimiter(text)) };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const problem = error.code === "CSV_QUOTE_NOT_CLOSED"
      ? "a quotation mark is never closed."
      : error.message;
    throw new DataError(`${name}, row ${Number(error.records) + 1}: ${problem}`, { cause: error });
  }
}

function split(text: string, delimiter: string, to?: number): string[][] {
  return parse(text, {
    delimiter,
    to,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
  });
}

/** The delimiter that cuts the most cells from rows of one length. */
function likeliestDelimiter(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    if (!text.includes(delimiter)) return 0;
    try {
      const byLength = Map.groupBy(split(text, delimiter, SAMPLE_ROWS), (row) => row.length);
      return Math.max(...[...byLength].map(([length, rows]) => (length - 1) * rows.length));
    } catch {
      return 0.5;
    }
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))];
}
