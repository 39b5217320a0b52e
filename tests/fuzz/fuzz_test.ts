import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";
import { outputOf } from "../support/process.ts";

Deno.test("damaged files end in a result or a refusal (at length: deno task fuzz)", async () => {
  const args = ["run", "-A", join(ROOT, "tests/fuzz/main.ts"), "60"];
  const refused = (await outputOf(Deno.execPath(), args, { cwd: ROOT })).match(/\d+(?= of 60)/g);
  assert.equal(refused.length, 5);
  assert.ok(refused.every((count) => count > 0 && count < 60), `refused: ${refused}`);
});
