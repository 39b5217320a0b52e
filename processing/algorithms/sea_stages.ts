// The stages that find the connected sea, for the methods that need it.
import type { Window } from "../../src/raster/grid.ts";
import { openEdges } from "../../src/flow/edges.ts";
import { rowWeights } from "../../src/flow/sea/connected.ts";
import { bodiesIn, seaFrom, seaSeeds } from "../../src/flow/tiled/sea_bodies.ts";
import type { Stage, Task } from "../declaration/tiles/method.ts";
import { heightsIn } from "../declaration/tiles/reading.ts";

const label = "Finding the sea";

/** `levelOf` gives the sea's height in the DEM's unit. */
export function seaStages(levelOf: (task: Task) => number): Stage[] {
  async function findBodies(task: Task): Promise<void> {
    const { window, metrics, scratch, tile } = task;
    const weights = rowWeights(metrics).subarray(window.row, window.row + window.height);
    const { rim, facts } = bodiesIn(await heightsIn(task), window, weights, levelOf(task));
    scratch.put("body-rim", tile, rim);
    scratch.put("body-facts", tile, facts);
  }
  function joinBodies({ tiling, scratch, grid, metrics }: Task): void {
    const tiles = Array.from({ length: tiling.count }, (_, tile) => ({
      rim: scratch.get("body-rim", tile, Int32Array),
      facts: scratch.get("body-facts", tile, Float64Array),
    }));
    seaSeeds(tiling, tiles, openEdges(grid, metrics))
      .forEach((seeds, tile) => scratch.put("sea-seeds", tile, Int32Array.from(seeds)));
  }
  async function markSea(task: Task): Promise<boolean> {
    const { scratch, tile, window } = task, heights = await heightsIn(task);
    const sea = seaFrom(
      [...scratch.get("sea-seeds", tile, Int32Array)],
      heights,
      window,
      levelOf(task),
    );
    scratch.put("sea", tile, sea);
    return sea.some((wet, cell) => wet && !Number.isNaN(heights[cell]));
  }
  return [
    { name: "bodies", label, run: findBodies },
    { name: "join-bodies", label, single: true, run: joinBodies },
    { name: "sea", label, run: markSea },
  ];
}

/** 1 for the sea, and for the nodata that connects to it. */
export function seaIn({ tiling, scratch }: Task, window: Window): Promise<Uint8Array> {
  return tiling.gather(window, (piece) => scratch.read("sea", piece, Uint8Array));
}
