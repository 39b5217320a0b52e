// Turns the words of a command line into a job.
import type { RunOptions } from "../../src/core/context.ts";
import { ParameterError } from "../../src/core/errors.ts";
import type { Job, TileOptions } from "../run/job/job.ts";
import { COMPRESSIONS, type SaveOptions } from "../run/job/outputs.ts";
import { camelCase, kebabCase, requireKnown } from "../declaration/names.ts";
import { checkArguments, isRequired, parseNumber, takesData } from "../declaration/parameters.ts";
import { readFlagsOf, withReadOptions } from "../declaration/read_options.ts";
import type { OutputSpec, ParameterSpec, Spec } from "../declaration/spec.ts";

export type Flags = Readonly<Record<string, ParameterSpec | OutputSpec>>;

const flag = (help: string): ParameterSpec => ({
  kind: "boolean",
  default: false,
  label: "",
  help,
});

export const GENERAL_FLAGS: Readonly<Record<string, ParameterSpec>> = {
  overwrite: flag("Replace outputs that exist."),
  compress: {
    kind: "choice",
    choices: COMPRESSIONS,
    optional: true,
    label: "",
    help: "How to compress GeoTIFFs. Default: none.",
  },
  threads: {
    kind: "integer",
    unit: "",
    min: 1,
    optional: true,
    label: "",
    help: "Threads to use. Default: one for each core.",
  },
  memory: {
    kind: "text",
    optional: true,
    label: "",
    help: "Cap on working memory, such as 2G or 500M. Default: four fifths of what is free.",
  },
  scratch: {
    kind: "folder",
    optional: true,
    label: "",
    help: "Where a job too large for memory keeps its tiles. Default: beside the output.",
  },
  tileSize: {
    kind: "integer",
    unit: "cells",
    min: 1,
    optional: true,
    label: "",
    help: "Work in tiles of this side. Default: only when memory is short, and as large as fit.",
  },
  json: flag("Print JSON events, one a line."),
  quiet: flag("Print only warnings and errors."),
};

export interface Words {
  /** By camelCase name. */
  readonly values: Record<string, string>;
  readonly positionals: string[];
}

export function parseWords(command: string, words: readonly string[], own: Flags = {}): Words {
  const flags: Flags = { ...GENERAL_FLAGS, ...own };
  const known = Object.keys(flags).map((name) => `--${kebabCase(name)}`);
  const isSwitch = (name: string): boolean => flags[name]?.kind === "boolean";
  const values: Record<string, string> = {};
  const positionals: string[] = [];
  const rest = [...words];
  for (let word; (word = rest.shift()) !== undefined;) {
    if (word === "--") positionals.push(...rest.splice(0));
    else if (!/^--?[a-z]/i.test(word)) positionals.push(word);
    else {
      let [, typed, value] = /^([^=]*)(?:=(.*))?$/s.exec(word)! as (string | undefined)[];
      if (typed!.startsWith("--no-") && isSwitch(camelCase(typed!.slice(5))) && !value) {
        [typed, value] = [`--${typed!.slice(5)}`, "false"];
      }
      requireKnown(typed!, known, `option of ${command}`);
      const name = camelCase(typed!.slice(2));
      if (isSwitch(name)) value ??= /^(true|false)$/.test(rest[0]) ? rest.shift() : "true";
      else if (!/^--[a-z]/i.test(rest[0])) value ??= rest.shift();
      if (value === undefined) throw new ParameterError(`${typed} needs a value.`);
      if (name in values) throw new ParameterError(`${typed} is given twice.`);
      values[name] = value;
    }
  }
  return { values, positionals };
}

/** The general flags among `values`, checked. */
export function settingsOf(
  values: Readonly<Record<string, unknown>>,
): RunOptions & SaveOptions & TileOptions {
  const given = pick(values, GENERAL_FLAGS);
  const memory = given.memory === undefined || given.memory === null
    ? undefined
    : parseBytes(String(given.memory));
  const general = { id: "terrarill", parameters: GENERAL_FLAGS };
  const { json: _json, quiet: _quiet, ...settings } = checkArguments(general, {
    ...given,
    memory: undefined,
  });
  return { ...settings, memory };
}

/** The names that positional words stand for: the first input, then `output`. */
export function positionalNames(spec: Spec): string[] {
  const [[first, parameter]] = Object.entries(spec.parameters);
  const last = "output" in spec.outputs ? "output" : "folder" in spec.parameters && "folder";
  return [takesData(parameter) && first, last].filter((name) => name !== false);
}

export function parseJob(spec: Spec, words: readonly string[]): Job & RunOptions {
  const inputs = { ...readFlagsOf(spec), ...spec.parameters };
  const { values, positionals } = parseWords(spec.id, words, { ...inputs, ...spec.outputs });
  const open = positionalNames(spec).filter((name) => !(name in values));
  if (open.length > 1 && positionals.length === 1 && !isRequired(spec.parameters[open[0]])) {
    open.shift();
  }
  const flags = Object.keys(spec.outputs).map((name) => `--${kebabCase(name)}`);
  const advice = flags.length && !("output" in spec.outputs)
    ? `Name each output with its flag: ${flags.join(", ")}.`
    : undefined;
  refuseExtra(spec.id, positionals, open.length, advice);
  positionals.forEach((word, index) => values[open[index]] = word);

  const parameters = withReadOptions(spec, pick(values, inputs));
  const outputs = pick(values, spec.outputs) as Record<string, string>;
  return { algorithm: spec.id, parameters, outputs, ...settingsOf(values) };
}

export function refuseExtra(
  command: string,
  positionals: readonly string[],
  most: number,
  advice = "Put a name with spaces in quotes, or see --help.",
): void {
  if (positionals.length <= most) return;
  throw new ParameterError(
    `${command} does not know what to do with "${positionals[most]}". ${advice}`,
  );
}

function pick(values: Readonly<Record<string, unknown>>, from: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => Object.hasOwn(from, name)));
}

function parseBytes(text: string): number {
  const [, digits, prefix = ""] = /^(.*?)\s*(?:([kmgt])i?)?b?$/is.exec(text.trim())!;
  const bytes = Math.floor(parseNumber(digits) * 1024 ** " kmgt".indexOf(prefix.toLowerCase()));
  if (bytes >= 1024 && Number.isFinite(bytes)) return bytes;
  throw new ParameterError(
    `memory must be a size with a unit, such as 2G or 500M; found "${text}".`,
  );
}
