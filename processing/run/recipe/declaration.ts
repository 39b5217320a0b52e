import type { Spec } from "../../declaration/spec.ts";

export const BUILT_IN_RECIPES: readonly string[] = [
  "sketch",
  "weather",
  "hexmap",
  "island",
  "fjords",
  "desert",
  "planet",
];

export const RUN_RECIPE: Spec = {
  id: "run-recipe",
  group: "terrain",
  label: "Run a recipe",
  help: "Runs a chain of algorithms from a JSON file.\n\n" +
    "The whole recipe is checked before its first step, and " +
    "its files appear together when the last step is done. These ship with Terrarill " +
    `and run by name: ${BUILT_IN_RECIPES.join(", ")}.`,
  tiling: "global",
  parameters: {
    recipe: {
      kind: "file",
      extensions: ["json", "jsonc"],
      label: "Recipe",
      help: `A recipe file, or one of ${BUILT_IN_RECIPES.join(", ")}.`,
    },
    dem: {
      kind: "raster",
      optional: true,
      label: "Elevation",
      help: "What @dem stands for in the recipe. Unset: the recipe's own DEM.",
    },
    seed: {
      kind: "integer",
      unit: "",
      min: 0,
      max: 2147483647,
      optional: true,
      label: "Seed",
      help: "The seed of every step that does not set its own. Unset: the recipe's.",
    },
    folder: {
      kind: "folder",
      optional: true,
      label: "Output folder",
      help: "Where the recipe's files go; it is made if need be. Unset: the current folder.",
    },
  },
  outputs: {},
  report: {},
};
