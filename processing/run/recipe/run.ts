import { dirname, join } from "node:path";
import { type Context, createContext, type RunOptions } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import type { Raster } from "../../../src/raster/raster.ts";
import { touching } from "../../../src/io/file_errors.ts";
import { type Staging, withStaging } from "../../../src/io/staging.ts";
import { fileReference } from "../job/inputs.ts";
import { type Job, type JobResult, type Seconds, type TileOptions, timed } from "../job/job.ts";
import { checkTargets, type SaveOptions } from "../job/outputs.ts";
import { checkArguments } from "../../declaration/parameters.ts";
import type { ReportValues } from "../../declaration/values.ts";
import { RUN_RECIPE } from "./declaration.ts";
import type { Recipe } from "./format.ts";
import { pathInside, type PlannedStep, planSteps } from "./plan.ts";
import { type Saved, stageProject } from "./project.ts";
import { type OpenRecipe, openRecipe } from "./source.ts";
import { openInputs } from "./inputs.ts";
import { DEM_REFERENCE } from "./references.ts";
import { runSteps } from "./steps.ts";
import { type Item, Store } from "./store.ts";

/** What a run of a recipe may change. */
export interface RecipeOptions extends RunOptions {
  /** What `@dem` stands for: a raster or a path. Default: the recipe's own. */
  dem?: Raster | string;
  /** The seed of every step that does not set its own. Default: the recipe's. */
  seed?: number;
  /** Where the files go; it is made if need be. Default: the current folder. */
  folder?: string;
  /** Replace files that exist. Default: refuse. */
  overwrite?: boolean;
  /** The compression of GeoTIFFs. Default: none. */
  compress?: "none" | "deflate" | "zstd";
}

/** What a recipe wrote and reported. */
export interface RecipeResult {
  /** The path of each saved file, by `step.output`, and that of the `project`. */
  readonly outputs: Readonly<Record<string, string>>;
  /** The figures of every step, by `step.figure`. */
  readonly report: Readonly<Record<string, number | string | Record<string, number>>>;
}

/** A recipe that has passed every check. */
export interface Prepared {
  readonly title: string;
  readonly steps: readonly PlannedStep[];
  /** A raster, or the file that holds it. */
  readonly dem: unknown;
  readonly project?: string;
}

/**
 * Runs a recipe: a path, the name of a built-in one, or the recipe itself. All of it is checked
 * first, and its files appear together when its last step is done.
 */
export async function runRecipe(
  recipe: string | Recipe,
  options: RecipeOptions = {},
): Promise<RecipeResult> {
  const { dem, seed, folder } = options;
  const job = { ...options, parameters: { recipe, dem, seed, folder } };
  const { outputs, report } = await runRecipeJob(job, createContext(options));
  return { outputs, report };
}

export async function runRecipeJob(
  job: Pick<Job, "parameters"> & SaveOptions & TileOptions,
  context: Context,
): Promise<JobResult> {
  const given = checkArguments(RUN_RECIPE, job.parameters, new Set(["recipe", "dem"]));
  const source = fileReference(RUN_RECIPE.parameters.recipe, given.recipe)?.path ?? given.recipe;
  const recipe = await prepare(await openRecipe(source as string | Recipe), given, context);
  return await runPrepared([recipe], recipe, job, context);
}

export async function prepare(
  { recipe, title, locate }: OpenRecipe,
  given: { dem?: unknown; seed?: unknown; folder?: unknown },
  context: Context,
): Promise<Prepared> {
  const { seed, dem: demParameter } = RUN_RECIPE.parameters;
  checkArguments({ id: "a recipe", parameters: { seed } }, { seed: recipe.seed });
  const folder = String(given.folder ?? "") || ".";
  const steps = await planSteps(recipe, given.seed ?? recipe.seed, { locate, folder });
  const dem = given.dem === undefined
    ? fileReference(demParameter, recipe.dem, locate) ?? recipe.dem
    : fileReference(demParameter, given.dem) ?? given.dem;
  if (usesDem(steps) && (dem ?? null) === null) {
    throw new ParameterError(`${title} uses @dem. Give it with --dem, or as "dem" in the recipe.`);
  }
  if (!usesDem(steps) && given.dem !== undefined) context.warn(`${title} does not use the DEM.`);
  const project = recipe.project ? pathInside(folder, recipe.project, "project") : undefined;
  if (project && !/\.qgs$/i.test(project)) {
    throw new ParameterError(`project must end in .qgs; found ${recipe.project}.`);
  }
  return { title, steps, dem: usesDem(steps) ? dem : undefined, project };
}

/** Runs recipes one after another, and writes all their files or none. */
export async function runPrepared(
  recipes: readonly Prepared[],
  { title, project }: Pick<Prepared, "title" | "project">,
  options: SaveOptions & TileOptions,
  context: Context,
): Promise<JobResult> {
  const targets = recipes.flatMap(({ steps }) =>
    steps.flatMap((step) => [...step.targets.values()])
  );
  const outputs = Object.fromEntries(targets.map(({ name, path }) => [name, path]));
  if (project) outputs.project = project;
  const seconds: Seconds = { read: 0, compute: 0, write: 0 }, report: ReportValues = {};
  await context.progress(0, "Reading");
  const inputs: Map<string, Item>[] = [];
  for (const { steps, dem } of recipes) {
    inputs.push(await timed(seconds, "read", () => openInputs(steps, dem, context.part(0, 0.03))));
  }
  const scratch = options.scratch ?? dirname(targets[0].path);
  for (const path of [...Object.values(outputs), join(scratch, "scratch")]) {
    await touching("write", path, () => Deno.mkdir(dirname(path), { recursive: true }));
  }

  await withStaging(options, async (staging: Staging) => {
    await checkTargets(targets, staging);
    if (project) staging.reserve(project);
    unifyPaths(recipes.flatMap(({ steps }) => steps), staging);
    const computing = context.part(0.03, 1), saved: Saved[] = [];
    for (const [index, { title, steps }] of recipes.entries()) {
      using store = new Store(inputs.shift()!, scratch);
      const part = computing.part(index / recipes.length, (index + 1) / recipes.length);
      const result = await runSteps(steps, { store, staging, options, seconds }, part);
      Object.assign(report, result.report);
      saved.push({ title, products: result.products });
    }
    if (project) await timed(seconds, "write", () => stageProject(staging, project, title, saved));
    await context.progress(1);
  });
  return { outputs, report, seconds };
}

function usesDem(steps: readonly PlannedStep[]): boolean {
  return steps.some(({ references }) =>
    references.values().some(({ step }) => step === DEM_REFERENCE.step)
  );
}

/** Steps stage their layers one after another, so each file must go by one name. */
function unifyPaths(steps: readonly PlannedStep[], staging: Staging): void {
  const first = new Map<string, string>();
  for (const { targets } of steps) {
    for (const [item, target] of targets) {
      const file = staging.identityOf(target.path);
      if (!first.has(file)) first.set(file, target.path);
      targets.set(item, { ...target, path: first.get(file)! });
    }
  }
}
