// Hands rivers down a level. A node stays within its parent's cell, and a reach within the two
// cells that it joins, so rivers gain bends but never meet, part or cross anew.
import { randomAt } from "../../core/numeric/random.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import type { Size } from "../../raster/rescale.ts";
import type { Chance } from "./chance.ts";
import {
  codeOf,
  type Courses,
  DRY,
  MOUTH,
  noCourses,
  type Patch,
  type Spacing,
  stepsIn,
} from "./patch.ts";

// By eye. In cells of the parent: how far a node swings by chance, and toward lower ground.
const SWING = 0.42, SEEK = 0.3;
// Against the fall over one cell of the parent: how far a bed sinks below that cell's mean.
const DEEPENING = 0.12;
// It sinks only as far as the river falls within this many nodes.
const DEEPENING_NODES = 3;
const INSIDE = 0.499;

/** Metres: the shortest bend of a river with a catchment in m², some five times its width. */
function bendLength(area: number): number {
  return 0.004 * Math.sqrt(area);
}

/** The cells that have a node. */
export function nodesOf(codes: Uint8Array): Int32Array {
  const nodes = new Int32Array(codes.length);
  let count = 0;
  for (let cell = 0; cell < codes.length; cell++) {
    nodes[count] = cell;
    count += Number(codes[cell] !== DRY);
  }
  return nodes.subarray(0, count);
}

/** For each node, the largest that flows into it; 0 at a source. */
function mainDonors({ codes, areas }: Courses, nodes: Int32Array, steps: Int32Array): Int32Array {
  const donors = new Int32Array(codes.length);
  for (let at = 0; at < nodes.length; at++) {
    const cell = nodes[at], next = cell + steps[codes[cell]];
    if (next !== cell && (!donors[next] || areas[cell] > areas[donors[next]])) donors[next] = cell;
  }
  return donors;
}

/** `slopes` are on the parent's cells. */
export function inherit(
  parent: Patch,
  slopes: Float32Array,
  spacing: Spacing,
  chance: Chance,
): Courses {
  const { width, codes, areas } = parent, nodes = nodesOf(codes), steps = stepsIn(parent);
  const beds = deepened(parent, nodes, slopes, spacing);
  const [xs, ys] = swung(parent, nodes, slopes, spacing, chance);
  const child = noCourses(4 * codes.length), wide = 2 * width;
  // Places are in the child's cells, from the corner of the parent's cell that begins at `origin`.
  function mark(
    origin: number,
    col: number,
    row: number,
    x: number,
    y: number,
    bed: number,
  ): number {
    const cell = origin + row * wide + col;
    if (child.codes[cell] !== DRY) return cell;
    child.codes[cell] = MOUTH;
    child.beds[cell] = bed;
    child.across[cell] = within(x - col - 0.5), child.down[cell] = within(y - row - 0.5);
    return cell;
  }
  const originOf = (cell: number): number => 4 * cell - 2 * (cell % width);
  // First each node and its way out, since the way in may join either.
  for (let at = 0; at < nodes.length; at++) {
    const cell = nodes[at], code = codes[cell], origin = originOf(cell), next = cell + steps[code];
    const x = xs[cell], y = ys[cell], col = x | 0, row = y | 0;
    const own = mark(origin, col, row, x, y, beds[cell]);
    child.areas[own] = areas[cell];
    if (code === MOUTH) continue;
    const toX = xs[next] + 2 * COL_STEP[code], toY = ys[next] + 2 * ROW_STEP[code];
    const nearX = x + (toX - x) / 3, nearY = y + (toY - y) / 3;
    const outCol = sideOf(COL_STEP[code], nearX), outRow = sideOf(ROW_STEP[code], nearY);
    const leaves = facing(COL_STEP[code], col) && facing(ROW_STEP[code], row);
    if (leaves) continue;
    const out = mark(origin, outCol, outRow, nearX, nearY, (2 * beds[cell] + beds[next]) / 3);
    child.areas[out] = areas[cell];
    child.codes[own] = codeOf(outCol - col, outRow - row);
  }
  const bypassing = new Float32Array(codes.length);
  for (let at = 0; at < nodes.length; at++) {
    const cell = nodes[at], code = codes[cell], next = cell + steps[code];
    if (code === MOUTH) continue;
    const colStep = COL_STEP[code], rowStep = ROW_STEP[code], x = xs[cell], y = ys[cell];
    const toX = xs[next], toY = ys[next], toCol = toX | 0, toRow = toY | 0;
    const leaves = facing(colStep, x | 0) && facing(rowStep, y | 0);
    const outCol = leaves ? x | 0 : sideOf(colStep, x + (toX + 2 * colStep - x) / 3);
    const outRow = leaves ? y | 0 : sideOf(rowStep, y + (toY + 2 * rowStep - y) / 3);
    const share = leaves ? 1 / 2 : 1 / 3, origin = originOf(next);
    const farX = toX + (x - 2 * colStep - toX) * share,
      farY = toY + (y - 2 * rowStep - toY) * share;
    const arrives = facing(-colStep, toCol) && facing(-rowStep, toRow);
    const inCol = arrives ? toCol : sideOf(-colStep, farX);
    const inRow = arrives ? toRow : sideOf(-rowStep, farY);
    child.codes[originOf(cell) + outRow * wide + outCol] = codeOf(
      inCol + 2 * colStep - outCol,
      inRow + 2 * rowStep - outRow,
    );
    if (arrives) continue;
    const own = origin + toRow * wide + toCol, entry = origin + inRow * wide + inCol;
    const ownCode = child.codes[own];
    if (codes[next] !== MOUTH && wayOut(ownCode, toCol, toRow) === 2 * inRow + inCol) {
      bypassing[next] += areas[cell];
      continue;
    }
    const bed = beds[next] + (beds[cell] - beds[next]) * share;
    mark(origin, inCol, inRow, farX, farY, bed);
    child.beds[entry] = Math.min(child.beds[entry], bed);
    child.areas[entry] += areas[cell];
    child.codes[entry] = codeOf(toCol - inCol, toRow - inRow);
  }
  for (let at = 0; at < nodes.length; at++) {
    const cell = nodes[at], own = originOf(cell) + (ys[cell] | 0) * wide + (xs[cell] | 0);
    if (!bypassing[cell]) continue;
    const least = spacing.areas[Math.floor(cell / width)];
    child.areas[own] = Math.max(least, areas[cell] - bypassing[cell]);
  }
  return child;
}

/** Which of a parent's four cells a step leads to, or −1 if it leaves them. */
function wayOut(code: number, col: number, row: number): number {
  if (code === MOUTH) return -1;
  const toCol = col + COL_STEP[code], toRow = row + ROW_STEP[code];
  return (toCol | toRow) & ~1 ? -1 : 2 * toRow + toCol;
}

/** Whether one half of a cell lies on the side that a step leaves by. */
function facing(step: number, half: number): boolean {
  return step === 0 || half === Number(step > 0);
}

/** The half that a step leaves by, or else the one that holds `place`. */
function sideOf(step: number, place: number): number {
  return Number(step === 0 ? place >= 1 : step > 0);
}

function within(offset: number): number {
  return Math.max(-INSIDE, Math.min(INSIDE, offset));
}

function deepened(
  parent: Patch,
  nodes: Int32Array,
  slopes: Float32Array,
  { sizes }: Spacing,
): Float32Array {
  const { width, heights, codes } = parent, steps = stepsIn(parent);
  const wanted = new Float32Array(nodes.length);
  for (let at = 0; at < nodes.length; at++) {
    const cell = nodes[at], bed = parent.beds[cell], below = parent.beds[cell + steps[codes[cell]]];
    const deep = heights[cell] - DEEPENING * slopes[cell] * sizes[Math.floor(cell / width)];
    wanted[at] = bed > below ? Math.min(bed, Math.max(deep, 0.7 * bed)) : bed;
  }
  let beds = parent.beds.slice(), last = parent.beds.slice();
  for (let round = 0; round < DEEPENING_NODES; round++) {
    [beds, last] = [last, beds];
    for (let at = 0; at < nodes.length; at++) {
      const cell = nodes[at], next = cell + steps[codes[cell]];
      const fall = parent.beds[cell] - parent.beds[next];
      if (fall > 0) beds[cell] = Math.max(wanted[at], last[next] + 0.3 * fall);
    }
  }
  return beds;
}

/** The place of each node within its cell, from 0 to 2, once it has swung to one side. */
function swung(
  parent: Patch,
  nodes: Int32Array,
  slopes: Float32Array,
  { sizes }: Spacing,
  chance: Chance,
): [Float32Array, Float32Array] {
  const { width, codes, heights, across, down, areas } = parent, key = chance.key("bends");
  const xs = new Float32Array(codes.length), ys = new Float32Array(codes.length);
  for (let at = 0; at < nodes.length; at++) {
    const cell = nodes[at], code = codes[cell], row = Math.floor(cell / width);
    let x = across[cell], y = down[cell];
    if (code !== MOUTH) {
      const length = code & 1 ? Math.SQRT2 : 1, size = sizes[row];
      const sideX = -ROW_STEP[code] / length, sideY = COL_STEP[code] / length;
      const rise = sideX * (heights[cell + 1] - heights[cell - 1]) +
        sideY * (heights[cell + width] - heights[cell - width]);
      const luck = 2 * randomAt(key, chance.cols[cell - row * width], parent.row + row) - 1;
      const shift = (SWING * luck * (2 - Math.abs(luck)) -
        SEEK * rise / (Math.abs(rise) + slopes[cell] * size + 1e-9)) *
        size / (size + bendLength(areas[cell]));
      x += shift * sideX, y += shift * sideY;
    }
    xs[cell] = 1 + 2 * within(x), ys[cell] = 1 + 2 * within(y);
  }
  return [xs, ys];
}

/** Draws each of the `nodes` toward its neighbours along the main stream, within its own cell. */
export function roundBends(courses: Courses & Size, nodes: Int32Array): void {
  const { codes, across, down } = courses, donors = mainDonors(courses, nodes, stepsIn(courses));
  const steps = stepsIn(courses), moved = new Float32Array(nodes.length);
  for (const [places, along] of [[across, COL_STEP], [down, ROW_STEP]] as const) {
    for (let at = 0; at < nodes.length; at++) {
      const cell = nodes[at], code = codes[cell], donor = donors[cell];
      moved[at] = !donor || code === MOUTH ? places[cell] : within(
        (places[donor] - along[codes[donor]] + 2 * places[cell] +
          places[cell + steps[code]] + along[code]) / 4,
      );
    }
    for (let at = 0; at < nodes.length; at++) places[nodes[at]] = moved[at];
  }
}

/** Raises the beds toward `ceilings`, but each less than to the bed so many `rounds` upstream. */
export function liftBeds(patch: Patch, ceilings: Float32Array, rounds: number): void {
  const { codes } = patch, steps = stepsIn(patch), nodes = nodesOf(codes);
  const ground = new Float32Array(nodes.length), falls = new Float32Array(nodes.length);
  const { beds } = patch, offered = new Float32Array(nodes.length);
  for (let at = 0; at < nodes.length; at++) {
    const cell = nodes[at];
    ground[at] = Math.max(beds[cell], ceilings[cell]);
    falls[at] = codes[cell] === MOUTH ? -1 : beds[cell] - beds[cell + steps[codes[cell]]];
  }
  for (let round = 0; round < rounds; round++) {
    for (let at = 0; at < nodes.length; at++) {
      offered[at] = beds[nodes[at]] - 0.2 * falls[at];
      beds[nodes[at]] = ground[at];
    }
    for (let at = 0; at < nodes.length; at++) {
      const next = nodes[at] + steps[codes[nodes[at]]];
      if (falls[at] >= 0) beds[next] = Math.min(beds[next], offered[at]);
    }
  }
}
