import { CancelledError, ParameterError, ResourceError } from "./errors.ts";

/** How to run. None of these changes a result. */
export interface RunOptions {
  /** Threads to use. Default: one for each core. */
  threads?: number;
  /** Cap on working memory, in bytes. Default: four fifths of what the machine has free. */
  memory?: number;
  /** Abort it to cancel the run, which then rejects with a `CancelledError`. */
  signal?: AbortSignal;
  /** Called with a fraction that rises from 0 to 1, and the name of the current stage. */
  onProgress?: (fraction: number, stage: string) => void;
  /** Called with each warning. Default: `console.warn`. */
  onWarning?: (message: string) => void;
}

/** What a computation knows of its run. */
export interface Context {
  readonly threads: number;
  readonly memory: number;
  /** Reports progress, lets timers and signals run, and throws once cancelled. Cheap: call it often. */
  progress(fraction: number, stage?: string): Promise<void>;
  /** Tells the user something, once. */
  warn(message: string): void;
  /** Refuses work that cannot fit. `what` is the subject of the message: "A grid of 9 × 9 cells". */
  requireMemory(bytes: number, what: string): void;
  /** A context whose progress from 0 to 1 fills the given part of this one's. */
  part(from: number, to: number, stage?: string): Context;
}

// Awaiting a promise alone never lets a timer or a signal handler run.
const YIELD_INTERVAL_MS = 50;
const MAX_THREADS = 256;
const FALLBACK_MEMORY = 4 * 2 ** 30;

export function createContext(options: RunOptions = {}): Context {
  const { signal, onProgress, onWarning = console.warn } = options;
  const threads = options.threads ?? Math.min(navigator.hardwareConcurrency, MAX_THREADS);
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS) {
    throw new ParameterError(
      `threads must be a whole number from 1 to ${MAX_THREADS}; found ${threads}.`,
    );
  }
  const memory = options.memory ?? defaultMemory();
  if (!(memory > 0)) throw new ParameterError(`memory must be above 0 bytes; found ${memory}.`);

  const warned = new Set<string>();
  let lastYield = performance.now();
  let reported = -1;
  let reportedStage = "";

  async function report(fraction: number, stage: string): Promise<void> {
    if (
      fraction >= reported + 0.002 || (fraction === 1 && reported < 1) || stage !== reportedStage
    ) {
      reported = Math.max(reported, fraction);
      reportedStage = stage;
      onProgress?.(reported, stage);
    }
    if (performance.now() - lastYield > YIELD_INTERVAL_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      lastYield = performance.now();
    }
    if (signal?.aborted) throw new CancelledError();
  }

  function span(start: number, end: number, name: string): Context {
    const at = (fraction: number): number =>
      fraction >= 1 ? end : start + (end - start) * (fraction > 0 ? fraction : 0);
    return {
      threads,
      memory,
      progress: (fraction, stage) => report(at(fraction), name = stage ?? name),
      part: (from, to, stage) => span(at(from), at(to), stage ?? name),
      warn(message: string): void {
        if (!warned.has(message)) onWarning(message);
        warned.add(message);
      },
      requireMemory(bytes: number, what: string): void {
        if (bytes <= memory) return;
        throw new ResourceError(
          `${what} needs about ${formatBytes(bytes)} of memory, but the limit is ` +
            `${formatBytes(memory)} (--memory).`,
        );
      },
    };
  }
  return span(0, 1, "");
}

function defaultMemory(): number {
  const permitted = Deno.permissions.querySync({ name: "sys", kind: "systemMemoryInfo" });
  if (permitted.state !== "granted") return FALLBACK_MEMORY;
  const { available, free } = Deno.systemMemoryInfo();
  return Math.floor(0.8 * Math.max(available, free)) || FALLBACK_MEMORY;
}

export function formatBytes(bytes: number): string {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}
