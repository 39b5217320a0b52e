// Rows of a table that share a key, as the hundred results of a d100.
import { nameKey, type TableRow } from "../table/table_columns.ts";
import { nearestName } from "../core/spelling.ts";
import type { Color } from "../core/style.ts";
import { fittingColor } from "../render/hex/inks.ts";
import type { Biome } from "../render/hex/model.ts";
import { signFor, signNamed, SIGNS } from "../render/hex/signs.ts";

export type { Biome };

export const ROLL_COLUMNS = {
  biome: ["name", "terrain", "result", "sub biome", "child"],
  weight: ["chance", "probability", "odds"],
  min: ["from", "low", "d100 min", "min roll", "roll min", "minimum"],
  max: ["to", "high", "d100 max", "max roll", "roll max", "maximum"],
  d100: ["roll", "range", "d100 range", "d100 roll", "1d100"],
  color: ["colour"],
  sign: ["symbol", "icon"],
} as const;
export type RollRow = TableRow<keyof typeof ROLL_COLUMNS>;

export interface RollEntry {
  readonly row: RollRow;
  readonly biome: Biome;
  /** Unset where the row has a weight, or nothing. */
  readonly rolls?: readonly [number, number];
}

const SPAN = /^(-?\d+)(?:[.,]0+)?(?:\s*(?:[-–—−]|to|\.\.)\s*(-?\d+))?$/i;
const DATE =
  /^\d{1,4}([-./])\d{1,2}\1\d{1,4}(\b|T)|\d\/\d|^\d+[-. ]+\p{L}{3}|^\p{L}{3,}[-. ]+\d+$|^\d{5}$/u;

/** The biomes of some rows, by `nameKey`, in the order in which they are first named. */
export function biomesOf(
  rows: readonly RollRow[],
  warn?: (message: string) => void,
): Map<string, Biome> {
  const biomes = new Map<string, { name: string; color?: Color; sign?: string }>();
  for (const row of rows) {
    const name = row.requiredText("biome"), color = row.color("color");
    const known = biomes.get(nameKey(name)) ?? { name }, typed = row.text("sign");
    if (color && known.color && color !== known.color) {
      throw row.error(`${name} is ${color} here, but ${known.color} in an earlier row.`);
    }
    const sign = signNamed(typed);
    if (typed && !sign) {
      const nearest = nearestName(typed.toLowerCase(), Object.keys(SIGNS));
      warn?.(row.error(`there is no sign "${typed}". The nearest is "${nearest}".`).message);
    }
    biomes.set(nameKey(name), {
      name: known.name,
      color: known.color ?? color,
      sign: known.sign ?? sign,
    });
  }
  const taken = new Set([...biomes.values()].map(({ color }) => color));
  return new Map([...biomes].map(([key, { name, color, sign = signFor(name) }]) => {
    taken.add(color ??= fittingColor(name, sign, taken));
    return [key, { name, color, sign }];
  }));
}

/** A whole number, or two with a dash between them. */
export function spanIn(row: Pick<RollRow, "error">, what: string, text: string): [number, number] {
  const match = SPAN.exec(text.replace(/^'/, ""));
  if (match && !/^\d{5}$/.test(text)) return [Number(match[1]), Number(match[2] ?? match[1])];
  refuseDate(row, what, text);
  throw row.error(`${what} must be a whole number or a range such as 1-40; found "${text}".`);
}

export function refuseDate(row: Pick<RollRow, "error">, what: string, text: string): void {
  if (!DATE.test(text)) return;
  throw row.error(
    `${what} is "${text}", which a spreadsheet seems to have turned into a date. ` +
      "Format the column as text, and type it again.",
  );
}

/** The rolls that a row names, in one column or in two. `text` stands in for those columns. */
export function rollsOf(row: RollRow, text = row.text("d100")): [number, number] | undefined {
  const ends = text
    ? [spanIn(row, "the d100 range", text)]
    : (["min", "max"] as const).filter((name) => row.text(name))
      .map((name) => spanIn(row, name, row.text(name)));
  if (!ends.length) return undefined;
  // Percentile dice show 100 as 00, which a spreadsheet shortens to 0.
  const high = ends.at(-1)![1] || 100, low = ends[0][0] || (high === 100 ? 100 : 0);
  if (low >= 1 && low <= high && high <= 100) return [low, high];
  throw row.error(`a d100 range must rise within 1-100; found ${low}-${high}.`);
}

/** The biome of each roll from 1 to 100. `key` names the rows: "elevation 1, temperature 2". */
export function d100(entries: readonly RollEntry[], key: string): Biome[] {
  const ranged = entries.filter(({ rolls }) => rolls);
  if (!ranged.length) return byWeight(entries, key);
  const bare = entries.find(({ rolls }) => !rolls);
  if (bare) throw bare.row.error(`it has no d100 range, but other rows of ${key} have one.`);
  const results: Biome[] = [];
  let previous = entries[0].row;
  for (const { row, biome, rolls } of ranged.sort((a, b) => a.rolls![0] - b.rolls![0])) {
    const [low, high] = rolls!;
    if (low <= results.length) {
      throw row.error(`its range overlaps that of row ${previous.row}: ${key} has ${low} twice.`);
    }
    if (low > results.length + 1) throw gap(row, key, results.length + 1, low - 1);
    while (results.length < high) results.push(biome);
    previous = row;
  }
  if (results.length < 100) throw gap(previous, key, results.length + 1, 100);
  return results;
}

function gap(row: RollRow, key: string, from: number, to: number): Error {
  const rolls = from === to ? from : `${from}-${to}`;
  return row.error(`there is a gap beside its range: ${key} has no biome for ${rolls}.`);
}

/** Each weight above 0 gets at least one roll. */
function byWeight(entries: readonly RollEntry[], key: string): Biome[] {
  const weighted = entries.some(({ row }) => row.text("weight"));
  const chances = entries
    .map(({ row, biome }) => ({ biome, weight: weighted ? row.number("weight", { min: 0 }) : 1 }))
    .filter(({ weight }) => weight > 0);
  if (!chances.length) throw entries[0].row.error(`every weight of ${key} is 0.`);
  if (chances.length > 100) throw entries[100].row.error(`${key} has more rows than a d100 faces.`);
  const total = chances.reduce((sum, { weight }) => sum + weight, 0), results: Biome[] = [];
  let sum = 0;
  chances.forEach(({ biome, weight }, index) => {
    const end = Math.min(Math.round(100 * (sum += weight) / total), 101 - chances.length + index);
    do results.push(biome); while (results.length < end);
  });
  return results;
}
