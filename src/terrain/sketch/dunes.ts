// Areas of the kind dunes: sand lies on a plain, and parts for the rivers that come from elsewhere.
import type { Context } from "../../core/context.ts";
import { erodeByWind } from "../../erosion/aeolian/wind_erosion.ts";
import { domainOf } from "../../flow/domain.ts";
import { drain } from "../../flow/router.ts";
import { surveyLand, usualRiverArea } from "../../hydrology/land.ts";
import { riverNetwork } from "../../hydrology/rivers/river_network.ts";
import type { Grid } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize } from "../../raster/metrics.ts";
import type { Carving } from "./carve.ts";
import { type Design, weightsOn } from "./design.ts";

/** Land with its sand. */
export interface Erg {
  readonly heights: Float32Array;
  /** The share of the rain on each cell that does not sink into sand. */
  readonly runoff: Float32Array;
}

// Along a map's longer side, whatever its cells: larger than life on a large map, so that they show.
const DUNES = 90;
const TRADE_WIND = { windDirection: 65, sandCover: 110, vegetation: 0 };

export function wavelengthOfSketch(grid: Grid): number {
  const side = Math.max(grid.width, grid.height) * meanCellSize(cellMetrics(grid));
  return Number((side / DUNES).toPrecision(2));
}

/** Takes finished heights, with the sea at 0. */
export async function layDunes(
  values: Float32Array,
  design: Design,
  { canvas, channels, coast }: Carving,
  seed: number,
  context: Context,
): Promise<Erg | undefined> {
  const areas = design.areas.filter(({ kind }) => kind === "dunes");
  if (areas.length === 0) return;
  const mask = new Float32Array(values.length), dem = { grid: canvas.grid, values };
  for (const area of areas) {
    weightsOn(canvas, design, area).forEach((weight, cell) => mask[cell] += weight);
  }
  mask.forEach((weight, cell) => mask[cell] = weight < 0.02 ? 0 : Math.min(1, weight));
  // Its warnings name parameters that a sketch does not have.
  const quiet = (from: number, to: number): Context => ({
    ...context,
    progress: context.part(from, to).progress,
    part: context.part(from, to).part,
    warn(): void {},
  });
  const seaLevel = coast.sea.includes(1) ? 0 : undefined, runoff = mask.map((it) => 1 - it);
  const terrain = domainOf(dem, seaLevel, quiet(0, 0));
  const land = surveyLand(terrain, seaLevel, quiet(0, 0), runoff);
  if (land.mean > 0) {
    const rain = { precipitation: runoff, mean: land.mean, minArea: usualRiverArea(land) };
    const drainage = await drain(terrain, quiet(0, 0.1));
    for (const cell of (await riverNetwork(terrain, drainage, rain, quiet(0.1, 0.2))).cells) {
      mask[cell] = 0;
    }
  }
  for (const cell of channels.lakeCells) mask[cell] = 0;
  const settings = {
    ...TRADE_WIND,
    wavelength: wavelengthOfSketch(dem.grid),
    seaLevel,
    seed,
    mask,
  };
  return { heights: (await erodeByWind(dem, settings, quiet(0.2, 1))).heights, runoff };
}
