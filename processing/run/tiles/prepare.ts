// Opens a job for work in tiles, or says why it cannot be tiled.
import { dirname, resolve } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import { ParameterError, ResourceError } from "../../../src/core/errors.ts";
import { cellMetrics } from "../../../src/raster/metrics.ts";
import type { Bitmap } from "../../../src/raster/picture.ts";
import { metresPerHeightUnit, type Raster } from "../../../src/raster/raster.ts";
import { isGeoTiffPath } from "../../../src/io/raster_file.ts";
import { VERSION } from "../../../src/core/version.ts";
import { checkedFileReferences, readingOf } from "../job/inputs.ts";
import { type Job, targetsOf } from "../job/job.ts";
import { kebabCase } from "../../declaration/names.ts";
import { checkArguments } from "../../declaration/parameters.ts";
import { loadAlgorithm } from "../../registry.ts";
import { resolveArguments } from "../../declaration/resolve.ts";
import type { Spec } from "../../declaration/spec.ts";
import { isMosaicPath } from "./mosaic.ts";
import { OpenInputs } from "./inputs.ts";
import type { Method, Opened } from "../../declaration/tiles/method.ts";

/** Where to write an output, for a caller that stages it. `outline` has no cells. */
export type PlaceFor = (output: string, outline: Raster | Bitmap) => Promise<string>;

export interface Prepared extends Opened, Disposable {
  readonly job: Job;
  readonly spec: Spec;
  readonly method: Method;
  /** The outputs lie on the grid of the DEM. */
  readonly onDem: boolean;
  /** The arguments, as provenance records them. */
  readonly checked: Record<string, unknown>;
  /** The same for the same work on the same files. */
  readonly key: string;
  /** The folder that holds the scratch folder. */
  readonly parent: string;
  readonly placeFor?: PlaceFor;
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
  const { spec, loadTiles } = await loadAlgorithm(job.algorithm);
  if (!loadTiles) throw refuse(job.algorithm);
  const tiles = await loadTiles(), files = checkedFileReferences(spec, job.parameters);
  for (const [name, { spec: output, path }] of targetsOf(spec, job.outputs)) {
    if (output.kind !== "raster" && name !== "output") {
      throw refuse(`Its output ${kebabCase(name)}`);
    }
    const isMosaic = output.kind === "raster" && isMosaicPath(path);
    if (!isGeoTiffPath(path) && !isMosaic) throw refuse(`An output that is no GeoTIFF (${path})`);
  }
  const inputs = await OpenInputs.open(spec, files, context);
  try {
    const checked = checkArguments(spec, job.parameters, new Set(files.keys()));
    const plain = Object.entries(checked).filter(([name]) => !files.has(name));
    const args = await resolveArguments(
      spec,
      Object.fromEntries([...plain, ...inputs.tables]),
      context,
    );
    for (const [name, file] of files) {
      const grid = inputs.rasters.get(name)?.grid;
      checked[name] = inputs.tables.get(name) ??
        { ...grid && { grid, values: new Float32Array() }, ...readingOf(file) };
    }
    const headers = Object.fromEntries(files.keys().map((name) => [name, checked[name]]));
    const grid = await tiles.gridOf?.({ ...args, ...headers } as never, inputs, context) ??
      inputs.dem!.grid;
    const opened: Opened = {
      inputs,
      grid,
      metrics: cellMetrics(grid),
      metresPerUnit: metresPerHeightUnit(inputs.dem ?? {}),
      wants: (name) => name in job.outputs,
    };
    const method = tiles.method(args as never, opened);
    if (typeof method === "string") throw refuse(`Its option ${method}`);
    const places = [...files].map(([name, file]) => [name, { ...file, path: resolve(file.path) }]);
    const outputs = Object.keys(job.outputs).sort();
    return {
      ...opened,
      job,
      spec,
      method,
      onDem: !tiles.gridOf,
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
