// Runs all the tasks of a tiled job in this process, picking up after any that are done.
import { collectGarbage } from "../../../src/compute/garbage.ts";
import type { Context } from "../../../src/core/context.ts";
import { DataError, ParameterError, ResourceError } from "../../../src/core/errors.ts";
import { removeIfThere } from "../../../src/io/tile_scratch.ts";
import { type Job, type JobResult, timed } from "../job/job.ts";
import { TaskGraph, WRITE } from "./graph.ts";
import { isMosaicPath } from "./mosaic.ts";
import { type PlaceFor, prepare } from "./prepare.ts";

// Below this, what a few tasks leave behind is not worth a collection.
const CELLS_WORTH_COLLECTING = 2 ** 16;

/** `refusal` says why the job does not fit in memory, if that is why it came here. */
export async function runInTiles(
  job: Job,
  context: Context,
  refusal?: ResourceError,
  placeFor?: PlaceFor,
): Promise<JobResult> {
  using prepared = await prepare(job, context, refusal);
  // Later steps would read the VRT where it is staged, away from its tiles.
  if (placeFor && refusal && Object.values(job.outputs).some(isMosaicPath)) {
    throw new ResourceError(`${refusal.message} In a recipe, a step in tiles must write GeoTIFFs.`);
  }
  const graph = await TaskGraph.start({ ...prepared, placeFor }, context),
    { scratch, tiling: { tile, count } } = graph;
  const nodes = graph.nodes(), seconds = { read: 0, compute: 0, write: 0 };
  const share = 1 / (nodes.length + count - 1);
  try {
    for (const [index, node] of nodes.entries()) {
      const phase = node.id === WRITE ? "write" : node.stage.name === "survey" ? "read" : "compute";
      const part = context.part(index * share, node.id === WRITE ? 1 : (index + 1) * share);
      await timed(seconds, phase, () => {
        if (tile.width * tile.height >= CELLS_WORTH_COLLECTING) collectGarbage();
        return graph.run(node, part);
      });
    }
  } catch (error) {
    // After any other failure, the same command may yet succeed.
    if (error instanceof DataError || error instanceof ParameterError) {
      removeIfThere(scratch.folder);
    }
    throw error;
  }
  const report = graph.report();
  removeIfThere(scratch.folder);
  await context.progress(1);
  return { outputs: job.outputs, report, seconds };
}
