// One pool of workers for the process. It outlasts a call, so the next finds its threads warm.
import type { Context } from "../core/context.ts";
import { JobQueue, type Tasks } from "./job_queue.ts";
import { sharedBytes } from "./memory.ts";
import type { Message, Opening, Welcome } from "./worker.ts";

export type { Tasks };

/**
 * Work that several threads can share. `url` is the `import.meta.url` of a module whose default
 * export is `createTasks`; each thread calls it once with the same shared data.
 */
export interface Work<Shared, T extends Tasks> {
  readonly url: string;
  readonly createTasks: (shared: Shared) => T;
}

/** The pool, as one work sees it. */
export interface Pool<T extends Tasks> extends Disposable {
  /** Calls `task(part, ...args)` for each part below `parts`, in any order, and waits for all. */
  run(task: keyof T & string, parts: number, ...args: number[]): void;
}

// A worker keeps a script from exiting, so an idle one is ended.
const IDLE_MS = 200;
// A worker makes too little garbage for V8 to collect the arrays that it was shown. Ending it does.
const MOST_STALE_BYTES = 2 ** 26;

const open = new Map<number, Opening>(), helped = new Map<string, number>();
let queue = new JobQueue(), workers: Worker[] = [], messages = 0, staleBytes = 0;
let keepsWorkers = false, works = 0, idle: ReturnType<typeof setTimeout> | undefined;

/**
 * Shares a work among `threads` threads, the calling one included, until it is disposed of; pass 1
 * for jobs too small to repay waking a worker. Nobody waits for a worker: it joins in when it is
 * ready. `shared` is cloned, so the arrays that tasks write must come from `sharedArray` or an arena.
 */
export function openPool<Shared, T extends Tasks>(
  { threads }: Pick<Context, "threads">,
  { url, createTasks }: Work<Shared, T>,
  shared: Shared,
): Pool<T> {
  const work = works++, helpers = Math.max(0, threads - 1);
  const named = createTasks(shared), names = Object.keys(named), tasks = Object.values(named);
  if (helpers > 0) share({ work, url, shared }, helpers);
  return {
    run(name, parts, ...args): void {
      if (helpers === 0 || parts === 1) {
        for (let part = 0; part < parts; part++) named[name](part, ...args);
        return;
      }
      hire(helpers);
      const task = names.indexOf(name);
      const done = queue.run({ work, task, parts, workers: helpers, args }, tasks);
      helped.set(url, (helped.get(url) ?? 0) + done);
    },
    [Symbol.dispose](): void {
      if (open.delete(work)) forget(work, sharedBytes(shared));
    },
  };
}

/** Calls `body` with an open pool, as a `using` block would. */
export async function withPool<Shared, T extends Tasks, Result>(
  threads: Pick<Context, "threads">,
  work: Work<Shared, T>,
  shared: Shared,
  body: (pool: Pool<T>) => Result | Promise<Result>,
): Promise<Result> {
  using pool = openPool(threads, work, shared);
  return await body(pool);
}

/** Idle workers stay, for a process that waits for more jobs and ends by itself. */
export function keepWorkers(): void {
  keepsWorkers = true;
}

/** How many parts workers have done so far, which shows whether a run used them. */
export function partsDoneByWorkers(): number {
  return helped.values().reduce((sum, parts) => sum + parts, 0);
}

/** The same by `url`, for each work that was offered to workers; then the count starts afresh. */
export function takeWorkerTally(): Map<string, number> {
  const tally = new Map(helped);
  helped.clear();
  return tally;
}

/** The rows of one of `parts` nearly equal bands: from `first` up to, but not including, `end`. */
export function rowBand(rows: number, part: number, parts: number): [first: number, end: number] {
  return [Math.floor(rows * part / parts), Math.floor(rows * (part + 1) / parts)];
}

function share(opening: Opening, helpers: number): void {
  clearTimeout(idle);
  send(opening);
  open.set(opening.work, opening);
  hire(helpers);
}

function hire(count: number): void {
  while (workers.length < count) {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const known = { missed: messages, open: [...open.values()] };
    worker.postMessage({ queue: queue.buffer, worker: workers.length, ...known } satisfies Welcome);
    workers.push(worker);
  }
}

function send(message: Message): void {
  for (const worker of workers) worker.postMessage(message);
  messages++;
  queue.announceMessage();
}

function forget(work: number, bytes: number): void {
  staleBytes += bytes;
  if (staleBytes > MOST_STALE_BYTES) return dismiss();
  send(work);
  if (open.size === 0 && !keepsWorkers) idle = setTimeout(dismiss, IDLE_MS);
}

function dismiss(): void {
  queue.close();
  for (const worker of workers) worker.terminate();
  // A new queue, since a worker may take a moment to stop.
  queue = new JobQueue(), workers = [], messages = staleBytes = 0;
}
