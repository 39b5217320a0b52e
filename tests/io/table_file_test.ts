import fc from "fast-check";
import { DataError, FileError } from "../../src/core/errors.ts";
import { parseTable, readTable } from "../../src/io/table_file.ts";
import { decodeText } from "../../src/io/text.ts";
import { assert, assertFails } from "../support/assert.ts";

const utf8 = (text) => new TextEncoder().encode(text);
const rowsOf = (bytes) => parseTable(decodeText(bytes), "t.csv").rows;

Deno.test("a table reads the same in each encoding", () => {
  const text = "name;roll\r\nforêt;01–40\r\n";
  const units = [..."\ufeff" + text].map((letter) => letter.charCodeAt(0));
  for (
    const bytes of [
      utf8(text),
      utf8("\ufeff" + text),
      Uint8Array.from(text, (letter) => letter === "–" ? 0x96 : letter.charCodeAt(0)),
      Uint8Array.from(units.flatMap((unit) => [unit & 255, unit >> 8])),
      Uint8Array.from(units.flatMap((unit) => [unit >> 8, unit & 255])),
    ]
  ) assert.deepEqual(rowsOf(bytes), [["name", "roll"], ["forêt", "01–40"]]);
});

Deno.test("decimal commas and a title do not hide the delimiter, and rows keep their numbers", () => {
  assert.deepEqual(
    rowsOf(utf8("Rocks, soils, and so on\n\na;b;c\nx;1,5;2,5\ny;0,5;3,5\n")),
    [["Rocks, soils, and so on"], [""], ["a", "b", "c"], ["x", "1,5", "2,5"], ["y", "0,5", "3,5"]],
  );
  assert.deepEqual(rowsOf(utf8("sep=;\na,b,c;d\n")), [[""], ["a,b,c", "d"]]);
  assert.deepEqual(rowsOf(utf8("a\tb\tc\n\t\tz\n")), [["a", "b", "c"], ["", "", "z"]]);
});

Deno.test("quoted cells come back whole with any delimiter and line end", () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "é", '"', "\n", "1") });
  const table = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 5 });
  const forms = [fc.constantFrom(",", ";", "\t", "|"), fc.constantFrom("\n", "\r\n", "\r")];
  fc.assert(
    fc.property(table, ...forms, (rows, delimiter, end) => {
      const lines = rows.map((row) =>
        row.map((text) => `"${text.replaceAll('"', '""')}"`).join(delimiter)
      );
      assert.deepEqual(rowsOf(utf8(lines.join(end))), rows);
    }),
    { seed: 1 },
  );
});

Deno.test("what is no table is refused with the reason", async () => {
  await assertFails(() => rowsOf(utf8("PK\x03\x04\0\0")), DataError, /t\.csv.*as CSV/);
  await assertFails(() => rowsOf(utf8(" \n")), DataError, /empty/);
  await assertFails(() => rowsOf(utf8('a,b\n1,2\n3,"x\n4,y\n')), DataError, /row 3.*never closed/);
  await assertFails(() => readTable("no-such-table.csv"), FileError, /no-such-table/);
});
