// Where a recipe and its inputs come from: files, or what ships with Terrarill.
import { basename, dirname, extname, isAbsolute, join } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import { readBundled, withBundledFile } from "../../../src/io/bundled.ts";
import { exists, readBytes } from "../../../src/io/file_errors.ts";
import { SKETCH_LAYERS } from "../../../src/terrain/sketch/drawing.ts";
import { type FileReference, loadFile } from "../job/inputs.ts";
import { requireKnown } from "../../declaration/names.ts";
import type { ParameterSpec } from "../../declaration/spec.ts";
import { BUILT_IN_RECIPES } from "./declaration.ts";
import { parseJson, type Recipe, requireRecipe, within } from "./format.ts";

export interface OpenRecipe {
  readonly recipe: Recipe;
  readonly title: string;
  /** The path of an input that the recipe names: it is relative to the recipe's file. */
  readonly locate: (path: string) => string;
}

export const SAMPLE = "sample:";
export const SAMPLES: readonly string[] = ["sangre_de_cristo", "western_north_america"]
  .map((name) => SAMPLE + name);
const SKETCH_SAMPLES = SKETCH_LAYERS.map((name) => `${SAMPLE}sketch/${name}`);

/** `source` is a path, the name of a built-in recipe, or the recipe itself. */
export async function openRecipe(source: string | Recipe): Promise<OpenRecipe> {
  if (typeof source !== "string") return opened(requireRecipe(source), "Recipe", ".");
  const isBuiltIn = BUILT_IN_RECIPES.includes(source);
  if (!isBuiltIn && /^[\w-]+$/.test(source) && !exists(source)) {
    requireKnown(source, BUILT_IN_RECIPES, "file or built-in recipe");
  }
  const bytes = await (isBuiltIn ? readBundled(`recipes/${source}.json`) : readBytes(source));
  const { decodeText } = await import("../../../src/io/text.ts");
  const name = basename(source), json = parseJson(decodeText(bytes), name);
  const recipe = await within(name, () => requireRecipe(json));
  return opened(recipe, basename(source, extname(source)), dirname(source));
}

export async function loadInput(
  parameter: ParameterSpec,
  file: FileReference,
  context: Context,
): Promise<unknown> {
  if (!file.path.startsWith(SAMPLE)) return await loadFile(parameter, file, context);
  const [known, extension] = parameter.kind === "vector"
    ? [SKETCH_SAMPLES, "geojson"]
    : [SAMPLES, "tif"];
  requireKnown(file.path, known, "sample");
  return await withBundledFile(
    `samples/${file.path.slice(SAMPLE.length)}.${extension}`,
    (path) => loadFile(parameter, { ...file, path }, context),
  );
}

function opened(recipe: Recipe, name: string, folder: string): OpenRecipe {
  const locate = (path: string): string =>
    path.startsWith(SAMPLE) || isAbsolute(path) ? path : join(folder, path.replaceAll("\\", "/"));
  return { recipe, title: recipe.title ?? name, locate };
}
