// The table of what blocks are made of.
import { spareColor } from "../../vector/spare_color.ts";
import type { Table } from "../../table/table.ts";
import { nameKey, readColumns } from "../../table/table_columns.ts";
import type { Color } from "../../core/style.ts";

/** Where a material can break down, from the widest to the narrowest. */
export const SETTINGS = ["anywhere", "water", "sea", "deep"] as const;

export interface Material {
  readonly name: string;
  readonly color: Color;
  /** The chances in one attempt, in flowing water. */
  readonly degrades: number;
  readonly moves: number;
  /** The tangents of its angles of repose. */
  readonly dryRepose: number;
  readonly wetRepose: number;
  /** An index into the materials: its own, if it is the last of its line. */
  readonly becomes: number;
  /** An index into `SETTINGS`. */
  readonly needs: number;
}

const COLUMNS = {
  material: ["name", "block"],
  hardness: [],
  mobility: [],
  repose: ["repose air", "angle", "angle of repose", "dry repose", "repose dry"],
  repose_water: ["underwater repose", "repose under water", "wet repose", "repose wet"],
  becomes: ["degrades to", "next"],
  where: [],
  color: ["colour"],
};
export const MAX_MATERIALS = 127;
const SHARE = { min: 0, max: 1 }, ANGLE = { min: 0, max: 89 };

export function readMaterials(table: Table): Material[] {
  const { rows, has } = readColumns(table, COLUMNS, ["material", "hardness", "mobility", "repose"]);
  const keys = rows.map((row) => nameKey(row.requiredText("material")));
  const tangent = (degrees: number): number => Math.tan(degrees * Math.PI / 180);
  return rows.map((row, index) => {
    const name = row.text("material"), first = keys.indexOf(keys[index]);
    if (index >= MAX_MATERIALS) throw row.error(`a table may hold ${MAX_MATERIALS} materials.`);
    if (first < index) throw row.error(`${name} is in row ${rows[first].row} already.`);
    const becomes = has("becomes")
      ? keys.indexOf(nameKey(row.text("becomes").replace(/^[-–]$/, "") || name))
      : Math.min(index + 1, rows.length - 1);
    if (becomes < 0) {
      throw row.error(`becomes must be a material of the table; found "${row.text("becomes")}".`);
    }
    const needs = SETTINGS.findIndex((it) => it === (nameKey(row.text("where")) || "anywhere"));
    if (needs < 0) {
      throw row.error(`where must be one of ${SETTINGS.join(", ")}; found "${row.text("where")}".`);
    }
    const repose = row.number("repose", ANGLE);
    return {
      name,
      color: row.color("color") ?? spareColor(index + 1),
      degrades: becomes === index ? 0 : 1 - row.number("hardness", SHARE),
      moves: row.number("mobility", SHARE),
      dryRepose: tangent(repose),
      wetRepose: tangent(row.optionalNumber("repose_water", ANGLE) ?? repose / 2),
      becomes,
      needs,
    };
  });
}
