import { basename, dirname, join, resolve } from "node:path";
import { asFileError, exists, succeeds, touching } from "./file_errors.ts";
import {
  besideLinked,
  followLinks,
  replaceAll,
  type Replacement,
  requireReplaceable,
  type WriteOptions,
} from "./replace.ts";

export type { WriteOptions };

/** A change to a file, made but not yet visible. Disposing of it takes it back. */
export interface Transaction extends Disposable {
  commit(): void | Promise<void>;
}

export const STAGING_PREFIX = ".terrarill-staging-";
const LOCK = ".lock";
// A younger folder may belong to a run that has not locked it yet.
const ABANDONED_AFTER_MS = 10_000;

/**
 * Files written into a hidden folder beside their targets, then renamed together, so that a
 * failed, cancelled or killed run leaves every old file whole.
 */
export class Staging {
  readonly #folders = new Map<string, { path: string; lock: Deno.FsFile }>();
  readonly #reserved = new Set<string>();
  readonly #outdated = new Set<string>();
  readonly #amended = new Map<string, () => Promise<Transaction>>();
  #spares = 0;

  constructor(readonly options: WriteOptions) {}

  /** Where to write `target`. Sidecars written beside that path move along with it. */
  pathFor(target: string): string {
    const parent = resolve(dirname(target));
    let folder = this.#folders.get(parent);
    if (!folder) {
      try {
        sweep(parent);
        const path = Deno.makeTempDirSync({ dir: parent, prefix: STAGING_PREFIX });
        folder = { path, lock: Deno.createSync(join(path, LOCK)) };
      } catch (error) {
        throw asFileError(error, "write", target);
      }
      this.#folders.set(parent, folder);
      tryLock(folder.lock);
    }
    return join(folder.path, basename(target));
  }

  /** Refuses a target that cannot be replaced: now, and again on commit. */
  reserve(target: string): void {
    requireReplaceable(target, this.options);
    const staged = this.pathFor(target);
    try {
      // Only the file system knows which names it takes.
      if (!exists(staged)) {
        Deno.createSync(staged).close();
        Deno.removeSync(staged);
      }
    } catch (error) {
      throw asFileError(error, "write", target);
    }
    this.pathFor(followLinks(target));
    this.#reserved.add(resolve(target));
  }

  /** The same text for all names of one file: through links, and in any case where none is kept. */
  identityOf(target: string): string {
    const folder = dirname(this.pathFor(exists(target) ? followLinks(target) : target));
    const path = join(dirname(Deno.realPathSync(folder)), basename(followLinks(target)));
    return exists(join(folder, LOCK.toUpperCase())) ? path.normalize().toLowerCase() : path;
  }

  /** Removes an old sidecar on commit, unless a new one takes its place. */
  outdate(sidecar: string): void {
    this.#outdated.add(resolve(sidecar));
  }

  /** On commit, `target` is changed by a transaction in place of being replaced. */
  amend(target: string, begin: () => Promise<Transaction>): void {
    this.#amended.set(resolve(target), begin);
  }

  async commit(): Promise<void> {
    using open = new DisposableStack();
    const transactions: Transaction[] = [];
    // In one order, so that two runs never wait for each other.
    for (const target of [...this.#amended.keys()].sort()) {
      transactions.push(open.use(await this.#amended.get(target)!()));
    }
    for (const target of this.#reserved) requireReplaceable(target, this.options);
    await replaceAll(await this.#replacements(), async () => {
      for (const transaction of transactions) await transaction.commit();
    });
  }

  /** Throws away whatever was not committed. */
  discard(): void {
    for (const { path, lock } of this.#folders.values()) {
      lock.close();
      // What a virus scanner holds open is swept by a later run.
      succeeds(() => Deno.removeSync(path, { recursive: true }));
    }
    this.#folders.clear();
  }

  async #replacements(): Promise<Replacement[]> {
    const staged = [...this.#folders].flatMap(([parent, { path }]) =>
      Array.from(Deno.readDirSync(path), ({ name }) => [join(parent, name), join(path, name)])
    ).filter(([target]) => basename(target) !== LOCK && !this.#amended.has(target));
    const sources = new Map<string, string>();
    for (const [target, source] of staged) {
      for (const file of [target, ...this.#behindLinks(target)].map(followLinks)) {
        if (sources.has(file)) continue;
        sources.set(file, file === target ? source : this.#spare(file));
        if (file === target) continue;
        await touching("write", file, () => Deno.copyFile(source, sources.get(file)!));
      }
    }
    const removed = [...this.#outdated].flatMap((old) => [old, ...this.#behindLinks(old)])
      .filter((old) => exists(old) && !sources.has(followLinks(old)));
    // Removals come first: where case is ignored, an old a.PRJ is also the new a.prj.
    return [...removed.map((old) => [old]), ...sources]
      .map(([target, source]) => ({ target, source, backup: this.#spare(target) }));
  }

  /** A linked file's own sidecars would go stale, so they follow those of the link. */
  #behindLinks(sidecar: string): string[] {
    if (/\.qm[ld]$/i.test(sidecar) || this.#reserved.has(sidecar)) return [];
    return [...this.#reserved].flatMap((target) => besideLinked(target, sidecar) ?? [])
      .filter(exists);
  }

  /** An unused path on the disk of `target`. */
  #spare(target: string): string {
    return this.pathFor(join(dirname(target), `.spare-${this.#spares++}`));
  }
}

/** Commits what `write` staged if it succeeds, and nothing if it throws. */
export async function withStaging<T>(
  options: WriteOptions,
  write: (staging: Staging) => T | Promise<T>,
): Promise<T> {
  const staging = new Staging(options);
  try {
    const result = await write(staging);
    await staging.commit();
    return result;
  } finally {
    staging.discard();
  }
}

/** Removes what killed runs left: a staging folder whose lock nobody holds. */
function sweep(parent: string): void {
  for (const { name } of Deno.readDirSync(parent)) {
    if (!name.startsWith(STAGING_PREFIX)) continue;
    // It may be another user's, or another run may sweep it first.
    succeeds(() => {
      const lock = Deno.openSync(join(parent, name, LOCK), { write: true });
      const age = Date.now() - (lock.statSync().mtime?.getTime() ?? Date.now());
      const abandoned = age > ABANDONED_AFTER_MS && tryLock(lock);
      lock.close();
      if (abandoned) Deno.removeSync(join(parent, name), { recursive: true });
    });
  }
}

function tryLock(file: Deno.FsFile): boolean {
  try {
    return file.tryLockSync(true);
  } catch {
    return false; // Some network file systems have no locks.
  }
}
