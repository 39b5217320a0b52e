// Outlines the patches of a raster of labels.
import { cellToWorld, type Grid } from "../raster/grid.ts";
import type { Geometry, Position } from "./layer.ts";
import { findPatches, type Patches } from "./patches.ts";
import { smoothBorder } from "./smooth_border.ts";

export type MultiPolygon = Extract<Geometry, { type: "MultiPolygon" }>;

export interface PolygonizeOptions {
  /** Round the stair-steps away. Each cell's centre stays inside its own polygon. */
  readonly smooth?: boolean;
}

/** The cell corners that a ring passes, unclosed, and the indices of those where borders meet. */
interface Ring {
  readonly corners: Position[];
  readonly junctions: number[];
}

// Headings down the rows, along them, up and back; and the cell ahead on the ring's inner side.
const STEP_COL = [0, 1, 0, -1], STEP_ROW = [1, 0, -1, 0];
const INNER_COL = [0, 0, -1, -1], INNER_ROW = [0, -1, -1, 0];
const NONE = -1, BEYOND = -2;

/**
 * The shape of each label, by rising label, with one part for each patch of cells joined by their
 * sides. Negative and NaN labels get none. Shapes are valid by the OGC's rules, shells run
 * anticlockwise, and neighbours share identical vertices.
 */
export function polygonize(
  labels: ArrayLike<number>,
  grid: Grid,
  { smooth = false }: PolygonizeOptions = {},
): Map<number, MultiPolygon> {
  const { width, height, transform: t } = grid;
  const patches = findPatches(labels, width, height);
  const traced = new Uint8Array(width * height);
  const shapes = new Map<number, MultiPolygon>(), parts = new Map<number, Position[][]>();
  for (const start of patches.runStarts) {
    if (traced[start]) continue;
    const ring = trace(start, labels, grid, patches, traced);
    const outline = (smooth ? smoothed(ring, grid) : stepped(ring))
      .map((corner) => cellToWorld(grid, corner[0], corner[1]));
    outline.push([outline[0][0], outline[0][1]]);
    if (t[1] * t[5] > t[2] * t[4]) outline.reverse();

    // The first ring met of a patch is its shell.
    const label = labels[start], patch = patches.patchAt(start);
    if (!shapes.has(label)) shapes.set(label, { type: "MultiPolygon", coordinates: [] });
    if (!parts.has(patch)) {
      parts.set(patch, []);
      shapes.get(label)!.coordinates.push(parts.get(patch)!);
    }
    parts.get(patch)!.push(outline);
  }
  return new Map([...shapes].sort(([a], [b]) => a - b));
}

/** Follows the ring that runs down the left side of the cell `start`, and marks such sides. */
function trace(
  start: number,
  labels: ArrayLike<number>,
  { width, height }: Grid,
  { patchAt }: Patches,
  traced: Uint8Array,
): Ring {
  const own = labels[start], corners: Position[] = [], junctions: number[] = [];
  const firstCol = start % width, firstRow = (start - firstCol) / width;
  let col = firstCol, row = firstRow, heading = 0;
  const cellAhead = (turns: number): number => {
    const x = col + INNER_COL[(heading + turns) & 3], y = row + INNER_ROW[(heading + turns) & 3];
    return x < 0 || y < 0 || x >= width || y >= height ? BEYOND : y * width + x;
  };
  const labelOf = (cell: number): number =>
    cell < 0 ? BEYOND : labels[cell] >= 0 ? labels[cell] : NONE;
  do {
    if (heading === 0) traced[row * width + col] = 1;
    col += STEP_COL[heading];
    row += STEP_ROW[heading];
    const inner = labelOf(cellAhead(0)), outer = labelOf(cellAhead(3));
    const behind = labelOf(cellAhead(2));
    if (+(inner !== own) + +(inner !== outer) + +(outer !== behind) > 1) {
      junctions.push(corners.length);
    }
    corners.push([col, row]);
    // Where a patch touches itself by a corner the ring crosses over, which parts a hole from the
    // shell. Hugging the cell would make one ring that touches itself, and that is invalid.
    if (outer === own && (inner === own || patchAt(cellAhead(3)) === patchAt(start))) heading += 3;
    else if (inner !== own) heading += 1;
    heading &= 3;
  } while (col !== firstCol || row !== firstRow || heading !== 0);
  return { corners, junctions };
}

/** Turns, and junctions too, since a neighbour turns there. */
function stepped({ corners, junctions }: Ring): Position[] {
  let next = 0;
  return corners.filter((_, index) => {
    if (junctions[next] === index) return ++next;
    const before = corners.at(index - 1)!, after = corners[(index + 1) % corners.length];
    return before[0] !== after[0] && before[1] !== after[1];
  });
}

function smoothed({ corners, junctions }: Ring, { width, height }: Grid): Position[] {
  const isOnRim = ([[col, row], [nextCol, nextRow]]: Position[]): boolean =>
    (col === nextCol && col % width === 0) || (row === nextRow && row % height === 0);
  const isGridCorner = ([col, row]: Position): boolean => col % width === 0 && row % height === 0;
  if (!junctions.length) {
    return isOnRim(corners) ? corners.filter(isGridCorner) : smoothBorder(corners, true);
  }
  return junctions.flatMap((from, index) => {
    const border = index + 1 < junctions.length
      ? corners.slice(from, junctions[index + 1] + 1)
      : corners.slice(from).concat(corners.slice(0, junctions[0] + 1));
    if (!isOnRim(border)) return smoothBorder(border, false).slice(0, -1);
    return border.slice(0, -1).filter((corner, at) => at === 0 || isGridCorner(corner));
  });
}
