// A table of biomes, each with the climates and heights at which it grows.
import { spareColor } from "../vector/spare_color.ts";
import type { Table } from "../table/table.ts";
import { nameKey, readColumns, type TableRow } from "../table/table_columns.ts";
import type { Color, LegendEntry } from "../core/style.ts";
import { SEASON_MEASURES, type SeasonMeasure } from "./seasons.ts";

/** From the least value up to, but not including, the greatest. */
type Span = readonly [number, number];

const YEAR_MEASURES = ["temperature", "precipitation", "elevation"] as const;
export type Measure = typeof YEAR_MEASURES[number] | SeasonMeasure;

export interface BiomeRule {
  /** The value of its biome in the legend. */
  readonly value: number;
  readonly water: boolean;
  /** One for each of the table's measures. */
  readonly spans: readonly Span[];
}

export interface BiomeRules {
  /** The year's three, then those of the seasons that some rule limits. */
  readonly measures: readonly Measure[];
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
const COLDEST = ["coldest month", "coldest"],
  WARMEST = ["warmest month", "warmest", "hottest month"];
const DRIEST = ["driest month", "driest"], DRY = ["dry months", "dry season"];
const COLUMNS = {
  biome: ["name"],
  surface: [],
  min_temperature: limit("min", ...TEMPERATURE),
  max_temperature: limit("max", ...TEMPERATURE),
  min_precipitation: limit("min", ...PRECIPITATION),
  max_precipitation: limit("max", ...PRECIPITATION),
  min_elevation: limit("min", ...ELEVATION),
  max_elevation: limit("max", ...ELEVATION),
  min_coldest_month: limit("min", ...COLDEST),
  max_coldest_month: limit("max", ...COLDEST),
  min_warmest_month: limit("min", ...WARMEST),
  max_warmest_month: limit("max", ...WARMEST),
  min_driest_month: limit("min", ...DRIEST),
  max_driest_month: limit("max", ...DRIEST),
  min_dry_months: limit("min", ...DRY),
  max_dry_months: limit("max", ...DRY),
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
  const measures = [
    ...YEAR_MEASURES,
    ...SEASON_MEASURES.filter((name) =>
      rows.some((row) => spanOf(row, name).some(Number.isFinite))
    ),
  ];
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
    return { value: biome.value, water, spans: measures.map((name) => spanOf(row, name)) };
  });
  const legend = [...biomes.values()].map(({ value, label, color }) => ({
    value,
    label,
    color: color ?? spareColor(value),
  }));
  return { measures, rules, legend };
}

function spanOf(row: TableRow<Column>, name: Measure): Span {
  const min = row.optionalNumber(`min_${name}`) ?? -Infinity;
  const max = row.optionalNumber(`max_${name}`) ?? Infinity;
  if (min >= max) throw row.error(`min_${name} (${min}) must be below max_${name} (${max}).`);
  return [Math.fround(min), Math.fround(max)];
}
