import { otherUnits } from "../../src/core/units.ts";
import { VERSION } from "../../src/core/version.ts";
import {
  describeDefault,
  describeOutput,
  describePresets,
  describeValue,
  GROUP_LABELS,
  summaryOf,
} from "../declaration/description.ts";
import { kebabCase } from "../declaration/names.ts";
import { isRequired } from "../declaration/parameters.ts";
import type { Group, ParameterSpec, Spec } from "../declaration/spec.ts";
import { BUILT_IN_RECIPES } from "../run/recipe/declaration.ts";
import { GENERAL_FLAGS, positionalNames } from "./flags.ts";
import { readFlagsOf } from "../declaration/read_options.ts";

type Row = readonly [term: string, text: string];

const WIDTH = 100;
const TERM_WIDTH = 26;

const COMMANDS: readonly Row[] = [
  ["<algorithm> …", "Run an algorithm. Add --help for its options."],
  ["list", "List the algorithms."],
  ["describe [algorithm]", "Print declarations as JSON."],
  ["run <recipe> [folder]", `Run a recipe: a JSON file, or one of ${BUILT_IN_RECIPES.join(", ")}.`],
  ["demo [folder]", "Grow a sketch, erode a DEM and roll hex maps, with a QGIS project."],
  ["plan <algorithm> …", "Print the tile tasks of a job as a JSON graph, for a cluster."],
  ["task <plan> <id>", "Run one task of such a plan."],
  ["job", "Run a job given as JSON on standard input."],
  ["serve", "Stay warm, and run one such job after another."],
  ["--version", "Print the version."],
];

export function generalHelp(specs: readonly Spec[]): string {
  return [
    `Terrarill ${VERSION}: erosion, rivers, planets and hex maps that keep their place on the map.`,
    "Usage: terrarill thermal-erosion dem.tif eroded.tif --iterations 200",
    section("Commands", COMMANDS),
    algorithmList(specs),
    section("Options of every command", parameterRows(GENERAL_FLAGS)),
  ].join("\n\n");
}

export function algorithmList(specs: readonly Spec[]): string {
  return [...Map.groupBy(specs, (spec): Group => spec.group)]
    .map(([group, members]) =>
      section(GROUP_LABELS[group], members.map((spec) => [spec.id, summaryOf(spec)]))
    ).join("\n\n");
}

export function algorithmHelp(spec: Spec): string {
  const outputs = Object.entries(spec.outputs).map(([name, output]): Row => [
    `--${kebabCase(name)}`,
    `${output.help} [${describeOutput(output)}]`,
  ]);
  return [
    `Usage: ${usageOf(spec)}`,
    ...spec.help.split("\n\n").map((paragraph) => wrap(paragraph, WIDTH).join("\n")),
    section("Parameters", parameterRows(spec.parameters)),
    Object.values(spec.parameters).some((it) => "unit" in it && otherUnits(it.unit).length)
      ? "A length or an area may end in another unit: 6mi, 10km, 500ft, 2km2."
      : "",
    section("Presets", describePresets(spec)),
    section("Outputs", outputs),
    section("Reading the raster", parameterRows(readFlagsOf(spec))),
    section("General", parameterRows(GENERAL_FLAGS)),
  ].filter(Boolean).join("\n\n");
}

export function usageOf(spec: Spec): string {
  const positionals = positionalNames(spec).map((name) => {
    const parameter = spec.parameters[name];
    return !parameter || isRequired(parameter) ? `<${kebabCase(name)}>` : `[${kebabCase(name)}]`;
  });
  return ["terrarill", spec.id, ...positionals, "[options]"].join(" ");
}

function parameterRows(parameters: Readonly<Record<string, ParameterSpec>>): Row[] {
  return Object.entries(parameters).map(([name, parameter]) => {
    const flag = kebabCase(name);
    if (parameter.kind === "boolean") {
      const off = parameter.default ? ` On, unless --no-${flag} is given.` : "";
      return [`--${flag}`, parameter.help + off];
    }
    const preset = describeDefault(parameter);
    const facts = [
      describeValue(parameter),
      isRequired(parameter) ? preset : preset && `default ${preset}`,
    ];
    return [`--${flag}`, `${parameter.help} [${facts.filter(Boolean).join("; ")}]`];
  });
}

function section(title: string, rows: readonly Row[]): string {
  if (rows.length === 0) return "";
  const lines = rows.flatMap(([term, text]) =>
    wrap(text, WIDTH - TERM_WIDTH).map((line, index) =>
      (index === 0 ? `  ${term} ` : "").padEnd(TERM_WIDTH) + line
    )
  );
  return [`${title}:`, ...lines].join("\n");
}

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
