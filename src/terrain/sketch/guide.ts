// A rough DEM or a painted image, as the large shapes of a design.
import { DataError } from "../../core/errors.ts";
import { forGradients } from "../../raster/gradients.ts";
import type { Grid } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize } from "../../raster/metrics.ts";
import { metresPerHeightUnit, type Surface, valueRange } from "../../raster/raster.ts";
import { fillGaps } from "../../raster/rescale.ts";
import type { Design } from "./design.ts";

export interface Guide {
  /** Its values on any grid, less the value at the coast. NaN where it has none. */
  readonly on: (grid: Grid) => Float32Array;
  readonly hasSea: boolean;
  /** How far its highest value lies above the coast, or above its lowest. */
  readonly span: number;
  /** Unset for a painted image, whose greys have no unit. */
  readonly metresPerValue?: number;
  /** The side of its cells, in metres. */
  readonly cell: number;
}

/** Whole greys without a place on any planet are paint. So are 8 bits anywhere. */
function isPainted({ grid, dataType }: Surface): boolean {
  return dataType === "uint8" || (dataType === "uint16" && !grid.crs);
}

/** A DEM has its coast at 0. An image has it at the grey of its border, if that is dark. */
function seaValueOf(guide: Surface): number | undefined {
  const { values, grid: { width } } = guide, { min, max } = valueRange(values);
  if (!isPainted(guide)) return min <= 0 && max > 0 ? 0 : undefined;
  const border = values.filter((value, cell) =>
    !Number.isNaN(value) &&
    (cell < width || cell >= values.length - width || (cell + 1) % width < 2)
  ).sort();
  const grey = border[Math.floor(0.8 * border.length)];
  return grey < min + 0.25 * (max - min) ? grey : undefined;
}

/** `sample` reads its values on a grid of the map, and `coast` is its value at the coast. */
export function guideOf(raster: Surface, sample: Guide["on"], coast = seaValueOf(raster)): Guide {
  const { min, max } = valueRange(raster.values), painted = isPainted(raster);
  const zero = coast ?? (painted || min <= 0 ? min - 0.02 * (max - min) - 1 : 0);
  if (max <= zero) {
    throw new DataError(`guide has no value above its coast, ${zero}. Lower guide-coast.`);
  }
  // The coast of an image lies between two greys.
  const level = painted && coast !== undefined ? Math.min(zero + 0.5, (zero + max) / 2) : zero;
  return {
    on: (grid) => sample(grid).map((value) => value - level),
    hasSea: coast !== undefined && min <= coast,
    span: max - level,
    metresPerValue: painted ? undefined : metresPerHeightUnit(raster),
    cell: meanCellSize(cellMetrics(raster.grid)),
  };
}

/** Returns the mean heights to keep to, in metres; NaN where the guide has none. */
export function addGuide(design: Design, guide: Guide, metresPerValue: number): Float32Array {
  const { canvas, scale, top, floor, maturity, grain } = design, given = guide.on(canvas.grid);
  // Wide enough to wipe out the steps between greys, and the guide's own cells.
  const blur = Math.max(guide.cell / 2, scale.rangeWidth / 16);
  const means = canvas.smoothed(
    fillGaps(given.map((value) => Math.max(0, value * metresPerValue)), canvas),
    blur,
  );
  const slopes = new Float32Array(means.length);
  forGradients(means, canvas.metrics, undefined, (slope, cell) => slopes[cell] = slope);
  const steep = 2 * guide.span * metresPerValue / scale.rangeWidth;
  canvas.smoothed(slopes, 3 * blur).forEach((slope, cell) => {
    if (Number.isNaN(given[cell])) return void (means[cell] = NaN);
    const relief = slope * scale.rangeWidth / 16 + 0.01 * guide.span * metresPerValue;
    top[cell] = means[cell] + relief;
    floor[cell] = Math.max(0, means[cell] - relief);
    maturity[cell] = 0.9 + 3 * Math.min(1, slope / steep);
    grain[cell] = scale.rangeWidth / 26;
  });
  return means;
}
