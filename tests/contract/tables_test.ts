// No algorithm passes over a column of a user's table in silence.
import * as library from "../../mod.ts";
import { camelCase } from "../../processing/declaration/names.ts";
import { ALGORITHM_IDS } from "../../processing/registry.ts";
import { readTable } from "../../src/io/table_file.ts";
import { assert } from "../support/assert.ts";
import { exampleOf } from "./example.ts";

const FOLDER = `${import.meta.dirname}/../../data/tables`;

/** Those that ship under the parameter's first built-in name: one is of the right kind. */
async function candidates(parameter, example) {
  if (example?.rows) return [example];
  const paths = [...Deno.readDirSync(FOLDER)].flatMap(({ name: kind }) =>
    [...Deno.readDirSync(`${FOLDER}/${kind}`)]
      .filter(({ name }) => name === `${parameter.builtIn?.[0]}.csv`)
      .map(({ name }) => `${FOLDER}/${kind}/${name}`)
  );
  return await Promise.all(paths.map(readTable));
}

for (const id of ALGORITHM_IDS) {
  const algorithm = library[camelCase(id)];
  for (const [name, parameter] of Object.entries(algorithm.spec.parameters)) {
    if (parameter.kind !== "table") continue;
    Deno.test(`${id} warns of a misspelt column in ${name}, and of no other`, async () => {
      const args = await exampleOf(id), said = [], onWarning = (text) => said.push(text);
      for (const { rows: [header, ...rows] } of await candidates(parameter, args[name])) {
        const table = { name: "t.csv", rows: [[...header, `${header[0]}x`], ...rows] };
        said.length = 0;
        if (!await algorithm({ ...args, [name]: table }, { onWarning }).catch(() => {})) continue;
        return assert.deepEqual(said.filter((text) => text.includes("column")), [
          `t.csv: the column "${header[0]}x" is not used. The nearest known is "${header[0]}".`,
        ]);
      }
      assert.fail(`give ${name} a table in examples/${id}.ts`);
    });
  }
}
