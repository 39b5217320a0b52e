import { basename, extname } from "node:path";
import { FileError } from "../../core/errors.ts";

/** A raster replaces a whole GeoPackage, so it must not be one that holds anything else. */
export function requireNoOtherLayers(path: string): void {
  const own = basename(path, extname(path));
  const others = contentsOf(path)
    .filter(({ name, kind }) => name !== "layer_styles" && (name !== own || kind === "features"));
  if (others.length === 0) return;
  throw new FileError(
    `Cannot write a raster to ${path}: its layers (${others.map(({ name }) => name).join(", ")}) ` +
      "would be lost. Give the raster a file of its own.",
  );
}

function contentsOf(path: string): { name: string; kind: string }[] {
  const { DatabaseSync } = globalThis.process.getBuiltinModule("node:sqlite");
  try {
    using database = new DatabaseSync(path, { readOnly: true });
    return database.prepare("SELECT table_name AS name, data_type AS kind FROM gpkg_contents")
      .all() as { name: string; kind: string }[];
  } catch (error) {
    if (/not a database|no such table/.test(String(error))) return [];
    throw new FileError(`Cannot tell what ${path} holds: ${(error as Error).message}.`);
  }
}
