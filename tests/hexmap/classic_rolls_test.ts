import * as library from "../../mod.ts";
import recorded from "../compat/classic_rolls_v1.json" with { type: "json" };
import { assert } from "../support/assert.ts";
import { classicRolls } from "./classic_rolls.ts";

Deno.test("a seed rolls the map that it rolled in the first release", async () => {
  assert.deepEqual(await classicRolls(library), recorded);
});
