// The relief under a preview, with water only where the run had it.
import type { Bitmap } from "../raster/picture.ts";
import type { Surface } from "../raster/raster.ts";
import { paintRelief } from "./relief.ts";
import type { ReliefLook } from "./relief_look.ts";
import { inView } from "./view.ts";

/** What a run took for sea. */
export interface RunSea {
  /** In metres; `-Infinity` for no sea. */
  readonly level: number;
  /** 1 for the sea, on the DEM's grid. Unset, it is every cell at or below the level. */
  readonly cells?: Uint8Array;
}

export const NO_SEA: RunSea = { level: -Infinity };

/** Paints views of a DEM. Basins below the sea's level that are not its `cells` stay dry. */
export function painterWithSea(
  dem: Surface,
  view: Surface["grid"],
  { cells }: RunSea,
  look: ReliefLook,
): (heights: Surface) => Bitmap {
  const sea = cells && inView({ grid: dem.grid, values: new Float32Array(cells) }, view).values;
  return (heights) => {
    const bitmap = paintRelief(heights, look), pixels = new Uint32Array(bitmap.rgba.buffer);
    let dry: Uint32Array | undefined;
    for (let pixel = 0; sea && pixel < sea.length; pixel++) {
      if (sea[pixel] > 0 || !(heights.values[pixel] <= look.seaLevel)) continue;
      dry ??= new Uint32Array(paintRelief(heights, { ...look, seaLevel: -Infinity }).rgba.buffer);
      pixels[pixel] = dry[pixel];
    }
    return bitmap;
  };
}

/** The sea of a `DemDomain`. */
export function seaOfDomain(
  { seaHeight = -Infinity, outlets }: { seaHeight?: number; outlets?: Uint8Array },
  metresPerUnit: number,
): RunSea {
  return { level: seaHeight * metresPerUnit, cells: outlets };
}
