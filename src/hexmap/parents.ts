// The biomes that a user's hex map names.
import { ParameterError } from "../core/errors.ts";
import type { Layer } from "../vector/layer.ts";
import { spareColor } from "../vector/spare_color.ts";
import { nameKey, parseColor } from "../table/table_columns.ts";
import type { Biome } from "./roll_table.ts";

const BLANK = "#f2f0ea";

/** Polygons that name no biome share a parent whose name is empty. */
export function parentsOf(layer: Layer, field: string): { parents: Biome[]; parentOf: number[] } {
  const names = Object.keys(layer.fields);
  const column = [field, ...names].find((name) =>
    names.includes(name) && name.toLowerCase() === field.toLowerCase()
  );
  if (column === undefined) {
    throw new ParameterError(
      `field must be an attribute of hexes (${names.join(", ")}); found "${field}".`,
    );
  }
  const parents: Biome[] = [], numbers = new Map<string, number>();
  const parentOf = layer.features.map(({ properties }) => {
    const name = String(properties[column] ?? "").trim(), key = nameKey(name);
    if (!numbers.has(key)) {
      const color = parseColor(String(properties.color ?? "")) ?? spareColor(parents.length + 1);
      numbers.set(key, parents.push({ name, color: name ? color : BLANK }) - 1);
    }
    return numbers.get(key)!;
  });
  return { parents, parentOf };
}
