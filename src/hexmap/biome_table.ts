// The two kinds of table: biomes by elevation and temperature, and sub-biomes by parent.
import { DataError } from "../core/errors.ts";
import { SIGNS } from "../render/hex/signs.ts";
import type { GivenTable } from "../table/table.ts";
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
import { MAX_FACE, type Setting, SETTINGS, type Zone } from "./zones.ts";

export interface BiomeTable {
  /** In the order of the table. */
  readonly biomes: readonly Biome[];
  /** From the least face that it names to the greatest. */
  readonly elevations: Faces;
  readonly temperatures: Faces;
  /** Whether its rolls depend on moisture. */
  readonly hasMoisture: boolean;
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
  moisture: ["wetness", "humidity"],
  setting: [],
  "elev.temp.d100": ["elevation.temperature.d100", "elev.temp", "key"],
} as const;
const PARENT = ["parent biome", "parents"];
type Row = TableRow<keyof typeof COLUMNS>;

export const MOISTURES: Faces = [1, 5];
const LAKE: Biome = { name: "Lake", color: SIGNS.lake.color, sign: "lake" };

const KEY =
  /^'?(-?[1-9]\d*|0)\s*[.;:_ ]\s*(-?[1-9]\d*|0)(?:\s*[.;:_ ]\s*(\d{1,3}(?:\s*[-–]\s*\d{1,3})?))?$/;

/**
 * Unless the map `followsLand`, rows of every moisture are rolled together. Those with d100 ranges
 * cannot be, and always have `hasMoisture`.
 */
export function readBiomeTable(table: GivenTable, followsLand = false): BiomeTable {
  const { rows, has } = readColumns(
    table,
    COLUMNS,
    ["elevation", "temperature", "biome"],
    ["elev.temp.d100", "biome"],
  );
  const biomes = biomesOf(rows, table.warn), entries = new Map<string, RollEntry[]>();
  const keys = rows.map(has("elevation") && has("temperature") ? plainKey : joinedKey);
  const hasMoisture = rows.some((row, at) =>
    row.text("moisture") && (followsLand || keys[at].rolls)
  );
  const namesOf = (elevations: Faces, temperatures: Faces, moistures = MOISTURES): string[] =>
    each(elevations).flatMap((elevation) =>
      each(temperatures).flatMap((temperature) =>
        (hasMoisture ? each(moistures) : [undefined])
          .map((moisture) => nameOf({ elevation, temperature, moisture }))
      )
    );
  keys.forEach(({ elevations, temperatures, rolls }, index) => {
    const row = rows[index], biome = biomes.get(nameKey(row.text("biome")))!;
    const setting = settingIn(row), moistures = hasMoisture ? moisturesIn(row) : undefined;
    for (const name of namesOf(elevations, temperatures, moistures)) {
      append(entries, setting ? `${name}, ${setting}` : name, { row, biome, rolls });
    }
  });
  const results = new Map([...entries].map(([name, list]) => [name, d100(list, name)]));
  const hull = (spans: Faces[]): Faces =>
    spans.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
  const lake = [...biomes.values()].find(({ sign }) => sign === "lake") ?? LAKE;
  return {
    biomes: [...biomes.values()],
    elevations: hull(keys.map(({ elevations }) => elevations)),
    temperatures: hull(keys.map(({ temperatures }) => temperatures)),
    hasMoisture,
    requireFaces(elevations, temperatures): void {
      const names = namesOf(elevations, temperatures);
      const missing = names.filter((name) => !results.has(name));
      if (!missing.length) return;
      const before = names.slice(0, names.indexOf(missing[0])).at(-1);
      const place = before ? ` after row ${entries.get(before)!.at(-1)!.row.row}` : "";
      const others = hasMoisture ? "sets of faces" : "pairs";
      const more = missing.length > 1 ? `, nor for ${missing.length - 1} more ${others}` : "";
      throw new DataError(
        `${table.name} has no row for ${missing[0]}${more}. Add it${place}, or narrow ` +
          "elevation-range or temperature-range.",
      );
    },
    biomeOf({ elevation, temperature, moisture, setting, roll }): Biome {
      const name = nameOf({ elevation, temperature, moisture: hasMoisture ? moisture : undefined });
      return results.get(`${name}, ${setting}`)?.[roll - 1] ??
        (setting === "lake" ? lake : results.get(name)![roll - 1]);
    },
  };
}

/** The colours and signs of a table of either kind, or of one that has nothing else. */
export function readLooks(table: GivenTable): Biome[] {
  const { rows } = readColumns(table, { ...COLUMNS, parent: PARENT }, ["biome"]);
  return [...biomesOf(rows, table.warn).values()];
}

/** A row may name several parents, with | between them. */
export function readSubBiomeTable(table: GivenTable): SubBiomeTable {
  const columns = { ...ROLL_COLUMNS, parent: PARENT };
  const { rows } = readColumns(table, columns, ["parent", "biome"]);
  const biomes = biomesOf(rows, table.warn), entries = new Map<string, RollEntry[]>();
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

function moisturesIn(row: Row): Faces {
  const text = row.text("moisture"), [low, high] = text ? spanIn(row, "moisture", text) : MOISTURES;
  if (MOISTURES[0] <= low && low <= high && high <= MOISTURES[1]) return [low, high];
  throw row.error(`moisture must be from 1 (dry) to 5 (wet), or empty for any; found "${text}".`);
}

function settingIn(row: Row): Setting | undefined {
  const text = row.text("setting"), setting = SETTINGS.find((it) => it === text.toLowerCase());
  if (setting || !text) return setting;
  throw row.error(`setting must be ${SETTINGS.join(", ")} or empty; found "${text}".`);
}

function nameOf({ elevation, temperature, moisture }: Omit<Zone, "roll">): string {
  return `elevation ${elevation}, temperature ${temperature}${
    moisture ? `, moisture ${moisture}` : ""
  }`;
}

function each([low, high]: Faces): number[] {
  return Array.from({ length: high - low + 1 }, (_, step) => low + step);
}

function append(entries: Map<string, RollEntry[]>, key: string, entry: RollEntry): void {
  if (!entries.get(key)?.push(entry)) entries.set(key, [entry]);
}
