// Rasters of several bands, on their way in and out.
import type { Context } from "../../core/context.ts";
import { DataError, ParameterError } from "../../core/errors.ts";
import { withBands } from "../../raster/bands.ts";
import { describeSize, wholeOf } from "../../raster/grid.ts";
import type { Band, Raster } from "../../raster/raster.ts";
import { openRaster, type ReadRasterOptions } from "./open.ts";

// A TIFF counts its samples in 16 bits.
const MOST_BANDS = 65535;

export async function loadBands(
  path: string,
  options: ReadRasterOptions,
  context: Context,
): Promise<Raster> {
  if (options.band !== undefined) throw new ParameterError("Give band or allBands, not both.");
  const { grid, zUnit, nodata, dataType, bandCount, close } = await openRaster(
    path,
    { ...options, band: 1 },
    context,
  );
  close();
  const what = `${path}, at ${bandCount} bands of ${describeSize(grid)},`;
  context.requireMemory(4 * grid.width * grid.height * bandCount, what);
  // What there is to warn of was said once, above.
  const quiet = { ...context, warn: (): void => {} }, bands: Band[] = [];
  for (let index = 0; index < bandCount; index++) {
    const open = await openRaster(path, { ...options, band: index + 1 }, quiet);
    const part = context.part(index / bandCount, (index + 1) / bandCount);
    try {
      bands.push({ ...open.band, values: await open.readWindow(wholeOf(grid), part) });
    } finally {
      open.close();
    }
  }
  return withBands({ grid, zUnit, nodata, dataType }, bands);
}

/** Scripts build rasters by hand, so the bands are checked before a file is made of them. */
export function checkBands(path: string, { grid, bands = [] }: Raster): void {
  const refuse = (reason: string): never => {
    throw new DataError(`Cannot write ${path}: ${reason}.`);
  };
  if (bands.length > MOST_BANDS) refuse(`a GeoTIFF holds at most ${MOST_BANDS} bands`);
  bands.forEach(({ values, time }, index) => {
    if (values?.length !== grid.width * grid.height) {
      refuse(`band ${index + 1} has ${values?.length ?? "no"} values for ${describeSize(grid)}`);
    }
    if (time && !(Date.parse(time.start) < Date.parse(time.end))) {
      refuse(`the time of band ${index + 1} must be two ISO 8601 dates, the earlier first`);
    }
  });
}
