// Reads the files that a job's parameters name.
import type { Context } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import type { Grid } from "../../../src/raster/grid.ts";
import { exists, readBytes } from "../../../src/io/file_errors.ts";
import type { ReadRasterOptions } from "../../../src/io/raster_file.ts";
import { camelCase, kebabCase } from "../../declaration/names.ts";
import { checkArguments, isRecord, parseNumber, takesData } from "../../declaration/parameters.ts";
import type { ParameterSpec, Spec } from "../../declaration/spec.ts";

/** A file, and how to read it. */
export interface FileReference extends ReadRasterOptions {
  readonly path: string;
  readonly layer?: string;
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

const TEXT = { kind: "text", optional: true, label: "", help: "" } as const;
const FILE_REFERENCE = {
  id: "a file",
  parameters: { path: TEXT, layer: TEXT, crs: TEXT, ...READ_OPTIONS },
};

/** The file that a value names, or undefined if it is a value in its own right. */
export function fileReference(
  parameter: ParameterSpec,
  value: unknown,
  locate: (path: string) => string = (path) => path,
): FileReference | undefined {
  if (!takesData(parameter)) return undefined;
  if (isRecord(value) && typeof value.path === "string") {
    const entries = Object.entries(value).map(([key, item]) => [camelCase(key), item]);
    return {
      ...checkArguments(FILE_REFERENCE, Object.fromEntries(entries)),
      path: locate(value.path),
    };
  }
  if (typeof value !== "string") return undefined;
  if (value === "") throw new ParameterError(`${parameter.label}: the file name is empty.`);
  const looksLikeFile = (): boolean => /\.[a-z]\w*$/i.test(value) || exists(locate(value));
  if (parameter.kind === "field" && (!Number.isNaN(parseNumber(value)) || !looksLikeFile())) {
    return undefined;
  }
  if (parameter.kind === "table" && (parameter.builtIn?.includes(value) || !looksLikeFile())) {
    return undefined;
  }
  return { path: locate(value) };
}

/** The files among `parameters`, once every other parameter has passed its check. */
export function checkedFileReferences(
  spec: Spec,
  parameters: Readonly<Record<string, unknown>>,
): Map<string, FileReference> {
  const files = new Map<string, FileReference>();
  for (const [name, parameter] of Object.entries(spec.parameters)) {
    const file = fileReference(parameter, parameters[name]);
    if (file) files.set(name, file);
  }
  checkArguments(spec, parameters, new Set(files.keys()));
  return files;
}

export async function loadFiles(
  spec: Spec,
  files: ReadonlyMap<string, FileReference>,
  context: Context,
  admit?: (grid: Grid) => void,
): Promise<Record<string, unknown>> {
  const loaded: Record<string, unknown> = {};
  for (const [index, [name, file]] of [...files].entries()) {
    const part = context.part(index / files.size, (index + 1) / files.size);
    await part.progress(0, `Reading ${kebabCase(name)}`);
    loaded[name] = await loadFile(
      spec.parameters[name],
      file,
      part,
      kebabCase(name),
      name === "dem" ? admit : undefined,
    );
  }
  return loaded;
}

/** `name` is the parameter's: of several layers, the one called so is taken. */
export async function loadFile(
  parameter: ParameterSpec,
  { path, layer, ...options }: FileReference,
  context: Context,
  name = "",
  admit?: (grid: Grid) => void,
): Promise<unknown> {
  const { kind } = parameter;
  if (kind === "file") return await readBytes(path);
  if (kind === "table") {
    return await (await import("../../../src/io/table_file.ts")).readTable(path);
  }
  if (kind === "vector" || kind === "mask") {
    const { isVectorFile, loadLayer } = await import("../../../src/io/vector_file.ts");
    if (kind === "vector" || layer !== undefined || await isVectorFile(path)) {
      const geometryKind = parameter.kind === "vector" ? parameter.geometry : "polygon";
      const purpose = { name, geometryKind };
      return await loadLayer(path, { layer, crs: options.crs, purpose }, context);
    }
  }
  return await (await import("../../../src/io/raster_file.ts")).loadRaster(
    path,
    options,
    context,
    admit,
  );
}
