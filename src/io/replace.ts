// Puts finished files in the place of old ones: all of them, or none.
import { basename, dirname, extname, join, resolve } from "node:path";
import { FileError } from "../core/errors.ts";
import { asFileError, exists, succeeds } from "./file_errors.ts";

/** How to write a file. */
export interface WriteOptions {
  /** Replace an existing file, or layer of a GeoPackage. Default: refuse. */
  overwrite?: boolean;
}

export interface Replacement {
  readonly target: string;
  /** The new file, on the target's disk. Without one, the target is removed. */
  readonly source?: string;
  /** Where the old file waits, in case it has to come back. */
  readonly backup: string;
}

// As Linux.
const MOST_LINKS = 40;

/** Refuses a target that is a folder, is locked, or exists when `overwrite` is off. */
export function requireReplaceable(target: string, { overwrite }: WriteOptions): void {
  if (!exists(target)) return;
  const file = followLinks(target);
  if (exists(file) && Deno.lstatSync(file).isDirectory) {
    throw new FileError(`Cannot write ${target}: it is a folder.`);
  }
  if (!overwrite) throw new FileError(`${target} exists already. Pass --overwrite to replace it.`);
  if (!exists(file)) return;
  try {
    if (!Deno.lstatSync(file).isFile) {
      throw new FileError(`Cannot write ${target}: it is a device or a pipe.`);
    }
    Deno.openSync(file, { write: true }).close();
    // Windows lets us write to a file that QGIS has open, but not rename it, even to its own name.
    const listed = asListed(file);
    Deno.renameSync(listed, listed);
  } catch (error) {
    throw asFileError(error, "write", target);
  }
}

/** Where case is ignored, a.QML finds a.qml, and a rename to that spelling would change its name. */
function asListed(file: string): string {
  let listed = file;
  // Some virtual drives of Windows cannot tell a real path.
  if (!Deno.lstatSync(file).isSymlink) succeeds(() => listed = Deno.realPathSync(file));
  return join(dirname(file), basename(listed));
}

/** The file that a symbolic link stands for, whether or not it exists. */
export function followLinks(path: string): string {
  let file = resolve(path);
  for (let links = 0; exists(file) && Deno.lstatSync(file).isSymlink; links++) {
    if (links === MOST_LINKS) throw new FileError(`Cannot write ${path}: its links form a loop.`);
    file = resolve(Deno.realPathSync(dirname(file)), Deno.readLinkSync(file));
  }
  return file;
}

/** What `sidecar` of the link at `path` is called beside the file that the link stands for. */
export function besideLinked(path: string, sidecar: string): string | undefined {
  const file = followLinks(path), stem = (of: string): string => basename(of, extname(of));
  const isSidecar = sidecar.startsWith(join(dirname(path), `${stem(path)}.`));
  if (file === path || !isSidecar || extname(file) !== extname(path)) return undefined;
  return join(dirname(file), stem(file) + basename(sidecar).slice(stem(path).length));
}

/** Makes the replacements in order, then calls `finish`. If any of that fails, all is undone. */
export async function replaceAll(
  replacements: readonly Replacement[],
  finish: () => Promise<void>,
): Promise<void> {
  const undo: (() => void)[] = [];
  try {
    for (const replacement of replacements) replace(replacement, undo);
    await finish();
  } catch (error) {
    for (const step of undo.reverse()) succeeds(step);
    throw error;
  }
}

function replace({ target, source, backup }: Replacement, undo: (() => void)[]): void {
  try {
    const replaces = exists(target);
    if (replaces) {
      const listed = asListed(target);
      if (source) succeeds(() => Deno.chmodSync(source, Deno.statSync(target).mode!));
      // With a second name, the old file stays in place until the very rename. FAT has none.
      if (!source || !succeeds(() => Deno.linkSync(target, backup))) {
        Deno.renameSync(target, backup);
      }
      undo.push(() => Deno.renameSync(backup, listed));
    }
    if (!source) return;
    Deno.renameSync(source, target);
    if (!replaces) undo.push(() => Deno.removeSync(target));
  } catch (error) {
    throw asFileError(error, "write", target);
  }
}
