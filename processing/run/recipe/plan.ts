// Checks a whole recipe against the declarations, before any file is read or any step runs.
import { isAbsolute, join, normalize } from "node:path";
import { ParameterError } from "../../../src/core/errors.ts";
import type { Runnable } from "../../declaration/algorithm.ts";
import { type FileReference, fileReference } from "../job/inputs.ts";
import type { Target } from "../job/outputs.ts";
import { camelCase, kebabCase, requireKnown } from "../../declaration/names.ts";
import { checkArguments } from "../../declaration/parameters.ts";
import { readFlagsOf, withReadOptions } from "../../declaration/read_options.ts";
import { loadAlgorithm } from "../../registry.ts";
import type { Spec } from "../../declaration/spec.ts";
import { type Recipe, type RecipeStep, within } from "./format.ts";
import { isReference, parseReference, type Reference } from "./references.ts";

export interface PlannedStep {
  readonly name: string;
  /** How messages name it. */
  readonly place: string;
  readonly runnable: Runnable;
  /** By parameter: plain values, files to read, and what earlier steps make. */
  readonly values: Record<string, unknown>;
  readonly files: Map<string, FileReference>;
  readonly references: Map<string, Reference>;
  /** By output. */
  readonly targets: Map<string, Target>;
}

export interface Places {
  /** The path of an input that the recipe names. */
  readonly locate: (path: string) => string;
  /** The output folder. */
  readonly folder: string;
}

export async function planSteps(
  recipe: Recipe,
  seed: unknown,
  places: Places,
): Promise<PlannedStep[]> {
  const names = recipe.steps.map(({ name }) => name);
  const earlier = new Map<string, Spec>(), planned: PlannedStep[] = [];
  for (const step of recipe.steps) {
    const { name } = step, place = `Step "${name}"`;
    const runnable = await within(place, () => {
      if (name === "dem") throw new ParameterError("@dem is the recipe's DEM; use another name.");
      if (earlier.has(name)) throw new ParameterError("an earlier step has the same name.");
      return loadAlgorithm(step.algorithm);
    });
    const { spec } = runnable;
    const values = await within(place, () => {
      const parameters = { ...readFlagsOf(spec), ...spec.parameters };
      return withReadOptions(spec, byName(step.parameters, { ...spec, parameters }, "parameters"));
    });
    if ("seed" in spec.parameters) values.seed ??= seed;
    const files = new Map<string, FileReference>(), references = new Map<string, Reference>();
    for (const [key, value] of Object.entries(values)) {
      await within(`${place}, parameter ${kebabCase(key)}`, () => {
        const parameter = spec.parameters[key];
        if (isReference(value)) {
          references.set(key, parseReference(value, parameter, earlier, names));
          return;
        }
        const file = fileReference(parameter, value, places.locate);
        if (file) files.set(key, file);
      });
    }
    const targets = await within(place, () => {
      checkArguments(spec, values, new Set([...files.keys(), ...references.keys()]));
      return targetsOf(step, spec, places.folder);
    });
    earlier.set(name, spec);
    planned.push({ name, place, runnable, values, files, references, targets });
  }
  if (planned.some(({ targets }) => targets.size > 0)) return planned;
  throw new ParameterError('No step saves anything. Give one "save": { "output": "file.tif" }.');
}

/** Recipes are passed around, so one may write only inside the folder that its user chose. */
export function pathInside(folder: string, path: unknown, what: string): string {
  if (typeof path !== "string" || path === "") {
    throw new ParameterError(`${what} must be the name of a file.`);
  }
  const relative = normalize(path.replaceAll("\\", "/"));
  if (isAbsolute(relative) || /^([a-z]:|\.\.([\\/]|$))/i.test(relative)) {
    throw new ParameterError(`${what} must stay inside the output folder; found ${path}.`);
  }
  return join(folder, relative);
}

function targetsOf(step: RecipeStep, spec: Spec, folder: string): Map<string, Target> {
  return new Map(
    Object.entries(byName(step.save, spec, "outputs")).map(([output, path]) => {
      const name = `${step.name}.${kebabCase(output)}`;
      return [output, {
        name,
        spec: spec.outputs[output],
        path: pathInside(folder, path, `save ${kebabCase(output)}`),
        layerName: output === "output" ? step.name : `${step.name}-${kebabCase(output)}`,
      }];
    }),
  );
}

/** The entries under their camelCase names, however they were spelt. */
function byName(
  given: Readonly<Record<string, unknown>> | undefined,
  spec: Spec,
  part: "parameters" | "outputs",
): Record<string, unknown> {
  const entries: Record<string, unknown> = {}, known = Object.keys(spec[part]).map(kebabCase);
  for (const [typed, value] of Object.entries(given ?? {})) {
    const name = camelCase(typed);
    requireKnown(kebabCase(name), known, `${part.slice(0, -1)} of ${spec.id}`);
    if (name in entries) throw new ParameterError(`${kebabCase(name)} is given twice.`);
    entries[name] = value;
  }
  return entries;
}
