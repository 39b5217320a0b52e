// A table of biomes, each with the climates and heights at which it grows.
import { spareColor } from "../vector/spare_color.ts";
import type { Table } from "../table/table.ts";
import { nameKey, readColumns, type TableRow } from "../table/table_columns.ts";
import type { Color, LegendEntry } from "../core/style.ts";

/** From the least value up to, but not including, the greatest. */
type Span = readonly [number, number];

export interface BiomeRule {
  /** The value of its biome in the legend. */
  readonly value: number;
  readonly water: boolean;
  readonly temperature: Span;
  readonly precipitation: Span;
  readonly elevation: Span;
}

export interface BiomeRules {
  /** The first that matches wins. */
  readonly rules: readonly BiomeRule[];
  readonly legend: readonly Required<LegendEntry>[];
}

const limit = (bound: "min" | "max", ...names: string[]): string[] =>
  names.flatMap((name) =>
    [bound, `${bound}imum`].flatMap((word) => [`${word} ${name}`, `${name} ${word}`])
  );
const TEMPERATURE = ["temperature", "temp"];
const PRECIPITATION = ["precipitation", "precip", "rain", "rainfall"];
const ELEVATION = ["elevation", "elev", "height", "altitude"];
const COLUMNS = {
  biome: ["name"],
  surface: [],
  min_temperature: limit("min", ...TEMPERATURE),
  max_temperature: limit("max", ...TEMPERATURE),
  min_precipitation: limit("min", ...PRECIPITATION),
  max_precipitation: limit("max", ...PRECIPITATION),
  min_elevation: limit("min", ...ELEVATION),
  max_elevation: limit("max", ...ELEVATION),
  color: ["colour"],
};
type Column = keyof typeof COLUMNS;
const LIMITS = (Object.keys(COLUMNS) as Column[]).filter((name) => /^m(in|ax)_/.test(name));

const MAX_BIOMES = 255;
const IS_WATER = new Map([["", false], ["land", false], ["water", true], ["sea", true], [
  "ocean",
  true,
]]);

/** Biomes are numbered from 1 in the order in which the table first names them. */
export function readBiomeRules(table: Table): BiomeRules {
  const { rows } = readColumns(table, COLUMNS, ...LIMITS.map((name): Column[] => ["biome", name]));
  const biomes = new Map<string, { value: number; label: string; color?: Color }>();
  const rules = rows.map((row): BiomeRule => {
    const label = row.requiredText("biome"), color = row.color("color");
    const biome = biomes.get(nameKey(label)) ?? { value: biomes.size + 1, label };
    if (biome.value > MAX_BIOMES) throw row.error(`a table may name ${MAX_BIOMES} biomes.`);
    if (color && biome.color && color !== biome.color) {
      throw row.error(`${label} is ${color} here, but ${biome.color} in an earlier row.`);
    }
    biomes.set(nameKey(label), { ...biome, color: biome.color ?? color });
    const water = IS_WATER.get(nameKey(row.text("surface")));
    if (water === undefined) {
      throw row.error(`surface must be land or water; found "${row.text("surface")}".`);
    }
    return {
      value: biome.value,
      water,
      temperature: spanOf(row, "temperature"),
      precipitation: spanOf(row, "precipitation"),
      elevation: spanOf(row, "elevation"),
    };
  });
  const legend = [...biomes.values()].map(({ value, label, color }) => ({
    value,
    label,
    color: color ?? spareColor(value),
  }));
  return { rules, legend };
}

function spanOf(row: TableRow<Column>, name: "temperature" | "precipitation" | "elevation"): Span {
  const min = row.optionalNumber(`min_${name}`) ?? -Infinity;
  const max = row.optionalNumber(`max_${name}`) ?? Infinity;
  if (min >= max) throw row.error(`min_${name} (${min}) must be below max_${name} (${max}).`);
  return [Math.fround(min), Math.fround(max)];
}
