// The two kinds of table: biomes by elevation and temperature, and sub-biomes by parent.
import { DataError } from "../core/errors.ts";
import type { Table } from "../table/table.ts";
import { nameKey, readColumns, type TableRow } from "../table/table_columns.ts";
import type { Faces } from "./bands.ts";
import {
  type Biome,
  biomesOf,
  d100,
  refuseDate,
  ROLL_COLUMNS,
  type RollEntry,
  rollsOf,
  spanIn,
} from "./roll_table.ts";
import { MAX_FACE, type Zone } from "./zones.ts";

export interface BiomeTable {
  /** In the order of the table. */
  readonly biomes: readonly Biome[];
  /** From the least face that it names to the greatest. */
  readonly elevations: Faces;
  readonly temperatures: Faces;
  /** Fails unless every pair of these faces has rows. */
  requireFaces(elevations: Faces, temperatures: Faces): void;
  biomeOf(zone: Zone): Biome;
}

export interface SubBiomeTable {
  readonly biomes: readonly Biome[];
  /** The biome of each roll from 1, by the `nameKey` of the parent. */
  readonly children: ReadonlyMap<string, readonly Biome[]>;
}

const COLUMNS = {
  ...ROLL_COLUMNS,
  elevation: ["elev", "height", "altitude"],
  temperature: ["temp"],
  "elev.temp.d100": ["elevation.temperature.d100", "elev.temp", "key"],
} as const;
type Row = TableRow<keyof typeof COLUMNS>;

const KEY =
  /^'?(-?[1-9]\d*|0)\s*[.;:_ ]\s*(-?[1-9]\d*|0)(?:\s*[.;:_ ]\s*(\d{1,3}(?:\s*[-–]\s*\d{1,3})?))?$/;

export function readBiomeTable(table: Table): BiomeTable {
  const { rows, has } = readColumns(
    table,
    COLUMNS,
    ["elevation", "temperature", "biome"],
    ["elev.temp.d100", "biome"],
  );
  const biomes = biomesOf(rows), entries = new Map<string, RollEntry[]>();
  const keys = rows.map(has("elevation") && has("temperature") ? plainKey : joinedKey);
  keys.forEach(({ elevations, temperatures, rolls }, index) => {
    const row = rows[index], biome = biomes.get(nameKey(row.text("biome")))!;
    for (const pair of pairsOf(elevations, temperatures)) {
      append(entries, pair, { row, biome, rolls });
    }
  });
  const results = new Map([...entries].map(([pair, list]) => [pair, d100(list, pair)]));
  const hull = (spans: Faces[]): Faces =>
    spans.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
  return {
    biomes: [...biomes.values()],
    elevations: hull(keys.map(({ elevations }) => elevations)),
    temperatures: hull(keys.map(({ temperatures }) => temperatures)),
    requireFaces(elevations, temperatures): void {
      const pairs = pairsOf(elevations, temperatures);
      const missing = pairs.filter((pair) => !results.has(pair));
      if (!missing.length) return;
      const before = pairs.slice(0, pairs.indexOf(missing[0])).at(-1);
      const place = before ? ` after row ${entries.get(before)!.at(-1)!.row.row}` : "";
      const more = missing.length > 1 ? `, nor for ${missing.length - 1} more pairs` : "";
      throw new DataError(
        `${table.name} has no row for ${missing[0]}${more}. Add it${place}, or narrow ` +
          "elevation-range or temperature-range.",
      );
    },
    biomeOf: ({ elevation, temperature, roll }) =>
      results.get(pairName(elevation, temperature))![roll - 1],
  };
}

/** A row may name several parents, with | between them. */
export function readSubBiomeTable(table: Table): SubBiomeTable {
  const columns = { ...ROLL_COLUMNS, parent: ["parent biome", "parents"] };
  const { rows } = readColumns(table, columns, ["parent", "biome"]);
  const biomes = biomesOf(rows), entries = new Map<string, RollEntry[]>();
  for (const row of rows) {
    const entry = { row, biome: biomes.get(nameKey(row.text("biome")))!, rolls: rollsOf(row) };
    for (const parent of row.requiredText("parent").split("|")) {
      append(entries, nameKey(parent), entry);
    }
  }
  return {
    biomes: [...biomes.values()],
    children: new Map([...entries].map(([parent, list]) => [parent, d100(list, `"${parent}"`)])),
  };
}

interface Key {
  readonly elevations: Faces;
  readonly temperatures: Faces;
  readonly rolls?: readonly [number, number];
}

function plainKey(row: Row): Key {
  const [elevations, temperatures] = (["elevation", "temperature"] as const)
    .map((name) => facesIn(row, name, row.requiredText(name)));
  return { elevations, temperatures, rolls: rollsOf(row) };
}

function joinedKey(row: Row): Key {
  const text = row.requiredText("elev.temp.d100"), match = KEY.exec(text);
  if (!match) {
    refuseDate(row, "the key", text);
    throw row.error(`the key must be elevation.temperature.roll, such as 2.3.45; found "${text}".`);
  }
  return {
    elevations: facesIn(row, "elevation", match[1]),
    temperatures: facesIn(row, "temperature", match[2]),
    rolls: rollsOf(row, match[3]),
  };
}

function facesIn(row: Row, name: string, text: string): Faces {
  const [low, high] = spanIn(row, name, text);
  if (-MAX_FACE <= low && low <= high && high <= MAX_FACE) return [low, high];
  throw row.error(`${name} must be a face of a die, within ±${MAX_FACE}; found "${text}".`);
}

function pairName(elevation: number, temperature: number): string {
  return `elevation ${elevation}, temperature ${temperature}`;
}

function pairsOf(elevations: Faces, temperatures: Faces): string[] {
  const each = ([low, high]: Faces): number[] =>
    Array.from({ length: high - low + 1 }, (_, step) => low + step);
  return each(elevations).flatMap((face) => each(temperatures).map((it) => pairName(face, it)));
}

function append(entries: Map<string, RollEntry[]>, key: string, entry: RollEntry): void {
  if (!entries.get(key)?.push(entry)) entries.set(key, [entry]);
}
