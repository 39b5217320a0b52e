import { join } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import type { JobResult } from "../job/job.ts";
import type { SaveOptions } from "../job/outputs.ts";
import { prepare, runPrepared } from "./run.ts";
import { openRecipe } from "./source.ts";

const RECIPES = ["sketch", "weather", "hexmap"];

/** Runs the built-in recipes that work on the samples, with one QGIS project for all. */
export async function runDemo(
  folder: string,
  options: SaveOptions,
  context: Context,
): Promise<JobResult> {
  const recipes = [];
  for (const name of RECIPES) {
    recipes.push(await prepare(await openRecipe(name), { folder }, context));
  }
  const project = { title: "Terrarill demo", project: join(folder, "demo.qgs") };
  return await runPrepared(recipes, project, options, context);
}
