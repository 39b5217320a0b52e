import { ResourceError } from "../../mod.ts";
import { createArena, sharedArray } from "../../src/compute/memory.ts";
import { partsDoneByWorkers, withPool } from "../../src/compute/pool.ts";
import { assert, assertFails } from "../support/assert.ts";
import { run } from "../support/process.ts";
import { COUNTING } from "./counting_work.ts";

Deno.test("every part of every job runs exactly once while workers join", async () => {
  const counts = sharedArray(Int32Array, 37);
  await withPool({ threads: 4 }, COUNTING, { counts }, async (pool) => {
    for (let round = 0; round < 30; round++) {
      for (let job = 0; job < 100; job++) pool.run("add", counts.length, 2);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  });
  assert.deepEqual(new Set(counts), new Set([6000]));
});

Deno.test("a task's error reaches the caller", async () => {
  const fail = () => withPool({ threads: 2 }, COUNTING, {}, (pool) => pool.run("fail", 8));
  await assertFails(fail, Error, /part three failed/);
});

Deno.test("an arena past 4 GiB is refused before it is allocated", async () => {
  await assertFails(() => createArena({ z: [Float32Array, 2 ** 30] }), ResourceError, /4 GiB/);
});

/** Runs jobs until a worker has done a part, and returns how many rounds that took. */
async function untilHelped(pool) {
  const before = partsDoneByWorkers();
  for (let round = 1; round < 20_000; round++) {
    pool.run("add", 4096, 1);
    if (partsDoneByWorkers() > before) return round;
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  assert.fail("no worker took part");
}

Deno.test("one worker serves nested works and later ones, each with its own data", async () => {
  const [outer, inner, later] = [0, 1, 2].map(() => sharedArray(Int32Array, 4096));
  const Real = Worker;
  let started = 0;
  globalThis.Worker = class extends Real {
    constructor(...args) {
      super(...args);
      started++;
    }
  };
  const two = (counts, body) => withPool({ threads: 2 }, COUNTING, { counts }, body);
  try {
    const rounds = await two(outer, async (pool) => {
      const nested = await two(inner, untilHelped);
      return [await untilHelped(pool), nested];
    });
    rounds.push(await two(later, untilHelped));
    const counted = [outer, inner, later].map((counts) => [...new Set(counts)]);
    assert.deepEqual(counted, rounds.map((round) => [round]));
    assert.ok(started <= 1, `${started} workers started`);
  } finally {
    globalThis.Worker = Real;
  }
});

Deno.test("a script that used workers ends by itself", async () => {
  const script = import.meta.resolve("./ending_script.ts"), abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), 30_000);
  const { code } = await run(Deno.execPath(), ["run", "-A", script], { signal: abort.signal });
  clearTimeout(timer);
  assert.equal(code, 0);
});
