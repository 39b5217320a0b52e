// What help, the reference pages and the QGIS plugin say about a declaration.
import { VERSION } from "../../src/core/version.ts";
import { kebabCase } from "./names.ts";
import { choicesOf, defaultOf, describeLimits, isRequired } from "./parameters.ts";
import type { Group, OutputSpec, ParameterSpec, Spec } from "./spec.ts";

/** The version of the JSON events, jobs and descriptions. */
export const PROTOCOL = 1;

export const GROUP_LABELS: Readonly<Record<Group, string>> = {
  "erosion": "Erosion",
  "water": "Water",
  "hex-maps": "Hex maps",
  "planets": "Planets and climate",
  "terrain": "Terrain",
};

export function describe(spec: Spec): object {
  return { protocol: PROTOCOL, version: VERSION, groupLabel: GROUP_LABELS[spec.group], ...spec };
}

export function summaryOf({ help }: Spec): string {
  return help.split(/(?<=\.)\s/)[0];
}

/** What a parameter takes: "number or raster from 0 to 89 (°)". */
export function describeValue(parameter: ParameterSpec): string {
  const measured = "unit" in parameter
    ? [describeLimits(parameter), parameter.unit && `(${parameter.unit})`]
    : [];
  return [kindText(parameter), ...measured].filter(Boolean).join(" ");
}

/** "required", the default, or "" for a parameter that may stay unset. */
export function describeDefault(parameter: ParameterSpec): string {
  const value = defaultOf(parameter);
  if (value === undefined) return isRequired(parameter) ? "required" : "";
  return Array.isArray(value) ? value.join("-") : String(value);
}

/** The name of each preset, and the flags that it stands for. */
export function describePresets({ parameters: { preset } }: Spec): [string, string][] {
  return Object.entries(preset?.kind === "preset" ? preset.presets : {}).map(([name, it]) => [
    name,
    Object.entries(it.values).map(([key, value]) => `--${kebabCase(key)} ${value}`).join(" ") ||
    "The defaults",
  ]);
}

export function describeOutput(output: OutputSpec): string {
  if (output.kind === "vector") return `${output.geometry} layer`;
  if (output.kind === "raster") return output.bands ? "raster with bands" : "raster";
  if (output.kind === "table") return "table (.csv, .gpkg)";
  return output.extensions.map((extension) => `.${extension}`).join(", ");
}

function kindText(parameter: ParameterSpec): string {
  switch (parameter.kind) {
    case "integer":
      return "whole number";
    case "field":
      return "number or raster";
    case "range":
      return "low-high";
    case "boolean":
      return "true or false";
    case "choice":
    case "preset":
      return choicesOf(parameter).join(", ");
    case "crs":
      return "EPSG:code, WKT or PROJ text";
    case "extent":
      return "xmin,ymin,xmax,ymax, then optionally [EPSG:code]";
    case "point":
      return "x,y";
    case "mask":
      return "raster or polygons";
    case "vector":
      return `${parameter.geometry} layer`;
    case "table":
      return [...parameter.builtIn ?? [], "CSV file"].join(", ");
    default:
      return parameter.kind;
  }
}
