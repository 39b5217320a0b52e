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
