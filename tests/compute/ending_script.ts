// Uses a worker, leaves it waiting for a job, and reaches its end without calling exit.
import { sharedArray } from "../../src/compute/memory.ts";
import { partsDoneByWorkers, withPool } from "../../src/compute/pool.ts";
import { COUNTING } from "./counting_work.ts";

await withPool(
  { threads: 2 },
  COUNTING,
  { counts: sharedArray(Int32Array, 4096) },
  async (pool) => {
    while (partsDoneByWorkers() === 0) {
      pool.run("add", 4096, 1);
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  },
);
