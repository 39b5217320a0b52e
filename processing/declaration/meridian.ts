// An algorithm sees each meridian of a global raster once; its outputs get the repeats back.
import { bandsOf } from "../../src/raster/bands.ts";
import { type Grid, sameGrid } from "../../src/raster/grid.ts";
import { oneTurnOf, withRowLength } from "../../src/raster/meridian.ts";
import type { Raster } from "../../src/raster/raster.ts";
import { isRaster } from "./parameters.ts";
import type { Spec } from "./spec.ts";
import type { OutputValue } from "./values.ts";

export function withoutRepeats(
  spec: Spec,
  checked: Readonly<Record<string, unknown>>,
): Record<string, unknown> {
  // An export to a game keeps them: there the repeated column closes the mesh.
  if (spec.outputs.output?.kind === "file") return checked;
  return Object.fromEntries(
    Object.entries(checked).map(([name, value]) => [
      name,
      isRaster(value) && value.values.length === value.grid.width * value.grid.height
        ? onGrid(value, oneTurnOf(value.grid))
        : value,
    ]),
  );
}

/** `given` is the grid of the DEM as it came. An output on any other grid stays as it is. */
export function withRepeats(value: OutputValue, given: Grid | undefined): OutputValue {
  const grid = "grid" in value ? value.grid : undefined;
  if (!given || !grid || grid.width === given.width || !sameGrid(grid, oneTurnOf(given))) {
    return value;
  }
  if (!("rgba" in value)) return onGrid(value as Raster, given);
  const rgba = withRowLength(value.rgba, 4 * grid.width, 4 * given.width);
  return { ...value, grid: given, width: given.width, rgba };
}

function onGrid(raster: Raster, grid: Grid): Raster {
  if (grid === raster.grid) return raster;
  const bands = bandsOf(raster).map((band) => ({
    ...band,
    values: withRowLength(band.values, raster.grid.width, grid.width),
  }));
  return { ...raster, grid, values: bands[0].values, ...raster.bands && { bands } };
}
