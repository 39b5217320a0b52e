import { withRing } from "../../../src/flow/tiled/paths.ts";
import { isWithin, nodataBodies } from "../../../src/flow/voids.ts";
import { warnOfUnmeasuredLoss } from "../../../src/hydrology/voids/warning.ts";
import { difference, type Earthworks, earthworks } from "../../../src/hydrology/earthworks.ts";
import { openEdges } from "../../../src/flow/edges.ts";
import {
  type BasinTree,
  basinTreeOf,
  fillTile,
  rimGraphOf,
  rimLevels,
} from "../../../src/flow/tiled/border_basins.ts";
import { cropped, metricsOf, padded } from "../../../src/raster/tiling.ts";
import type { fillDepressions } from "./fill_depressions.ts";
import type { Resolved } from "../../declaration/values.ts";
import { type MethodFor, ONE_CELL, type Task } from "../../declaration/tiles/method.ts";
import { deliver, type Delivery, FINISH, sumsOf } from "../../declaration/tiles/delivery.ts";
import { exactHeights, narrowed, surveyOf } from "../../declaration/tiles/reading.ts";
import { seaIn } from "../sea_stages.ts";
import { tiledSea } from "./outlet_stages.ts";

const label = "Filling";

export const method: MethodFor<Resolved<typeof fillDepressions.spec>> = (
  args,
  opened,
) => {
  if (args.drainFlats) return "drain-flats";
  const { grid, metrics, inputs } = opened, open = openEdges(grid, metrics);
  const { hasSea, stages, warnIfDry } = tiledSea(args.seaLevel, opened);

  async function treeOf(task: Task): Promise<BasinTree> {
    const { window } = task,
      around = padded(window, ONE_CELL),
      heights = await exactHeights(task, around);
    // Beyond a pole is a wall, not a way out.
    if (window.row === 0 && !open.firstRow) heights.fill(0, 0, around.width);
    if (window.row + window.height === grid.height && !open.lastRow) heights.fill(0, -around.width);
    const outlets = hasSea ? withRing(await seaIn(task, window), window, 0) : undefined;
    return await basinTreeOf(window, heights, outlets, task.context);
  }
  /** Returns whether a void lies within the tile. */
  async function reduce(task: Task): Promise<boolean> {
    const tree = await treeOf(task), { links, rim } = rimGraphOf(tree);
    task.scratch.put("basin-links", task.tile, links);
    task.scratch.put("basin-rim", task.tile, rim);
    if (!surveyOf(task).holes) return false;
    const around = padded(task.window, ONE_CELL);
    return nodataBodies(narrowed(tree.heights), around, new Float64Array(around.height))
      .some(({ box }) => isWithin(box, around));
  }
  async function join({ tiling, scratch, context }: Task): Promise<void> {
    const tiles = Array.from({ length: tiling.count }, (_, tile) => ({
      links: scratch.get("basin-links", tile, Float64Array),
      rim: scratch.get("basin-rim", tile, Float64Array),
    }));
    (await rimLevels(tiling, tiles, context)).forEach((levels, tile) =>
      scratch.put("levels", tile, levels)
    );
  }
  async function fill(task: Task): Promise<Delivery<Earthworks>> {
    const { window, scratch, tile } = task, tree = await treeOf(task);
    const filled = new (surveyOf(task).wide ? Float64Array : Float32Array)(
      window.width * window.height,
    );
    fillTile(tree, scratch.get("levels", tile, Float64Array), filled);
    const values = cropped(tree.heights, padded(window, ONE_CELL), window);
    const before = { grid: { ...grid, ...window }, zUnit: inputs.dem!.zUnit, values };
    const products = { output: () => filled, depth: () => difference(before, filled).values };
    return deliver(task, products, earthworks(before, filled, metricsOf(metrics, window)));
  }

  return {
    bytesPerCell: 44,
    halo: ONE_CELL,
    joinsRims: true,
    scratchBytesPerCell: () => Number(hasSea),
    stages: () => [
      ...stages,
      { name: "basins", label, run: reduce },
      { name: "join-basins", label, single: true, run: join },
      { name: FINISH, label, run: fill },
    ],
    report(task) {
      const { warn } = task.context, tiles = sumsOf<Earthworks>(task);
      warnIfDry(task);
      if (task.notes("basins").includes(true)) warnOfUnmeasuredLoss(task.context);
      const deepestFill = tiles.reduce((most, tile) => Math.max(most, tile.deepestFill), 0);
      if (deepestFill === 0) warn("The DEM has no depression, so nothing changed.");
      return { filledVolume: tiles.reduce((sum, tile) => sum + tile.filledVolume, 0), deepestFill };
    },
  };
};
