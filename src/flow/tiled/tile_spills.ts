// The router's tree of spills, tile by tile. Passes are ranked by height, then steps, then place, so
// there is one such tree. Each tile keeps its own least forest, and hands on only the links between
// the basins that it shares: a chain of passes counts as its worst.
import type { Context } from "../../core/context.ts";
import { cropped, padded, type Tiling } from "../../raster/tiling.ts";
import { keepPasses, type PassArrays } from "../depressions/basin_tasks.ts";
import { collectPasses, type GridPasses, MAX_STEPS } from "../depressions/passes.ts";
import { spillTree } from "../depressions/spill_tree.ts";
import {
  bandCells,
  bandCount,
  bandRows,
  codeOffsets,
  FLAT,
  OUTLET,
  reversed,
  STOP,
} from "../lattice.ts";
import {
  allPathEnds,
  type CellBytes,
  innerRim,
  isOnRing,
  LEVEL,
  pathEnds,
  placeOf,
  type Ringed,
  type Slots,
  SPANS,
  stepFrom,
} from "./paths.ts";
import { rimCells } from "./rims.ts";

/** What a tile keeps of its basins. */
export interface TileForest {
  readonly parents: Int32Array;
  /** For each basin, 8 × its own cell at the pass to its parent, plus the step across; or -1. */
  readonly spills: Int32Array;
  /** For each link, the basins at its foot, at its head, and below its worst pass. */
  readonly chains: Int32Array;
}

/** For each link: its two nodes, and its worst pass's height, steps and place. */
const LINK = 5;
const DROPPED = 0, UP = 1, DOWN = 2;

/** For each slot of a tile, as `onward` has it, but -1 for every path that ends at an outlet. */
export function onwardToPits(tile: Ringed, slots: Slots): Int32Array {
  const isPit = (cell: number): number => tile.codes[cell] & 1;
  return slots.onward(tile, pathEnds(tile)).map((next) => next < 0 && !isPit(~next) ? -1 : next);
}

/** Numbers from 1 the basins that reach a rim. Gives each tile those of its rim, then of its ring. */
export function shareBasins(
  onward: Int32Array,
  slots: Slots,
  give: (tile: number, basins: Int32Array) => void,
): number {
  const { tiling } = slots, { order, receivers } = slots.graph(onward);
  const basins = new Int32Array(onward.length);
  let count = 0;
  for (let tile = 0; tile < tiling.count; tile++) {
    const ofPits = new Map([[-1, 0]]);
    slots.of(onward, tile).forEach((end, slot) => {
      if (end >= 0) return;
      if (!ofPits.has(end)) ofPits.set(end, ++count);
      basins[slots.starts[tile] + slot] = ofPits.get(end)!;
    });
  }
  for (const slot of order) basins[slot] = basins[receivers[slot]];
  for (let tile = 0; tile < tiling.count; tile++) {
    const window = tiling.window(tile), size = padded(window, { cols: 1, rows: 1 });
    const shape = { ...size, window };
    const ring = rimCells(size).map((cell) =>
      basins[slots.at(...placeOf(shape, cell, tiling))] ?? 0
    );
    give(tile, Int32Array.from([...slots.of(basins, tile), ...ring]));
  }
  return count;
}

/**
 * `heights` and `saddles` cover the ring too. `elsewhere` holds the codes of all tiles, and is given
 * if any has a flat. A node of a link is a shared basin, or below 0 one where chains meet.
 */
export async function reduceTile(
  tile: Ringed,
  { heights, saddles, shared }: { heights: Float32Array; saddles: Uint8Array; shared: Int32Array },
  elsewhere: CellBytes | undefined,
  tiling: Tiling,
  context: Context,
): Promise<TileForest & { links: Float64Array }> {
  const { labels, names, basins } = labelTile(tile, shared), offsets = codeOffsets(tile);
  const tallies = new Int32Array(bandCount(tile)),
    list = new Int32Array(bandRows(tile) * tile.width);
  const arrays: PassArrays = {
    terrain: { ...tile, heights },
    codes: tile.codes,
    saddles,
    labels,
    tallies,
  };
  tallies.forEach((_, band) =>
    tallies[band] = keepPasses(arrays, offsets, list, ...bandCells(tile, band))
  );
  const found = await collectPasses(arrays, false, context.part(0.3, 0.5));
  const passes = { ...found, steps: elsewhere && stepsOf(found, tile, heights, elsewhere, tiling) };
  const { spills: ways, order } = await spillTree(basins, passes, context.part(0.5, 1));
  const parents = new Int32Array(basins), spills = new Int32Array(basins).fill(-1);
  const meetings = new Int32Array(basins).fill(2, 0, names.length);
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const basin = order[rank],
      pass = ways[basin],
      spill = 8 * passes.cells[pass] + passes.codes[pass];
    parents[basin] = passes.from[pass] ^ passes.to[pass] ^ basin;
    spills[basin] = passes.from[pass] === basin ? spill : across(spill, offsets);
    if (meetings[basin]) meetings[parents[basin]]++;
  }
  const isNode = (basin: number): boolean => meetings[basin] > 1 || ways[basin] < 0;
  const nodes = new Map(names.entries()), links: number[] = [], chains: number[] = [];
  const nodeOf = (basin: number): number =>
    nodes.get(basin) ?? nodes.set(basin, names.length - nodes.size - 1).get(basin)!;
  const stepsAt = (pass: number): number => passes.steps?.[pass] ?? 0;
  const worse = (a: number, b: number): number =>
    passes.heights[a] - passes.heights[b] || stepsAt(a) - stepsAt(b) || a - b;
  for (const foot of order) {
    if (!isNode(foot)) continue;
    let head = parents[foot], worst = foot;
    for (; !isNode(head); head = parents[head]) {
      if (worse(ways[head], ways[worst]) > 0) worst = head;
    }
    const pass = ways[worst], [col, row] = placeOf(tile, passes.cells[pass], tiling);
    const place = 8 * (row * tiling.grid.width + col) + passes.codes[pass];
    links.push(nodeOf(foot), nodeOf(head), passes.heights[pass], stepsAt(pass), place);
    chains.push(foot, head, worst);
  }
  return { parents, spills, chains: Int32Array.from(chains), links: Float64Array.from(links) };
}

/** The same pass from its other side. */
function across(spill: number, offsets: Int32Array): number {
  return 8 * ((spill >> 3) + offsets[spill & 7]) + reversed(spill & 7);
}

/** The shared basins come first; `names` holds their shared numbers. */
function labelTile(
  tile: Ringed,
  shared: Int32Array,
): { labels: Int32Array; names: number[]; basins: number } {
  const { codes } = tile, labels = new Int32Array(codes.length), ends = allPathEnds(tile);
  const own = new Map([[0, 0]]);
  [...innerRim(tile), ...rimCells(tile)].forEach((cell, slot) => {
    if (!own.has(shared[slot])) own.set(shared[slot], own.size);
    labels[ends[cell]] = own.get(shared[slot])!;
  });
  return { labels, names: [...own.keys()], basins: labelRest(codes, labels, ends, own.size) };
}

function labelRest(
  codes: Uint8Array,
  labels: Int32Array,
  ends: Int32Array,
  basins: number,
): number {
  for (let cell = 0; cell < codes.length; cell++) {
    const end = ends[cell];
    if (labels[end] === 0 && codes[end] & 1) labels[end] = basins++;
    labels[cell] = labels[end];
  }
  return basins;
}

/** As the router counts them. */
function stepsOf(
  passes: GridPasses,
  tile: Ringed,
  heights: Float32Array,
  elsewhere: CellBytes,
  tiling: Tiling,
): Uint16Array {
  const offsets = codeOffsets(tile), steps = new Uint16Array(passes.cells.length);
  const stepsFrom = (cell: number): number => {
    let count = 0, place: [number, number] | undefined;
    while (count < MAX_STEPS) {
      if (!place && tile.codes[cell] === OUTLET && isOnRing(tile, cell)) {
        place = placeOf(tile, cell, tiling);
      }
      const code = place ? elsewhere.get(...place) : tile.codes[cell];
      if (code & (STOP | FLAT)) break;
      count++;
      if (!(code & LEVEL)) break;
      if (place) place = stepFrom(...place, code, tiling);
      else cell += offsets[code];
    }
    return count;
  };
  passes.cells.forEach((cell, pass) => {
    const other = cell + offsets[passes.codes[pass]];
    if (heights[other] === heights[cell]) steps[pass] = stepsFrom(cell) + stepsFrom(other);
  });
  return steps;
}

/** For each link of each tile, whether water goes up it, down it, or not along it. */
export async function chooseLinks(
  tiles: readonly Float64Array[],
  sharedBasins: number,
  context: Context,
): Promise<Uint8Array[]> {
  const count = tiles.reduce((sum, links) => sum + links.length / LINK, 0);
  const all = new Float64Array(LINK * count);
  let nodes = sharedBasins + 1, filled = 0;
  for (const links of tiles) {
    const before = nodes - 1;
    links.forEach((value, at) => {
      all[filled++] = at % LINK < 2 && value < 0 ? before - value : value;
      if (at % LINK < 2) nodes = Math.max(nodes, before - value + 1);
    });
  }
  const ranked = Int32Array.from({ length: count }, (_, link) => link)
    .sort((a, b) => all[LINK * a + 4] - all[LINK * b + 4]);
  const part = (field: number) => (link: number): number => all[LINK * link + field];
  const [from, to] = [0, 1].map((field) => ranked.map(part(field)));
  const heights = Float32Array.from(ranked, part(2)), steps = Uint16Array.from(ranked, part(3));
  const { spills } = await spillTree(nodes, { from, to, heights, steps }, context);
  const choices = new Uint8Array(count);
  ranked.forEach((link, rank) => {
    choices[link] = spills[from[rank]] === rank ? UP : spills[to[rank]] === rank ? DOWN : DROPPED;
  });
  let taken = 0;
  return tiles.map(({ length }) => choices.subarray(taken, taken += length / LINK));
}

/** Cells are those of the whole grid. */
export interface Spilled {
  /** Where a path leaves the tile: 8 × the next cell to turn, plus its new direction. */
  readonly leads: number[];
  /** The turned cells that lie on floors which reach a rim. */
  readonly floors: number[];
}

/** As `openSpillways`, as far as the ring. Returns the tile's codes without the ring. */
export function spillTile(
  tile: Ringed,
  { parents, spills, chains }: TileForest,
  choices: Uint8Array,
  tiling: Tiling,
): Spilled & { codes: Uint8Array } {
  const { codes, window } = tile, offsets = codeOffsets(tile), chosen = spills.slice();
  choices.forEach((choice, link) => choice !== UP && (chosen[chains[3 * link]] = -1));
  choices.forEach((choice, link) => {
    if (choice === UP) return;
    const end = chains[3 * link + (choice === DOWN ? 1 : 2)];
    for (let basin = chains[3 * link]; basin !== end; basin = parents[basin]) {
      chosen[parents[basin]] = across(spills[basin], offsets);
    }
  });
  const leads: number[] = [], floors: number[] = [];
  const indexOf = (cell: number): number => {
    const [col, row] = placeOf(tile, cell, tiling);
    return row * tiling.grid.width + col;
  };
  for (let basin = 0; basin < chosen.length; basin++) {
    if (chosen[basin] < 0) continue;
    for (let cell = chosen[basin] >> 3, code = chosen[basin] & 7;;) {
      const old = codes[cell];
      // A basin's path ends at its pit, so an outlet is the ring.
      if (old === OUTLET) leads.push(8 * indexOf(cell) + code);
      else codes[cell] = turned(old, code);
      if (isSpanningFloor(old)) floors.push(indexOf(cell));
      if (old & STOP) break;
      cell += offsets[old], code = reversed(old);
    }
  }
  return { leads, floors, codes: cropped(codes, padded(window, { cols: 1, rows: 1 }), window) };
}

/** Turns the rest of each path that left its tile, and adds to `floors`. */
export function spillOn({ leads, floors }: Spilled, codes: CellBytes, tiling: Tiling): void {
  const { width } = tiling.grid;
  for (const lead of leads) {
    let col = Math.floor(lead / 8) % width, row = Math.floor(lead / 8 / width);
    for (let code = lead % 8;;) {
      const old = codes.get(col, row);
      codes.set(col, row, turned(old, code));
      if (isSpanningFloor(old)) floors.push(row * width + col);
      if (old & STOP) break;
      [col, row] = stepFrom(col, row, old, tiling), code = reversed(old);
    }
  }
}

function turned(old: number, code: number): number {
  return code | old & (FLAT | SPANS);
}

function isSpanningFloor(code: number): boolean {
  return (code & (FLAT | SPANS)) === (FLAT | SPANS);
}
