// Runs one algorithm from files to files.
import type { Context } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import { describeSize, type Grid } from "../../../src/raster/grid.ts";
import type { Raster } from "../../../src/raster/raster.ts";
import { withStaging } from "../../../src/io/staging.ts";
import { mainOutputs } from "../../declaration/algorithm.ts";
import { Draft } from "../../declaration/draft.ts";
import { kebabCase, requireKnown } from "../../declaration/names.ts";
import { loadAlgorithm } from "../../registry.ts";
import type { Spec } from "../../declaration/spec.ts";
import type { ReportValues } from "../../declaration/values.ts";
import type { InputCache } from "./input_cache.ts";
import { checkedFileReferences, loadFiles } from "./inputs.ts";
import {
  checkFormats,
  checkTargets,
  type SaveOptions,
  stageProducts,
  type Target,
  targetOf,
} from "./outputs.ts";

/** How to work in tiles. Neither changes a result. */
export interface TileOptions {
  /** The side of a tile, in cells. If set, tiles are used even where the job would fit. */
  readonly tileSize?: number;
  /** The folder for unfinished tiles. Default: that of the first output. */
  readonly scratch?: string;
}

export interface Job extends SaveOptions, TileOptions {
  readonly algorithm: string;
  /** Values, or references to the files that hold them. */
  readonly parameters: Readonly<Record<string, unknown>>;
  /** The path of each output that is wanted. */
  readonly outputs: Readonly<Record<string, string>>;
  /** Asks for a draft with at most this many cells along a side. */
  readonly draft?: number;
  readonly inputs?: InputCache;
}

export interface JobResult {
  readonly outputs: Readonly<Record<string, string>>;
  readonly report: ReportValues;
  readonly seconds: Seconds;
  /** Set if the outputs are a draft, on fewer cells than a full run has. */
  readonly draft?: true;
}

export interface Seconds {
  read: number;
  compute: number;
  write: number;
}

// Besides the DEM and one output.
const BYTES_PER_FURTHER_FILE = 8;

export async function runJob(job: Job, context: Context): Promise<JobResult> {
  const { spec, execute } = await loadAlgorithm(job.algorithm);
  const files = checkedFileReferences(spec, job.parameters);
  const targets = targetsOf(spec, job.outputs);
  const seconds = { read: 0, compute: 0, write: 0 };
  return await withStaging(job, async (staging) => {
    await checkTargets([...targets.values()], staging);
    const admit = (grid: Grid): void => requireRoom(spec, grid, files.size + targets.size, context);
    const loaded = await timed(
      seconds,
      "read",
      () => loadFiles(spec, files, context.part(0, 0.1), admit, job.inputs),
    );
    // An algorithm that edits its DEM, or routes water over it, keeps to its grid.
    if (loaded.dem && (spec.group === "erosion" || spec.group === "water")) {
      await checkFormats([...targets.values()], (loaded.dem as Raster).grid);
    }
    const args = { ...job.parameters, ...loaded }, draft = new Draft(spec, job.draft);
    const { outputs, report } = await timed(
      seconds,
      "compute",
      () => execute(args, [...targets.keys()], context.part(0.1, 0.9), draft),
    );
    const products = [...targets].map(([name, target]) => ({ ...target, value: outputs[name] }));
    await timed(
      seconds,
      "write",
      () => stageProducts(products, job, staging, context.part(0.9, 1)),
    );
    return { outputs: job.outputs, report, seconds, ...draft.isCoarse && { draft: true } };
  });
}

/** Refuses a run on `grid` that cannot fit with its inputs and outputs, `files` in all. */
export function requireRoom(spec: Spec, grid: Grid, files: number, context: Context): void {
  const bytesPerCell = (spec.bytesPerCell ?? 0) + BYTES_PER_FURTHER_FILE * (files - 2);
  const what = `${spec.id} on ${describeSize(grid)}`;
  context.requireMemory(grid.width * grid.height * bytesPerCell, what);
}

/** Adds the time that `action` takes to one of the three totals. */
export async function timed<T>(
  seconds: Seconds,
  phase: keyof Seconds,
  action: () => Promise<T>,
): Promise<T> {
  const start = performance.now();
  const result = await action();
  seconds[phase] = Number((seconds[phase] + (performance.now() - start) / 1000).toFixed(4));
  return result;
}

export function targetsOf(spec: Spec, paths: Job["outputs"]): Map<string, Target> {
  const targets = new Map<string, Target>();
  for (const [name, path] of Object.entries(paths)) {
    requireKnown(name, Object.keys(spec.outputs), `output of ${spec.id}`);
    if (typeof path !== "string" || path === "") {
      throw new ParameterError(`${kebabCase(name)} must be the name of a file.`);
    }
    targets.set(name, targetOf(name, spec.outputs[name], path));
  }
  if (targets.size > 0) return targets;
  const flag = kebabCase(mainOutputs(spec)[0] ?? Object.keys(spec.outputs)[0]);
  throw new ParameterError(`${spec.id} has nothing to write. Name a file with --${flag}.`);
}
