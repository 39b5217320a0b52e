import { coversPlanet } from "../../../src/raster/metrics.ts";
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
import { exactHeights, surveyOf } from "../../declaration/tiles/reading.ts";
import { seaIn, seaStages } from "../sea_stages.ts";

const label = "Filling";

export const method: MethodFor<Resolved<typeof fillDepressions.spec>> = (
  args,
  { grid, metrics, metresPerUnit, inputs },
) => {
  if (args.drainFlats) return "drain-flats";
  const planet = coversPlanet(grid, metrics), open = openEdges(grid, metrics);
  const hasSea = planet || args.seaLevel !== undefined,
    level = (args.seaLevel ?? 0) / metresPerUnit;
  const noSea = `There is no sea at a sea-level of ${args.seaLevel ?? 0} m`;
  const isDryPlanet = (task: Task): boolean => {
    const { holes, range } = surveyOf(task);
    return planet && !holes && range.min > Math.fround(level);
  };

  async function treeOf(task: Task): Promise<BasinTree> {
    const { window } = task,
      around = padded(window, ONE_CELL),
      heights = await exactHeights(task, around);
    // Beyond a pole is a wall, not a way out.
    if (window.row === 0 && !open.firstRow) heights.fill(0, 0, around.width);
    if (window.row + window.height === grid.height && !open.lastRow) heights.fill(0, -around.width);
    let outlets: Uint8Array | undefined;
    if (hasSea) {
      const sea = await seaIn(task, window), ringed = outlets = new Uint8Array(heights.length);
      for (let row = 0; row < window.height; row++) {
        ringed.set(
          sea.subarray(row * window.width, (row + 1) * window.width),
          (row + 1) * around.width + 1,
        );
      }
    }
    return await basinTreeOf(window, heights, outlets, task.context);
  }
  async function reduce(task: Task): Promise<void> {
    const { links, rim } = rimGraphOf(await treeOf(task));
    task.scratch.put("basin-links", task.tile, links);
    task.scratch.put("basin-rim", task.tile, rim);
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
      ...hasSea ? seaStages((task) => isDryPlanet(task) ? surveyOf(task).range.min : level) : [],
      { name: "basins", label, run: reduce },
      { name: "join-basins", label, single: true, run: join },
      { name: FINISH, label, run: fill },
    ],
    report(task) {
      const { warn } = task.context, tiles = sumsOf<Earthworks>(task);
      if (isDryPlanet(task)) warn(`${noSea}, so all the planet's water runs to its lowest point.`);
      else if (args.seaLevel !== undefined && !task.notes("sea").includes(true)) {
        warn(`${noSea}; water leaves only at edges and nodata.`);
      }
      const deepestFill = tiles.reduce((most, tile) => Math.max(most, tile.deepestFill), 0);
      if (deepestFill === 0) warn("The DEM has no depression, so nothing changed.");
      return { filledVolume: tiles.reduce((sum, tile) => sum + tile.filledVolume, 0), deepestFill };
    },
  };
};
