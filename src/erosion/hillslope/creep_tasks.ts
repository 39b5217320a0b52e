// The passes of creep. Volume moves only across the faces between neighbours.
import type { Work } from "../../compute/pool.ts";
import { bandCells } from "../../flow/lattice.ts";
import type { Ground } from "../ground.ts";

interface Shared {
  readonly ground: Ground;
  /** The diffusivity times the step, in m². */
  readonly spread: number;
  readonly roles: Uint8Array;
  /** What the line solves work on: the heights, or a correction to them. */
  readonly values: Float64Array;
  /** On rising land, the rim and the sea are base levels. */
  readonly rising?: {
    readonly rim: Uint8Array;
    /** This step's creep so far. */
    readonly crept: Float32Array;
    /** `SUMS` for each row, from `measure`. */
    readonly sums: Float64Array;
  };
}

type Task = (part: number, ...args: number[]) => void;
type CreepTasks =
  & Record<"survey" | "solveRows" | "solveCols", Task>
  & Record<"forecast" | "findResidual" | "spreadEvenly" | "measure" | "correct", Task>;

export const SUMS = 5;
const FREE = 0, FIXED = 1, WALL = 2;
// Lines are solved side by side, which hides a division. More rows would crowd one set of the cache.
export const ROW_STRIP = 4, COL_STRIP = 32;

export default function createTasks(shared: Shared): CreepTasks {
  const { ground, spread } = shared, { width, height, wraps } = ground;
  const { dx, dy, area } = ground.metrics;
  const east = dy.map((length, row) => spread * length / dx[row]);
  const south = dx.map((length, row) =>
    row + 1 < height ? spread * (length + dx[row + 1]) / (dy[row] + dy[row + 1]) : 0
  );
  const longest = Math.max(width, height);
  const pulls = new Float64Array(COL_STRIP * longest), places = new Int32Array(longest);
  const onBand =
    (pass: (shared: Shared, start: number, end: number, gain: number) => void): Task =>
    (part, first, gain) => pass(shared, ...bandCells(ground, first + part), gain);
  const onRows = (pass: typeof measure): Task =>
    onBand((_, start, end) => {
      for (let row = start / width; row < end / width; row++) pass(shared, row, east[row], south);
    });
  return {
    survey: onBand(survey),
    forecast: onBand(forecast),
    findResidual: onRows(findResidual),
    spreadEvenly: onBand(spreadEvenly),
    measure: onRows(measure),
    correct: onBand(correct),
    // A grid that wraps is cut at one column, which should differ from step to step.
    solveRows(strip, shift, cut): void {
      const row = strip * ROW_STRIP, count = Math.min(ROW_STRIP, height - row);
      for (let col = 0; col < width; col++) {
        places[col] = row * width + (wraps ? (col + cut) % width : col);
      }
      const lines = { places, length: width, count, lineStep: width, alongRows: true, shift };
      solve(shared, lines, east.subarray(row), area.subarray(row), pulls);
    },
    solveCols(strip, shift): void {
      const col = strip * COL_STRIP, count = Math.min(COL_STRIP, width - col);
      for (let row = 0; row < height; row++) places[row] = row * width + col;
      const lines = { places, length: height, count, lineStep: 1, alongRows: false, shift };
      solve(shared, lines, south, area, pulls);
    },
  };
}

export const CREEP_WORK: Work<Shared, CreepTasks> = { url: import.meta.url, createTasks };

function survey({ ground, roles, rising }: Shared, start: number, end: number): void {
  const { heights, sea, mask } = ground;
  for (let cell = start; cell < end; cell++) {
    const held = (sea && sea[cell]) || (rising && rising.rim[cell]);
    const wall = Number.isNaN(heights[cell]) || (held && !rising) || (mask && mask[cell] === 0);
    roles[cell] = wall ? WALL : held ? FIXED : FREE;
  }
}

function forecast(
  { ground: { heights }, roles, rising }: Shared,
  start: number,
  end: number,
): void {
  const { crept } = rising!;
  for (let cell = start; cell < end; cell++) {
    if (roles[cell] === FREE) heights[cell] += crept[cell];
    else crept[cell] = 0;
  }
}

function surfaceAt({ heights, sea, seaHeight }: Ground, cell: number): number {
  return sea && sea[cell] ? seaHeight! : heights[cell];
}

/** What conducts between two cells, if the face between them has `face`. */
function linkOf({ ground: { mask }, roles }: Shared, a: number, b: number, face: number): number {
  return (roles[a] | roles[b]) & WALL ? 0 : mask ? face * Math.min(mask[a], mask[b]) : face;
}

function inflow(shared: Shared, cell: number, other: number, face: number): number {
  const link = linkOf(shared, cell, other, face);
  return link && link * (surfaceAt(shared.ground, other) - shared.ground.heights[cell]);
}

/** What a step's creep on the present heights has yet to do. */
function findResidual(shared: Shared, row: number, east: number, south: Float64Array): void {
  const { ground: { width, height, wraps, metrics }, roles, values } = shared;
  const start = row * width, last = start + width - 1, perArea = 1 / metrics.area[row];
  const up = row > 0 ? width : 0, down = row + 1 < height ? width : 0, { crept } = shared.rising!;
  const above = up && south[row - 1], below = south[row];
  for (let cell = start; cell <= last; cell++) {
    const left = cell > start ? cell - 1 : wraps ? last : cell;
    const right = cell < last ? cell + 1 : wraps ? start : cell;
    const gained = inflow(shared, cell, left, east) + inflow(shared, cell, right, east) +
      inflow(shared, cell, cell - up, above) + inflow(shared, cell, cell + down, below);
    values[cell] = roles[cell] === FREE ? gained * perArea - crept[cell] : 0;
  }
}

function spreadEvenly({ roles, values }: Shared, start: number, end: number): void {
  for (let cell = start; cell < end; cell++) values[cell] = Number(roles[cell] === FREE);
}

/** The energy's slope along `values`, in cells and faces; its curvature; and the creep's own. */
function measure(shared: Shared, row: number, east: number, south: Float64Array): void {
  const { ground, values } = shared, { width, height, wraps } = ground;
  const { crept, sums } = shared.rising!, start = row * width, last = start + width - 1;
  const down = row + 1 < height ? width : 0, area = ground.metrics.area[row];
  let cellPull = 0, facePull = 0, cellEnergy = 0, faceEnergy = 0, size = 0;
  for (let cell = start; cell <= last; cell++) {
    const value = values[cell];
    cellPull += value * crept[cell];
    cellEnergy += value * value;
    size += crept[cell] * crept[cell];
    for (let side = 0; side < 2; side++) {
      const other = side ? cell + down : cell < last ? cell + 1 : wraps ? start : cell;
      const link = linkOf(shared, cell, other, side ? south[row] : east);
      const step = value - values[other];
      if (link === 0 || step === 0) continue;
      facePull += link * step * (surfaceAt(ground, cell) - surfaceAt(ground, other));
      faceEnergy += link * step * step;
    }
  }
  sums.set([cellPull * area, facePull, cellEnergy * area, faceEnergy, size * area], SUMS * row);
}

function correct(
  { ground, values, rising }: Shared,
  start: number,
  end: number,
  gain: number,
): void {
  const { heights } = ground, { crept } = rising!;
  for (let cell = start; cell < end; cell++) {
    const before = crept[cell];
    crept[cell] += gain * values[cell];
    heights[cell] += crept[cell] - before;
  }
}

/** A bundle of parallel lines: `cell = places[along] + line · lineStep`. */
interface Lines {
  readonly places: Int32Array;
  readonly length: number;
  readonly count: number;
  readonly lineStep: number;
  readonly alongRows: boolean;
  /** The faces conduct this many times less. */
  readonly shift: number;
}

/**
 * The Thomas algorithm, written as a chain of reservoirs so that it never subtracts: each cell
 * merges with all before it, and then settles toward the finished cell after it.
 */
function solve(
  { ground: { mask }, roles, values }: Shared,
  { places, length, count, lineStep, alongRows, shift }: Lines,
  faces: Float64Array,
  areas: Float64Array,
  pulls: Float64Array,
): void {
  const behind = new Float64Array(count), perShift = 1 / shift;
  for (let along = 0; along < length; along++) {
    const back = along > 0 ? places[along - 1] - places[along] : 0;
    const ahead = along + 1 < length ? places[along + 1] - places[along] : 0;
    for (let line = 0, cell = places[along]; line < count; line++, cell += lineStep) {
      const row = alongRows ? line : along, role = roles[cell], next = cell + ahead;
      const weight = areas[row] + behind[line], at = along * count + line;
      if (behind[line] > 0 && role === FREE) {
        values[cell] += behind[line] / weight * (values[cell + back] - values[cell]);
      }
      let link = ahead === 0 || (role | roles[next]) & WALL ? 0 : faces[row] * perShift;
      if (mask) link *= Math.min(mask[cell], mask[next]);
      pulls[at] = role === FREE ? link / (weight + link) : 0;
      behind[line] = role === FREE ? pulls[at] * weight : link;
    }
  }
  for (let along = length - 2; along >= 0; along--) {
    const ahead = places[along + 1] - places[along];
    for (let line = 0, cell = places[along]; line < count; line++, cell += lineStep) {
      const pull = pulls[along * count + line];
      if (pull > 0) values[cell] += pull * (values[cell + ahead] - values[cell]);
    }
  }
}
