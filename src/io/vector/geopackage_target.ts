// Layers are staged as a GeoPackage of their own. That becomes the target if there is none; else
// they are copied into the target in one transaction, since other programs may have it open.
import { DatabaseSync } from "node:sqlite";
import { FileError, ParameterError } from "../../core/errors.ts";
import { exists, succeeds } from "../file_errors.ts";
import { followLinks, type WriteOptions } from "../replace.ts";
import type { Staging, Transaction } from "../staging.ts";
import { contentsOf, copyLayers } from "./geopackage_copy.ts";
import { guarded, hasTable, headOf, isSqlite, lock, rows, WRITING } from "./sqlite.ts";

const NOUNS: Readonly<Record<string, string>> = { features: "layer", attributes: "layer" };

/** A layer to be written. */
export interface Entry {
  readonly name: string;
  /** As `gpkg_contents` has it: "features", "attributes" or a kind of raster. */
  readonly dataType: string;
}

/** Refuses what would lose a layer or cannot be written. Returns where to stage the layers. */
export async function reserveGeoPackage(
  staging: Staging,
  path: string,
  entries: readonly Entry[],
): Promise<string> {
  const reserved = entries.find(({ name }) =>
    /^(gpkg(ext)?_|sqlite_|rtree_|layer_styles$|\s*$)|\0/i.test(name)
  );
  if (reserved) {
    throw new ParameterError(`A layer of a GeoPackage cannot be called "${reserved.name}".`);
  }
  const file = followLinks(path), staged = staging.pathFor(path), { options } = staging;
  if (exists(file)) {
    const head = Deno.statSync(file).isFile ? await headOf(file) : undefined;
    if (head === undefined || (head && !isSqlite(head))) {
      staging.reserve(path);
      return staged;
    }
    await guarded("write", path, async () => {
      using db = new DatabaseSync(file, WRITING);
      await lock(db, "IMMEDIATE");
      requireRoom(db, path, entries, options);
      // Only a write finds a folder in which no journal can be made. Closing takes it back.
      db.exec("CREATE TABLE terrarill_probe (id)");
    });
  }
  staging.amend(path, () => begin(staged, path, options));
  return staged;
}

async function begin(staged: string, path: string, options: WriteOptions): Promise<Transaction> {
  const file = followLinks(path);
  // SQLite must deal with a journal that outlived its file, or it would be played into ours.
  const isFree = !["", "-wal", "-journal"].some((suffix) => exists(file + suffix));
  if (!isFree) return await beginCopy(staged, path, options);
  return {
    async commit(): Promise<void> {
      // Unlike a rename, this fails if another run has made the file meanwhile.
      if (succeeds(() => Deno.linkSync(staged, file))) return;
      using copy = await beginCopy(staged, path, options);
      await copy.commit();
    },
    [Symbol.dispose](): void {},
  };
}

function beginCopy(staged: string, path: string, options: WriteOptions): Promise<Transaction> {
  return guarded("write", path, async () => {
    using from = new DatabaseSync(staged, { readOnly: true });
    const db = new DatabaseSync(followLinks(path), WRITING);
    try {
      // With the readers gone now, nothing can hold up the commit.
      await lock(db, "EXCLUSIVE");
      requireRoom(db, path, contentsOf(from), options);
      copyLayers(from, db);
    } catch (error) {
      db.close();
      throw error;
    }
    return {
      commit: () => guarded("write", path, () => db.exec("COMMIT")),
      [Symbol.dispose]: () => db.close(),
    };
  });
}

function requireRoom(
  db: DatabaseSync,
  path: string,
  entries: readonly Entry[],
  { overwrite }: WriteOptions,
): void {
  if (!rows(db, "SELECT 1 FROM sqlite_master").length) return;
  if (!hasTable(db, "gpkg_contents")) {
    throw new FileError(`Cannot add a layer to ${path}: it is a database but no GeoPackage.`);
  }
  const nounOf = (dataType: string): string => NOUNS[dataType] ?? "raster";
  for (const { name, dataType } of entries.filter(({ name }) => hasTable(db, name))) {
    const old = contentsOf(db).find((old) => old.name.toLowerCase() === name.toLowerCase());
    const noun = old ? nounOf(old.dataType) : "table";
    if (!old || noun !== nounOf(dataType)) {
      throw new FileError(`${path} has a ${noun} called ${name}. Write to another file.`);
    }
    if (overwrite) continue;
    throw new FileError(`${path} has a ${noun} ${name} already. Pass --overwrite to replace it.`);
  }
}
