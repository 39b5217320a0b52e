// The stages that find the voids, for the methods that need them.
import { rowWeights } from "../../../src/flow/sea/connected.ts";
import { joinPieces, piecesIn } from "../../../src/flow/tiled/tile_voids.ts";
import type { NodataBody } from "../../../src/flow/voids.ts";
import {
  chooseVoids,
  reportVoids,
  type VoidReport,
} from "../../../src/hydrology/voids/close_voids.ts";
import type { Stage, Task } from "../../declaration/tiles/method.ts";
import { heightsIn, surveyOf } from "../../declaration/tiles/reading.ts";

const label = "Finding voids";

/** The voids that reach into a tile, and a cell of each of their pieces there. */
export interface TileVoids {
  readonly voids: readonly NodataBody[];
  readonly seeds: readonly NodataBody["seed"][];
}

export function voidStages(maxArea?: number): Stage[] {
  async function find(task: Task): Promise<readonly NodataBody[]> {
    if (!surveyOf(task).holes) return [];
    const { window, metrics, scratch, tile } = task;
    const weights = rowWeights(metrics).subarray(window.row, window.row + window.height);
    const { bodies, rim } = piecesIn(await heightsIn(task), window, weights);
    scratch.put("piece-rim", tile, rim);
    return bodies;
  }
  function join(task: Task): VoidReport {
    const { tiling, scratch, grid, metrics } = task;
    const tiles = !surveyOf(task).holes ? [] : task.notes<NodataBody[]>("pieces")
      .map((bodies, tile) => ({ bodies, rim: scratch.get("piece-rim", tile, Int32Array) }));
    const { bodies, owners } = joinPieces(tiling, tiles);
    const choice = chooseVoids(bodies, grid, metrics, maxArea), chosen = new Set(choice.chosen);
    owners.forEach((owned, tile) => {
      const voids = [...new Set(owned)].filter((body) => chosen.has(body));
      const seeds = tiles[tile].bodies.filter((_, at) => chosen.has(owned[at])).map((it) =>
        it.seed
      );
      scratch.finish(`voids-${tile}`, { voids, seeds } satisfies TileVoids);
    });
    return reportVoids(choice);
  }
  return [{ name: "pieces", label, run: find }, {
    name: "join-pieces",
    label,
    single: true,
    run: join,
  }];
}

export function voidReport(task: Task): VoidReport {
  return task.note("join-pieces");
}

export function voidsOf(task: Task): TileVoids {
  return voidReport(task).voids
    ? task.scratch.note(`voids-${task.tile}`)
    : { voids: [], seeds: [] };
}
