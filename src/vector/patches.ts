// Finds which cells of one label are joined by their sides, a run of a row at a time.
import { UnionFind } from "../core/numeric/union_find.ts";

export interface Patches {
  /** The first cell of each run of one label, rising. Negative and NaN labels have no runs. */
  readonly runStarts: readonly number[];
  /** A number that only the cells of one patch share. */
  patchAt(cell: number): number;
}

export function findPatches(labels: ArrayLike<number>, width: number, height: number): Patches {
  const runStarts: number[] = [], runEnds: number[] = [];
  for (let cell = 0, rowEnd = width; rowEnd <= width * height; rowEnd += width) {
    while (cell < rowEnd) {
      const start = cell, label = labels[cell++];
      while (cell < rowEnd && labels[cell] === label) cell++;
      if (!(label >= 0)) continue;
      runStarts.push(start);
      runEnds.push(cell);
    }
  }

  const sets = new UnionFind(runStarts.length);
  for (let run = 0, first = 0; run < runStarts.length; run++) {
    while (runEnds[first] <= runStarts[run] - width) first++;
    for (let above = first; runStarts[above] < runEnds[run] - width; above++) {
      if (labels[runStarts[above]] === labels[runStarts[run]]) sets.union(above, run);
    }
  }

  function patchAt(cell: number): number {
    let low = 0, high = runStarts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (runStarts[middle] <= cell) low = middle;
      else high = middle - 1;
    }
    return sets.find(low);
  }
  return { runStarts, patchAt };
}
