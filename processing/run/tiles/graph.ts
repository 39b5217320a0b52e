// The tasks of a tiled job, what each waits for, and the running of one.
import { basename, join, resolve } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import type { Size } from "../../../src/raster/rescale.ts";
import { touching } from "../../../src/io/file_errors.ts";
import { Staging } from "../../../src/io/staging.ts";
import { removeIfThere, requireSpace, Scratch } from "../../../src/io/tile_scratch.ts";
import { Tiling } from "../../../src/raster/tiling.ts";
import { targetsOf } from "../job/job.ts";
import { checkTargets } from "../job/outputs.ts";
import type { ReportValues } from "../../declaration/values.ts";
import { NO_HALO, type Stage, type Task } from "../../declaration/tiles/method.ts";
import { digestOf, type Prepared } from "./prepare.ts";
import { mosaicStages, writeProducts } from "./products.ts";
import { surveyStages } from "./survey.ts";
import { bytesFor, requireTileRoom, suitableTile } from "./tile_size.ts";

export interface Node {
  readonly id: string;
  readonly stage: Stage;
  readonly tile: number;
}

/** What a finished task leaves. */
interface Outcome {
  readonly note: unknown;
  readonly warnings: string[];
}

export const WRITE = "write";

export class TaskGraph {
  readonly stages: readonly Stage[];
  readonly scratch: Scratch;
  readonly tiling: Tiling;
  readonly #prepared: Prepared;
  readonly #notes = new Map<string, unknown>();

  /** The folder is named for the output, the work and the size of its tiles. */
  static async at(prepared: Prepared, tile: Size): Promise<TaskGraph> {
    const name = `${await prefixOf(prepared)}${prepared.key}-${tile.width}x${tile.height}`;
    return new TaskGraph(prepared, tile, join(prepared.parent, name));
  }

  /** Checks that the job can run. Finished tiles of the same work are kept, and others removed. */
  static async start(prepared: Prepared, context: Context): Promise<TaskGraph> {
    const { job, spec, parent, key, grid, inputs, method } = prepared, staging = new Staging(job);
    try {
      await checkTargets([...targetsOf(spec, job.outputs).values()], staging);
    } finally {
      staging.discard();
    }
    await touching("write", parent, () => Deno.mkdirSync(parent, { recursive: true }));
    const prefix = await prefixOf(prepared), fresh = suitableTile(prepared, context);
    const earlier = [...Deno.readDirSync(parent)].map(({ name }) => name).filter((name) =>
      name.startsWith(prefix)
    );
    const begun = earlier.filter((name) => name.startsWith(`${prefix}${key}-`)).map(sizeIn)
      .find((size) =>
        job.tileSize
          ? size.width === fresh.width && size.height === fresh.height
          : bytesFor(prepared, size) <= context.memory
      );
    requireTileRoom(prepared, begun ?? fresh, context);
    const graph = await TaskGraph.at(prepared, begun ?? fresh), { folder } = graph.scratch;
    for (const name of earlier) if (name !== basename(folder)) removeIfThere(join(parent, name));

    const cells = grid.width * grid.height, paths = Object.values(job.outputs);
    const perOutput = cells * (inputs.dem?.mayBeWide || method.storage?.type === "float64" ? 8 : 4);
    const kept = begun
      ? [...Deno.readDirSync(folder)].reduce(
        (sum, { name }) => sum + Deno.statSync(join(folder, name)).size,
        0,
      )
      : 0;
    requireSpace([
      [
        folder,
        Math.max(
          0,
          cells * method.scratchBytesPerCell(graph.tiling) + paths.length * perOutput - kept,
        ),
      ],
      ...paths.map((path) => [resolve(path), perOutput] as const),
    ]);
    return graph;
  }

  private constructor(prepared: Prepared, tile: Size, folder: string) {
    const { grid, metrics, method } = prepared;
    this.#prepared = prepared;
    this.tiling = new Tiling(grid, tile, metrics.wraps);
    this.scratch = new Scratch(folder, this.tiling);
    this.stages = [
      ...prepared.onDem ? surveyStages(method) : [],
      ...method.stages(this.tiling),
      ...mosaicStages(prepared),
      { name: WRITE, label: "Writing", single: true, run: (task) => writeProducts(task, prepared) },
    ];
  }

  /** Each after all that it waits for. */
  nodes(): Node[] {
    return this.stages.flatMap((stage) => this.#nodesOf(stage));
  }

  needs({ stage, tile }: Node): string[] {
    const { tiling } = this, before = this.stages[this.stages.indexOf(stage) - 1];
    if (!before) return [];
    if (before.single || stage.single) return this.#nodesOf(before).map(({ id }) => id);
    return tiling.tilesIn(tiling.widened(tiling.window(tile), stage.halo ?? NO_HALO)).map((it) =>
      idOf(before, it)
    );
  }

  /** Does nothing if the task is done already, but repeat its warnings. */
  async run(node: Node, context: Context): Promise<void> {
    const { scratch, tiling } = this, { id, stage, tile } = node;
    if (!scratch.isDone(id)) {
      const waiting = this.needs(node).find((other) => !scratch.isDone(other));
      if (waiting) throw new ParameterError(`Task ${id} needs ${waiting}, which has not run.`);
      await touching(
        "write",
        scratch.folder,
        () => Deno.mkdirSync(scratch.folder, { recursive: true }),
      );
      await context.progress(0, stage.label);
      const warnings: string[] = [];
      const task: Task = {
        ...this.#prepared,
        tiling,
        scratch,
        tile,
        window: tiling.window(tile),
        context: { ...context, warn: (message) => void warnings.push(message) },
        note: (name) => this.#note(name),
        notes: (name) =>
          Array.from(
            { length: tiling.count },
            (_, it) => scratch.note<Outcome>(`${name}-${it}`).note as never,
          ),
      };
      scratch.finish(id, { note: await stage.run(task), warnings });
    }
    if (stage.single) scratch.note<Outcome>(id).warnings.forEach(context.warn);
  }

  report(): ReportValues {
    return this.#note(WRITE);
  }

  #note<Note>(id: string): Note {
    if (!this.#notes.has(id)) this.#notes.set(id, this.scratch.note<Outcome>(id).note);
    return this.#notes.get(id) as Note;
  }

  #nodesOf(stage: Stage): Node[] {
    return Array.from(
      { length: stage.single ? 1 : this.tiling.count },
      (_, tile) => ({ id: idOf(stage, tile), stage, tile }),
    );
  }
}

function idOf({ name, single }: Stage, tile: number): string {
  return single ? name : `${name}-${tile}`;
}

async function prefixOf({ job }: Prepared): Promise<string> {
  const [first] = Object.values(job.outputs).map((path) => resolve(path)).sort();
  return `.terrarill-tiles-${await digestOf(first)}-`;
}

function sizeIn(folder: string): Size {
  const [width, height] = folder.split("-").at(-1)!.split("x").map(Number);
  return { width, height };
}
