// Writes what follows from the declarations: the plugin's descriptions, the reference pages and the
// schema of recipes.
import { loadSpecs } from "../catalog.ts";
import { describe } from "../declaration/description.ts";
import { settleGenerated } from "./generated_files.ts";
import { recipeSchema } from "./recipe_schema.ts";
import { referenceIndex, referencePage } from "./reference.ts";

const PLUGIN = "qgis-bridge/terrarill/algorithms";
const REFERENCE = "docs/reference";
const SCHEMA = "data/schema";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
const specs = await loadSpecs();
const files = new Map([[`${REFERENCE}/README.md`, referenceIndex(specs)]]);
files.set(`${SCHEMA}/recipe.schema.json`, json(recipeSchema(specs)));
for (const spec of specs) {
  files.set(`${PLUGIN}/${spec.id}.json`, json(describe(spec)));
  files.set(`${REFERENCE}/${spec.id}.md`, referencePage(spec));
}
settleGenerated("generate", [PLUGIN, REFERENCE, SCHEMA], files);
