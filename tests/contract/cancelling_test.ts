// A cancelled run stops inside its kernel, not when the kernel has finished.
import * as library from "../../mod.ts";
import { camelCase } from "../../processing/declaration/names.ts";
import { ALGORITHM_IDS } from "../../processing/registry.ts";
import { assert, assertFails } from "../support/assert.ts";
import { QUIET } from "../support/terrain.ts";
import { exampleOf, largeExampleOf } from "./example.ts";

// `defineAlgorithm` itself checks at 0, and from here on.
const KERNEL_END = 0.95;

/** The fractions that the kernel reported; it is cancelled at the first from `cancelAt`. */
async function kernelChecks(id, args, cancelAt = Infinity) {
  const abort = new AbortController(), fractions = [];
  const onProgress = (fraction) => {
    fractions.push(fraction);
    if (fraction >= cancelAt) abort.abort();
  };
  const run = () =>
    library[camelCase(id)](args, { ...QUIET, threads: 1, signal: abort.signal, onProgress });
  if (cancelAt === Infinity) await run();
  else {
    await assertFails(run, library.CancelledError);
    assert.deepEqual(fractions.filter((it) => it >= cancelAt), [cancelAt], "it went on");
  }
  return [...new Set(fractions)].filter((fraction) => fraction > 0 && fraction < KERNEL_END);
}

for (const id of ALGORITHM_IDS) {
  Deno.test(`${id} can be cancelled early and late in its kernel`, async () => {
    let args = await exampleOf(id), checks = await kernelChecks(id, args);
    if (checks.length < 2) checks = await kernelChecks(id, args = await largeExampleOf(id));
    const late = checks.find((fraction) => fraction > KERNEL_END / 2);
    assert.ok(checks.length >= 2 && late, `the kernel calls progress only at [${checks}]`);
    for (const cancelAt of [checks[0], late]) await kernelChecks(id, args, cancelAt);
  });
}
