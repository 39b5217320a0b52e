// Runs planned steps, passing their data in memory and letting go of it after its last use.
import type { Context } from "../../../src/core/context.ts";
import type { Product } from "../job/outputs.ts";
import { kebabCase } from "../../declaration/names.ts";
import type { ReportValues } from "../../declaration/values.ts";
import { within } from "./format.ts";
import type { PlannedStep } from "./plan.ts";
import { DEM_REFERENCE, type Reference } from "./references.ts";
import { loadInput } from "./source.ts";

export function usesDem(steps: readonly PlannedStep[]): boolean {
  return referencesOf(steps).some(({ step }) => step === DEM_REFERENCE.step);
}

/** Reads every file into the values of its step, so that a bad one stops the run at its start. */
export async function loadInputs(steps: readonly PlannedStep[], context: Context): Promise<void> {
  for (const { place, runnable, files, values } of steps) {
    for (const [name, file] of files) {
      values[name] = await within(
        `${place}, parameter ${kebabCase(name)}`,
        () => loadInput(runnable.spec.parameters[name], file, context),
      );
    }
  }
}

/** What the steps save, and their figures as `step.figure`. */
export async function runSteps(
  steps: readonly PlannedStep[],
  dem: unknown,
  context: Context,
): Promise<{ products: Product[]; report: ReportValues }> {
  const keyOf = ({ step, item }: Reference): string => `${step}.${item}`;
  const made = new Map([[keyOf(DEM_REFERENCE), dem]]);
  const products: Product[] = [], report: ReportValues = {};
  for (const [index, { name, place, runnable, values, references, targets }] of steps.entries()) {
    const needed = new Set(referencesOf(steps.slice(index + 1)).map(keyOf));
    const wanted = Object.keys(runnable.spec.outputs)
      .filter((item) => targets.has(item) || needed.has(keyOf({ step: name, item })));
    const args = { ...values };
    for (const [parameter, reference] of references) args[parameter] = made.get(keyOf(reference));
    const part = naming(place, context.part(index / steps.length, (index + 1) / steps.length));
    const result = await within(place, () => runnable.execute(args, wanted, part));

    for (const [item, value] of Object.entries({ ...result.report, ...result.outputs })) {
      made.set(keyOf({ step: name, item }), value);
    }
    for (const key of made.keys()) if (!needed.has(key)) made.delete(key);
    for (const [item, target] of targets) products.push({ ...target, value: result.outputs[item] });
    for (const [item, value] of Object.entries(result.report)) report[`${name}.${item}`] = value;
  }
  return { products, report };
}

function referencesOf(steps: readonly PlannedStep[]): Reference[] {
  return steps.flatMap(({ references }) => [...references.values()]);
}

/** A context whose warnings say where they come from. */
function naming(place: string, context: Context): Context {
  return {
    ...context,
    warn: (message) => context.warn(`${place}: ${message}`),
    part: (from, to, stage) => naming(place, context.part(from, to, stage)),
  };
}
