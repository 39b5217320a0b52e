// The key of a hex map: a row for each hex.
import type { HexMap, Place } from "../render/hex/model.ts";
import { scaleText } from "../render/hex/furniture.ts";
import type { AttributeTable } from "../table/table.ts";
import type { Layout } from "./layout.ts";

/** `notes` holds those of each hex, and is unset for the players. */
export function keyOf(
  { hexes, places }: HexMap,
  { neighboursOf }: Layout,
  notes: readonly string[] | undefined,
): AttributeTable {
  const placesIn = Map.groupBy(places, ({ hex }) => hex);
  const nameOf = ({ name, kind }: Place): string => name || kind;
  const records = hexes.map(({ label, biome, landform }, hex) => {
    const own = placesIn.get(hex) ?? [];
    const noted = own.filter((it) => it.notes).map((it) => `${nameOf(it)}: ${it.notes}`);
    return {
      label,
      biome: biome.name + (landform ? ` (${landform})` : ""),
      places: own.map((it) => nameOf(it) + (it.secret ? " (secret)" : "")).join("; "),
      ...notes && { notes: [notes[hex], ...noted].filter(Boolean).join("\n") },
      neighbours: neighboursOf(hex).filter((it) => it >= 0).map((it) => hexes[it].label).join(" "),
    };
  });
  const { compare } = new Intl.Collator("en", { numeric: true });
  records.sort((a, b) => compare(a.label, b.label));
  const fields = Object.fromEntries(Object.keys(records[0]).map((name) => [name, "text" as const]));
  return { name: "key", fields, records };
}

/** A table as GitHub, Obsidian and Pandoc read it. */
export function markdownKey({ fields, records }: AttributeTable, map: HexMap): string {
  const names = Object.keys(fields), row = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [
    `# ${plainText(map.title ?? "Key")}`,
    "",
    `${scaleText(map)}. Neighbours run clockwise from the top.`,
    "",
    row(names.map((name) => name[0].toUpperCase() + name.slice(1))),
    row(names.map(() => "---")),
    ...records.map((record) => row(names.map((name) => plainText(`${record[name]}`)))),
    "",
  ].join("\n");
}

/** CommonMark lets a backslash quiet any mark. These start markup, links, maths or emoji. */
function plainText(text: string): string {
  return text.replace(/[\\`*_{}[\]<>|~&#$@^=%]|:(?=\S)|(?<=www)\./gi, "\\$&")
    .replace(/\s*[\n\r\u2028\u2029]\s*/g, "<br>").replace(/\p{Cc}/gu, " ");
}
