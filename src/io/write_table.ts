// Table outputs: a CSV file, or a layer of a GeoPackage that has no geometry.
import { extname } from "node:path";
import { type Context, createContext, type RunOptions } from "../core/context.ts";
import { ParameterError } from "../core/errors.ts";
import type { AttributeTable } from "../table/table.ts";
import { touching } from "./file_errors.ts";
import { withSuffix } from "./raster/sidecars.ts";
import { type Staging, withStaging, type WriteOptions } from "./staging.ts";
import { checkTable } from "./vector/check_layer.ts";
import { stageLayers } from "./vector_file.ts";

/**
 * Writes a table as `.csv`, with its column types in a `.csvt` beside it, or as a layer of a
 * `.gpkg`, which keeps its other layers. A failure leaves any old file whole.
 */
export async function writeTable(
  path: string,
  table: AttributeTable,
  options: WriteOptions & RunOptions = {},
): Promise<void> {
  const context = createContext(options);
  await withStaging(options, (staging) => stageTable(staging, path, table, context));
}

function checkTablePath(path: string): void {
  if ([".csv", ".gpkg"].includes(extname(path).toLowerCase())) return;
  throw new ParameterError(`Cannot write a table as ${path}: its name must end in .csv or .gpkg.`);
}

export async function stageTable(
  staging: Staging,
  path: string,
  table: AttributeTable,
  context: Context,
): Promise<void> {
  checkTablePath(path);
  checkTable(path, table);
  if (/\.gpkg$/i.test(path)) return await stageLayers(staging, path, [table], context);
  staging.reserve(path);
  const { csvText, csvTypes } = await import("./csv.ts");
  await touching("write", path, async () => {
    await Deno.writeTextFile(staging.pathFor(path), csvText(table));
    await Deno.writeTextFile(staging.pathFor(withSuffix(path, ".csvt")), csvTypes(table));
  });
}
