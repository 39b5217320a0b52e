// Workers change no bit. Small inputs never wake one, so these are large, and the workers counted.
import { readdirSync } from "node:fs";
import * as library from "../../mod.ts";
import { camelCase } from "../../processing/declaration/names.ts";
import { ALGORITHM_IDS } from "../../processing/registry.ts";
import { takeWorkerTally } from "../../src/compute/pool.ts";
import { assert } from "../support/assert.ts";
import { QUIET } from "../support/terrain.ts";
import { differences } from "./differences.ts";
import { largeExampleOf } from "./example.ts";

// Nobody waits for a worker, so a short run may end before one joins. The next finds it awake.
const MOST_TRIES = 100;
const checks = new Map();

/** Compares runs on 1, 2 and 7 threads, and returns the works that the algorithm shared. */
async function check(id) {
  const algorithm = library[camelCase(id)], { spec } = algorithm, args = await largeExampleOf(id);
  // Pictures are drawn from the other outputs, on one thread.
  const outputs = Object.keys(spec.outputs).filter((name) => spec.outputs[name].kind !== "picture");
  const resultOn = (threads) => algorithm(args, { ...QUIET, outputs, threads });
  const shared = [];
  let expected;
  for (const threads of [2, 7]) {
    const helped = new Set();
    for (let tries = 1;; tries++) {
      takeWorkerTally();
      const result = await resultOn(threads), tally = takeWorkerTally();
      if (tally.size === 0) return shared;
      expected ??= await resultOn(1);
      const differing = await differences(spec, result, expected);
      assert.deepEqual(differing, [], `${differing} changed on ${threads} threads`);
      for (const [work, parts] of tally) if (parts > 0) helped.add(work);
      const idle = [...tally.keys()].filter((work) => !helped.has(work));
      if (idle.length === 0) break;
      assert.ok(tries < MOST_TRIES, `no worker did a part of ${idle} on ${threads} threads`);
    }
    shared.push(...helped);
  }
  return shared;
}

function checked(id) {
  return checks.get(id) ?? checks.set(id, check(id)).get(id);
}

for (const id of ALGORITHM_IDS) {
  Deno.test(`${id} gives the same bits on 1, 2 and 7 threads`, async () => void await checked(id));
}

Deno.test("workers did parts of every work in those runs", async () => {
  const src = new URL("../../src/", import.meta.url), shared = [];
  for (const id of ALGORITHM_IDS) shared.push(...await checked(id).catch(() => []));
  // The work of src/io is reading, which no algorithm does.
  const works = readdirSync(src, { recursive: true })
    .filter((path) => path.endsWith(".ts") && !/^io\b/.test(path))
    .map((path) => new URL(path, src))
    .filter((url) => Deno.readTextFileSync(url).includes("url: import.meta.url"));
  assert.ok(works.length > 0);
  const missed = works.map(String).filter((work) => !shared.includes(work));
  assert.deepEqual(missed, [], `Give an example a larger \`large\`, to reach ${missed}.`);
});
