// The work on every cell, band by band, that leads from heights to basins and their passes.
import type { Work } from "../../compute/pool.ts";
import { bandPaths } from "../band_paths.ts";
import { listFlagged } from "../../compute/cells.ts";
import { rho8 } from "../rho8.ts";
import { bandDescent } from "../descent.ts";
import { bandCells, bandRows, codeOffsets, type Lattice, stepCode } from "../lattice.ts";
import type { FlowDomain } from "../domain.ts";

export interface BasinArrays {
  readonly terrain: FlowDomain;
  readonly codes: Uint8Array;
  /** A bit for each direction: first to lower neighbours worth a look, then across passes. */
  readonly saddles: Uint8Array;
  /** The basin of each cell. While labelling, `~cell` means "the same as that cell". */
  readonly labels: Int32Array;
  /** A number for each band, to or from its task. */
  readonly tallies: Int32Array;
}

/** All that finding passes takes. */
export interface PassArrays extends Omit<BasinArrays, "terrain"> {
  readonly terrain: Lattice & Pick<FlowDomain, "heights">;
}

type BandTask = (part: number, firstBand: number, ...args: number[]) => void;
export type BasinTasks = Record<
  "descend" | "countPits" | "label" | "joinLabels" | "keepPasses",
  BandTask
>;

/** For each ring of lower neighbours, its groups of touching cells: a byte of bits for each. */
const GROUPS = Int32Array.from({ length: 256 }, (_, ring) => {
  let groups = 0;
  for (let left = ring; left;) {
    let group = left & -left;
    for (let pass = 0; pass < 8; pass++) {
      const twice = group * 0x10101, sides = (group & 0x55) * 0x10101;
      group |= (twice >> 7 | twice >> 9 | sides >> 6 | sides >> 10) & ring;
    }
    groups = groups << 8 | group;
    left &= ~group;
  }
  return groups;
});

export default function createTasks(shared: BasinArrays): BasinTasks {
  const { terrain, codes, saddles, labels, tallies } = shared;
  const descend = bandDescent(terrain, codes, saddles);
  const offsets = codeOffsets(terrain), paths = bandPaths({ ...terrain, codes });
  const list = new Int32Array(bandRows(terrain) * terrain.width);
  const onBand = (task: (start: number, end: number, tally: number) => number): BandTask => {
    return (part, first) => {
      tallies[first + part] = task(...bandCells(terrain, first + part), tallies[first + part]);
    };
  };
  return {
    descend(part, first, rho8Key): void {
      tallies[first + part] = Number(descend(first + part));
      if (rho8Key !== undefined) rho8(terrain, codes, rho8Key, first + part);
    },
    countPits: onBand(paths.countPits),
    label: onBand((start, end, firstBasin) => {
      paths.label(labels, start, end, firstBasin);
      return 0;
    }),
    joinLabels: onBand((start, end) => joinLabels(labels, terrain.width, start, end)),
    keepPasses: onBand((start, end) => keepPasses(shared, offsets, list, start, end)),
  };
}

export const BASIN_WORK: Work<BasinArrays, BasinTasks> = { url: import.meta.url, createTasks };

/** A path leaves its band for the row before or the row after, so those are resolved first. */
function joinLabels(labels: Int32Array, width: number, start: number, end: number): number {
  followLinks(labels, Math.max(0, start - width), start);
  followLinks(labels, end, Math.min(labels.length, end + width));
  copyLinked(labels, start, end);
  return 0;
}

/** Threads may overwrite each other's labels here, but only with the same final value. */
function followLinks(labels: Int32Array, start: number, end: number): void {
  for (let cell = start; cell < end; cell++) {
    const first = labels[cell];
    if (first >= 0) continue;
    let label = first;
    while (label < 0) label = labels[~label];
    for (let link = first; link < 0;) {
      const next = labels[~link];
      if (next < 0) labels[~link] = label;
      link = next;
    }
    labels[cell] = label;
  }
}

/** A cell that has its label copies itself, which spares a branch. */
function copyLinked(labels: Int32Array, start: number, end: number): void {
  for (let cell = start; cell < end; cell++) {
    const label = labels[cell];
    labels[cell] = labels[cell ^ (cell ^ ~label) & label >> 31];
  }
}

/**
 * Rising water joins two basins only at a cell whose lower neighbours fall into separate groups,
 * so only such saddles need be passes: about two for each pit. Returns their number.
 */
export function keepPasses(
  shared: PassArrays,
  offsets: Int32Array,
  list: Int32Array,
  start: number,
  end: number,
): number {
  const { terrain, saddles, labels } = shared, { heights, width, wraps } = terrain;
  let count = 0;
  for (
    let index = 0, saddleCount = listFlagged(saddles, 255, start, end, list);
    index < saddleCount;
    index++
  ) {
    const cell = list[index],
      ring = saddles[cell],
      label = labels[cell],
      col = wraps ? cell % width : 0;
    let passes = 0;
    for (let groups = GROUPS[ring]; groups !== 0; groups >>>= 8) {
      let pass = 0, lowest = Infinity;
      for (let left = groups & 255; left !== 0; left &= left - 1) {
        const bit = left & -left, direction = 31 - Math.clz32(bit);
        const other = cell + offsets[wraps ? stepCode(terrain, col, direction) : direction];
        if (labels[other] === label) {
          pass = 0;
          break;
        }
        if (heights[other] < lowest) {
          lowest = heights[other];
          pass = bit;
        }
      }
      passes |= pass;
      if (pass !== 0) count++;
    }
    saddles[cell] = passes;
  }
  return count;
}
