// Directions as files hold them, in ESRI's codes: 1 for east, doubling clockwise; 0 for an outlet.
import type { Context } from "../core/context.ts";
import { DataError } from "../core/errors.ts";
import type { Grid } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
import { COL_STEP, ROW_STEP } from "../raster/neighbours.ts";
import type { Surface } from "../raster/raster.ts";
import {
  describeCell,
  type FlowDirections,
  latticeOf,
  NODATA,
  OUTLET,
  stepCode,
  STOP,
} from "./lattice.ts";

/** The code of each grid direction. They follow the compass on mirrored and turned grids too. */
function compassCodes({ transform: t }: Grid): number[] {
  const colAngle = Math.atan2(-t[4], t[1]), mirrored = t[1] * t[5] - t[2] * t[4] > 0;
  const turn = 2 * Math.round(colAngle / (Math.PI / 2));
  return COL_STEP.map((_, direction) => 1 << (turn + (mirrored ? -direction : direction) & 7));
}

export function encodeD8({ codes }: FlowDirections, grid: Grid): Float32Array {
  const compass = compassCodes(grid), values = new Float32Array(codes.length);
  const table = Float32Array.from({ length: 256 }, (_, code) => {
    return code === NODATA ? NaN : code & STOP ? 0 : compass[code & 7];
  });
  for (let cell = 0; cell < codes.length; cell++) values[cell] = table[codes[cell]];
  return values;
}

/** A cell that points off the grid or at nodata becomes an outlet. */
export async function decodeD8(
  { grid, values }: Surface,
  context: Context,
): Promise<FlowDirections> {
  const lattice = latticeOf(grid, cellMetrics(grid)), { width, height, wraps } = lattice;
  const codes = new Uint8Array(values.length), directions = new Int8Array(129).fill(-1);
  compassCodes(grid).forEach((code, direction) => directions[code] = direction);

  function codeAt(col: number, row: number): number {
    const value = values[row * width + col];
    if (Number.isNaN(value)) return NODATA;
    if (value === 0) return OUTLET;
    const direction = directions[value];
    if (!(direction >= 0)) throw unknownCode(value, describeCell(lattice, row * width + col));
    const toRow = row + ROW_STEP[direction], beside = col + COL_STEP[direction];
    const toCol = wraps ? (beside + width) % width : beside;
    if (toRow < 0 || toRow === height || toCol < 0 || toCol === width) return OUTLET;
    return Number.isNaN(values[toRow * width + toCol]) ? OUTLET : stepCode(lattice, col, direction);
  }

  for (let row = 0; row < height; row++) {
    for (let col = 0; col < width; col++) codes[row * width + col] = codeAt(col, row);
    if (row % 64 === 0) await context.progress(row / height);
  }
  return { ...lattice, codes };
}

function unknownCode(value: number, where: string): DataError {
  return new DataError(
    `direction holds the unknown code ${Number(value.toPrecision(7))} at ${where}. Expected 1 E, ` +
      "2 SE, 4 S, 8 SW, 16 W, 32 NW, 64 N, 128 NE or 0 for an outlet. If it marks missing cells, " +
      "declare it with --nodata.",
  );
}
