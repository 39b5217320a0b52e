// Which craters a DEM gets: the user's, or random ones.
import type { Context } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import { cellMetrics, meanCellSize } from "../raster/metrics.ts";
import type { Surface } from "../raster/raster.ts";
import type { Layer } from "../vector/layer.ts";
import { pathsOf } from "../vector/shapes.ts";
import { digCraters, type Impact, randomImpacts } from "./impact_craters.ts";

/** Diameters are in metres, and `points` in the DEM's CRS. */
export interface Bombardment {
  readonly points?: Layer;
  readonly count?: number;
  readonly diameter?: number;
  readonly complexDiameter: number;
  readonly seed: number;
}

const USUAL_COUNT = 12;

export async function bombard(
  dem: Surface,
  { points, count, complexDiameter, seed, ...given }: Bombardment,
  context: Context,
): Promise<{ heights: Float32Array; count: number; diameter: number }> {
  if (points && count) throw new ParameterError("Give points or count, not both.");
  const { grid } = dem, cellSize = meanCellSize(cellMetrics(grid));
  const diameter = given.diameter ??
    Number((Math.min(grid.width, grid.height) * cellSize / 5).toPrecision(2));
  const impacts = points
    ? impactsAt(points, diameter)
    : randomImpacts(grid, count ?? USUAL_COUNT, diameter, seed);
  const { heights, missed } = await digCraters(dem, impacts, complexDiameter, context);
  if (missed > 0 || !impacts.length) {
    context.warn(
      `${missed} of ${impacts.length} craters change nothing: they lie off the DEM, or are ` +
        `smaller than its cells of ${cellSize.toPrecision(3)} m.`,
    );
  }
  return { heights, count: impacts.length, diameter };
}

function impactsAt({ features, fields }: Layer, usual: number): Impact[] {
  const field = Object.keys(fields).find((name) => name.toLowerCase() === "diameter") ?? "";
  return features.flatMap(({ geometry, properties }, index) => {
    const diameter = Number(properties[field] ?? usual);
    if (diameter > 0 && diameter < Infinity) {
      return pathsOf(geometry).flat().map((place) => ({ place, diameter }));
    }
    throw new DataError(
      `points, point ${index + 1}: diameter must be metres above 0; found ${properties[field]}.`,
    );
  });
}
