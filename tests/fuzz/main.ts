// Feeds our parsers damaged copies of our own files: `[rounds] [first seed] [target…]`.
// Each must end in a result or a TerrarillError, soon and in little memory.
import { TerrarillError } from "../../mod.ts";
import { randomSequence } from "../../src/core/numeric/random.ts";
import { inFolder } from "../support/process.ts";
import { TARGETS } from "./targets.ts";

const [rounds = 5000, first = 0] = Deno.args.slice(0, 2).map(Number);
const names = Deno.args.length > 2 ? Deno.args.slice(2) : Object.keys(TARGETS);
const watchdog = new Worker(import.meta.resolve("./watchdog.ts"), { type: "module" });
const faults = new Set();

for (const name of names) {
  await inFolder(async (folder) => {
    // A damaged plan may name any relative path.
    const home = Deno.cwd();
    Deno.chdir(folder);
    watchdog.postMessage(`Preparing ${name}`);
    const attempt = await TARGETS[name](folder);
    let refused = 0, slowest = [0], peak = [0];
    for (let seed = first; seed < first + rounds; seed++) {
      const again = `deno task fuzz 1 ${seed} ${name}`, start = performance.now();
      const before = Deno.memoryUsage().rss;
      watchdog.postMessage(again);
      try {
        await attempt(picker(seed));
      } catch (error) {
        const kind = `${name} ${error.stack?.match(/^ +at .*/m)}`;
        if (error instanceof TerrarillError) refused++;
        else if (faults.size < faults.add(kind).size) console.error(again, error.stack);
      }
      const took = Math.round(performance.now() - start);
      const grew = Math.round((Deno.memoryUsage().rss - before) / 1e6);
      if (took > slowest[0]) slowest = [took, seed];
      if (grew > peak[0]) peak = [grew, seed];
    }
    Deno.chdir(home);
    console.log(
      `${name}: ${refused} of ${rounds} refused; at most ${slowest.join(" ms, seed ")}; ` +
        `at most ${peak.join(" MB more, seed ")}`,
    );
  });
}
Deno.exit(faults.size ? 1 : 0);

function picker(seed) {
  const random = randomSequence(seed, "fuzz");
  return (count) => Math.floor(count * random());
}
