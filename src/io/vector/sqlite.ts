// Opens GeoPackages with SQLite, and puts its failures in a user's terms.
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { DataError, FileError, messageOf } from "../../core/errors.ts";
import { exists, touching } from "../file_errors.ts";
import { followLinks } from "../replace.ts";

const SIGNATURE = "SQLite format 3\0";
const WAL_MODE = 2;
// How long to wait for another program's transaction. SQLite itself waits without yielding.
const PATIENCE_MS = 10_000, WAIT_MS = 100;

export const WRITING = { enableForeignKeyConstraints: false, defensive: false };

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function rows<Row>(db: DatabaseSync, sql: string, ...values: SQLInputValue[]): Row[] {
  return db.prepare(sql).all(...values) as Row[];
}

export function hasTable(db: DatabaseSync, name: string): boolean {
  return rows(db, "SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE", name).length > 0;
}

/** The first bytes of a file, a character for each. */
export function headOf(path: string): Promise<string> {
  return touching("read", path, () => {
    using file = Deno.openSync(path);
    const head = new Uint8Array(100);
    return String.fromCharCode(...head.subarray(0, file.readSync(head) ?? 0));
  });
}

export function isSqlite(head: string): boolean {
  return head.startsWith(SIGNATURE);
}

/** Opens a database for the length of `use`, and leaves no trace beside it. */
export async function reading<T>(
  path: string,
  use: (db: DatabaseSync) => T | Promise<T>,
): Promise<T> {
  // Even a reader of a database in WAL mode makes files beside it, unless it reads from memory.
  const inMemory = (await headOf(path)).charCodeAt(18) === WAL_MODE && !hasJournal(path);
  return await guarded("read", path, async () => {
    using db = inMemory
      ? databaseOf((await Deno.readFile(path)).fill(1, 18, 20))
      // Only a writer can take back the half-done transaction of a program that was killed.
      : new DatabaseSync(followLinks(path), { readOnly: !mayRollBack(path) });
    await lock(db, "DEFERRED");
    return await use(db);
  });
}

/** Whether the file alone may not be the whole database. */
export function hasJournal(path: string): boolean {
  return ["-wal", "-journal"].some((suffix) => exists(followLinks(path) + suffix));
}

function mayRollBack(path: string): boolean {
  return exists(`${followLinks(path)}-journal`) &&
    Deno.permissions.querySync({ name: "write", path }).state === "granted";
}

/** The database as it stands, as the bytes of a file that needs no journal. */
export function snapshotOf(path: string): Promise<Uint8Array> {
  return reading(
    path,
    (db) => (db as unknown as { serialize(): Uint8Array }).serialize().fill(1, 18, 20),
  );
}

/** Begins a transaction, waiting a while for those of other programs. */
export async function lock(
  db: DatabaseSync,
  mode: "DEFERRED" | "IMMEDIATE" | "EXCLUSIVE",
): Promise<void> {
  db.exec(`PRAGMA busy_timeout = ${WAIT_MS}`);
  for (const deadline = Date.now() + PATIENCE_MS;;) {
    try {
      if (!db.isTransaction) db.exec(`BEGIN ${mode}`);
      return db.exec("SELECT 1 FROM sqlite_master LIMIT 1");
    } catch (error) {
      if (!/is locked/.test(messageOf(error)) || Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
}

export function databaseOf(bytes: Uint8Array): DatabaseSync {
  const db = new DatabaseSync(":memory:");
  (db as unknown as { deserialize(bytes: Uint8Array): void }).deserialize(bytes);
  return db;
}

/** Runs `action`, and turns SQLite's errors into ones that name `path`. */
export async function guarded<T>(
  verb: "read" | "write",
  path: string,
  action: () => T | Promise<T>,
): Promise<T> {
  try {
    return await touching(verb, path, action);
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SQLITE_ERROR") throw error;
    const { message } = error as Error;
    const Failure = /disk is full|I\/O|locked|unable to open|readonly/.test(message)
      ? FileError
      : DataError;
    const reason = /is locked/.test(message)
      ? "another program keeps it locked. Save or end the edits there, and try again"
      : message;
    throw new Failure(`Cannot ${verb} ${path}: ${reason}.`, { cause: error });
  }
}
