import { ParameterError } from "../core/errors.ts";
import { cellToWorld, type Grid } from "../raster/grid.ts";
import { type CellMetrics, latitudeOf } from "../raster/metrics.ts";

/** The sides of a grid over which water can leave it. */
export interface OpenEdges {
  readonly firstRow: boolean;
  readonly lastRow: boolean;
  readonly firstCol: boolean;
  readonly lastCol: boolean;
}

/** A grid that wraps has no edge to its east or west, nor at a pole that it reaches. */
export function openEdges(grid: Grid, { wraps }: Pick<CellMetrics, "wraps">): OpenEdges {
  const isPole = (row: number): boolean =>
    wraps && Math.abs(latitudeOf(grid.crs, cellToWorld(grid, 0, row)[1]) ?? 0) > 89.999999;
  const rows = { firstRow: !isPole(-0.51), lastRow: !isPole(grid.height + 0.51) };
  return { ...rows, firstCol: !wraps, lastCol: !wraps };
}

/** Of the `open` edges, those that `letters` names by the compass, such as "se". */
export function edgesNamed(letters: string, { transform: t }: Grid, open: OpenEdges): OpenEdges {
  if (!/^([nsew]+|none)$/i.test(letters)) {
    throw new ParameterError(
      `open-edges must be letters of nsew, such as "s" or "ew", or "none"; found "${letters}".`,
    );
  }
  const named = letters.toLowerCase().replace("none", "");
  // Rows run east and west unless the grid is turned by more than 45°.
  const turned = Math.abs(t[4]) > Math.abs(t[1]);
  const cols = turned ? t[4] > 0 ? "sn" : "ns" : t[1] > 0 ? "we" : "ew";
  const rows = turned ? t[2] > 0 ? "we" : "ew" : t[5] > 0 ? "sn" : "ns";
  return {
    firstRow: open.firstRow && named.includes(rows[0]),
    lastRow: open.lastRow && named.includes(rows[1]),
    firstCol: open.firstCol && named.includes(cols[0]),
    lastCol: open.lastCol && named.includes(cols[1]),
  };
}
