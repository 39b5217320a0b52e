// Everything that users can run: the algorithms, and the recipes that chain them.
import type { Context } from "../src/core/context.ts";
import { ResourceError } from "../src/core/errors.ts";
import { type Job, type JobResult, runJob } from "./run/job/job.ts";
import { RUN_RECIPE } from "./run/recipe/declaration.ts";
import { ALGORITHM_IDS, loadAlgorithm } from "./registry.ts";
import { withReadOptions } from "./declaration/read_options.ts";
import type { Spec } from "./declaration/spec.ts";

export const CATALOG_IDS: readonly string[] = [...ALGORITHM_IDS, RUN_RECIPE.id];

export async function loadSpec(id: string): Promise<Spec> {
  return id === RUN_RECIPE.id ? RUN_RECIPE : (await loadAlgorithm(id)).spec;
}

export function loadSpecs(): Promise<Spec[]> {
  return Promise.all(CATALOG_IDS.map(loadSpec));
}

/** A job that does not fit in memory runs in tiles, if it can. */
export async function runCatalogJob(given: Job, context: Context): Promise<JobResult> {
  const parameters = withReadOptions(await loadSpec(given.algorithm), given.parameters);
  const job = { ...given, parameters };
  if (job.algorithm === RUN_RECIPE.id) {
    return await (await import("./run/recipe/run.ts")).runRecipeJob(job, context);
  }
  let refusal: ResourceError | undefined;
  try {
    if (job.tileSize === undefined) return await runJob(job, context);
  } catch (error) {
    if (!(error instanceof ResourceError)) throw error;
    refusal = error;
  }
  return await (await import("./run/tiles/run.ts")).runInTiles(job, context, refusal);
}
