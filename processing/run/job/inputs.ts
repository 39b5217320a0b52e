// Reads the files that a job's parameters name.
import type { Context } from "../../../src/core/context.ts";
import { messageOf, ParameterError } from "../../../src/core/errors.ts";
import type { Grid } from "../../../src/raster/grid.ts";
import { exists, readBytes } from "../../../src/io/file_errors.ts";
import type { ReadRasterOptions } from "../../../src/io/raster_file.ts";
import { camelCase, kebabCase } from "../../declaration/names.ts";
import { checkArguments, isRecord, parseNumber, takesData } from "../../declaration/parameters.ts";
import { type Loaded, READ_OPTIONS } from "../../declaration/read_options.ts";
import type { ParameterSpec, Spec } from "../../declaration/spec.ts";
import type { InputCache } from "./input_cache.ts";

/** A file, and how to read it. */
export interface FileReference extends ReadRasterOptions {
  readonly path: string;
  readonly layer?: string;
}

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
  if (typeof value === "string" && /^\{\s*".*\}$/s.test(value)) {
    value = fileObject(parameter, value);
  }
  if (isRecord(value) && typeof value.path === "string") {
    const entries = Object.entries(value).map(([key, item]) => [camelCase(key), item]);
    return {
      ...checkArguments(FILE_REFERENCE, Object.fromEntries(entries)),
      path: locate(value.path),
    };
  }
  if (typeof value !== "string") return undefined;
  if (value === "") throw new ParameterError(`${parameter.label}: the file name is empty.`);
  const looksLikeFile = (): boolean =>
    /\.[a-z]\w*($|\|layername=)/i.test(value) || exists(locate(value));
  if (parameter.kind === "field" && (!Number.isNaN(parseNumber(value)) || !looksLikeFile())) {
    return undefined;
  }
  if (parameter.kind === "table" && (parameter.builtIn?.includes(value) || !looksLikeFile())) {
    return undefined;
  }
  return { path: locate(value) };
}

/** A file with its options, as the command line takes it. */
function fileObject({ label }: ParameterSpec, json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new ParameterError(`${label}: ${json} is not JSON: ${messageOf(error)}.`);
  }
}

/** What the outputs will record of how a file was read. */
export function readingOf({ path: _, ...readWith }: FileReference): Loaded {
  return Object.keys(readWith).length > 0 ? { readWith } : {};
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
  cache?: InputCache,
): Promise<Record<string, unknown>> {
  const loaded: Record<string, unknown> = {};
  for (const [index, [name, file]] of [...files].entries()) {
    const part = context.part(index / files.size, (index + 1) / files.size);
    await part.progress(0, `Reading ${kebabCase(name)}`);
    const parameter = spec.parameters[name], how = [name, parameter.kind, file];
    const load = (context: Context): Promise<unknown> =>
      loadFile(parameter, file, context, kebabCase(name), name === "dem" ? admit : undefined);
    loaded[name] = await (cache?.get(file.path, how, part, load) ?? load(part));
  }
  return loaded;
}

export async function holdsRaster(
  { kind }: ParameterSpec,
  { path, layer }: FileReference,
): Promise<boolean> {
  if (kind !== "mask") return kind === "raster" || kind === "field";
  const { isVectorFile } = await import("../../../src/io/vector_file.ts");
  return layer === undefined && !await isVectorFile(path);
}

/** `name` is the parameter's: of several layers, the one called so is taken. */
export async function loadFile(
  parameter: ParameterSpec,
  file: FileReference,
  context: Context,
  name = "",
  admit?: (grid: Grid) => void,
): Promise<unknown> {
  const { kind } = parameter, { path, layer, ...options } = file;
  if (kind === "file") return await readBytes(path);
  if (kind === "table") {
    return await (await import("../../../src/io/table_file.ts")).readTable(
      layer === undefined ? path : `${path}|layername=${layer}`,
    );
  }
  if (!await holdsRaster(parameter, file)) {
    const { loadLayer } = await import("../../../src/io/vector_file.ts");
    const geometryKind = parameter.kind === "vector" ? parameter.geometry : "polygon";
    const purpose = { name, geometryKind };
    const loaded = await loadLayer(path, { layer, crs: options.crs, purpose }, context);
    return { ...loaded, ...readingOf(file) };
  }
  if (parameter.kind === "raster" && parameter.bands && options.band === undefined) {
    const { loadBands } = await import("../../../src/io/raster/bands.ts");
    return { ...await loadBands(path, options, context), ...readingOf(file) };
  }
  const { loadRaster } = await import("../../../src/io/raster_file.ts");
  return { ...await loadRaster(path, options, context, admit), ...readingOf(file) };
}
