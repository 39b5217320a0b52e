// Stand-ins for the file systems of other platforms, made by wrapping Deno's calls.
import { basename, dirname, join, resolve } from "node:path";

const ONE_PATH =
  "lstat stat open create remove chmod readFile readTextFile writeFile writeTextFile";
const TWO_PATHS = "rename link copyFile";
const { readDirSync } = Deno;

/** Runs `body` while `wrap(name, paths)` sees each call, and returns the paths to use. */
export async function withFileSystem(wrap, body) {
  const originals = {};
  for (const [count, names] of [[1, ONE_PATH], [2, TWO_PATHS]]) {
    for (const name of names.split(" ")) {
      for (const key of [name, `${name}Sync`]) {
        const original = originals[key] = Deno[key];
        const call = (...args) =>
          args[0] instanceof URL
            ? original(...args)
            : original(...wrap(name, args.slice(0, count)), ...args.slice(count));
        // deno-lint-ignore require-await
        Deno[key] = key === name ? async (...args) => call(...args) : call;
      }
    }
  }
  try {
    return await body();
  } finally {
    Object.assign(Deno, originals);
  }
}

/** As on Windows and macOS: any spelling finds a file, which keeps the one it was made with. */
export function ignoringCase(_name, paths) {
  return paths.map((path) => {
    const same = [...readDirSync(dirname(path))]
      .find(({ name }) => name.toLowerCase() === basename(path).toLowerCase());
    return same ? join(dirname(path), same.name) : path;
  });
}

/** As on Windows while QGIS shows the files in `held`: they open, but do not move or go. */
export function holding(held) {
  return (name, paths) => {
    if (["rename", "remove"].includes(name) && paths.some((path) => held.has(resolve(path)))) {
      throw Object.assign(new Error("Used by another process. (os error 32)"), { code: "EBUSY" });
    }
    return paths;
  };
}

/** As on FAT, where a file has one name. */
export function withoutLinks(name, paths) {
  if (name === "link") throw Object.assign(new Error("(os error 1)"), { code: "EPERM" });
  return paths;
}
