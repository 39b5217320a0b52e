// The table of rock layers, from the top down.
import type { Color } from "../../core/style.ts";
import type { Table } from "../../table/table.ts";
import { readColumns } from "../../table/table_columns.ts";
import { spareColor } from "../../vector/spare_color.ts";

export interface Stratum {
  readonly name: string;
  /** Metres, across the layer. */
  readonly thickness: number;
  /** 1 is ordinary rock; 10 wears a tenth as fast. */
  readonly hardness: number;
  /** Degrees. */
  readonly talusAngle?: number;
  readonly color: Color;
}

const COLUMNS = {
  name: ["layer", "rock", "stratum", "unit", "formation"],
  thickness: [],
  hardness: ["resistance"],
  talus_angle: ["talus", "angle", "repose"],
  color: ["colour"],
};
// The raster of rocks has a byte for each cell, and 0 is nodata.
const MOST_STRATA = 255;

export function readStrata(table: Table): Stratum[] {
  const { rows } = readColumns(table, COLUMNS, ["name", "thickness", "hardness"]);
  return rows.map((row, index) => {
    if (index >= MOST_STRATA) throw row.error(`a table may hold ${MOST_STRATA} strata.`);
    if (/^(total|sum)$/i.test(row.text("name"))) throw row.error("a total is no layer. Delete it.");
    return {
      name: row.requiredText("name"),
      thickness: row.number("thickness", { min: 0.001, max: 1e7 }),
      hardness: row.number("hardness", { min: 0.001, max: 1e6 }),
      talusAngle: row.optionalNumber("talus_angle", { min: 1, max: 89 }),
      color: row.color("color") ?? spareColor(index + 1),
    };
  });
}
