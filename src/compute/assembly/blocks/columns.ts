// Moves blocks between the stacks of src/erosion/blocks/columns.ts, which describes the arrays.

const BEDROCK = 0, MATERIAL = 127, MOVED = 128, KIND = 255, BLOCK = 256;
/** Cells of NaN around `heights` and `gained`, or copies of the far side where the grid wraps. */
export const HALO = 2;

export let width: i32, height: i32, wraps: bool;
export let heights: usize, gained: usize;
let original: usize, soils: usize, tops: usize, below: usize, links: usize, thickness: usize;
// Links are claimed many at once, so that threads share no cache line.
const CLAIM = 64;
/** This thread's list of used links that are free again, and its next unused one. */
let free: usize = 0, fresh: usize = 0;

export function setColumns(
  cols: i32,
  rows: i32,
  joined: bool,
  thicknessAt: usize,
  originalAt: usize,
  heightsAt: usize,
  gainedAt: usize,
  soilsAt: usize,
  topsAt: usize,
  belowAt: usize,
  linksAt: usize,
): void {
  width = cols, height = rows, wraps = joined, thickness = thicknessAt;
  original = originalAt, heights = heightsAt, gained = gainedAt;
  soils = soilsAt, tops = topsAt, below = belowAt, links = linksAt;
}

/** The byte offset of a cell in an array of words, without a halo and with one. */
export function cellOf(col: i32, row: i32): usize {
  return <usize> (row * width + col) << 2;
}

export function slotOf(col: i32, row: i32): usize {
  return <usize> ((row + HALO) * (width + 2 * HALO) + col + HALO) << 2;
}

export function thicknessIn(row: i32): f32 {
  return <f32> load<f64>(thickness + (<usize> row << 3));
}

/** Where the top bed is. Without a branch, which could not be predicted. */
function topOf(cell: usize): usize {
  return select(tops, soils, load<i32>(tops + cell)) + cell;
}

function kindOf(bed: i32): i32 {
  return select(bed & KIND, BEDROCK, bed >= BLOCK);
}

export function topMaterial(cell: usize): i32 {
  return kindOf(load<i32>(inline.always(topOf(cell)))) & MATERIAL;
}

function pop(cell: usize): i32 {
  const top = inline.always(topOf(cell)), bed = load<i32>(top), link = load<usize>(below + cell);
  const emptied = i32(bed < 2 * BLOCK) & i32(top == tops + cell);
  store<i32>(top, select(0, bed - BLOCK, emptied));
  if (-emptied & link) {
    const at = links + (link << 3);
    store<i32>(top, load<i32>(at));
    store<usize>(below + cell, load<usize>(at, 4));
    store<usize>(at, free, 4);
    free = link;
  }
  return kindOf(bed);
}

function push(cell: usize, kind: i32): void {
  const bed = load<i32>(tops + cell), same = (bed & KIND) == kind;
  store<i32>(tops + cell, select(bed, kind, same) + BLOCK);
  if (i32(same) | i32(bed == 0)) return;
  let link = free;
  if (link) free = load<usize>(links + (link << 3), 4);
  else {
    if (fresh % CLAIM == 0) fresh = atomic.add<i32>(links, CLAIM) + CLAIM;
    link = fresh++;
  }
  store<i32>(links + (link << 3), bed);
  store<usize>(links + (link << 3), load<usize>(below + cell), 4);
  store<usize>(below + cell, link);
}

function gain(col: i32, row: i32, blocks: i32): void {
  let slot = inline.always(slotOf(col, row));
  const count = load<i32>(gained + slot) + blocks;
  const level = <f32> (<f64> load<f32>(original + inline.always(cellOf(col, row))) +
    <f64> count * load<f64>(thickness + (<usize> row << 3)));
  store<i32>(gained + slot, count);
  store<f32>(heights + slot, level);
  if (!wraps || col >= HALO && col < width - HALO) return;
  slot = slotOf(col < HALO ? col + width : col - width, row);
  store<i32>(gained + slot, count);
  store<f32>(heights + slot, level);
}

export function degrade(cell: usize, material: i32): void {
  inline.always(push(cell, material | inline.always(pop(cell)) & MOVED));
}

export function move(col: i32, row: i32, toCol: i32, toRow: i32): void {
  const kind = inline.always(pop(cellOf(col, row)));
  inline.always(push(cellOf(toCol, toRow), kind | MOVED));
  inline.always(gain(col, row, -1));
  inline.always(gain(toCol, toRow, 1));
}
