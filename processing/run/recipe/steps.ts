// Runs planned steps. What one saves is staged at once, and its data is let go after its last use.
import { dirname } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import { ResourceError } from "../../../src/core/errors.ts";
import { type Staging, STAGING_PREFIX } from "../../../src/io/staging.ts";
import { kebabCase } from "../../declaration/names.ts";
import type { OutputValue, ReportValues } from "../../declaration/values.ts";
import { requireRoom, type Seconds, timed } from "../job/job.ts";
import { type Product, type SaveOptions, stageProducts } from "../job/outputs.ts";
import { within } from "./format.ts";
import { heldItem, keysOf } from "./inputs.ts";
import type { PlannedStep } from "./plan.ts";
import { withoutData } from "./project.ts";
import { keyOf } from "./references.ts";
import type { Store } from "./store.ts";

/** What the steps of one run share. */
export interface Run {
  readonly store: Store;
  readonly staging: Staging;
  readonly options: SaveOptions;
  readonly seconds: Seconds;
}

/** The products hold no more than a project needs to know of them. */
interface Done {
  readonly products: Product[];
  readonly report: ReportValues;
}

/** The figures are named `step.figure`. */
export async function runSteps(
  steps: readonly PlannedStep[],
  run: Run,
  context: Context,
): Promise<Done> {
  const products: Product[] = [], report: ReportValues = {}, { store } = run;
  for (const [index, step] of steps.entries()) {
    const needed = new Set(steps.slice(index + 1).flatMap((later) => [...keysOf(later).values()]));
    const wanted = Object.keys(step.runnable.spec.outputs)
      .filter((item) => step.targets.has(item) || needed.has(keyOf({ step: step.name, item })));
    const part = context.part(index / steps.length, (index + 1) / steps.length);
    const done = await within(step.place, () => runStep(step, wanted, run, part));
    products.push(...done.products);
    for (const [item, value] of Object.entries(done.report)) {
      const key = keyOf({ step: step.name, item });
      report[key] = value;
      // An output beats a figure of the same name.
      if (!store.items.has(key)) store.items.set(key, { value });
    }
    store.keepOnly(needed);
  }
  return { products, report };
}

/** Beside what later steps need; else with that moved to files; else in tiles. */
async function runStep(
  step: PlannedStep,
  wanted: string[],
  run: Run,
  whole: Context,
): Promise<Done> {
  const { store } = run, own = [...keysOf(step).values()];
  for (let isReleased = false;; isReleased = true) {
    const held = store.bytesBesides(own), context = contextOf(step, held, whole);
    let outcome;
    try {
      outcome = await computeInMemory(step, wanted, run, context.part(0, 0.9));
    } catch (error) {
      if (!(error instanceof ResourceError)) throw error;
      await timed(run.seconds, "write", () => store.release(context));
      if (!isReleased && store.bytesBesides(own) < held) continue;
      return await runTiled(step, wanted, run, context, error);
    }
    const { outputs, report } = outcome;
    for (const item of wanted) {
      store.items.set(keyOf({ step: step.name, item }), heldItem(outputs[item]));
    }
    const products = [...step.targets].map(([item, it]) => ({ ...it, value: outputs[item] }));
    // Writing takes memory too, but nothing would be gained by running the step again.
    const writing = contextOf(step, 0, whole).part(0.9, 1);
    await timed(
      run.seconds,
      "write",
      () => stageProducts(products, run.options, run.staging, writing),
    );
    return { products: products.flatMap(withoutData), report };
  }
}

async function computeInMemory(
  step: PlannedStep,
  wanted: string[],
  { store, seconds }: Run,
  context: Context,
): Promise<{ outputs: Record<string, OutputValue>; report: ReportValues }> {
  const { spec, execute } = step.runnable, keys = keysOf(step), args = { ...step.values };
  const gridOf = (key = ""): unknown => store.items.get(key)?.grid;
  const { grid } = store.items.get(keys.get("dem") ?? "") ?? {};
  if (grid) {
    requireRoom(spec, grid, [...keys.values()].filter(gridOf).length + wanted.length, context);
  }
  for (const [name, key] of keys) {
    const read = (): Promise<unknown> =>
      store.valueOf(key, spec.parameters[name], context.part(0, 0));
    args[name] = await timed(seconds, "read", () => within(`parameter ${kebabCase(name)}`, read));
  }
  return await timed(seconds, "compute", () => execute(args, wanted, context));
}

async function runTiled(
  step: PlannedStep,
  wanted: string[],
  { store, staging, options, seconds }: Run,
  context: Context,
  refusal: ResourceError,
): Promise<Done> {
  const { runInTiles } = await import("../tiles/run.ts");
  const { stageCompanions } = await import("../../../src/io/raster_file.ts");
  const parameters = { ...step.values }, products: Product[] = [];
  for (const [name, key] of keysOf(step)) parameters[name] = await store.referenceTo(key, context);
  const outputs = Object.fromEntries(
    wanted.map((item) => [item, step.targets.get(item)?.path ?? store.sparePath()]),
  );
  const { overwrite, compress } = options, scratch = dirname(store.sparePath());
  const job = {
    algorithm: step.runnable.spec.id,
    parameters,
    outputs,
    overwrite,
    compress,
    scratch,
  };
  const result = await runInTiles(job, context, refusal, async (item, value) => {
    const target = step.targets.get(item), look = "values" in value ? value : {};
    const path = target
      ? await stageCompanions(staging, target.path, look, context)
      : outputs[item];
    if (target) products.push({ ...target, value });
    store.items.set(keyOf({ step: step.name, item }), { file: { path }, grid: value.grid });
    return path;
  });
  for (const phase of ["read", "compute", "write"] as const) {
    seconds[phase] = Number((seconds[phase] + result.seconds[phase]).toFixed(4));
  }
  return { products, report: result.report };
}

/** Its warnings say where they come from, and `held` bytes of its memory are taken. */
function contextOf(step: PlannedStep, held: number, context: Context): Context {
  return {
    ...context,
    memory: Math.max(1, context.memory - held),
    requireMemory: (bytes, what) => context.requireMemory(bytes + held, what),
    warn(message): void {
      // The run's own files hold nothing that was not told of its inputs.
      if (!message.includes(STAGING_PREFIX)) context.warn(`${step.place}: ${message}`);
    },
    part: (from, to, stage) => contextOf(step, held, context.part(from, to, stage)),
  };
}
