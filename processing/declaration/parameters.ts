// Checks arguments against a declaration. Nothing here reads a file or a cell.
import { ParameterError } from "../../src/core/errors.ts";
import { convert, otherUnits } from "../../src/core/units.ts";
import type { Layer } from "../../src/vector/layer.ts";
import type { Raster } from "../../src/raster/raster.ts";
import { cellsOf, isAttributeTable } from "../../src/table/table.ts";
import { kebabCase, requireKnown, suggest } from "./names.ts";
import type { Measured, ParameterSpec, Spec } from "./spec.ts";

const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`;
const WHOLE_NUMBER = new RegExp(`^${NUMBER}$`);
/** A number, and then its unit. */
export const QUANTITY = String.raw`^\s*(${NUMBER})\s*([A-Za-z]\S*)\s*$`;
const RANGE = new RegExp(String.raw`^(${NUMBER})(?:\s*(?:-|–|,|to)\s*(${NUMBER}))?$`);
const EXTENT = /^([^[]*?)\s*(?:\[(.+)\])?$/s;
// Of an extent: a tenth of a micrometre in degrees. Below it, areas round to nothing.
const LEAST_SIDE = 1e-12;
const DATA_KINDS = ["raster", "field", "mask", "vector", "table", "file"];

/** Whether a parameter can take the contents of a file. */
export function takesData(parameter: ParameterSpec): boolean {
  return DATA_KINDS.includes(parameter.kind);
}

export function defaultOf(parameter: ParameterSpec): unknown {
  return "default" in parameter ? parameter.default : undefined;
}

export function choicesOf(parameter: ParameterSpec): readonly string[] {
  if (parameter.kind === "preset") return Object.keys(parameter.presets);
  return parameter.kind === "choice" ? parameter.choices : [];
}

export function isRequired(parameter: ParameterSpec): boolean {
  return !parameter.optional && defaultOf(parameter) === undefined;
}

export function isRaster(value: unknown): value is Raster {
  return isRecord(value) && isRecord(value.grid) &&
    (value.values instanceof Float32Array || value.values instanceof Float64Array);
}

export function isLayer(value: unknown): value is Layer {
  return isRecord(value) && Array.isArray(value.features) && "geometryKind" in value;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The number that a text spells, or NaN. Stricter than `Number`, which takes "" and "0x10". */
export function parseNumber(text: string): number {
  const plain = text.trim().replace("−", "-");
  return WHOLE_NUMBER.test(plain) ? Number(plain) : NaN;
}

/** A value in the declared unit, from a number or from text that may name another; else NaN. */
function measure(value: unknown, unit: string): number {
  const [bare] = numbersIn([value]);
  if (typeof value !== "string" || !Number.isNaN(bare)) return bare;
  const [, digits, given = ""] = new RegExp(QUANTITY).exec(value.replace("−", "-")) ?? [];
  return convert(Number(digits), given, unit);
}

/**
 * The arguments with their defaults, each in its one normal form. Those in `pending` are still to
 * be read or computed, and pass unchecked.
 */
export function checkArguments(
  spec: Pick<Spec, "id" | "parameters">,
  args: Readonly<Record<string, unknown>>,
  pending: ReadonlySet<string> = new Set(),
): Record<string, unknown> {
  if (!isRecord(args)) throw new ParameterError(`${spec.id} takes its parameters in an object.`);
  for (const name of Object.keys(args)) {
    requireKnown(name, Object.keys(spec.parameters), `parameter of ${spec.id}`);
  }
  const checked: Record<string, unknown> = {};
  if (!pending.has("preset")) args = withPreset(spec.parameters, args);
  for (const [name, parameter] of Object.entries(spec.parameters)) {
    const value = args[name] ?? defaultOf(parameter);
    if (value !== undefined) {
      const [choice, metres] = "metresIf" in parameter && parameter.metresIf || [];
      const declared = choice && args[choice] === metres ? { ...parameter, unit: "m" } : parameter;
      checked[name] = pending.has(name) ? value : checkValue(kebabCase(name), declared, value);
    } else if (isRequired(parameter)) {
      throw new ParameterError(`${spec.id} needs ${kebabCase(name)} (${parameter.label}).`);
    }
  }
  return checked;
}

function withPreset(
  parameters: Spec["parameters"],
  args: Readonly<Record<string, unknown>>,
): Readonly<Record<string, unknown>> {
  const parameter: ParameterSpec | undefined = parameters.preset;
  if (parameter?.kind !== "preset" || args.preset === undefined || args.preset === null) {
    return args;
  }
  const name = checkValue("preset", parameter, args.preset);
  const given = Object.entries(args).filter(([, value]) => value !== undefined && value !== null);
  const values = Object.entries(parameter.presets[`${name}`].values)
    .filter(([key]) => !given.some(([other]) => other === parameters[key].rival));
  return { ...Object.fromEntries([...values, ...given]), preset: name };
}

/** "from 0 to 89", "above 0", or "" where any number will do. */
export function describeLimits({ min, above, max }: Measured): string {
  if (min !== undefined && max !== undefined) return `from ${min} to ${max}`;
  return [
    min === undefined ? "" : `at least ${min}`,
    above === undefined ? "" : `above ${above}`,
    max === undefined ? "" : `at most ${max}`,
  ].filter(Boolean).join(" and ");
}

export function withinLimits({ min, above, max }: Measured, value: number): boolean {
  return Number.isFinite(value) && value >= (min ?? -Infinity) && value > (above ?? -Infinity) &&
    value <= (max ?? Infinity);
}

function checkValue(name: string, parameter: ParameterSpec, value: unknown): unknown {
  // As outputs record a list.
  if (/^(range|point|extent)$/.test(parameter.kind) && typeof value === "string") {
    value = value.replace(/^\s*\[([^[]*)\]\s*$/, "$1");
  }
  const refuse = (expected: string, hint = ""): never => {
    throw new ParameterError(`${name} must be ${expected}; found ${show(value)}. ${hint}`.trim());
  };
  const limited = (what: string, limits: Measured): string =>
    [what, describeLimits(limits), limits.unit && `(${limits.unit})`].filter(Boolean).join(" ");

  switch (parameter.kind) {
    case "number":
    case "integer":
    case "field": {
      if (parameter.kind === "field" && isRaster(value)) return value;
      const number = measure(value, parameter.unit), others = otherUnits(parameter.unit);
      const whole = parameter.kind === "integer";
      if (withinLimits(parameter, number) && (!whole || Number.isInteger(number))) return number;
      const what = whole ? "a whole number" : "a number";
      return refuse(
        limited(parameter.kind === "field" ? `a raster or ${what}` : what, parameter),
        Number.isNaN(number) && others.length ? `It may end in ${others.join(", ")}.` : "",
      );
    }
    case "range": {
      const match = RANGE.exec(String(value).trim());
      const [low, high] = numbersIn([match?.[1], match?.[2] ?? match?.[1]]);
      const valid = [low, high].every((end) =>
        Number.isInteger(end) && withinLimits(parameter, end)
      );
      if (valid && low <= high) return [low, high];
      return refuse(`${limited("two whole numbers", parameter)}, the lower first, such as 1-5`);
    }
    case "boolean":
      if (/^(true|yes|on|1)$/i.test(String(value))) return true;
      return /^(false|no|off|0)$/i.test(String(value)) ? false : refuse("true or false");
    case "choice":
    case "preset": {
      // "Young canyons" will do for young-canyons.
      const choices = choicesOf(parameter), typed = String(value).trim().toLowerCase();
      return choices.find((choice) => choice === typed.replaceAll(" ", "-")) ??
        refuse(`one of ${choices.join(", ")}`, suggest(String(value), choices));
    }
    case "text":
    case "folder":
      return typeof value === "string" ? value : refuse("text");
    case "point": {
      const point = numbersIn(value);
      return point.length === 2 && point.every(Number.isFinite) ? point : refuse("x,y");
    }
    case "extent": {
      const match = typeof value === "string" ? EXTENT.exec(value.trim()) : null;
      const { bounds, crs } = isRecord(value)
        ? value
        : { bounds: match?.[1] ?? value, crs: match?.[2] };
      const box = numbersIn(bounds);
      const hasSides = Math.min(box[2] - box[0], box[3] - box[1]) > LEAST_SIDE;
      if (box.length === 4 && box.every(Number.isFinite) && hasSides) return { bounds: box, crs };
      return refuse(
        "xmin,ymin,xmax,ymax, each minimum below its maximum",
        "To cross 180°, count on: 170,-20,190,-10.",
      );
    }
    case "crs":
      return typeof value === "string" || (isRecord(value) && isRecord(value.geometry))
        ? value
        : refuse("a CRS such as EPSG:32611");
    case "raster":
      return isRaster(value) ? value : refuse("a raster");
    case "mask":
      return isRaster(value) || (isLayer(value) && value.geometryKind === "polygon")
        ? value
        : refuse("a raster or a polygon layer");
    case "vector":
      return isLayer(value) && (value.geometryKind === parameter.geometry || !value.features.length)
        ? value
        : refuse(`a ${parameter.geometry} layer`);
    case "table": {
      const { builtIn = [] } = parameter;
      if (isAttributeTable(value)) return cellsOf(value);
      if (isRecord(value) ? Array.isArray(value.rows) : builtIn.includes(String(value))) {
        return value;
      }
      return refuse(["a table", ...builtIn].join(" or "));
    }
    case "file":
      return value instanceof Uint8Array || (isRecord(value) && typeof value.encode === "function")
        ? value
        : refuse("the bytes of a file");
  }
}

function numbersIn(value: unknown): number[] {
  const items: unknown[] = Array.isArray(value) ? value : String(value).split(",");
  return items.map((item) =>
    typeof item === "number" ? item : typeof item === "string" ? parseNumber(item) : NaN
  );
}

function show(value: unknown): string {
  if (isRaster(value)) return "a raster";
  if (isLayer(value)) return `a ${value.geometryKind} layer`;
  if (value instanceof Promise) return "a promise (is an await missing?)";
  if (isRecord(value)) return "bounds" in value ? String(value.bounds) : "an object";
  return typeof value === "string" ? `"${value}"` : String(value);
}
