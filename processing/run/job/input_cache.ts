// What a warm engine has read, kept for as long as each job asks for it and its files stay the same.
import { basename, dirname, join } from "node:path";
import type { Context } from "../../../src/core/context.ts";

interface Entry {
  readonly stamp: string;
  readonly value: unknown;
  readonly warnings: readonly string[];
}

export class InputCache {
  #last = new Map<string, Entry>();
  #current = new Map<string, Entry>();

  /** Frees what the last job that read anything did not ask for. */
  beginJob(): void {
    if (this.#current.size > 0) this.#last = this.#current, this.#current = new Map();
  }

  /** `how` tells apart the ways of reading one file. */
  async get(
    path: string,
    how: unknown,
    context: Context,
    load: (context: Context) => Promise<unknown>,
  ): Promise<unknown> {
    const stamp = stampOf(path), key = JSON.stringify(how);
    if (!stamp) return await load(context);
    let entry = this.#last.get(key);
    if (entry?.stamp !== stamp) {
      this.#last.delete(key);
      const warnings: string[] = [];
      entry = { stamp, warnings, value: await load(noting(context, warnings)) };
    }
    this.#current.set(key, entry);
    entry.warnings.forEach(context.warn);
    return entry.value;
  }
}

function noting(context: Context, warnings: string[]): Context {
  return {
    ...context,
    warn: (message) => void warnings.push(message),
    part: (...span) => noting(context.part(...span), warnings),
  };
}

/** Of a file and its sidecars. Unset where they cannot tell: a mosaic's tiles may lie anywhere. */
function stampOf(reference: string): string | undefined {
  const [path] = reference.split("|"), [stem] = basename(path).split(".");
  if (/\.vrt$/i.test(path)) return undefined;
  try {
    return [...Deno.readDirSync(dirname(path))].filter(({ name }) => name.startsWith(`${stem}.`))
      .map(({ name }) => {
        const { size, mtime, ino } = Deno.statSync(join(dirname(path), name));
        return [name, size, mtime?.getTime(), ino];
      }).sort().join();
  } catch {
    // Reading it will say why.
    return undefined;
  }
}
