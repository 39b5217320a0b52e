// Every length of every algorithm takes a unit.
import { hexGrid, ParameterError } from "../../mod.ts";
import { loadSpecs } from "../../processing/catalog.ts";
import { checkArguments, withinLimits } from "../../processing/declaration/parameters.ts";
import { assert, assertFails } from "../support/assert.ts";

const read = (parameter, it, more = {}) =>
  checkArguments({ id: "x", parameters: { it: parameter, ...more.parameters } }, {
    it,
    ...more.args,
  }).it;
const inUnit = (unit, text) => read({ kind: "number", unit }, text);

Deno.test("units convert by their legal definitions", async () => {
  const cases = [
    ["m", "6mi", 9656.064],
    ["m", "6 Miles", 9656.064],
    ["m", "1.1km", 1100],
    ["m", "−500ft", -152.4],
    ["m", "3937us-ft", 1200],
    ["m", "1e3m", 1000],
    ["m", "1e3", 1000],
    ["mm", "0.5in", 12.7],
    ["m²", "2km2", 2e6],
    ["m²", "1 mi²", 2589988.110336],
    ["m²", "640acres", 2589988.110336],
    ["m²", "3ha", 30000],
    ["m/yr", "2mm/yr", 0.002],
    ["mm/yr", "30in", 762],
  ];
  for (const [unit, text, value] of cases) assert.equal(inUnit(unit, text), value, text);
  assert.equal((await hexGrid({ hexSize: "6mi", cols: 2 })).report.hexSize, 9656.064);
});

Deno.test("a unit of another kind is refused, and limits count after converting", async () => {
  const wrong = [["m", "6kg"], ["m", "mi"], ["m", "2km2"], ["m²", "2km"], ["m", "1m/yr"]];
  for (const [unit, text] of [...wrong, ["m", "1,5km"], ["°", "5m"], ["", "5km"]]) {
    await assertFails(() => inUnit(unit, text), ParameterError, /must be a number/);
  }
  const limited = { kind: "number", unit: "m", max: 100 };
  await assertFails(() => read(limited, "1km"), ParameterError, /at most 100/);
});

Deno.test("every parameter in metres takes feet", async () => {
  let count = 0;
  for (const { parameters } of await loadSpecs()) {
    for (const parameter of Object.values(parameters)) {
      const [choice, metres] = parameter.metresIf ?? [];
      if (parameter.unit !== "m" && !choice) continue;
      const feet = [1, 1e2, 1e4, 1e6].find((it) => withinLimits(parameter, it * 0.3048));
      const more = choice &&
        { parameters: { [choice]: parameters[choice] }, args: { [choice]: metres } };
      assert.ok(Math.abs(read(parameter, `${feet}ft`, more) / feet - 0.3048) < 1e-12);
      if (choice) await assertFails(() => read(parameter, "9ft"), ParameterError);
      count++;
    }
  }
  assert.ok(count > 20);
});
