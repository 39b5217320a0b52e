// Where on its planet a DEM lies.
import { middleOf } from "../../../src/climate/climate.ts";
import type { PlaceAt } from "../../../src/climate/geography.ts";
import type { Context } from "../../../src/core/context.ts";
import { DataError } from "../../../src/core/errors.ts";
import { WGS84 } from "../../../src/raster/crs.ts";
import type { Grid } from "../../../src/raster/grid.ts";
import { metresPerUnitAt } from "../../../src/raster/metrics.ts";

const USUAL_LATITUDE = 45;
const METRES_PER_DEGREE = 111_195;

/** By its CRS, unless `latitude` moves it. */
export async function placesOf(
  grid: Grid,
  latitude: number | undefined,
  context: Context,
): Promise<PlaceAt> {
  if (latitude !== undefined) return placesAround(grid, latitude, context);
  const placeAt = await placesByCrs(grid);
  if (placeAt) return placeAt;
  context.warn(
    `The DEM's CRS gives no latitude, so it is put at ${USUAL_LATITUDE}° north. ` +
      "Choose another with --latitude.",
  );
  return placesAround(grid, USUAL_LATITUDE, context);
}

/** For a DEM and the world around it, which only their CRSs can bring together. */
export async function placesInWorld(grid: Grid, name: string): Promise<PlaceAt> {
  const placeAt = await placesByCrs(grid);
  if (placeAt) return placeAt;
  throw new DataError(`With world, ${name} needs a CRS that tells where on the planet it lies.`);
}

async function placesByCrs(grid: Grid): Promise<PlaceAt | undefined> {
  const { crs } = grid;
  if (!crs) return undefined;
  if (crs.geometry.kind === "geographic") {
    const { degreesPerUnit } = crs.geometry;
    return (x, y) => [x * degreesPerUnit, Math.max(-90, Math.min(90, y * degreesPerUnit))];
  }
  const { crsTransform } = await import("../../../src/io/crs_transform.ts");
  try {
    const toDegrees = await crsTransform(crs, WGS84);
    return Number.isFinite(toDegrees(...middleOf(grid))[1]) ? toDegrees : undefined;
  } catch (error) {
    if (error instanceof DataError) return undefined;
    throw error;
  }
}

function placesAround(grid: Grid, latitude: number, context: Context): PlaceAt {
  const [middleX, middleY] = middleOf(grid), [perX, perY] = metresPerUnitAt(grid.crs, middleY);
  // Meridians stay parallel, and true to scale at the middle, short of the pole.
  const parallel = METRES_PER_DEGREE * Math.max(0.1, Math.cos(latitude * Math.PI / 180));
  return (x, y) => {
    const north = latitude + (y - middleY) * perY / METRES_PER_DEGREE;
    if (Math.abs(north) > 90) {
      context.warn(`At latitude ${latitude} the DEM reaches past the pole; that part is polar.`);
    }
    return [(x - middleX) * perX / parallel, Math.max(-90, Math.min(90, north))];
  };
}
