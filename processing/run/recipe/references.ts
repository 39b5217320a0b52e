// `@step` and `@step.output`: what they point at, and whether that suits a parameter.
import { ParameterError } from "../../../src/core/errors.ts";
import { camelCase, kebabCase, requireKnown } from "../../declaration/names.ts";
import type { OutputSpec, ParameterSpec, Spec } from "../../declaration/spec.ts";

export interface Reference {
  /** A step's name, or "dem". */
  readonly step: string;
  /** An output of it, or else a figure of its report. */
  readonly item: string;
}

export const DEM_REFERENCE: Reference = { step: "dem", item: "output" };

export function keyOf({ step, item }: Reference): string {
  return `${step}.${item}`;
}

export function isReference(value: unknown): value is string {
  return typeof value === "string" && value.startsWith("@");
}

/** `earlier` holds the steps that have run by then, and `names` all the recipe's. */
export function parseReference(
  text: string,
  parameter: ParameterSpec,
  earlier: ReadonlyMap<string, Spec>,
  names: readonly string[],
): Reference {
  if (text === "@dem") return requireFit(text, "a raster", parameter, DEM_REFERENCE);
  const [step, ...rest] = text.slice(1).split(".");
  requireKnown(step, [...names, "dem"], "step");
  const spec = earlier.get(step);
  if (!spec) throw new ParameterError(`${text} must be @dem or refer to an earlier step.`);
  const known = [...Object.keys(spec.outputs), ...Object.keys(spec.report)].map(kebabCase);
  if (rest.length === 0 && !known.includes("output")) {
    throw new ParameterError(`${text} must name an output, such as ${text}.${known[0]}.`);
  }
  const item = camelCase(rest.join(".") || "output");
  requireKnown(kebabCase(item), known, `output of ${spec.id}`);
  const holds = item in spec.outputs
    ? outputHolds(spec.outputs[item])
    : { text: "text", counts: "a list of counts", number: "a number" }[
      spec.report[item].kind ?? "number"
    ];
  return requireFit(text, holds, parameter, { step, item });
}

function outputHolds(output: OutputSpec): string {
  if (output.kind === "vector") return `a ${output.geometry} layer`;
  return output.kind === "file" ? `a .${output.extensions[0]} file` : `a ${output.kind}`;
}

function accepted(parameter: ParameterSpec): string[] {
  switch (parameter.kind) {
    case "raster":
      return ["a raster"];
    case "field":
      return ["a raster", "a number"];
    case "mask":
      return ["a raster", "a polygon layer"];
    case "vector":
      return [`a ${parameter.geometry} layer`];
    case "file":
      return parameter.extensions.map((extension) => `a .${extension} file`);
    case "number":
    case "integer":
      return ["a number"];
    case "table":
      return ["a table"];
    default:
      return ["text"];
  }
}

function requireFit(
  text: string,
  holds: string,
  parameter: ParameterSpec,
  reference: Reference,
): Reference {
  if (accepted(parameter).includes(holds)) return reference;
  throw new ParameterError(`expected ${accepted(parameter).join(" or ")}; ${text} is ${holds}.`);
}
