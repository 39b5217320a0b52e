import type { Grid } from "./grid.ts";
import type { Band, Raster, TimeSpan } from "./raster.ts";

const FIRST_YEAR = 2000;
const MONTH_NAMES =
  "January February March April May June July August September October November December".split(
    " ",
  );

/** A raster of several bands, in the place and unit of `like`. */
export function withBands(like: Omit<Raster, "values">, bands: readonly Band[]): Raster {
  return { ...like, values: bands[0].values, bands };
}

/** One or more. The first is `values`, also where a script has replaced those and not the band. */
export function bandsOf({ values, bands = [] }: Pick<Raster, "values" | "bands">): Band[] {
  return [{ ...bands[0] ?? { description: "" }, values }, ...bands.slice(1)];
}

/** Twelve bands, January first. */
export function monthlyRaster(grid: Grid, months: readonly Float32Array[]): Raster {
  return withBands(
    { grid },
    months.map((values, month) => ({
      values,
      description: MONTH_NAMES[month],
      time: monthSpan(month),
    })),
  );
}

/** A month of the year 2000; January is 0. */
export function monthSpan(month: number): TimeSpan {
  return { start: firstOf(FIRST_YEAR, month), end: firstOf(FIRST_YEAR, month + 1) };
}

/** Model time outruns any calendar, so frame 0 stands in the year 2000, frame 1 in 2001, … */
export function frameSpan(frame: number): TimeSpan {
  return { start: firstOf(FIRST_YEAR + frame, 0), end: firstOf(FIRST_YEAR + frame + 1, 0) };
}

function firstOf(year: number, month: number): string {
  return new Date(Date.UTC(year, month)).toISOString().replace(".000", "");
}
