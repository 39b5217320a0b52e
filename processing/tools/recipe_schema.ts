// The JSON Schema of recipes, with which editors complete and check them.
import { otherUnits } from "../../src/core/units.ts";
import { describeValue, summaryOf } from "../declaration/description.ts";
import { READ_OPTIONS } from "../declaration/read_options.ts";
import { kebabCase } from "../declaration/names.ts";
import { defaultOf, isRequired, QUANTITY, takesData } from "../declaration/parameters.ts";
import { RUN_RECIPE } from "../run/recipe/declaration.ts";
import { RECIPE_VERSION } from "../run/recipe/format.ts";
import { SAMPLES } from "../run/recipe/source.ts";
import type { Described, ParameterSpec, Spec } from "../declaration/spec.ts";

const TEXT = { type: "string" };
const REFERENCE = { $ref: "#/definitions/reference" };
const FILE = { $ref: "#/definitions/file" };

export function recipeSchema(specs: readonly Spec[]): object {
  const algorithms = specs.filter(({ id }) => id !== RUN_RECIPE.id);
  const step = closed(["name", "algorithm"], {
    name: { ...TEXT, pattern: "^[^.@ ]+$", description: "What later steps call it." },
    algorithm: {
      oneOf: algorithms.map((spec) => ({ const: spec.id, description: summaryOf(spec) })),
    },
    parameters: { type: "object", description: "Values, files and @references." },
    save: { type: "object", description: "The file of each output to keep." },
  });
  const readOptions = byKebabName(READ_OPTIONS, valueSchema);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Terrarill recipe",
    allowComments: true,
    allowTrailingCommas: true,
    ...closed(["version", "steps"], {
      $schema: TEXT,
      version: { const: RECIPE_VERSION },
      title: TEXT,
      description: TEXT,
      dem: { anyOf: [FILE], description: "What @dem stands for.", examples: SAMPLES },
      seed: valueSchema(RUN_RECIPE.parameters.seed),
      project: { ...TEXT, pattern: "\\.qgs$", description: "A QGIS project of all saved layers." },
      steps: { type: "array", minItems: 1, items: { ...step, allOf: algorithms.map(stepRule) } },
    }),
    definitions: {
      reference: { ...TEXT, pattern: "^@", description: "@dem, @step or @step.output" },
      file: {
        anyOf: [TEXT, closed(["path"], { path: TEXT, layer: TEXT, crs: TEXT, ...readOptions })],
      },
    },
  };
}

function stepRule({ id, parameters, outputs }: Spec): object {
  const required = Object.keys(parameters).filter((name) => isRequired(parameters[name]));
  return {
    if: { properties: { algorithm: { const: id } }, required: ["algorithm"] },
    then: {
      ...required.length > 0 ? { required: ["parameters"] } : {},
      properties: {
        parameters: closed(required.map(kebabCase), byKebabName(parameters, parameterSchema)),
        save: closed([], byKebabName(outputs, ({ help }) => ({ ...TEXT, description: help }))),
      },
    },
  };
}

function parameterSchema(parameter: ParameterSpec): object {
  const forms = [valueSchema(parameter), takesData(parameter) ? FILE : REFERENCE];
  return {
    description: `${parameter.help} [${describeValue(parameter)}]`,
    default: defaultOf(parameter),
    anyOf: forms.filter(Boolean),
  };
}

function valueSchema(parameter: ParameterSpec): object | undefined {
  const numbers = (count: number): object => ({
    type: ["array", "string"],
    items: { type: "number" },
    minItems: count,
    maxItems: count,
  });
  switch (parameter.kind) {
    case "number":
    case "integer":
    case "field": {
      const { kind, min: minimum, above: exclusiveMinimum, max: maximum } = parameter;
      const limits = { minimum, exclusiveMinimum, maximum };
      if (!otherUnits(parameter.unit).length && !parameter.metresIf) {
        return { type: kind === "integer" ? kind : "number", ...limits };
      }
      return { type: ["number", "string"], pattern: QUANTITY, ...limits };
    }
    case "boolean":
      return { type: "boolean" };
    case "choice":
      return { enum: parameter.choices };
    case "preset":
      return { enum: Object.keys(parameter.presets) };
    case "table":
      return parameter.builtIn && { enum: parameter.builtIn };
    case "range":
    case "point":
      return numbers(2);
    case "extent":
      return numbers(4);
    default:
      return takesData(parameter) ? undefined : TEXT;
  }
}

function closed(required: string[], properties: object): object {
  return { type: "object", required, properties, additionalProperties: false };
}

function byKebabName<Item extends Described>(
  items: Readonly<Record<string, Item>>,
  schemaOf: (item: Item) => unknown,
): object {
  return Object.fromEntries(
    Object.entries(items).map(([name, item]) => [kebabCase(name), schemaOf(item)]),
  );
}
