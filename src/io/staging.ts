import { basename, dirname, join, resolve } from "node:path";
import { FileError } from "../core/errors.ts";
import { asFileError, exists, touching } from "./file_errors.ts";

/** How to write a file. */
export interface WriteOptions {
  /** Replace an existing file, or layer of a GeoPackage. Default: refuse. */
  overwrite?: boolean;
}

const PREFIX = ".terrarill-staging-";
const LOCK = ".lock";
// A younger folder may belong to a run that has not locked it yet.
const ABANDONED_AFTER_MS = 10_000;

/**
 * Files written into a hidden folder beside their targets, then renamed together, so that a
 * failed, cancelled or killed run leaves every old file whole.
 */
export class Staging {
  readonly #folders = new Map<string, { path: string; lock: Deno.FsFile }>();
  readonly #outdated = new Set<string>();

  /** Where to write `target`. Sidecars written beside that path move along with it. */
  pathFor(target: string): string {
    const parent = resolve(dirname(target));
    let folder = this.#folders.get(parent);
    if (!folder) {
      try {
        sweep(parent);
        const path = Deno.makeTempDirSync({ dir: parent, prefix: PREFIX });
        folder = { path, lock: Deno.createSync(join(path, LOCK)) };
      } catch (error) {
        throw asFileError(error, "write", target);
      }
      this.#folders.set(parent, folder);
      tryLock(folder.lock);
    }
    return join(folder.path, basename(target));
  }

  /** Removes an old sidecar on commit, unless a new one takes its place. */
  outdate(sidecar: string): void {
    this.#outdated.add(resolve(sidecar));
  }

  async commit(): Promise<void> {
    for (const [parent, { path }] of this.#folders) {
      for (const { name } of [...Deno.readDirSync(path)]) {
        if (name === LOCK) continue;
        const target = join(parent, name);
        await touching("write", target, () => Deno.renameSync(join(path, name), target));
        this.#outdated.delete(target);
      }
    }
    for (const path of this.#outdated) {
      if (exists(path)) await touching("write", path, () => Deno.removeSync(path));
    }
  }

  /** Throws away whatever was not committed. */
  discard(): void {
    for (const { path, lock } of this.#folders.values()) {
      lock.close();
      Deno.removeSync(path, { recursive: true });
    }
    this.#folders.clear();
  }
}

/** Commits what `write` staged if it succeeds, and nothing if it throws. */
export async function withStaging<T>(write: (staging: Staging) => T | Promise<T>): Promise<T> {
  const staging = new Staging();
  try {
    const result = await write(staging);
    await staging.commit();
    return result;
  } finally {
    staging.discard();
  }
}

/** Refuses a target that is a folder, or that exists when `overwrite` is off. */
export function requireReplaceable(target: string, { overwrite }: WriteOptions): void {
  if (!exists(target)) return;
  if (Deno.lstatSync(target).isDirectory) {
    throw new FileError(`Cannot write ${target}: it is a folder.`);
  }
  if (!overwrite) throw new FileError(`${target} exists already. Pass --overwrite to replace it.`);
}

/** Removes what killed runs left: a staging folder whose lock nobody holds. */
function sweep(parent: string): void {
  for (const { name } of Deno.readDirSync(parent)) {
    if (!name.startsWith(PREFIX)) continue;
    try {
      const lock = Deno.openSync(join(parent, name, LOCK), { write: true });
      const age = Date.now() - (lock.statSync().mtime?.getTime() ?? Date.now());
      const abandoned = age > ABANDONED_AFTER_MS && tryLock(lock);
      lock.close();
      if (abandoned) Deno.removeSync(join(parent, name), { recursive: true });
    } catch {
      // Another user's, or another run swept it first.
    }
  }
}

function tryLock(file: Deno.FsFile): boolean {
  try {
    return file.tryLockSync(true);
  } catch {
    return false; // Some network file systems have no locks.
  }
}
