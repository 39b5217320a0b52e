// Opens a job for work in tiles, or says why it cannot be tiled.
import { dirname, resolve } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import { ParameterError, ResourceError } from "../../../src/core/errors.ts";
import { cellMetrics } from "../../../src/raster/metrics.ts";
import { metresPerHeightUnit } from "../../../src/raster/raster.ts";
import { isGeoTiffPath } from "../../../src/io/raster_file.ts";
import { VERSION } from "../../../src/core/version.ts";
import { noiseGrid } from "../../algorithms/terrain/noise_terrain.ts";
import { checkedFileReferences } from "../job/inputs.ts";
import { type Job, targetsOf } from "../job/job.ts";
import { kebabCase } from "../../declaration/names.ts";
import { checkArguments } from "../../declaration/parameters.ts";
import { loadAlgorithm } from "../../registry.ts";
import { resolveArguments } from "../../declaration/resolve.ts";
import type { Spec } from "../../declaration/spec.ts";
import { Inputs } from "./inputs.ts";
import type { Method, MethodFor, Opened } from "./method.ts";

const METHODS: Readonly<Record<string, () => Promise<{ method: MethodFor<never> }>>> = {
  "thermal-erosion": () => import("./methods/thermal.ts"),
  "coastal-erosion": () => import("./methods/coastal.ts"),
  "sea-level": () => import("./methods/flood.ts"),
  "fill-depressions": () => import("./methods/fill.ts"),
  "noise-terrain": () => import("./methods/noise.ts"),
  "shaded-relief": () => import("./methods/relief.ts"),
};

export interface Prepared extends Opened, Disposable {
  readonly job: Job;
  readonly spec: Spec;
  readonly method: Method;
  /** The arguments, as provenance records them. */
  readonly checked: Record<string, unknown>;
  /** The same for the same work on the same files. */
  readonly key: string;
  /** The folder that holds the scratch folder. */
  readonly parent: string;
}

/** `refusal` says why the job does not fit in memory, if that is why it came here. */
export async function prepare(
  job: Job,
  context: Context,
  refusal?: ResourceError,
): Promise<Prepared> {
  const refuse = (what: string): Error =>
    refusal
      ? new ResourceError(`${refusal.message} ${what} cannot work in tiles.`)
      : new ParameterError(`${what} cannot work in tiles.`);
  if (!Object.hasOwn(METHODS, job.algorithm)) throw refuse(job.algorithm);
  const { spec } = await loadAlgorithm(job.algorithm),
    files = checkedFileReferences(spec, job.parameters);
  for (const [name, { spec: output, path }] of targetsOf(spec, job.outputs)) {
    if (output.kind !== "raster" && name !== "output") {
      throw refuse(`Its output ${kebabCase(name)}`);
    }
    if (!isGeoTiffPath(path)) throw refuse(`An output that is no GeoTIFF (${path})`);
  }
  const inputs = await Inputs.open(spec, files, context);
  try {
    const checked = checkArguments(spec, job.parameters, new Set(files.keys()));
    const plain = Object.entries(checked).filter(([name]) => !files.has(name));
    const args = await resolveArguments(spec, Object.fromEntries(plain), context);
    for (const name of files.keys()) {
      const grid = inputs.rasters.get(name)?.grid;
      checked[name] = grid ? { grid, values: new Float32Array() } : {};
    }
    const grid = inputs.dem?.grid ?? await noiseGrid({ ...args, like: checked.like } as never);
    const opened: Opened = {
      inputs,
      grid,
      metrics: cellMetrics(grid),
      metresPerUnit: metresPerHeightUnit(inputs.dem ?? {}),
      wants: (name) => name in job.outputs,
    };
    const method = (await METHODS[spec.id]()).method(args as never, opened);
    if (typeof method === "string") throw refuse(`Its option ${method}`);
    const places = [...files].map(([name, file]) => [name, { ...file, path: resolve(file.path) }]);
    const outputs = Object.keys(job.outputs).sort();
    return {
      ...opened,
      job,
      spec,
      method,
      checked,
      key: await digestOf([VERSION, spec.id, plain, places, inputs.fingerprint(), outputs]),
      parent: resolve(job.scratch ?? dirname(Object.values(job.outputs)[0])),
      [Symbol.dispose]: () => inputs[Symbol.dispose](),
    };
  } catch (error) {
    inputs[Symbol.dispose]();
    throw error;
  }
}

export async function digestOf(value: unknown): Promise<string> {
  const digest = await crypto.subtle.digest(
    "SHA-256",
    new TextEncoder().encode(JSON.stringify(value)),
  );
  return new DataView(digest).getBigUint64(0).toString(36);
}
