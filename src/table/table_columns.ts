// Finds the columns of a table by name, and reads its cells as people type them.
import colorNames from "color-name";
import { DataError } from "../core/errors.ts";
import { nearestName } from "../core/spelling.ts";
import type { Color } from "../core/style.ts";
import type { GivenTable, Table } from "./table.ts";

/** For each column, the other headings that it goes by. Case, spaces and "(units)" do not count. */
export type ColumnAliases<Name extends string> = Readonly<Record<Name, readonly string[]>>;

export interface Limits {
  readonly min?: number;
  readonly max?: number;
  readonly whole?: boolean;
}

/** One row below the header. A column that the table lacks reads as empty. */
export interface TableRow<Name extends string> {
  /** As the spreadsheet counts. */
  readonly row: number;
  /** The cell without surrounding space; "" when empty. */
  text(column: Name): string;
  /** Fails when the cell is empty. */
  requiredText(column: Name): string;
  /** Fails when the cell is empty. */
  number(column: Name, limits?: Limits): number;
  optionalNumber(column: Name, limits?: Limits): number | undefined;
  color(column: Name): Color | undefined;
  /** An error that names the table and this row. `problem` is a sentence with a small initial. */
  error(problem: string): DataError;
}

export interface Columns<Name extends string> {
  has(column: Name): boolean;
  /** Never empty. Blank rows, `#` comments and repeats of the header are left out. */
  readonly rows: readonly TableRow<Name>[];
}

const PLAIN_NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
const GROUPED_OR_DECIMAL = /^[-+]?[1-9]\d{0,2}([,.])\d{3}$/;

/**
 * The header is the first row that holds every column of one of the `required` lists. A column
 * that is not among the `aliases` gets a warning.
 */
export function readColumns<Name extends string>(
  table: GivenTable,
  aliases: ColumnAliases<Name>,
  ...required: readonly (readonly NoInfer<Name>[])[]
): Columns<Name> {
  const cells = table.rows.map((row) => row.map(tidy));
  const names = new Map<string, Name>();
  for (const name of Object.keys(aliases) as Name[]) {
    for (const heading of [name, ...aliases[name]]) names.set(headingKey(heading), name);
  }
  const headings = (row: string[]): (Name | undefined)[] =>
    row.map((cell) => names.get(headingKey(cell)));
  const headerAt = cells.findIndex((row) => {
    const found = headings(row);
    return required.some((list) => list.every((name) => found.includes(name)));
  });
  if (headerAt < 0) throw missingHeader(table, cells, cells.map(headings), required);

  const header = cells[headerAt], columns = headings(header);
  const errorAt = (index: number, problem: string): DataError =>
    new DataError(`${table.name}, row ${index + 1}: ${problem}`);
  columns.forEach((name, at) => {
    const first = columns.indexOf(name);
    if (name === undefined || first === at) return;
    throw errorAt(headerAt, `"${header[first]}" and "${header[at]}" name one column. Keep one.`);
  });
  const marks = decimalMarks(cells.slice(headerAt + 1).flat());

  const rows: TableRow<Name>[] = [];
  for (let index = headerAt + 1; index < cells.length; index++) {
    const row = cells[index];
    if (!row.some(Boolean) || isComment(row) || row.join() === header.join()) continue;
    const error = (problem: string): DataError => errorAt(index, problem);
    if (row.slice(header.length).some(Boolean)) {
      throw error(
        `it has ${row.length} cells, but the header has ${header.length}. ` +
          "Put quotation marks around a cell that holds the separator.",
      );
    }
    rows.push(tableRow(index + 1, (name) => row[columns.indexOf(name)] ?? "", marks, error));
  }
  if (!rows.length) throw new DataError(`${table.name} has no rows below its header.`);
  header.forEach((heading, at) => {
    if (columns[at] || !(heading || rows.some(({ row }) => cells[row - 1][at]))) return;
    const nearest = names.get(nearestName(headingKey(heading), [...names.keys()])!);
    table.warn?.(
      heading
        ? `${table.name}: the column "${heading}" is not used. The nearest known is "${nearest}".`
        : `${table.name}: column ${at + 1} has no heading, and is not used.`,
    );
  });
  return { has: (name) => columns.includes(name), rows };
}

/** What two spellings of one name share: "Snowy Taiga" and "snowy_taiga". */
export function nameKey(name: string): string {
  return name.normalize("NFC").toLowerCase().replace(/[\s_-]+/g, " ").trim();
}

/** `#rgb`, `#rrggbb`, `#rrggbbaa` (the # is optional), `r,g,b` or a CSS name. */
export function parseColor(text: string): Color | undefined {
  const plain = text.toLowerCase().trim();
  const digits = /^(?:#|0x)?([\da-f]{6}|[\da-f]{8})$/.exec(plain)?.[1] ??
    /^#([\da-f]{3})$/.exec(plain)?.[1].replace(/./g, "$&$&");
  if (digits) return `#${digits}`;
  const name = plain.replaceAll(" ", "");
  const channels: readonly number[] | undefined = Object.hasOwn(colorNames, name)
    ? colorNames[name as keyof typeof colorNames]
    : /^(?:rgb\()?(\d+)[, ]+(\d+)[, ]+(\d+)(?:[, ]+255)?\)?$/.exec(plain)?.slice(1).map(Number);
  if (!channels || channels.some((channel) => channel > 255)) return undefined;
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

function tableRow<Name extends string>(
  row: number,
  text: (column: Name) => string,
  marks: ReadonlySet<string>,
  error: (problem: string) => DataError,
): TableRow<Name> {
  function requiredText(column: Name): string {
    if (text(column)) return text(column);
    throw error(`${column} is empty.`);
  }
  function number(column: Name, limits: Limits = {}): number {
    const { min = -Infinity, max = Infinity, whole } = limits;
    const cell = requiredText(column);
    const value = parseTyped(cell, marks);
    if (value === "ambiguous") {
      throw error(
        `${column} is "${cell}", which may be thousands or a decimal. ` +
          "Write it without a thousands separator, or with one more decimal.",
      );
    }
    const within = Number.isFinite(value) && value >= min && value <= max;
    if (within && (!whole || Number.isInteger(value))) return value;
    const range = [min > -Infinity && `at least ${min}`, max < Infinity && `at most ${max}`];
    const expected = [whole ? "a whole number" : "a number", ...range].filter(Boolean).join(", ");
    throw error(`${column} must be ${expected}; found "${cell}".`);
  }
  return {
    row,
    text,
    requiredText,
    number,
    error,
    optionalNumber: (column, limits) => text(column) ? number(column, limits) : undefined,
    color(column: Name): Color | undefined {
      const color = parseColor(text(column));
      if (color || !text(column)) return color;
      throw error(`${column} must be a colour such as #4f8a3c; found "${text(column)}".`);
    },
  };
}

/** A percent sign divides by 100. `marks` are the decimal marks that the table plainly uses. */
function parseTyped(cell: string, marks: ReadonlySet<string>): number | "ambiguous" {
  const divisor = cell.endsWith("%") ? 100 : 1;
  let text = cell.replace(/^'|\s*[%°]$/g, "").replace(/^[−–]/, "-");
  const doubtful = GROUPED_OR_DECIMAL.exec(text)?.[1];
  if (doubtful) {
    if (!marks.has(doubtful)) return "ambiguous";
  } else {
    const separator = GROUPED.exec(text)?.[1];
    if (separator) text = text.replaceAll(separator, "");
  }
  text = text.replace(",", ".");
  return PLAIN_NUMBER.test(text) ? Number(text) / divisor : NaN;
}

function decimalMarks(cells: readonly string[]): Set<string> {
  const marks = cells.filter((cell) => !GROUPED_OR_DECIMAL.test(cell))
    .map((cell) => /^[-+−]?\d+([,.])\d+$/.exec(cell)?.[1]);
  return new Set(marks.filter((mark) => mark !== undefined));
}

function tidy(cell: string): string {
  const text = String(cell ?? "").replace(/[\u200b\ufeff]/g, "").replace(/\s+/g, " ").trim();
  // ="01" is how exports keep a spreadsheet from reading text as a number.
  return text.replace(/^="(.*)"$/, "$1").normalize("NFC");
}

function headingKey(heading: string): string {
  return heading.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, "");
}

function isComment([first]: readonly string[]): boolean {
  return /^#(\s|$)/.test(first);
}

function missingHeader<Name extends string>(
  table: Table,
  cells: readonly string[][],
  headings: readonly (Name | undefined)[][],
  required: readonly (readonly Name[])[],
): DataError {
  const known = headings.map((row) => row.filter(Boolean).length);
  const most = known.reduce((a, b) => Math.max(a, b), 0);
  const nearest = most ? known.indexOf(most) : cells.findIndex((row) => row.some(Boolean));
  const lists = required.map((list) => list.join(", ")).join("; or ");
  const found = nearest < 0
    ? "It is empty."
    : `Row ${nearest + 1} has: ${cells[nearest].filter(Boolean).join(", ").slice(0, 200)}.`;
  return new DataError(`${table.name} needs a header row with the columns ${lists}. ${found}`);
}
