// The public surface as a list of facts. Run as `deno task surface`, it adds the new ones to the
// snapshot; nothing ever takes one out.
import { join } from "node:path";
import * as library from "../../mod.ts";
import { loadSpecs } from "../../processing/catalog.ts";
import { COMMAND_NAMES, EXIT_CODES } from "../../processing/cli/cli.ts";
import { GENERAL_FLAGS, positionalNames } from "../../processing/cli/flags.ts";
import { readFlagsOf } from "../../processing/declaration/read_options.ts";
import { camelCase } from "../../processing/declaration/names.ts";
import { isRequired } from "../../processing/declaration/parameters.ts";
import { ROOT } from "../support/needs.ts";
import { outputOf } from "../support/process.ts";
import { QUIET } from "../support/terrain.ts";
import { exampleOf } from "./example.ts";

const SNAPSHOT = join(ROOT, "tests/compat/surface.txt");

export function recordedFacts() {
  return Deno.readTextFileSync(SNAPSHOT).split(/\r?\n/).filter(Boolean);
}

export async function currentFacts() {
  const facts = [
    ...COMMAND_NAMES.map((name) => `command ${name}`),
    ...Object.keys(GENERAL_FLAGS).map((name) => `flag ${name}`),
    ...Object.entries(EXIT_CODES).map(([code, status]) => `error ${code} exits ${status}`),
    ...await exportFacts(),
  ];
  for (const spec of await loadSpecs()) {
    const own = [...declaredFacts(spec), ...await attributeFacts(spec)];
    facts.push(...own.map((fact) => `${spec.id} ${fact}`));
  }
  return facts;
}

async function exportFacts() {
  const json = await outputOf(Deno.execPath(), ["doc", "--json", "mod.ts"], { cwd: ROOT });
  const [{ symbols }] = Object.values(JSON.parse(json).nodes);
  return symbols.flatMap(({ name, declarations: [{ declarationKind, def }] }) => {
    if (declarationKind !== "export") return [];
    const members = [...def.properties ?? [], ...def.methods ?? []]
      .map((member) => `.${member.name}${member.optional ? "?" : ""}`);
    const literals = def.tsType?.kind === "union"
      ? def.tsType.value.filter(({ kind }) => kind === "literal").map(({ repr }) => ` = ${repr}`)
      : [];
    return ["", ...members, ...literals].map((part) => `export ${name}${part}`);
  });
}

export function* declaredFacts(spec) {
  const { parameters, outputs, report } = spec;
  const required = Object.keys(parameters).filter((name) => isRequired(parameters[name]));
  yield `requires (${required.sort().join(", ")})`;
  yield `takes in order (${positionalNames(spec).join(", ")})`;
  for (const name of Object.keys(readFlagsOf(spec))) yield `reads with ${name}`;
  for (const [part, items] of Object.entries({ parameter: parameters, output: outputs, report })) {
    for (const [name, item] of Object.entries(items)) {
      const { kind = "number", unit, choices, builtIn, extensions, default: fallback } = item;
      yield `${part} ${name}: ${kind}${unit ? ` in ${unit}` : ""}`;
      // A field takes every number that it took before it took rasters too.
      if (kind === "field") yield `${part} ${name}: number${unit ? ` in ${unit}` : ""}`;
      if (fallback !== undefined) yield `${part} ${name} defaults to ${fallback}`;
      for (
        const value of choices ?? (item.presets && Object.keys(item.presets)) ?? builtIn ??
          extensions ?? []
      ) {
        yield `${part} ${name} = ${value}`;
      }
    }
  }
}

async function attributeFacts({ id, outputs }) {
  const layers = Object.keys(outputs).filter((name) => /vector|table/.test(outputs[name].kind));
  if (layers.length === 0) return [];
  const result = await library[camelCase(id)](await exampleOf(id), { ...QUIET, outputs: layers });
  return layers.flatMap((name) => [
    `layer ${name} is called ${result[name].name}`,
    ...Object.entries(result[name].fields).map(([field, type]) =>
      `layer ${name}.${field}: ${type}`
    ),
  ]);
}

if (import.meta.main) {
  const facts = new Set([...recordedFacts(), ...await currentFacts()]);
  Deno.writeTextFileSync(SNAPSHOT, `${[...facts].sort().join("\n")}\n`);
}
