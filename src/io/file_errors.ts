import { FileError, TerrarillError } from "../core/errors.ts";

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file is larger than the system allows",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of its path is not a folder",
  ENAMETOOLONG: "its name is too long",
  ELOOP: "its links form a loop",
  EBUSY: "another program has it open. Close it there",
  EIO: "the disk reported an error",
};

/** A system error as a `FileError` that names the file. Any other error stays as it is. */
export function asFileError(error: unknown, verb: "read" | "write", path: string): unknown {
  if (!(error instanceof Error) || error instanceof TerrarillError) return error;
  const code = String((error as { code?: unknown }).code);
  const fromSystem = error instanceof Deno.errors.NotCapable ||
    /\(os error \d+\)/.test(error.message);
  if (!(code in REASONS) && !fromSystem) return error;
  const reason = REASONS[code] ?? error.message.replace(/ \(os error.*/s, "");
  return new FileError(`Cannot ${verb} ${path}: ${reason}.`, { cause: error });
}

/** Runs `action`, and turns its system errors into `FileError`s that name `path`. */
export async function touching<T>(
  verb: "read" | "write",
  path: string,
  action: () => T | Promise<T>,
): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw asFileError(error, verb, path);
  }
}

export function readBytes(path: string): Promise<Uint8Array> {
  return touching("read", path, () => Deno.readFile(path));
}

export function exists(path: string): boolean {
  return succeeds(() => Deno.lstatSync(path));
}

export function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
