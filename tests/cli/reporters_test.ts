import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";
import { run } from "../support/process.ts";

/** What a pipe gets from a run that reports once a second, on a clock of our own. */
async function piped(seconds, quiet) {
  const script = `
    import { textReporter } from "./processing/cli/reporters.ts";
    let now = 0;
    performance.now = () => now;
    const reporter = textReporter(${quiet});
    for (; now <= ${seconds * 1000}; now += 1000) reporter.progress(now / 20000, "Eroding");`;
  const args = ["eval", "-c", join(ROOT, "deno.json"), script];
  const { stdout, stderr } = await run(Deno.execPath(), args, { cwd: ROOT });
  return [stdout, stderr];
}

Deno.test("a long run shows signs of life in a pipe; a short or quiet one does not", async () => {
  assert.deepEqual(await piped(12, false), ["", " 25% Eroding\n 50% Eroding\n"]);
  assert.deepEqual(await piped(4, false), ["", ""]);
  assert.deepEqual(await piped(12, true), ["", ""]);
});
