// The warm engine: one job after another from standard input, with workers and inputs kept between.
import { collectGarbage } from "../../src/compute/garbage.ts";
import { keepWorkers } from "../../src/compute/pool.ts";
import { createContext } from "../../src/core/context.ts";
import { runCatalogJob } from "../catalog.ts";
import { InputCache } from "../run/job/input_cache.ts";
import { emit, explain, jsonEvents } from "./reporters.ts";
import { inputLines, jobOf, requestOf } from "./stdin_job.ts";

// V8 does not count shared arrays toward a collection, so one is forced after so much growth.
const MOST_GROWTH = 2 ** 25;

/** Returns when standard input has ended, or `signal` is aborted, and no job runs any more. */
export async function serve(signal: AbortSignal): Promise<void> {
  const inputs = new InputCache(), open = new Map<AbortController, unknown>();
  const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
  let queue = Promise.resolve(), least = Deno.memoryUsage().rss;
  keepWorkers();

  async function perform(request: Record<string, unknown>, own: AbortController): Promise<void> {
    const { progress: onProgress, warning: onWarning, result, error } = jsonEvents(request.id);
    try {
      const job = jobOf(request);
      const context = createContext({ ...job, signal: own.signal, onProgress, onWarning });
      if (own.signal.aborted) await context.progress(0);
      inputs.beginJob();
      result(await runCatalogJob({ ...job, inputs }, context));
    } catch (cause) {
      error(...explain(cause));
    }
    open.delete(own);
    // Pages go back only some time after a collection, so growth counts from the least since then.
    const { rss } = Deno.memoryUsage();
    least = Math.min(least, rss);
    if (rss < least + MOST_GROWTH) return;
    collectGarbage();
    least = rss;
  }

  async function listen(): Promise<void> {
    for await (const line of inputLines()) {
      try {
        const request = line.trim() ? requestOf(line) : { cancel: [] };
        if ("cancel" in request) {
          open.forEach((id, own) => [request.cancel].flat().includes(id) && own.abort());
          continue;
        }
        const own = new AbortController();
        open.set(own, request.id);
        queue = queue.then(() => perform(request, own));
      } catch (cause) {
        const [code, message] = explain(cause);
        emit("error", { code, message });
      }
    }
  }

  await Promise.race([listen(), ended]);
  for (const own of open.keys()) own.abort();
  await queue;
}
