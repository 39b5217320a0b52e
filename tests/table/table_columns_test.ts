import { DataError } from "../../src/core/errors.ts";
import { parseColor, readColumns } from "../../src/table/table_columns.ts";
import { assert, assertFails } from "../support/assert.ts";

const read = (...rows) =>
  readColumns({ name: "t.csv", rows }, { name: [], dryAngle: ["repose"], color: ["colour"] }, [
    "name",
    "dryAngle",
  ]);
const numbers = (...cells) =>
  read(["name", "repose"], ...cells.map((cell) => ["x", cell])).rows
    .map((row) => row.number("dryAngle"));

Deno.test("the header is found under a title, in any case and order", () => {
  const { rows, has } = read(["Name"], [], ["Dry angle (°)", "notes", " NAME "], ["", ""], [
    "34",
    "",
    " fine\u00a0sand ",
  ]);
  assert.deepEqual(
    rows.map((row) => [row.row, row.text("name"), row.number("dryAngle"), row.color("color")]),
    [[5, "fine sand", 34, undefined]],
  );
  assert.equal(has("color"), false);
});

Deno.test("numbers read as people type them", () => {
  assert.deepEqual(
    numbers("0,5", "1,250", "−3", "1 200,5", "1.200,5", "1,200.5", "15%", "34°", "1E-2", "0,125"),
    [0.5, 1.25, -3, 1200.5, 1200.5, 1200.5, 0.15, 34, 0.01, 0.125],
  );
  assert.deepEqual(numbers("0.5", "1.250"), [0.5, 1.25]);
});

Deno.test("a doubtful or wrong cell is refused with its row", async () => {
  await assertFails(() => numbers("1", "1,250"), DataError, /t\.csv, row 3.*thousands/);
  await assertFails(() => numbers("0,5", "1.250"), DataError, /row 3.*thousands/);
  await assertFails(() => numbers("900", "1.500"), DataError, /row 3.*thousands/);
  await assertFails(() => numbers("steep"), DataError, /row 2.*"steep"/);
  await assertFails(() => numbers(""), DataError, /row 2.*empty/);
  await assertFails(() => read(["name", "repose"], ["x", "0", "5"]), DataError, /row 2.*3 cells/);
  await assertFails(() => read(["name", "slope"]), DataError, /dryAngle.*Row 1 has: name, slope/);
  await assertFails(() => read(["name", "repose", "dry_angle"]), DataError, /one column/);
  await assertFails(() => read(["name", "repose"]), DataError, /no rows/);
});

Deno.test("colours", () => {
  for (const text of ["#228B22", "228b22", "Forest Green", "34, 139, 34", "rgb(34,139,34)"]) {
    assert.equal(parseColor(text), "#228b22");
  }
  assert.equal(parseColor("#0f8"), "#00ff88");
  for (const text of ["constructor", "300,0,0", '#fff"/>']) {
    assert.equal(parseColor(text), undefined);
  }
});

Deno.test("a column that is not used is told, with the nearest known name", () => {
  const said = [], warn = (text) => said.push(text);
  const rows = [["biome", "Max Percipitation (mm)", "", "colours", ""], ["Bog", "9", "x", "", ""]];
  const columns = { biome: [], min_precipitation: [], max_precipitation: [], color: ["colour"] };
  readColumns({ name: "t.csv", rows, warn }, columns, ["biome"]);
  assert.deepEqual(said, [
    't.csv: the column "Max Percipitation (mm)" is not used. The nearest known is "max_precipitation".',
    "t.csv: column 3 has no heading, and is not used.",
    't.csv: the column "colours" is not used. The nearest known is "color".',
  ]);
});
