// The built-in tables of biomes.
import { readLooks } from "../../../src/hexmap/biome_table.ts";
import { tableOf } from "../../../src/io/table_file.ts";
import type { Biome } from "../../../src/render/hex/model.ts";

/** @internal */
export const BUILT_IN = ["minecraft", "earth"] as const;
const FOLDERS = ["hex-biomes", "fitted-biomes", "sub-biomes"];

/** Every biome that the tables of these names can roll, each once. */
export async function builtInBiomes(names: readonly string[] = BUILT_IN): Promise<Biome[]> {
  const tables = await Promise.all(
    names.flatMap((name) => FOLDERS.map((folder) => tableOf(name, folder))),
  );
  return [...new Map(tables.flatMap(readLooks).map((biome) => [biome.name, biome])).values()];
}
