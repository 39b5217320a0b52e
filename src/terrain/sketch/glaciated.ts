// Areas of the kind glaciated: snow lies on them, and its glaciers run on as far as they can.
import type { Context } from "../../core/context.ts";
import { erodeByIce } from "../../erosion/glacial/glacial_erosion.ts";
import { CIRQUE } from "../../erosion/glacial/plan.ts";
import { fillTerrain } from "../../flow/depressions/fill.ts";
import { domainOf } from "../../flow/domain.ts";
import { distanceTo } from "../../raster/distance.ts";
import type { Grid } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize } from "../../raster/metrics.ts";
import { smoothstep } from "./canvas.ts";
import type { Carving } from "./carve.ts";
import { type Design, weightsOn } from "./design.ts";
import { zoneFactors } from "./heights.ts";

// All were chosen by eye. Against the area's height: its snow line, how far above the ground that
// lies elsewhere, and the least depth of a lake that is kept.
const SNOW_LINE = 0.15, THAWING = 0.8, SHALLOWEST = 0.008;
// The most cirques along a map's longer side. A larger map has larger ones, whatever its cells.
const MOST_CIRQUES = 200;
// In cirque widths: the shore that ice spares around a drawn lake, and the side of the least lake.
const SHORE = 2, SMALLEST = 0.7;
const ICE_AGE = { duration: 150_000, erodibility: 1e-5, precipitation: 1000, snowCover: 0 };

export function cirqueWidthOfSketch(grid: Grid): number {
  const side = Math.max(grid.width, grid.height) * meanCellSize(cellMetrics(grid));
  return Math.max(CIRQUE, Number((side / MOST_CIRQUES).toPrecision(2)));
}

/** Takes and gives finished heights, with the sea at 0. */
export async function glaciate(
  values: Float32Array,
  design: Design,
  { canvas, channels, coast }: Carving,
  seed: number,
  context: Context,
): Promise<Float32Array> {
  const areas = design.areas.filter(({ kind }) => kind === "glaciated");
  if (areas.length === 0) return values;
  const { grid, metrics } = canvas, cirqueWidth = cirqueWidthOfSketch(grid);
  const top = Math.max(...areas.map(({ height }) => height));
  const snowLine = values.map((height) => Math.max(height + THAWING * top, SNOW_LINE * top));
  for (const area of areas) {
    weightsOn(canvas, design, area).forEach((weight, cell) => {
      snowLine[cell] += weight * (SNOW_LINE * area.height - snowLine[cell]);
    });
  }
  const lakes = new Uint8Array(values.length), shore = SHORE * cirqueWidth;
  for (const cell of channels.lakeCells) lakes[cell] = 1;
  const mask = distanceTo(lakes, metrics, 2 * shore).map((metres) =>
    smoothstep(metres / shore - 0.5)
  );
  const seaLevel = coast.sea.includes(1) ? 0 : undefined;
  // Its warnings name parameters that a sketch does not have.
  const quiet = { ...context.part(0, 0.9), warn(): void {} };
  const settings = { ...ICE_AGE, snowLine, cirqueWidth, seaLevel, seed, mask };
  const { heights } = await erodeByIce({ grid, values }, settings, () => false, quiet);

  // The ice has worn the summits too.
  const factors = canvas.taken(
    zoneFactors(design, new Float64Array(heights), canvas),
    design.canvas,
  );
  heights.forEach((height, cell) => {
    const worn = Math.min(1, Math.abs(values[cell] - height) / (SHALLOWEST * top));
    if (height > 0) heights[cell] *= 1 + worn * (factors[cell] - 1);
  });
  const filled = await fillTerrain(
    domainOf({ grid, values: heights }, seaLevel, quiet),
    context.part(0.9, 1),
  );
  silt(
    heights,
    filled,
    lakes,
    SHALLOWEST * top,
    Math.max(4, (SMALLEST * cirqueWidth / canvas.cell) ** 2),
  );
  return heights;
}

/** Fills the hollows that are too shallow, or of too few cells, to be lakes. */
function silt(
  heights: Float32Array,
  filled: Float32Array,
  drawn: Uint8Array,
  leastDepth: number,
  fewestCells: number,
): void {
  const deepCells = new Map<number, number>();
  filled.forEach((level, cell) => {
    const count = drawn[cell] ? Infinity : Number(level - heights[cell] >= leastDepth);
    if (count > 0) deepCells.set(level, (deepCells.get(level) ?? 0) + count);
  });
  filled.forEach((level, cell) => {
    if (level > heights[cell] && (deepCells.get(level) ?? 0) < fewestCells) heights[cell] = level;
  });
}
