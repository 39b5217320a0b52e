// The stages that give every cell the direction that the router would, and sum what follows them.
import type { Runoff } from "../../../src/flow/accumulation.ts";
import { openEdges } from "../../../src/flow/edges.ts";
import { rowWeights } from "../../../src/flow/sea/connected.ts";
import { allPathEnds, ringed, Slots, withRing } from "../../../src/flow/tiled/paths.ts";
import {
  descendTile,
  drainInnerFloors,
  drainSpanning,
  floorExits,
  ROUTING_HALO,
} from "../../../src/flow/tiled/tile_flats.ts";
import {
  chooseLinks,
  onwardToPits,
  reduceTile,
  shareBasins,
  spillOn,
  spillTile,
} from "../../../src/flow/tiled/tile_spills.ts";
import { inflowsOf, outflowsOf, sumsAtEnds } from "../../../src/flow/tiled/tile_sums.ts";
import { cellsOfBodies, shoresOf } from "../../../src/flow/voids.ts";
import { warnOfLoss } from "../../../src/hydrology/voids/warning.ts";
import { Pages, patchedTile } from "../../../src/io/tile_pages.ts";
import { stepLengths } from "../../../src/raster/neighbours.ts";
import { padded } from "../../../src/raster/tiling.ts";
import {
  type Method,
  ONE_CELL,
  type Stage,
  summed,
  type Task,
} from "../../declaration/tiles/method.ts";
import { heightsIn } from "../../declaration/tiles/reading.ts";
import { seaIn } from "../sea_stages.ts";
import type { TiledSea } from "./outlet_stages.ts";
import { voidReport, voidsOf, voidStages } from "./void_stages.ts";

const label = "Routing";

/** What a method that routes must declare. */
export const ROUTING: Pick<Method, "bytesPerCell" | "halo" | "joinsRims" | "scratchBytesPerCell"> =
  {
    bytesPerCell: 40,
    halo: ROUTING_HALO,
    joinsRims: true,
    scratchBytesPerCell: () => 16,
  };

/** After them, `routedCodes` gives a tile's directions. */
export function routingStages({ hasSea, stages }: TiledSea): Stage[] {
  return [
    ...stages,
    ...voidStages(),
    { name: "descend", label, run: (task) => descend(task, hasSea) },
    { name: "join-flats", label, single: true, run: joinFlats },
    { name: "pits", label, run: findPits },
    { name: "join-pits", label, single: true, run: joinPits },
    { name: "passes", label, run: findPasses },
    { name: "join-passes", label, single: true, run: joinPasses },
    { name: "spill", label, run: spill },
    { name: "join-spills", label, single: true, run: joinSpills },
  ];
}

export async function routedCodes(
  { scratch, tile, window, tiling, context }: Task,
): Promise<Uint8Array> {
  const codes = patchedTile(scratch, "spilled", tile),
    clearance = scratch.get("clearance", tile, Uint8Array);
  if (clearance.length > 0) {
    await drainInnerFloors(codes, clearance, window, tiling, context.part(0, 0.3));
  }
  return codes;
}

function ofEachTile<T>({ tiling }: Task, read: (tile: number) => T): T[] {
  return Array.from({ length: tiling.count }, (_, tile) => read(tile));
}

function pagesOf({ scratch, context }: Task, name: string): Pages {
  return new Pages(scratch, name, context.memory / 4);
}

/** Returns whether the tile has a flat. */
async function descend(task: Task, hasSea: boolean): Promise<boolean> {
  const { window, tiling, grid, metrics, scratch, tile } = task;
  const around = tiling.widened(window, ROUTING_HALO), { row, width, height } = around;
  const { firstRow, lastRow } = openEdges(grid, metrics), heights = await heightsIn(task, around);
  const terrain = {
    ...{ width, height, wraps: false, heights },
    open: {
      firstRow: firstRow || row > 0,
      lastRow: lastRow || row + height < grid.height,
      firstCol: true,
      lastCol: true,
    },
    outlets: hasSea ? await seaIn(task, around) : undefined,
    steps: stepLengths(metrics).subarray(8 * row),
  };
  const found = await descendTile(terrain, around, window, tiling, task.context);
  scratch.put("descent", tile, found.codes);
  scratch.put("saddles", tile, found.saddles);
  scratch.put("clearance", tile, found.clearance ?? new Uint8Array());
  scratch.put("exits", tile, found.exits);
  if (voidReport(task).voids) {
    scratch.put("void", tile, cellsOfBodies(await heightsIn(task), window, voidsOf(task).seeds));
  }
  return found.clearance !== undefined;
}

async function joinFlats(task: Task): Promise<boolean> {
  const { scratch, tiling, context } = task;
  using codes = pagesOf(task, "descent");
  using clearance = pagesOf(task, "clearance");
  const exits = ofEachTile(task, (tile) => [...scratch.get("exits", tile, Float64Array)]).flat();
  await drainSpanning(Float64Array.from(exits), { codes, clearance, tiling }, context);
  codes.commit();
  return task.notes("descend").includes(true);
}

function findPits({ scratch, tile, window, tiling }: Task): void {
  const codes = patchedTile(scratch, "descent", tile);
  scratch.put("drained", tile, codes);
  scratch.put("to-pits", tile, onwardToPits(ringed(codes, window), new Slots(tiling)));
}

function joinPits({ scratch, tiling }: Task): number {
  const slots = new Slots(tiling);
  const onward = slots.joined(Int32Array, (tile) => scratch.get("to-pits", tile, Int32Array));
  return shareBasins(onward, slots, (tile, basins) => scratch.put("shared", tile, basins));
}

async function findPasses(task: Task): Promise<void> {
  const { scratch, tile, window, tiling, context } = task;
  const known = {
    heights: await heightsIn(task, padded(window, ONE_CELL)),
    saddles: withRing(scratch.get("saddles", tile, Uint8Array), window, 0),
    shared: scratch.get("shared", tile, Int32Array),
  };
  using elsewhere = task.note("join-flats") ? pagesOf(task, "drained") : undefined;
  const codes = ringed(scratch.get("drained", tile, Uint8Array), window);
  const forest = await reduceTile(codes, known, elsewhere, tiling, context);
  for (const [name, array] of Object.entries(forest)) scratch.put(name, tile, array);
}

async function joinPasses(task: Task): Promise<void> {
  const { scratch, context } = task;
  const links = ofEachTile(task, (tile) => scratch.get("links", tile, Float64Array));
  (await chooseLinks(links, task.note("join-pits"), context))
    .forEach((choices, tile) => scratch.put("choices", tile, choices));
}

function spill({ scratch, tile, window, tiling }: Task): void {
  const [parents, spills, chains] = ["parents", "spills", "chains"].map((name) =>
    scratch.get(name, tile, Int32Array)
  );
  const drained = ringed(scratch.get("drained", tile, Uint8Array), window);
  const choices = scratch.get("choices", tile, Uint8Array);
  const { codes, leads, floors } = spillTile(drained, { parents, spills, chains }, choices, tiling);
  scratch.put("spilled", tile, codes);
  scratch.put("leads", tile, Float64Array.from(leads));
  scratch.put("floors", tile, Float64Array.from(floors));
}

async function joinSpills(task: Task): Promise<void> {
  const { scratch, tiling, context } = task;
  using codes = pagesOf(task, "spilled");
  using clearance = pagesOf(task, "clearance");
  const [leads, floors] = ["leads", "floors"].map((name) =>
    ofEachTile(task, (tile) => [...scratch.get(name, tile, Float64Array)]).flat()
  );
  spillOn({ leads, floors }, codes, tiling);
  const paged = { codes, clearance, tiling };
  await drainSpanning(floorExits(floors, paged), paged, context);
  codes.commit();
}

/** The weights of a tile's land, and of the part whose water ends in a void within the tile. */
type Loss = Record<"land" | "lost", number>;

/**
 * For the task of a tile: notes what leaves it, of `runoff` and, if the
 * DEM has voids, of its land.
 */
export async function traceTile(
  task: Task,
  codes: Uint8Array,
  { runoff, sea }: { runoff?: Runoff; sea?: TiledSea },
): Promise<Loss> {
  const { scratch, tile, window, tiling, metrics } = task, loss = { land: 0, lost: 0 };
  const hasVoids = sea && voidReport(task).voids > 0;
  if (!runoff && !hasVoids) return loss;
  const paths = ringed(codes, window), ends = allPathEnds(paths), slots = new Slots(tiling);
  const onward = slots.onward(paths, (cell) => ends[cell]);
  scratch.put("onward", tile, onward);
  for (const [name, part] of [["outflows", runoff], ["rest-outflows", runoff?.rest]] as const) {
    if (part) scratch.put(name, tile, outflowsOf(paths, sumsAtEnds(paths, ends, part), slots));
  }
  if (!hasVoids) return loss;
  const around = padded(window, ONE_CELL);
  const voids = await tiling.gather(around, (piece) => scratch.read("void", piece, Uint8Array));
  const wet = sea.hasSea ? await seaIn(task, window) : new Uint8Array(codes.length);
  const weight = new Float32Array(wet).map((isSea) => 1 - isSea),
    isLeftOut = withRing(wet, window, 1);
  const sums = sumsAtEnds(paths, ends, {
    perRow: rowWeights(metrics).subarray(window.row),
    weight,
  });
  const shores = new Set(shoresOf(voids, around).filter((cell) => !isLeftOut[cell]));
  scratch.put("land-outflows", tile, outflowsOf(paths, sums, slots));
  scratch.put("to-void", tile, onward.map((next) => Number(shores.has(~next))));
  for (const cell of shores) loss.lost += sums[cell];
  return { ...loss, land: sums.reduce((a, b) => a + b) };
}

/** For a single task: what enters each slot, of the outflows that `traceTile` noted under a name. */
export function joinOutflows(task: Task, name: `${string}outflows`): Float64Array {
  const { scratch } = task, slots = new Slots(task.tiling);
  const graph = slots.graph(
    slots.joined(Int32Array, (tile) => scratch.get("onward", tile, Int32Array)),
  );
  return inflowsOf(graph, ofEachTile(task, (tile) => scratch.get(name, tile, Float64Array)));
}

/** `losses` are what `traceTile` returned. */
export function warnOfRouting(task: Task, sea: TiledSea, losses: readonly Loss[]): void {
  sea.warnIfDry(task);
  if (!voidReport(task).voids) return;
  const { land, lost } = summed(losses), inflows = joinOutflows(task, "land-outflows");
  const toVoid = new Slots(task.tiling).joined(
    Int32Array,
    (tile) => task.scratch.get("to-void", tile, Int32Array),
  );
  warnOfLoss(
    inflows.reduce((sum, inflow, slot) => sum + inflow * toVoid[slot], lost) / land,
    task.context,
  );
}
