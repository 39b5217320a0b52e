/** Functions that each do one part of a job. Parts must not depend on each other. */
export type Tasks = Record<string, (part: number, ...args: number[]) => void>;

/** One task of one work, in `parts` parts, for the first `workers` of the pool and the caller. */
export interface PoolJob {
  readonly work: number;
  readonly task: number;
  readonly parts: number;
  readonly workers: number;
  readonly args: readonly number[];
}

const UNCLAIMED = 0, UNFINISHED = 1, PARTS = 2, WORK = 3, TASK = 4, ARG_COUNT = 5, WORKERS = 6;
const FAILURE_BYTES = 7, BELL = 8, MESSAGES = 9, HELPED = 10, CLOSED = 11;
const ARGS_AT = 64, MAX_ARGS = 16;
const FAILURE_AT = ARGS_AT + 8 * MAX_ARGS, MAX_FAILURE_BYTES = 2048;
// Looking again is cheaper than sleeping when the next job is microseconds away.
const SPINS = 2000;

/** The shared memory through which one thread posts a job and every thread claims its parts. */
export class JobQueue {
  readonly buffer: SharedArrayBuffer;
  readonly #words: Int32Array;
  readonly #args: Float64Array;
  readonly #failure: Uint8Array;

  constructor(buffer: SharedArrayBuffer = new SharedArrayBuffer(FAILURE_AT + MAX_FAILURE_BYTES)) {
    this.buffer = buffer;
    this.#words = new Int32Array(buffer, 0, ARGS_AT / 4);
    this.#args = new Float64Array(buffer, ARGS_AT, MAX_ARGS);
    this.#failure = new Uint8Array(buffer, FAILURE_AT);
  }

  /** Posts a job, works on it, and returns when it is done: with the parts that workers did. */
  run({ work, task, parts, workers, args }: PoolJob, tasks: Tasks[string][]): number {
    const words = this.#words;
    this.#args.set(args);
    words.set([parts, work, task, args.length, workers, 0], PARTS);
    Atomics.store(words, HELPED, 0);
    Atomics.store(words, UNFINISHED, parts);
    Atomics.store(words, UNCLAIMED, parts);
    this.#ring();
    for (let part; (part = this.#claim()) >= 0;) this.#perform(part, tasks);
    for (let left; (left = Atomics.load(words, UNFINISHED)) > 0;) this.#wait(UNFINISHED, left);
    if (words[FAILURE_BYTES] === 0) return Atomics.load(words, HELPED);
    throw new Error(new TextDecoder().decode(this.#failure.slice(0, words[FAILURE_BYTES])));
  }

  /** Wakes the workers to read a message, which they cannot while they wait for a job. */
  announceMessage(): void {
    Atomics.add(this.#words, MESSAGES, 1);
    this.#ring();
  }

  /** Makes `serve` return. Deno cannot terminate a worker while it waits for a job. */
  close(): void {
    Atomics.store(this.#words, CLOSED, 1);
    this.#ring();
  }

  /** A worker's life. `read` returns once it has read so many messages. */
  async serve(
    worker: number,
    read: (messages: number) => Promise<void>,
    works: ReadonlyMap<number, Tasks[string][]>,
  ): Promise<void> {
    const words = this.#words;
    for (let messages = -1;;) {
      const bell = Atomics.load(words, BELL);
      if (Atomics.load(words, CLOSED)) return;
      if (messages !== (messages = Atomics.load(words, MESSAGES))) await read(messages);
      for (let part; worker < Atomics.load(words, WORKERS) && (part = this.#claim()) >= 0;) {
        // The job is read only after the claim: it cannot change until this part is finished.
        if (!works.has(words[WORK])) await read(Atomics.load(words, MESSAGES));
        Atomics.add(words, HELPED, 1);
        this.#perform(part, works.get(words[WORK])!);
      }
      this.#wait(BELL, bell);
    }
  }

  #ring(): void {
    Atomics.add(this.#words, BELL, 1);
    Atomics.notify(this.#words, BELL);
  }

  #claim(): number {
    const words = this.#words;
    for (let left; (left = Atomics.load(words, UNCLAIMED)) > 0;) {
      if (Atomics.compareExchange(words, UNCLAIMED, left, left - 1) === left) {
        return words[PARTS] - left;
      }
    }
    return -1;
  }

  #perform(part: number, tasks: Tasks[string][]): void {
    const words = this.#words;
    try {
      tasks[words[TASK]](part, ...this.#args.subarray(0, words[ARG_COUNT]));
    } catch (error) {
      const text = (error instanceof Error && error.stack) || `A task failed: ${error}`;
      const bytes = new TextEncoder().encode(text).subarray(0, MAX_FAILURE_BYTES);
      if (Atomics.compareExchange(words, FAILURE_BYTES, 0, bytes.length) === 0) {
        this.#failure.set(bytes);
      }
    }
    if (Atomics.sub(words, UNFINISHED, 1) === 1) Atomics.notify(words, UNFINISHED);
  }

  #wait(word: number, value: number): void {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(this.#words, word) !== value) return;
    Atomics.wait(this.#words, word, value);
  }
}
