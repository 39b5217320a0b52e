#!/usr/bin/env node
// The `terrarill` command of an npm install: runs the TypeScript in place with the Deno beside it.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

/** @param {string} path */
const own = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @returns {string[]} The program, and its first arguments. */
function findDeno() {
  try {
    const wrapper = createRequire(import.meta.url).resolve("deno/bin.cjs");
    const program = join(dirname(wrapper), process.platform === "win32" ? "deno.exe" : "deno");
    // The wrapper passes no signals on, but it puts the program in place if npm ran no scripts.
    return existsSync(program) ? [program] : [process.execPath, wrapper];
  } catch {
    return ["deno"];
  }
}

const [deno, ...first] = findDeno();
const args = [...first, "run", "-A", "--quiet", "--config", own("../deno.json"), own("main.ts")];
const engine = spawn(deno, [...args, ...process.argv.slice(2)], { stdio: "inherit" });
if (process.platform === "win32") {
  // The console tells the engine too. A signal from here would kill it before it had tidied up.
  for (const signal of ["SIGINT", "SIGBREAK"]) process.on(signal, () => {});
} else {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => engine.kill(signal));
}
engine.on(
  "exit",
  (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGTERM"]),
);
engine.on("error", () => {
  console.error("Error: Terrarill needs Deno. Install it with: npm install --global deno");
  process.exit(1);
});
