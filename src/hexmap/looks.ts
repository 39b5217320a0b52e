// The biomes that a hex layer names as it now stands, each with its colour and sign.
import { ParameterError } from "../core/errors.ts";
import type { Biome } from "../render/hex/model.ts";
import { fittingColor, fittingColors } from "../render/hex/inks.ts";
import { signFor, signNamed } from "../render/hex/signs.ts";
import { nameKey, parseColor } from "../table/table_columns.ts";
import type { Feature, Layer } from "../vector/layer.ts";

const BLANK: Biome = { name: "", color: "#f2f0ea", sign: "none" };

interface Claim {
  readonly key: string;
  readonly color?: string;
  readonly sign?: string;
  readonly hexes: number;
}

/** The first of some attributes that a layer has, whatever its case. */
export function fieldOf({ fields }: Layer, ...wanted: string[]): string | undefined {
  const names = Object.keys(fields);
  return wanted.map((it) =>
    names.includes(it) ? it : names.find((name) => name.toLowerCase() === it.toLowerCase())
  ).find((name) => name !== undefined);
}

/** An attribute on one line; "" where there is none. */
export function textOf({ properties }: Feature, field: string | undefined): string {
  return field === undefined
    ? ""
    : `${properties[field] ?? ""}`.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/**
 * The biome of each feature. Its look is that in `table`, else that in the layer's color and sign,
 * else that in `builtIn`, else one that fits its name.
 */
export function biomesIn(
  layer: Layer,
  field: string,
  table: readonly Biome[],
  builtIn: readonly Biome[],
): Biome[] {
  const column = fieldOf(layer, field);
  if (column === undefined) {
    throw new ParameterError(
      `field must be an attribute of hexes (${Object.keys(layer.fields).join(", ")}); ` +
        `found "${field}".`,
    );
  }
  const [given, known] = [table, builtIn]
    .map((biomes) => new Map(biomes.map((biome) => [nameKey(biome.name), biome])));
  const names = layer.features.map((feature) => textOf(feature, column));
  const spellings = new Map([...new Set(names)].map((name) => [name, nameKey(name)]));
  const keys = names.map((name) => spellings.get(name)!);
  // In a rolled layer, color and sign are those of `biome`, and of no other field.
  const isRolled = ["biome", "roll", "region"].every((name) => fieldOf(layer, name));
  const all = isRolled && column !== fieldOf(layer, "biome") ? [] : claimsOf(layer, keys);
  const claims = isRolled ? all.filter((claim) => !isLeftOver(claim, all, known)) : all;

  const biomes = new Map<string, Biome>([["", BLANK]]);
  const claimsBy = Map.groupBy(claims, ({ key }) => key);
  const colorOf = (key: string): string | undefined =>
    given.get(key)?.color ?? claimsBy.get(key)?.find((it) => it.color)?.color ??
      known.get(key)?.color;
  const taken = new Set([...spellings.values()].map(colorOf));
  for (const [name, key] of spellings) {
    if (biomes.has(key)) continue;
    const sign = claimsBy.get(key)?.find((it) => it.sign)?.sign ?? known.get(key)?.sign ??
      signFor(name);
    const color = colorOf(key) ?? fittingColor(name, sign, taken);
    taken.add(color);
    biomes.set(key, given.get(key) ?? { name, color, sign });
  }
  return keys.map((key) => biomes.get(key)!);
}

/** Each look that the hexes of a name have, the commonest first. */
function claimsOf(layer: Layer, keys: readonly string[]): Claim[] {
  const fields = [fieldOf(layer, "color", "colour"), fieldOf(layer, "sign")];
  const groups = Map.groupBy(
    layer.features.keys(),
    (at) => [keys[at], ...fields.map((field) => layer.features[at].properties[field!])].join("\0"),
  );
  return [...groups.values()].map((members) => {
    const [color, sign] = fields.map((field) => textOf(layer.features[members[0]], field));
    const look = { color: parseColor(color), sign: signNamed(sign) };
    return { key: keys[members[0]], ...look, hexes: members.length };
  }).sort((a, b) => b.hexes - a.hexes);
}

/** A hex that was renamed outside QGIS still has the look of the biome that it was. */
function isLeftOver(
  claim: Claim,
  all: readonly Claim[],
  known: ReadonlyMap<string, Biome>,
): boolean {
  const { key, color, sign } = claim;
  if (known.get(key)?.color === color) return false;
  const wasKnown = [...known.values()].find((biome) => biome.color === color);
  if (wasKnown && known.has(key) && sign !== known.get(key)!.sign) return true;
  if (wasKnown && sign === wasKnown.sign && ![sign, "none"].includes(signFor(key))) return true;
  // In QGIS, new names of one kind share the colour that fits them.
  if (sign === signFor(key) && fittingColors(key, sign).includes(color!)) return false;
  return all.some((other) =>
    other.key !== key && other.color === color && other.sign === sign &&
    (other.hexes > claim.hexes || known.get(other.key)?.color === color)
  );
}
