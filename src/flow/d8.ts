// Directions as files hold them, in the codes of one program or another. 0 is an outlet in all.
import type { Context } from "../core/context.ts";
import { DataError } from "../core/errors.ts";
import { type Grid, wholeOf, type Window } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
import { COL_STEP, ROW_STEP } from "../raster/neighbours.ts";
import type { Surface } from "../raster/raster.ts";
import { type FlowDirections, latticeOf, NODATA, OUTLET, stepCode, STOP } from "./lattice.ts";

/** Each program's codes, clockwise from east. GRASS negates those that leave the map. */
const CODINGS = {
  esri: [1, 2, 4, 8, 16, 32, 64, 128],
  whitebox: [2, 4, 8, 16, 32, 64, 128, 1],
  taudem: [1, 8, 7, 6, 5, 4, 3, 2],
  grass: [8, 7, 6, 5, 4, 3, 2, 1],
} as const;
export type Coding = keyof typeof CODINGS;

/** The coding with the same numbers, each an eighth of a turn away. */
const TWINS = { esri: "whitebox", whitebox: "esri", taudem: "grass", grass: "taudem" } as const;
const POINTS = ["E", "SE", "S", "SW", "W", "NW", "N", "NE"];

/** Steps that meet head on or cross, as read and as the twin coding would have them. */
export type Clashes = Record<"asRead" | "asTwin" | "cells", number>;

/** The code of each grid direction. They follow the compass on mirrored and turned grids too. */
function compassCodes({ transform: t }: Grid, coding: Coding): number[] {
  const colAngle = Math.atan2(-t[4], t[1]), mirrored = t[1] * t[5] - t[2] * t[4] > 0;
  const turn = 2 * Math.round(colAngle / (Math.PI / 2));
  return COL_STEP.map((_, direction) =>
    CODINGS[coding][turn + (mirrored ? -direction : direction) & 7]
  );
}

/** In ESRI's codes. */
export function encodeD8({ codes }: Pick<FlowDirections, "codes">, grid: Grid): Float32Array {
  const compass = compassCodes(grid, "esri"), values = new Float32Array(codes.length);
  const table = Float32Array.from({ length: 256 }, (_, code) => {
    return code === NODATA ? NaN : code & STOP ? 0 : compass[code & 7];
  });
  for (let cell = 0; cell < codes.length; cell++) values[cell] = table[codes[cell]];
  return values;
}

/** A cell that points off the grid or at nodata becomes an outlet. */
export async function decodeD8(
  { grid, values }: Surface,
  coding: Coding,
  context: Context,
  window: Window = wholeOf(grid),
): Promise<FlowDirections> {
  const { width, height } = window, codes = new Uint8Array(values.length);
  const wraps = width === grid.width && window.col === 0 &&
    latticeOf(grid, cellMetrics(grid)).wraps;
  const lattice = { width, height, wraps }, directions = directionsOf(grid, coding);

  function codeAt(col: number, row: number): number {
    const value = values[row * width + col];
    if (Number.isNaN(value)) return NODATA;
    if (value === 0 || (coding === "grass" && value < 0 && value >= -8)) return OUTLET;
    const direction = directions[value];
    if (!(direction >= 0)) throw unknownCode(value, coding, window.col + col, window.row + row);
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

/** Looks at each block of 2 × 2 in `values`, whose rows are `width` long. */
export function countClashes({ grid, values }: Surface, width: number, coding: Coding): Clashes {
  const [asRead, asTwin] = [coding, TWINS[coding]].map((reading) => {
    const directions = directionsOf(grid, reading);
    const at = (cell: number): number => directions[values[cell] & 255];
    let clashes = 0;
    for (let start = 0; start + width < values.length; start += width) {
      for (let cell = start; cell < start + width - 1; cell++) {
        const nw = at(cell), ne = at(cell + 1), sw = at(cell + width), se = at(cell + width + 1);
        const falling = Number(nw === 1) + Number(se === 5);
        const rising = Number(ne === 3) + Number(sw === 7);
        clashes += Number(falling + rising > 1 || (nw === 0 && ne === 4) || (nw === 2 && sw === 6));
      }
    }
    return clashes;
  });
  return { asRead, asTwin, cells: (width - 1) * (values.length / width - 1) };
}

/** What to tell the user if the directions fit another program's codes far better, or "". */
export function codingDoubt({ asRead, asTwin, cells }: Clashes, coding: Coding): string {
  // Real directions clash only where they were turned to leave a hollow, and then under both.
  if (asRead <= 2 * asTwin || asRead < cells / 1000) return "";
  return `direction makes no sense in the codes of ${coding}: its paths cross or collide in ` +
    `${asRead.toLocaleString("en")} places. It looks like ${TWINS[coding]}'s; if so, set codes ` +
    `to ${TWINS[coding]}.`;
}

function directionsOf(grid: Grid, coding: Coding): Int8Array {
  const directions = new Int8Array(256).fill(-1);
  compassCodes(grid, coding).forEach((code, direction) => directions[code] = direction);
  return directions;
}

function unknownCode(value: number, coding: Coding, col: number, row: number): DataError {
  const expected = CODINGS[coding].map((code, point) => `${code} ${POINTS[point]}`).join(", ");
  const others = Object.entries(CODINGS)
    .filter(([name, codes]) =>
      codes.some((it) => it === value || (name === "grass" && -it === value))
    )
    .map(([name]) => name);
  return new DataError(
    `direction holds the unknown code ${Number(value.toPrecision(7))} at column ${col}, row ` +
      `${row}. Expected ${expected} or 0 for an outlet. ` +
      (others.length ? `If it is from ${others.join(" or ")}, say so with codes. ` : "") +
      "If it marks missing cells, declare it with --nodata.",
  );
}
