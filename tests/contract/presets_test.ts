// Presets and short dialogs, in every algorithm; then one preset through each door.
import { join } from "node:path";
import { readRaster, seaLevel, thermalErosion, writeRaster } from "../../mod.ts";
import { checkArguments, withinLimits } from "../../processing/declaration/parameters.ts";
import { ALGORITHM_IDS, loadAlgorithm } from "../../processing/registry.ts";
import { createContext } from "../../src/core/context.ts";
import { assert, assertSameValues } from "../support/assert.ts";
import { inFolder, terrarill } from "../support/process.ts";
import { hills, QUIET, utmGrid } from "../support/terrain.ts";
import { exampleOf } from "./example.ts";

const MOST_PLAIN = 7;

for (const id of ALGORITHM_IDS) {
  const { spec, execute } = await loadAlgorithm(id), { parameters } = spec;

  Deno.test(`${id} has a short dialog, and sliders within its limits`, () => {
    const plain = Object.keys(parameters).filter((name) => !parameters[name].advanced);
    assert.ok(plain.length <= MOST_PLAIN, plain.join(", "));
    for (const name of ["seed", "preset"]) assert.ok(!parameters[name]?.advanced, name);
    for (const [name, { usual, rival, ...limits }] of Object.entries(parameters)) {
      assert.ok(!rival || rival in parameters, name);
      if (!usual) continue;
      assert.ok(usual[0] < usual[1] && usual.every((end) => withinLimits(limits, end)), name);
    }
  });

  if (!parameters.preset) continue;
  Deno.test(`each preset of ${id} is valid, and gives a result of its own`, async () => {
    const example = await exampleOf(id), [output] = Object.keys(spec.outputs), seen = new Map();
    for (const [preset, { label, values }] of Object.entries(parameters.preset.presets)) {
      const unset = Object.keys(values).flatMap((name) => [name, parameters[name].rival]);
      const args = Object.fromEntries(Object.entries(example).filter(([n]) => !unset.includes(n)));
      assert.deepEqual(
        checkArguments(spec, { ...args, preset }),
        { ...checkArguments(spec, { ...args, ...values }), preset },
      );
      const { outputs } = await execute({ ...args, preset }, [output], createContext(QUIET));
      const result = outputs[output].values?.join() ?? JSON.stringify(outputs[output].features);
      assert.ok(!seen.has(result), `${label} is the same as ${seen.get(result)}`);
      seen.set(result, label);
    }
  });
}

Deno.test("a value beside a preset wins, in a script, a command and a recipe", () =>
  inFolder(async (cwd) => {
    const dem = hills(utmGrid(48, 40)), preset = "thin-ridges";
    const { values } = (await thermalErosion({ dem, iterations: 50, deposit: 0 })).output;
    const parameters = { preset, iterations: 50 };
    assertSameValues((await thermalErosion({ dem, ...parameters })).output.values, values);
    assert.notDeepEqual((await thermalErosion({ dem, preset })).output.values, values);

    await writeRaster(join(cwd, "dem.tif"), dem);
    const step = { name: "worn", algorithm: "thermal-erosion", save: { output: "step.tif" } };
    const steps = [{ ...step, parameters: { dem: "dem.tif", ...parameters } }];
    await Deno.writeTextFile(join(cwd, "recipe.json"), JSON.stringify({ version: 1, steps }));
    const flags = ["--iterations", "50", "--preset", "Thin ridges", "--output", "flags.tif"];
    for (
      const [file, words] of [
        ["flags.tif", ["thermal-erosion", "dem.tif", ...flags]],
        ["out/step.tif", ["run-recipe", "recipe.json", "--folder", "out"]],
      ]
    ) {
      const { code, stderr } = await terrarill(words, { cwd });
      assert.equal(code, 0, stderr);
      assertSameValues((await readRaster(join(cwd, file))).values, values);
    }
  }));

Deno.test("a preset gives way to a parameter that says the same in another way", async () => {
  const dem = hills(utmGrid(48, 40));
  const { report } = await seaLevel({ dem, preset: "archipelago", seaLevel: 450 }, QUIET);
  assert.equal(report.seaLevel, 450);
  await assert.rejects(seaLevel({ dem, preset: "archipelgo" }), /archipelago/);
});
