// How to read an algorithm's main raster, given beside its parameters and recorded there too.
import { ParameterError } from "../../src/core/errors.ts";
import { camelCase, kebabCase } from "./names.ts";
import { isRecord } from "./parameters.ts";
import type { ParameterSpec, Spec } from "./spec.ts";

type Values = Readonly<Record<string, unknown>>;

/** A raster or a layer that came from a file for which options were given. */
export interface Loaded {
  readonly readWith?: Values;
}

/** @internal */
export const READ_OPTIONS = {
  band: {
    kind: "integer",
    unit: "",
    min: 1,
    optional: true,
    label: "Band",
    help: "The band to read. Default: the first.",
  },
  nodata: {
    kind: "number",
    unit: "",
    optional: true,
    label: "Nodata",
    help: "A value that marks missing cells.",
  },
  zUnit: {
    kind: "choice",
    choices: ["m", "ft", "us-ft"],
    optional: true,
    label: "Height unit",
    help: "The unit of the heights. Default: what the file says, else metres.",
  },
  cellSize: {
    kind: "number",
    unit: "m",
    above: 0,
    optional: true,
    label: "Cell size",
    help: "The size of a pixel of a plain image.",
  },
  zScale: {
    kind: "number",
    unit: "",
    above: 0,
    optional: true,
    label: "Height scale",
    help: "The height of one grey level of a plain image.",
  },
} as const;

/** The read options by the names that they have beside the algorithm's parameters. */
export function readFlagsOf(spec: Spec): Record<string, ParameterSpec> {
  if (!Object.values(spec.parameters).some(({ kind }) => kind === "raster")) return {};
  return Object.fromEntries(
    Object.entries(READ_OPTIONS).map(([name, option]) => [readFlagName(spec, name), option]),
  );
}

/** A parameter of the same name keeps the name. */
export function readFlagName(spec: Spec, option: string): string {
  return option in spec.parameters ? camelCase(`input-${kebabCase(option)}`) : option;
}

/** The parameter that read options apply to. */
export function mainRasterName({ parameters }: Spec, values: Values): string | undefined {
  return ["dem", ...Object.keys(parameters)]
    .find((name) => parameters[name]?.kind === "raster" && values[name] !== undefined);
}

/** The parameters alone, with any read options among `values` moved to the main raster's file. */
export function withReadOptions(spec: Spec, values: Values): Record<string, unknown> {
  const parameters = { ...values }, name = mainRasterName(spec, values);
  for (const option of Object.keys(READ_OPTIONS)) {
    const flag = readFlagName(spec, option);
    if (!(flag in values && flag in readFlagsOf(spec))) continue;
    const given = name && parameters[name], file = isRecord(given) ? given : { path: given };
    if (!name || typeof file.path !== "string" || file.path.startsWith("@")) {
      throw new ParameterError(
        `--${kebabCase(flag)} says how to read a raster, but none is given as a file.`,
      );
    }
    parameters[name] = { ...file, [option]: values[flag] };
    delete parameters[flag];
  }
  return parameters;
}
