// Left to itself, V8 lets dead arrays and a young generation of 64 MB pile up, far past a cap on memory.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

// Of the 150 MB that the runtime may take besides the cap. The rest is for what one interval adds.
const RUNTIME_BYTES = 110 * 2 ** 20;
const INTERVAL_MS = 20;
// Where the memory is in use and not garbage, collecting takes no more than this share of the time.
const MOST_TIME = 0.2;

let gc: ((options: object) => void) | undefined;

/** The last resort also hands pages back to the system, at the price of compiled code. */
export function collectGarbage(flavor: "regular" | "last-resort" = "regular"): void {
  if (!gc) {
    setFlagsFromString("--expose-gc");
    gc = runInNewContext("globalThis.gc");
  }
  gc?.({ type: "major", execution: "sync", flavor });
}

/** Collects if the process has outgrown a cap on working memory. */
export function collectAbove(memory: number): void {
  if (Deno.memoryUsage().rss > memory + RUNTIME_BYTES) collectGarbage("last-resort");
}

/** Keeps doing so whenever a computation yields, for the life of the process. */
export function watchGarbage(memory: number): void {
  const start = performance.now();
  collectAbove(memory);
  const pause = Math.max(INTERVAL_MS, (performance.now() - start) * (1 / MOST_TIME - 1));
  Deno.unrefTimer(setTimeout(() => watchGarbage(memory), pause));
}
