// What the topics of the gallery share.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Picture, type Raster, readRaster, writePicture } from "../../../mod.ts";
import { windowGrid } from "../../../src/raster/grid.ts";
import type { Bitmap } from "../../../src/raster/picture.ts";
import type { Surface } from "../../../src/raster/raster.ts";
import { paintRelief } from "../../../src/render/relief.ts";
import { reliefLook } from "../../../src/render/relief_look.ts";
import { inView, northUpView } from "../../../src/render/view.ts";
import { cropped } from "../../../src/raster/tiling.ts";

export function sample(name: string): Promise<Raster> {
  return readRaster(fileURLToPath(new URL(`../../../data/samples/${name}.tif`, import.meta.url)));
}

export function fieldDem(path: string): Promise<Raster> {
  const folder = Deno.env.get("TERRARILL_FIELD_DATA");
  if (!folder) throw new Error("This topic needs the field data, named by TERRARILL_FIELD_DATA.");
  return readRaster(join(folder, path));
}

export function part(dem: Raster, col: number, row: number, width: number, height = width): Raster {
  const window = { col, row, width, height }, whole = { ...dem.grid, col: 0, row: 0 };
  return { ...dem, grid: windowGrid(dem.grid, window), values: cropped(dem.values, whole, window) };
}

/** Reliefs of one place, all in the colours and light of the first. */
export function reliefs(dems: readonly Raster[], side: number, seaLevel?: number): Bitmap[] {
  const { grid } = northUpView(dems[0].grid, side * side, 2 * side);
  const views = dems.map((dem) => inView(dem as Surface, grid)),
    look = reliefLook(views[0], { seaLevel });
  return views.map((view) => paintRelief(view, look));
}

/** A drawing is scaled down to `width`. */
export function save(folder: string, name: string, picture: Picture, width = 1200): Promise<void> {
  const height = Math.round(picture.height * width / picture.width);
  const shrinks = picture.kind === "drawing" && picture.width > width;
  const sized = shrinks
    ? {
      ...picture,
      width,
      height,
      svg: picture.svg.replace(/width="\d+" height="\d+"/, `width="${width}" height="${height}"`),
    }
    : picture;
  return writePicture(join(folder, `${name}.png`), sized, { overwrite: true });
}
