import { usageOf } from "../cli/help.ts";
import {
  describeDefault,
  describeOutput,
  describePresets,
  describeValue,
  GROUP_LABELS,
  summaryOf,
} from "../declaration/description.ts";
import { camelCase, kebabCase } from "../declaration/names.ts";
import type { Spec } from "../declaration/spec.ts";

const NOTICE = "<!-- Made by `deno task generate` from the declarations. -->";

const TILING: Readonly<Record<Spec["tiling"], string>> = {
  local: "Runs in tiles when the DEM does not fit in memory.",
  staged: "Runs in tiles, in stages, when the DEM does not fit in memory.",
  global: "Runs in memory only.",
};

export function referenceIndex(specs: readonly Spec[]): string {
  const groups = [...Map.groupBy(specs, ({ group }) => group)].map(([group, members]) =>
    section(
      GROUP_LABELS[group],
      ["Algorithm", "What it does"],
      members.map((spec) => [`[${spec.id}](${spec.id}.md)`, summaryOf(spec)]),
    )
  );
  return page([
    "# Reference",
    "A parameter has three spellings: `--talus-angle` on the command line and in recipes (without " +
    "the dashes), `talusAngle` in scripts, and `TALUS_ANGLE` in QGIS. Lengths and heights are " +
    "metres, whatever the unit of the DEM, unless they end in a unit: `6mi`, `10km`, `500ft`.",
    ...groups,
  ]);
}

export function referencePage(spec: Spec): string {
  const code = (name: string): string => `\`${kebabCase(name)}\``;
  const memory = spec.bytesPerCell ? ` Allow ${spec.bytesPerCell} bytes a cell.` : "";
  return page([
    `# ${spec.label}`,
    spec.help,
    `- Command line: \`${usageOf(spec)}\`\n- Script: \`${camelCase(spec.id)}\`\n` +
    `- QGIS: \`terrarill:${spec.id}\`\n- ${TILING[spec.tiling]}${memory}`,
    section(
      "Parameters",
      ["Name", "Takes", "Default", "Meaning"],
      Object.entries(spec.parameters).map((
        [name, parameter],
      ) => [code(name), describeValue(parameter), describeDefault(parameter), parameter.help]),
    ),
    section(
      "Presets",
      ["Name", "Stands for"],
      describePresets(spec).map((cells) => cells.map((cell) => `\`${cell}\``)),
    ),
    section(
      "Outputs",
      ["Name", "Kind", "Meaning"],
      Object.entries(spec.outputs).map(([name, output]) => [
        code(name) + (output.optional ? " (optional)" : ""),
        describeOutput(output),
        output.help,
      ]),
    ),
    section(
      "Report",
      ["Name", "Unit", "Meaning"],
      Object.entries(spec.report).map((
        [name, { unit = "", label }],
      ) => [`\`${name}\``, unit, label]),
    ),
  ]);
}

function page(blocks: readonly string[]): string {
  return `${[NOTICE, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

function section(title: string, header: readonly string[], rows: readonly string[][]): string {
  if (rows.length === 0) return "";
  const lines = [header, header.map(() => "---"), ...rows].map((cells) =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replace(/\s+/g, " ")).join(" | ")} |`
  );
  return `## ${title}\n\n${lines.join("\n")}`;
}
