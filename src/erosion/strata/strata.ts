// Layered rock. Which layer lies where follows from the place and the height, so it is not stored.
import type { Context } from "../../core/context.ts";
import { meanSlope } from "../../raster/gradients.ts";
import { cellToWorld, type Grid } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize, metresPerUnitAt } from "../../raster/metrics.ts";
import { metresPerHeightUnit, type Raster, type Surface } from "../../raster/raster.ts";
import type { Stratum } from "./table.ts";

/** Lengths are in metres, and angles in degrees. */
export interface Strata {
  readonly layers: readonly Stratum[];
  /** The height of the first layer's top, in the middle of the map. */
  readonly strataTop: number;
  /** Of all the layers together, which are stretched to it. */
  readonly strataThickness: number;
  readonly dip: number;
  /** Clockwise from north. */
  readonly dipDirection: number;
}

/**
 * The strata under one grid, as plain arrays. A phase is a depth below their top, in whole
 * sequences: that of a cell is `offsets[row] + col × strides[row] − height × perHeight`.
 */
export interface Beds {
  readonly width: number;
  readonly offsets: Float64Array;
  readonly strides: Float64Array;
  readonly perHeight: number;
  /** The phase of each layer's top, and then 1. */
  readonly tops: Float64Array;
}

/** What strata are fitted to, in metres. */
export interface Land {
  readonly top: number;
  readonly relief: number;
}

const EVEN_ROCK: Strata = {
  layers: [{ name: "rock", thickness: 1, hardness: 1, color: "#a39a94" }],
  ...{ strataTop: 0, strataThickness: 1, dip: 0, dipDirection: 0 },
};
const RADIANS = Math.PI / 180;
// A layer without a talus angle stands as steeply as ordinary rock, times this power of its
// hardness, up to a limit: a cliff within one cell is a jagged line. Both were chosen by eye.
const STANDING = 0.75, STEEPEST = 3.5;
// The cells that the outcrop of a usual layer needs to show as a step.
const OUTCROP_CELLS = 1.5;

export function landOf({ min, max }: Record<"min" | "max", number>, metresPerUnit: number): Land {
  return { top: max * metresPerUnit, relief: (max - min) * metresPerUnit };
}

export function bedsOn(grid: Grid, metresPerUnit: number, strata: Strata): Beds {
  const { layers, strataTop, strataThickness, dip, dipDirection } = strata;
  const down = Math.cos(dip * RADIANS) / strataThickness,
    along = Math.sin(dip * RADIANS) / strataThickness;
  const [middleX, middleY] = cellToWorld(grid, grid.width / 2, grid.height / 2);
  const [, north] = metresPerUnitAt(grid.crs, middleY);
  const phaseOf = (col: number, row: number): number => {
    const [x, y] = cellToWorld(grid, col + 0.5, row + 0.5), [east] = metresPerUnitAt(grid.crs, y);
    const metres = (x - middleX) * east * Math.sin(dipDirection * RADIANS) +
      (y - middleY) * north * Math.cos(dipDirection * RADIANS);
    return strataTop * down - metres * along;
  };
  const offsets = new Float64Array(grid.height).map((_, row) => phaseOf(0, row));
  const tops = new Float64Array(layers.length + 1);
  layers.forEach(({ thickness }, index) => tops[index + 1] = tops[index] + thickness);
  return {
    width: grid.width,
    offsets,
    strides: offsets.map((offset, row) => (phaseOf(grid.width, row) - offset) / grid.width),
    perHeight: down * metresPerUnit,
    tops: tops.map((top) => top / tops[layers.length]),
  };
}

export function phaseAt(
  { offsets, strides, perHeight }: Beds,
  col: number,
  row: number,
  height: number,
): number {
  return offsets[row] + col * strides[row] - height * perHeight;
}

/** The index of the layer at a phase. */
export function layerAt(tops: Float64Array, phase: number): number {
  const within = phase - Math.floor(phase);
  let layer = 0;
  for (let count = tops.length - 1, half; (half = count >> 1) > 0; count -= half) {
    layer += half & -Number(tops[layer + half] <= within);
  }
  return layer;
}

/** The slope that a layer stands at: `own` metres for each metre, plus `relative` times the usual. */
export function talusOf({ talusAngle, hardness }: Stratum): Record<"own" | "relative", number> {
  return talusAngle === undefined
    ? { own: 0, relative: Math.min(STEEPEST, hardness ** STANDING) }
    : { own: Math.tan(talusAngle * RADIANS), relative: 0 };
}

export function warnOfThinStrata(dem: Surface, strata: Strata, { warn }: Context): void {
  const metrics = cellMetrics(dem.grid),
    slope = meanSlope(dem.values, metrics) * metresPerHeightUnit(dem);
  const { layers, strataThickness, dip } = strata, thickness = strataThickness / layers.length;
  const across = Math.hypot(slope * Math.cos(dip * RADIANS), Math.sin(dip * RADIANS));
  const [size, enough, usual] = [
    meanCellSize(metrics),
    thickness / across / OUTCROP_CELLS,
    thickness,
  ]
    .map((metres) => Number(metres.toPrecision(2)));
  if (size <= enough || layers.length === 1) return;
  warn(
    `Cells of ${size} m are too coarse to show layers about ${usual} m thick as steps. Cells of ` +
      `${enough} m or less would do, or a larger strata-thickness.`,
  );
}

/** The layer at each bedrock height, by its row in the table from 1. */
export function rockRaster(bedrock: Surface, strata: Strata = EVEN_ROCK): Raster {
  const { grid } = bedrock, { width, height } = grid;
  const beds = bedsOn(grid, metresPerHeightUnit(bedrock), strata);
  const values = new Float32Array(width * height);
  for (let row = 0, cell = 0; row < height; row++) {
    for (let col = 0; col < width; col++, cell++) {
      const phase = phaseAt(beds, col, row, bedrock.values[cell]);
      values[cell] = Number.isNaN(phase) ? NaN : layerAt(beds.tops, phase) + 1;
    }
  }
  const entries = strata.layers.map(({ name, color }, at) => ({
    value: at + 1,
    label: name,
    color,
  }));
  return { grid, values, dataType: "uint8", nodata: 0, style: { kind: "classes", entries } };
}
