import { join } from "node:path";
import { ROOT } from "./needs.ts";

/** The arguments that make Deno run the command line of a checkout. */
export function cliOf(root) {
  return ["run", "-A", "-c", join(root, "deno.json"), join(root, "processing/main.ts")];
}

export const CLI = cliOf(ROOT);

export async function run(program, args, options = {}) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args, ...options }).output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** The output of a program that must succeed. */
export async function outputOf(program, args, options = {}) {
  const { code, stdout, stderr } = await run(program, args, options);
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} gave ${code}:\n${stdout}${stderr}`);
  return stdout;
}

export function terrarill(args, options = {}) {
  return run(Deno.execPath(), [...CLI, ...args], options);
}

/** Calls `body` with an empty folder, and removes it afterwards. */
export async function inFolder(body) {
  const folder = await Deno.makeTempDir({ prefix: "terrarill-test-" });
  try {
    return await body(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
