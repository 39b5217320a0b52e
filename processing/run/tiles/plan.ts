// A tiled job as a graph in JSON, for any scheduler to run with `terrarill task`.
import { resolve } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import { DataError, ParameterError } from "../../../src/core/errors.ts";
import { between, type Form, isText, misfit, oneOf, whole } from "../../../src/core/form.ts";
import type { Size } from "../../../src/raster/rescale.ts";
import { readBytes } from "../../../src/io/file_errors.ts";
import { removeIfThere } from "../../../src/io/tile_scratch.ts";
import { type Job, type JobResult, timed } from "../job/job.ts";
import { isRecord } from "../../declaration/parameters.ts";
import { TaskGraph, WRITE } from "./graph.ts";
import { prepare } from "./prepare.ts";
import { bytesFor } from "./tile_size.ts";

export interface Plan {
  readonly format: typeof FORMAT;
  readonly version: number;
  /** With absolute paths. */
  readonly job: Job;
  /** Of the work and its input files. */
  readonly key: string;
  readonly tile: Size;
  /** Bytes that one task may need. */
  readonly memory: number;
  /** Each after all that it needs. */
  readonly tasks: readonly { readonly id: string; readonly needs: readonly string[] }[];
}

const FORMAT = "terrarill-plan", VERSION = 1, CLEAN = "clean";
// Listing this many takes no time, even if the plan has no task for each.
const CHEAP_TILES = 2 ** 16;
const PLAN: Form = {
  job: {
    algorithm: isText,
    parameters: {},
    outputs: (value) => isRecord(value) && Object.values(value).every(isText),
    compress: oneOf(undefined, "none", "deflate", "zstd"),
    scratch: isText,
  },
  key: isText,
  tile: { width: whole(1, 2 ** 31), height: whole(1, 2 ** 31) },
  memory: between(1, Infinity),
  tasks: [{}],
};

export async function planOf(job: Job, context: Context): Promise<Plan> {
  using prepared = await prepare(job, context);
  const graph = await TaskGraph.start(prepared, context), { tile } = graph.tiling;
  const files = [...prepared.inputs.files].map((
    [name, file],
  ) => [name, { ...file, path: resolve(file.path) }]);
  return {
    format: FORMAT,
    version: VERSION,
    job: {
      algorithm: job.algorithm,
      parameters: { ...job.parameters, ...Object.fromEntries(files) },
      outputs: Object.fromEntries(
        Object.entries(job.outputs).map(([name, path]) => [name, resolve(path)]),
      ),
      compress: job.compress,
      scratch: prepared.parent,
    },
    key: prepared.key,
    tile,
    memory: Math.ceil(bytesFor(prepared, tile)),
    tasks: [...graph.nodes().map((node) => ({ id: node.id, needs: graph.needs(node) })), {
      id: CLEAN,
      needs: [WRITE],
    }],
  };
}

export async function readPlan(path: string): Promise<Plan> {
  const { decodeText } = await import("../../../src/io/text.ts");
  const text = decodeText(await readBytes(path));
  let plan: unknown;
  try {
    plan = JSON.parse(text);
  } catch {
    // Refused below, like any other file that is no plan.
  }
  if (!isRecord(plan) || plan.format !== FORMAT) {
    throw new DataError(`${path} is not a whole plan. Save what terrarill plan prints.`);
  }
  if (plan.version !== VERSION) {
    throw new DataError(
      `${path} has format version ${plan.version}, but this Terrarill reads ${VERSION}.`,
    );
  }
  const fault = misfit(plan, PLAN);
  if (fault) throw new DataError(`${path} is damaged at ${fault.slice(1)}. Make it again.`);
  return plan as unknown as Plan;
}

export async function runPlannedTask(
  { job, key, tile, tasks }: Plan,
  id: string,
  context: Context,
): Promise<JobResult> {
  // The outputs were checked when the plan was made, and a task may run twice at once.
  using prepared = await prepare({ ...job, overwrite: true }, context);
  if (prepared.key !== key) {
    throw new DataError(
      "An input, or Terrarill itself, has changed since this plan was made. Make it again.",
    );
  }
  const { width, height } = prepared.grid;
  const tiles = Math.ceil(width / tile.width) * Math.ceil(height / tile.height);
  if (tiles > Math.max(tasks.length, CHEAP_TILES)) {
    throw new DataError("The plan is damaged: it has fewer tasks than tiles. Make it again.");
  }
  const graph = await TaskGraph.at(prepared, tile), seconds = { read: 0, compute: 0, write: 0 };
  const node = graph.nodes().find((node) => node.id === id);
  if (node) await timed(seconds, "compute", () => graph.run(node, context));
  else if (id === CLEAN) removeIfThere(graph.scratch.folder);
  else throw new ParameterError(`The plan has no task "${id}".`);
  return id === WRITE
    ? { outputs: job.outputs, report: graph.report(), seconds }
    : { outputs: {}, report: {}, seconds };
}
