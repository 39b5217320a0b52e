import { breachDepressions, fillDepressions } from "../../mod.ts";
import { randomAt } from "../../src/core/numeric/random.ts";
import { assert, assertClose, assertSameValues } from "../support/assert.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import {
  assertNoPitOrFlat,
  cellAreas,
  dammedValley,
  forAwkwardDems,
  priorityFlood,
  sum,
  terrainFor,
} from "../hydrology/reference.ts";

const pit = rasterOf(utmGrid(5, 5), (col, row) => col === 2 && row === 2 ? 1 : 10);

Deno.test("a pit is filled to its rim, and measured in metres whatever the unit", async () => {
  const { output, depth, report } = await fillDepressions({ dem: pit }, { outputs: ["depth"] });
  assert.ok(output.values.every((height) => height === 10));
  assert.equal(depth.values[12], 9);
  assert.deepEqual(report, { filledVolume: 8100, deepestFill: 9 });
  const feet = await fillDepressions({ dem: { ...pit, zUnit: "ft" } });
  assertClose(feet.report.filledVolume, 8100 * 0.3048, 1e-9);
  assert.equal(feet.output.zUnit, "ft");
});

Deno.test("a bowl drains into a hole at its centre, and the run says that nothing changed", async () => {
  const dem = rasterOf(utmGrid(9, 9), (col, row) => Math.hypot(col - 4, row - 4) || NaN);
  const warnings = [];
  const { output } = await fillDepressions({ dem }, { onWarning: (text) => warnings.push(text) });
  assertSameValues(output.values, dem.values);
  assert.match(warnings.join(), /nothing changed/);
});

Deno.test("float64 heights are filled to their last digit", async () => {
  const { grid, values: coarse } = hills(utmGrid(60, 50), 2, 6);
  const values = Float64Array.from(
    coarse,
    (height, cell) => cell === 999 ? NaN : 3000 + Math.round(height) + randomAt(1, cell) * 1e-6,
  );
  const { output } = await fillDepressions({ dem: { grid, values } });
  const expected = priorityFlood({ ...terrainFor({ grid, values: coarse }), heights: values });
  assertSameValues(output.values, expected);
  for (const run of [fillDepressions, breachDepressions]) {
    const options = run === fillDepressions ? { drainFlats: true } : {};
    const drained = await run({ dem: { grid, values }, ...options });
    assertNoPitOrFlat(
      { ...terrainFor({ grid, values: coarse }), heights: values },
      drained.output.values,
    );
  }
});

Deno.test("drain-flats leaves every cell a lower neighbour, barely above the plain fill", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const terrain = terrainFor(dem, seaLevel), plain = priorityFlood(terrain);
    const { output } = await fillDepressions({ dem, seaLevel, drainFlats: true }, QUIET);
    assertNoPitOrFlat(terrain, output.values);
    output.values.forEach((z, cell) => assert.ok(!(z < plain[cell] || z > plain[cell] + 0.01)));
  }));

Deno.test("breaching drains every cell, cuts no deeper than allowed, and keeps its ledger", () =>
  forAwkwardDems(async ({ dem, seaLevel }) => {
    const terrain = terrainFor(dem, seaLevel), areas = cellAreas(dem);
    for (const maxDepth of [undefined, 7.3]) {
      const { output, report } = await breachDepressions({ dem, seaLevel, maxDepth }, QUIET);
      assertNoPitOrFlat(terrain, output.values);
      const change = Float64Array.from(output.values, (z, cell) => z - dem.values[cell]);
      assert.ok(!change.some(maxDepth ? (dz) => dz < -maxDepth : (dz) => dz > 0));
      const { filledVolume, cutVolume } = report, net = sum(change.map((dz, at) => dz * areas[at]));
      assertClose(filledVolume - cutVolume, net, 1e-9 * (filledVolume + cutVolume));
    }
  }));

Deno.test("a dam is notched where the valley floor meets it, and nothing else is touched", async () => {
  const { dem, floorRow } = dammedValley();
  const { output, report } = await breachDepressions({ dem });
  const changed = [...output.values.keys()].filter((at) => output.values[at] !== dem.values[at]);
  assert.deepEqual(changed, [floorRow(60) * 80 + 60]);
  assertClose(report.deepestCut, 11.75, 1e-3);
  const partial = await breachDepressions({ dem: { ...dem, zUnit: "ft" }, maxDepth: 5 * 0.3048 });
  assertClose(partial.report.deepestCut, 5 * 0.3048, 1e-4);
  assertClose(partial.report.deepestFill, 6.75 * 0.3048, 1e-3);
});
