import { type Context, createContext, type RunOptions } from "../../src/core/context.ts";
import type { Grid } from "../../src/raster/grid.ts";
import { Draft } from "./draft.ts";
import { finishOutput, provenanceOf } from "./finish.ts";
import { withoutRepeats, withRepeats } from "./meridian.ts";
import { requireKnown } from "./names.ts";
import { checkArguments, isRaster } from "./parameters.ts";
import { requireFiniteCells, requireFiniteReport } from "./overflow.ts";
import { mainRaster, resolveArguments } from "./resolve.ts";
import type { Spec } from "./spec.ts";
import type { InTiles } from "./tiles/method.ts";
import type {
  Arguments,
  Outputs,
  OutputValue,
  Report,
  ReportValues,
  Resolved,
  Result,
} from "./values.ts";

/** A function that runs one algorithm, with the declaration that its types come from. */
export interface Algorithm<S extends Spec> {
  /** Runs it. `options.outputs` names the optional outputs to make as well. */
  <const Asked extends keyof S["outputs"] = never>(
    args: Arguments<S>,
    options?: RunOptions & { outputs?: readonly Asked[] },
  ): Promise<Result<S, Asked>>;
  /** Its parameters, outputs and report, as plain data. */
  readonly spec: S;
}

export interface AlgorithmContext<S extends Spec> extends Context {
  /** Whether an output was asked for, for work that must be decided before the run. */
  wants(output: keyof S["outputs"]): boolean;
  /** Makes the run a coarse one, if a draft was asked for. */
  readonly draft: Draft;
  /** The grid that fields were put on, for an algorithm that makes a grid of its own. */
  readonly fieldGrid?: Grid;
  /** A raster parameter's values as they were given, if they have more digits than float32. */
  precise(parameter: keyof S["parameters"]): Float64Array | undefined;
}

/** Each output is a function, called only if it was asked for, in the order of the declaration. */
export interface Outcome<S extends Spec> {
  outputs: { [Name in keyof Outputs<S>]: () => Outputs<S>[Name] | Promise<Outputs<S>[Name]> };
  report: Report<S>;
}

/** An algorithm as the command line and recipes see it. */
export interface Runnable {
  readonly spec: Spec;
  execute(
    args: Readonly<Record<string, unknown>>,
    wanted: readonly string[],
    context: Context,
    draft?: Draft,
  ): Promise<{ outputs: Record<string, OutputValue>; report: ReportValues }>;
  /** Its stages, if it can run in tiles. */
  readonly loadTiles?: () => Promise<InTiles<never>>;
}

const runnables = new WeakMap<object, Runnable>();

/** `loadTiles` goes with a `tiling` other than `global`; only a run in tiles calls it. */
export function defineAlgorithm<const S extends Spec>(
  spec: S,
  implementation: (
    args: Resolved<S>,
    context: AlgorithmContext<S>,
  ) => Outcome<S> | Promise<Outcome<S>>,
  loadTiles?: () => Promise<InTiles<Resolved<S>>>,
): Algorithm<S> {
  const names = Object.keys(spec.outputs);

  const execute: Runnable["execute"] = async (args, wanted, context, draft = new Draft(spec)) => {
    for (const name of wanted) requireKnown(name, names, `output of ${spec.id}`);
    const given = checkArguments(spec, args), checked = withoutRepeats(spec, given);
    await context.progress(0, spec.label);
    const resolved = await resolveArguments(spec, checked, context);
    const outcome = await implementation(resolved as Resolved<S>, {
      ...context.part(0, 0.95, spec.label),
      wants: (name) => wanted.includes(name as string),
      draft,
      fieldGrid: mainRaster(checked)?.grid,
      precise(name): Float64Array | undefined {
        const value = checked[name as string];
        const isPrecise = isRaster(value) && value.values instanceof Float64Array;
        return isPrecise && !draft.isCoarse ? value.values as Float64Array : undefined;
      },
    });
    requireFiniteReport(spec, outcome.report);
    const provenance = provenanceOf(spec, checked, outcome.report);
    const outputs: Record<string, OutputValue> = {};
    for (const name of names.filter((name) => wanted.includes(name))) {
      await context.progress(0.95);
      const value = await outcome.outputs[name]() as OutputValue;
      if (isRaster(value)) requireFiniteCells(spec, name, value, checked, outcome.report);
      const finished = finishOutput(spec.outputs[name], value, checked, provenance);
      outputs[name] = withRepeats(finished, mainRaster(given)?.grid);
    }
    await context.progress(1);
    return { outputs, report: outcome.report };
  };

  async function algorithm(
    args: Record<string, unknown>,
    options: RunOptions & { outputs?: readonly string[] } = {},
  ): Promise<unknown> {
    const wanted = [...mainOutputs(spec), ...options.outputs ?? []];
    const { outputs, report } = await execute(args, wanted, createContext(options));
    return { ...outputs, report };
  }
  runnables.set(algorithm, { spec, execute, loadTiles });
  return Object.assign(algorithm, { spec }) as Algorithm<S>;
}

export function mainOutputs({ outputs }: Spec): string[] {
  return Object.keys(outputs).filter((name) => !outputs[name].optional);
}

/** The algorithm that a declaration's module exports. */
export function runnableIn(module: object): Runnable {
  const runnable = Object.values(module).map((value) => runnables.get(value)).find(Boolean);
  if (!runnable) throw new Error("The module exports no algorithm.");
  return runnable;
}
