import { type Crs, sameCrs } from "./crs.ts";

/**
 * GDAL's six coefficients. The corner of the cell at `col`, `row` lies at
 * `x = t[0] + col·t[1] + row·t[2]`, `y = t[3] + col·t[4] + row·t[5]`.
 */
export type GeoTransform = readonly [number, number, number, number, number, number];

/** `[xmin, ymin, xmax, ymax]`. */
export type Bounds = readonly [number, number, number, number];

/** Where the cells of a raster lie. */
export interface Grid {
  /** Columns. */
  readonly width: number;
  /** Rows. */
  readonly height: number;
  /** From cells to coordinates. */
  readonly transform: GeoTransform;
  /** Null when unknown; coordinates then count as metres. */
  readonly crs: Crs | null;
}

/** A rectangle of cells. */
export interface Window {
  readonly col: number;
  readonly row: number;
  readonly width: number;
  readonly height: number;
}

/** Coordinates of a position in cells; a cell's centre is at `col + 0.5`, `row + 0.5`. */
export function cellToWorld({ transform: t }: Grid, col: number, row: number): [number, number] {
  return [t[0] + col * t[1] + row * t[2], t[3] + col * t[4] + row * t[5]];
}

/** Coordinates of the centre of the cell at an index. */
export function cellCentre(grid: Grid, cell: number): [number, number] {
  return cellToWorld(grid, cell % grid.width + 0.5, Math.floor(cell / grid.width) + 0.5);
}

/** The inverse of `cellToWorld`. */
export function worldToCell({ transform: t }: Grid, x: number, y: number): [number, number] {
  const determinant = t[1] * t[5] - t[2] * t[4];
  const east = x - t[0], north = y - t[3];
  return [(east * t[5] - north * t[2]) / determinant, (north * t[1] - east * t[4]) / determinant];
}

/** As `worldToCell`, but a longitude may be a whole turn away from the grid's (0–360 or ±180). */
export function locate(grid: Grid, x: number, y: number): [number, number] {
  const geometry = grid.crs?.geometry;
  if (geometry?.kind !== "geographic") return worldToCell(grid, x, y);
  const turn = 360 / geometry.degreesPerUnit;
  const [middle] = cellToWorld(grid, grid.width / 2, grid.height / 2);
  return worldToCell(grid, x - turn * Math.floor((x - middle) / turn + 0.5), y);
}

export function gridBounds(grid: Grid): Bounds {
  const corners = [[0, 0], [grid.width, 0], [0, grid.height], [grid.width, grid.height]]
    .map(([col, row]) => cellToWorld(grid, col, row));
  const xs = corners.map(([x]) => x), ys = corners.map(([, y]) => y);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export function wholeOf({ width, height }: Pick<Grid, "width" | "height">): Window {
  return { col: 0, row: 0, width, height };
}

/** The grid of a window of another. */
export function windowGrid(grid: Grid, { col, row, width, height }: Window): Grid {
  const [x, y] = cellToWorld(grid, col, row);
  const t = grid.transform;
  return { width, height, transform: [x, t[1], t[2], y, t[4], t[5]], crs: grid.crs };
}

/** True where the cells of two grids coincide, to a thousandth of a cell. */
export function sameGrid(a: Grid, b: Grid): boolean {
  if (a.width !== b.width || a.height !== b.height || !sameCrs(a.crs, b.crs)) return false;
  return [[0, 0], [a.width, 0], [0, a.height]].every(([col, row]) => {
    const [otherCol, otherRow] = worldToCell(b, ...cellToWorld(a, col, row));
    return Math.abs(otherCol - col) < 1e-3 && Math.abs(otherRow - row) < 1e-3;
  });
}

/** "1,024 × 768 cells", for messages. */
export function describeSize({ width, height }: Pick<Grid, "width" | "height">): string {
  // Every run calls this, and the first `toLocaleString` takes 17 ms.
  return `${width} × ${height} cells`.replace(/\B(?=(\d{3})+\b)/g, ",");
}
