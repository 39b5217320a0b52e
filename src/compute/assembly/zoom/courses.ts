// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// Hands rivers down a level. A node stays within its parent's cell, and a reach within the two
// cells that it joins, so rivers gain bends but never meet, part or cross anew.
import { close, codeOf, colStep, DRY, luckOf, MOUTH, nodesOf, Patch, rowStep } from "./patch";
import { Floats, floats, greater, Ints, lesser, mark, release, zeros } from "./planes";

// By eye. In cells of the parent: how far a node swings by chance, to left and right in turn, and
// toward lower ground.
const SWING: f32 = 0.5, WEAVE: f32 = 0.45, SEEK: f32 = 0.3;
// Metres for each root of a catchment in m²: a river's shortest bend, about twice its width.
const BEND: f32 = 0.002;
// A node drains at most this many times what flows into it, and this many cells more.
const MOST_GROWTH: f32 = 1.25, OWN_CELLS: f32 = 8, TAPERED_NODES = 8;
const INSIDE: f32 = 0.499, BENDS_STREAM = 1;

function within(offset: f32): f32 {
  return greater(-INSIDE, lesser(INSIDE, offset));
}

/** A river that stopped at the edge of its cells would run straight along it. */
function reflected(offset: f32): f32 {
  return within(2 * within(offset) - offset);
}

/** Whether one half of a cell lies on the side that a step leaves by. */
function facing(step: i32, half: i32): i32 {
  return i32(step != 1 - 2 * half);
}

/** The half that a step leaves by, or else the one that holds `place`. */
function sideOf(step: i32, place: f32): i32 {
  return i32(step > 0) | i32(step == 0) & i32(place >= 1);
}

/** Starts a node, unless the cell has one. The place is from the corner of the cell. */
function begin(child: Patch, cell: i32, x: f32, y: f32, bed: f32): void {
  if (child.codes[cell] != DRY) return;
  child.codes[cell] = MOUTH, child.beds[cell] = bed, child.areas[cell] = 0;
  child.across[cell] = within(x - 0.5), child.down[cell] = within(y - 0.5);
}

/** `slopes` are on the parent's cells. `bending` is the share of the usual swing. */
export function inherit(parent: Patch, child: Patch, slopes: Floats, bending: f32): void {
  const start = mark(), width = parent.width, cells = width * parent.height, wide = 2 * width;
  const codes = parent.codes, beds = parent.beds, areas = parent.areas, steps = parent.steps;
  const nodes = nodesOf(parent), count = nodes[-1], xs = floats(cells), ys = floats(cells);
  const outs = changetype<Ints>(floats(count)), bypassing = zeros(cells);
  memory.fill(changetype<usize>(child.codes), <u8> DRY, 4 * cells);
  swing(parent, nodes, slopes, bending, xs, ys);
  // First each node and its way out, since a way in may join either.
  for (let at = 0; at < count; at++) {
    const cell = nodes[at], code = codes[cell], next = cell + steps[code];
    const x = xs[cell], y = ys[cell], col = i32(x >= 1), row = i32(y >= 1);
    const origin = 4 * cell - 2 * (cell % width), own = origin + row * wide + col;
    inline.always(begin(child, own, x - <f32> col, y - <f32> row, beds[cell]));
    child.areas[own] = areas[cell], outs[at] = own;
    const cols = colStep(code), rows = rowStep(code);
    if (facing(cols, col) & facing(rows, row)) continue;
    const nearX = x + (xs[next] + 2 * <f32> cols - x) / 3, outCol = sideOf(cols, nearX);
    const nearY = y + (ys[next] + 2 * <f32> rows - y) / 3, outRow = sideOf(rows, nearY);
    const out = origin + outRow * wide + outCol, bed = beds[cell] + (beds[next] - beds[cell]) / 3;
    inline.always(begin(child, out, nearX - <f32> outCol, nearY - <f32> outRow, bed));
    child.areas[out] = areas[cell], outs[at] = out;
    child.codes[own] = codeOf(outCol - col, outRow - row);
  }
  for (let at = 0; at < count; at++) {
    const cell = nodes[at], code = codes[cell], next = cell + steps[code], out = outs[at];
    if (code == MOUTH) continue;
    const cols = colStep(code), rows = rowStep(code), x = xs[cell], y = ys[cell];
    const toX = xs[next], toY = ys[next], toCol = i32(toX >= 1), toRow = i32(toY >= 1);
    const share: f32 = facing(cols, i32(x >= 1)) & facing(rows, i32(y >= 1)) ? 0.5 : 0.33;
    const farX = toX + (x - 2 * <f32> cols - toX) * share;
    const farY = toY + (y - 2 * <f32> rows - toY) * share;
    const arrives = facing(-cols, toCol) & facing(-rows, toRow);
    const inCol = arrives ? toCol : sideOf(-cols, farX);
    const inRow = arrives ? toRow : sideOf(-rows, farY);
    child.codes[out] = codeOf(inCol + 2 * cols - (out & 1), inRow + 2 * rows - (out / wide & 1));
    if (arrives) continue;
    const origin = 4 * next - 2 * (next % width), own = origin + toRow * wide + toCol;
    const entry = origin + inRow * wide + inCol;
    if (own + child.steps[child.codes[own]] == entry) {
      bypassing[next] += areas[cell];
      continue;
    }
    const bed = beds[next] + (beds[cell] - beds[next]) * share;
    inline.always(begin(child, entry, farX - <f32> inCol, farY - <f32> inRow, bed));
    child.beds[entry] = lesser(child.beds[entry], bed);
    child.areas[entry] += areas[cell];
    child.codes[entry] = codeOf(toCol - inCol, toRow - inRow);
  }
  // What joins on the way out does not pass the node itself.
  for (let at = 0; at < count; at++) {
    const cell = nodes[at];
    if (bypassing[cell] == 0) continue;
    const own = 4 * cell - 2 * (cell % width) + i32(ys[cell] >= 1) * wide + i32(xs[cell] >= 1);
    child.areas[own] = greater(parent.cellAreas[cell / width], areas[cell] - bypassing[cell]);
  }
  close(child);
  release(start);
}

/** The place of each node within its cell, from 0 to 2, once it has swung to one side. */
function swing(
  parent: Patch,
  nodes: Ints,
  slopes: Floats,
  bending: f32,
  xs: Floats,
  ys: Floats,
): void {
  const width = parent.width, heights = parent.heights, luck = luckOf(parent, BENDS_STREAM);
  // The source's valleys lead its rivers; below that, the rivers have made the valleys.
  const seek = SEEK / (1 + <f32> parent.level * <f32> parent.level);
  for (let at = 0; at < nodes[-1]; at++) {
    const cell = nodes[at], code = parent.codes[cell];
    let x = parent.across[cell], y = parent.down[cell];
    if (code != MOUTH) {
      const perLength: f32 = 1 - 0.293 * <f32> (code & 1), size = parent.sizes[cell / width];
      const sideX = <f32> -rowStep(code) * perLength, sideY = <f32> colStep(code) * perLength;
      const rise = sideX * (heights[cell + 1] - heights[cell - 1]) +
        sideY * (heights[cell + width] - heights[cell - width]);
      const hand = <f32> ((colStep(code) ? cell : cell / width) & 1) - 0.5;
      const shift = (SWING * luck[cell] * (2 - abs(luck[cell])) + WEAVE * hand -
        seek * rise / (abs(rise) + slopes[cell] * size + 1e-9)) *
        bending * size / (size + BEND * sqrt(parent.areas[cell]));
      x += shift * sideX, y += shift * sideY;
    }
    xs[cell] = 1 + 2 * reflected(x), ys[cell] = 1 + 2 * reflected(y);
  }
}

/** Draws each of the `nodes` toward its neighbours along the main stream, within its own cell. */
export function roundBends(patch: Patch, nodes: Ints): void {
  const start = mark(), count = nodes[-1], codes = patch.codes, steps = patch.steps;
  const across = patch.across, down = patch.down, areas = patch.areas;
  const donors = changetype<Ints>(zeros(patch.width * patch.height));
  for (let at = 0; at < count; at++) {
    const cell = nodes[at], next = cell + steps[codes[cell]], donor = donors[next];
    if (next != cell && (!donor || areas[cell] > areas[donor])) donors[next] = cell;
  }
  const xs = floats(count), ys = floats(count);
  for (let at = 0; at < count; at++) {
    const cell = nodes[at], code = codes[cell], donor = donors[cell], next = cell + steps[code];
    xs[at] = across[cell], ys[at] = down[cell];
    if (!donor || code == MOUTH) continue;
    const cols = colStep(code) - colStep(codes[donor]),
      rows = rowStep(code) - rowStep(codes[donor]);
    xs[at] = within((across[donor] + 2 * across[cell] + across[next] + <f32> cols) / 4);
    ys[at] = within((down[donor] + 2 * down[cell] + down[next] + <f32> rows) / 4);
  }
  for (let at = 0; at < count; at++) across[nodes[at]] = xs[at], down[nodes[at]] = ys[at];
  release(start);
}

/** An inherited river begins with a whole cell of its parent. This leaves it what really feeds it. */
export function taperHeads(patch: Patch, nodes: Ints): void {
  const start = mark(), count = nodes[-1], areas = patch.areas;
  const inflows = floats(patch.width * patch.height), owns = floats(count);
  const nexts = changetype<Ints>(floats(count));
  for (let at = 0; at < count; at++) {
    const cell = nodes[at], step = patch.steps[patch.codes[cell]];
    // A mouth flows to the first cell, which lies on the rim.
    nexts[at] = step ? cell + step : 0, inflows[cell] = 0;
    owns[at] = OWN_CELLS * patch.cellAreas[cell / patch.width];
  }
  for (let round = 0; round < TAPERED_NODES; round++) {
    for (let at = 0; at < count; at++) inflows[nexts[at]] += areas[nodes[at]];
    inflows[0] = 0;
    for (let at = 0; at < count; at++) {
      const cell = nodes[at];
      areas[cell] = lesser(areas[cell], MOST_GROWTH * inflows[cell] + owns[at]);
      inflows[cell] = 0;
    }
  }
  release(start);
}
