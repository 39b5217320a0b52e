// Die drops whose maps must never change. classic_rolls_v1.json holds what release 0.1.0 rolled.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { ROOT } from "../support/needs.ts";

const FIELDS = ["label", "biome", "color", "elevation", "temperature", "roll", "region"];

const digest = ({ features }) =>
  createHash("sha256").update(JSON.stringify(
    features.map(({ geometry, properties }) => [geometry, FIELDS.map((it) => properties[it])]),
  )).digest("hex").slice(0, 16);

export async function classicRolls({ dieDropHexmap, readRaster, readTable, subdivideBiomes }) {
  const dem = await readRaster(join(ROOT, "data/samples/western_north_america.tif"));
  const temperature = { ...dem, values: dem.values.map((height) => 25 - Math.abs(height) / 100) };
  const small = { cols: 14, rows: 10 }, even = { ...small, spread: "even", dice: 30 };
  const cases = {
    plain: small,
    earth: { ...even, table: "earth", seed: 7 },
    minecraft: { ...even, seed: 8, orientation: "pointy", relax: 2, assign: "center" },
    own: { ...small, table: await readTable(join(ROOT, "tests/compat/biomes_v1.csv")) },
    terrain: { dem, cols: 14, seed: 3 },
    climate: { dem, temperature, cols: 14, table: "earth" },
  };
  const digests = {}, options = { outputs: ["regions"], onWarning() {} };
  for (const [name, args] of Object.entries(cases)) {
    const { output, regions } = await dieDropHexmap(args, options);
    digests[name] = [digest(output), digest(regions)];
    if (!args.spread) continue;
    digests[name].push(digest((await subdivideBiomes({ hexes: output })).output));
  }
  return digests;
}
